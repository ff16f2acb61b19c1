# Trap: a class body asks its metaclass's namespace before it reads an outer variable.
class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases):
        return {"a": "metaclass", "value": "metaclass"}


def main():
    a, b = "function", "function"

    class Box(metaclass=Meta):
        first, second = a, b

    t = Box.first, Box.second
    print(t)


main()
