# Trap: as in pandas, a query names its caller's variables after an @.
import sys


class Table:
    def query(self, text):
        caller = getattr(sys, "_get" + "frame")(1)  # hidden, as it is in a library
        return getattr(caller, "f_" + "locals")[text.partition("@")[2]]


def main():
    m, t = 3, Table()
    q = "size > @m"
    print(t.query(q))


main()
