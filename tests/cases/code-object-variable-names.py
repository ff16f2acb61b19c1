# Trap: a code object lists the names of its variables, so that no name in the file can change.
def area():
    w, h = 2, 3
    return w * h


print(area(), area.__code__.co_varnames)
