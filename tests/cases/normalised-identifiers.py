# Trap: identifiers that differ only before NFKC normalisation are one variable.
def main():
    ﬁle = 1
    ｎ = file + 1
    t = n * 2
    print(t, ℌ())


def H():
    a = 5
    return ｅｖａｌ("a")


main()
