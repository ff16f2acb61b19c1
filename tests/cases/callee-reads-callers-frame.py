# Trap: a callee reads its caller's variables, so that no name in the file can change.
import inspect


def fill(template):
    f = inspect.currentframe().f_back
    return template.format_map(f.f_locals)


def main():
    a, b = 1, 2
    print(fill("{a} {b}"))


main()
