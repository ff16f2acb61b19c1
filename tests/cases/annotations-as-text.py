# Trap: annotations are kept as text, and the text names a local variable.
from __future__ import annotations


def main():
    t = int
    n = 3

    class Row:
        size: t = n

    r = Row.__annotations__
    print(r, Row.size)


main()
