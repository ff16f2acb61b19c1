# Trap: in an f-string := starts a format, and a backslash does not hide a field.
def main():
    n, d, w = 255, "variable", 6
    t = f"{n:=d} {n:=^{w}x} {(e := n + 1)} {e} \N{BULLET}{w}"
    r = rf"\{w}\N{w}"
    print(t, r, d)


main()
