# Trap: a function reads its own variables through its frame, or lists them with dir.
import sys


def by_frame():
    a = 1
    return sys._getframe().f_locals["a"]


def by_dir():
    b = 2
    return dir()


def main():
    t, r = by_frame(), by_dir()
    n = sys._getframe().f_code.co_name
    print(t, r, n)


main()
