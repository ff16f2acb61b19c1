# Trap: the cells of a closure are ordered by name.
def make():
    b, a = "second", "first"
    return lambda: b + a


def main():
    f = make()
    t = [c.cell_contents for c in f.__closure__]
    print(t)


main()
