# Trap: type and match are ordinary names, also at the start of a statement.
class Box:
    pass


def main():
    b, n = Box(), 4
    type(b).size = n
    match = [n]
    match[0] += 1
    match match:
        case [m]:
            print(b.size, m)
    second()


def second():
    type, k = {}, "key"
    type[k] = 1
    print(type)


main()
