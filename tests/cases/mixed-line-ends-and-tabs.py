# Trap: lines end in CRLF or a lone CR, and indentation has tabs.def main():
	a = 1 # one	for b in (2,3):
		a += b
	t = """xy""" + \
f"{a}"	print(repr(t))
main()