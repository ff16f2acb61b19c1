# Trap: the message of a NameError holds the variable's name, so that no name in the file can change.
def main():
    a = 1
    del a
    try:
        print(a)
    except NameError as e:
        print(e)


main()
