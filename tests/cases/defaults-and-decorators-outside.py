# Trap: defaults, decorators and bases are evaluated in the scope around the definition.
def main():
    a, d, b = 1, (lambda f: f), dict

    @d
    def add(a=a, /, *d, c=[a for a in (a, a)]):
        b = a + len(d) + len(c)
        return b

    class Table(b):
        b = 5

    print(add(), Table.b, Table(), [(lambda i=i: i)() for i in range(2)])


main()
