# Trap: this sorted is not the builtin, and calls its key by keyword.
def sorted(items, key):
    r = [key(v=u) for u in items]
    return r


def main():
    t = sorted([1, 2], key=lambda v: -v)
    print(t)


main()
