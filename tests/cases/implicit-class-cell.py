# Trap: super() without arguments works only in a function that spells that name.
class Base:
    def greet(self):
        return "base"


class Child(Base):
    def greet(self, builtin=super):
        super = builtin
        t = super().greet()
        return t


print(Child().greet())
