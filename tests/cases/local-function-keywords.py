# Trap: a local function may get keywords directly, from a dictionary, or after it has escaped.
import functools


def main():
    def plain(a, b):
        return a - b

    def named(a, b):
        return a - b

    def unpacked(a, b):
        return a - b

    def escaping(a, b):
        return a - b

    f = g = lambda a, b: a - b
    h = lambda a, b: a - b
    p = functools.partial(escaping, b=1)
    print(plain(3, 1), named(b=1, a=3), unpacked(**{"a": 3, "b": 1}), p(3), f(3, 1), g(3, b=1), h(3, 1))
    print((lambda a: a)(a=1), sorted([1, 2], key=lambda v: -v))


main()
