# Trap: a global statement hides an outer variable from the functions within, too.
g = "global"


def main():
    g = "local"

    def middle():
        global g
        f = lambda: g
        return f()

    r = middle()
    print(r, g)


main()
