# Trap: a nested function or class carries its name, also when a variable of that name comes first.
def main():
    f = c = os = None

    def f():
        pass

    class c:
        pass

    import os.path
    t = f.__name__, c.__qualname__, os.path.basename("a/b")
    print(t)


main()
