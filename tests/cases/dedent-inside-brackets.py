# Trap: inside brackets, and after a backslash, indentation means nothing.
def main():
    a, *(b, c) = "x", 2, 3
    t = (a.
upper() +
# a comment with a ) and a '
str(b))
    r = c + \
b
    print(t, r)


main()
