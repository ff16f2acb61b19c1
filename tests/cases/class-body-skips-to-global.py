# Trap: a class body that assigns a name reads the global, and its comprehensions skip the class.
n = "global"


def main():
    n, t, c = "function", "ab", 0

    class Box:
        nonlocal c
        c += 1
        n = n
        t = "xyz"
        r = [(u, t) for u in t]

    print(Box.n, Box.r, n, c)


main()
