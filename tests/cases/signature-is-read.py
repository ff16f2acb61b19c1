# Trap: signatures and annotations hold the names of parameters that no caller can use.
import inspect


def scale(a: int, /, *r: int, **k: str):
    t = a * len(r)
    return t


def main():
    s = inspect.signature(scale)
    n = scale.__annotations__
    print(s, n, scale(2, 1))


main()
