# Trap: eval sees an outer variable only if its own function, or one within, uses it.
h = "global"


def outer():
    a, h, p = "used", "unused", "passed on"

    def inner():
        g = lambda: p
        return a, eval("a, h, p")

    r = inner()
    return r


print(outer())
