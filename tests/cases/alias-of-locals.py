# Trap: locals and eval see the caller's variables under any name.
import builtins as b
from builtins import eval as run

peek = locals


def first():
    a = 1
    return sorted(peek())


def second():
    c = 2
    return b.eval("c")


def third(look=vars):
    d = 3
    return run("d"), sorted(look())


def main():
    t, r, u = first(), second(), third()
    print(t, r, u)


main()
