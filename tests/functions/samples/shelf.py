class Shelf:
    def __init__(self, owner_name):
        self.owner_name = owner_name
        self.books = []

    def get_owner_name(self):
        return self.owner_name

    def orderings(self):
        return factorial(len(self.books))


def factorial(n):
    """Computes the factorial of n; `factorial` calls itself."""
    if n < 0:
        raise ValueError("factorial of a negative number")
    return 1 if n <= 1 else n * factorial(n - 1)


def read_file(path):
    with path.open(encoding="utf-8") as file:
        content = file.read()
    return content.strip()
