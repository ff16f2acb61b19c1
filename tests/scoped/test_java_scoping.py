"""Which variable a Java name means, which names stay, and which a decompiler made."""

import pytest
from managed import all_named, binds_as_marked, kept_in, machine_made

from namewright.errors import SourceSyntaxError
from namewright.languages.bindings import BindingKind
from namewright.languages.hazards import KeptBecause
from namewright.languages.java.scoping import SCOPING
from namewright.languages.scoping import analyse

BODIES = {
    "from its declaration on": "f(a#0); int a#1 = (a#1 = 1); f(a#1);",
    "no member, method or label": "int a#1; a#0: for (;;) { x.a#0 = a#0(a#1); a#1.f(x::a#0); break a#0; }",
    "no type": "int a#1; a#0 b = new a#0(); f(a#0.class, a#0.this.x, a#0::new, a#0.super.f(), a#1::f);",
    "no annotation's key": "final int a#1 = 1; @A(a#0 = a#1) int b;",
    "not in its own iterable": "for (int a#1 : a#0) f(a#1);",
    "resources end with the block": "try (R a#1 = f(); R b = a#1) { f(a#1); } finally { f(a#0); }",
    "a sum that looks like a cast": "T a#1; int b#2; f((a#1.b#0) - b#2);",
    "a field of a local class hides": "int a#1; new T(a#1) { int f() { return a#0; } int a#0; };",
    "record patterns": "if (o instanceof P(int a#1, Q(var b#2))) f(a#1, b#2); f(a#0);",
    "cases": "switch (o) { case T a#1 when a#1.x -> f(a#1); case U a#2 -> f(a#2); default -> f(a#0); }",
    "a guard's patterns": "switch (o) { case T t when t.x instanceof U a#1: f(a#1); default: f(a#0); }",
    "case groups": "switch (o) { case 1: if (!(o instanceof T a#1)) break; f(a#1); case 2: f(a#0); }",
    "a string template": 'int a#1; f(STR."a \\{a#1}");',
}


def program(source):
    return analyse(SCOPING, source.encode())


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_names_in_a_method(body):
    assert binds_as_marked(SCOPING, f"class A {{ void m() {{ {body} }} }}")


def test_kinds():
    bindings = program(
        "class A { int x; A(int a, T... b) { try { T c = d -> 1; } catch (E e) {} } }"
    ).bindings
    assert bindings.names == list("abcde")
    kinds = [BindingKind(kind).name for kind in bindings.kind]
    assert kinds == ["PARAMETER", "PARAMETER", "VAR", "PARAMETER", "CATCH"]


def test_what_a_file_without_a_class_declares_is_a_field():
    assert program("void main() { int b = a; } int a = 1;").bindings.names == ["b"]


@pytest.mark.parametrize(
    ("source", "names", "reason"),
    [
        ("record R(int a) { R(int a) {} R(long b) {} }", "a", KeptBecause.MEMBER),
        ("class A { void m(@Param int a, int b) { int c; } void n(int d) {} }", "ab", KeptBecause.REFLECTION),
        ("class A { @Get void m(int a) {} @Override void n(@Nullable T b) {} }", "a", KeptBecause.REFLECTION),
        (
            "@Bean class A { private A(T a) {} void m(T b) {} private void n(T c) {} }",
            "ab",
            KeptBecause.REFLECTION,
        ),
        ("interface I { void m(int a); default void n(int b) {} }", "a", KeptBecause.REFLECTION),
        ("class A { /** @param a x */ void m(int a, int b) {} }", "a", KeptBecause.DOCUMENTED),
        ("class A { void m(int a, int b) { new T(b) { int c = a; }; } }", "a", KeptBecause.UNREAD),
        (
            "import x.Runnable; class A { A(int a) { new Runnable() { int c = a; }; } }",
            "a",
            KeptBecause.UNREAD,
        ),
        ("class A { A(int a) { new Comparator<T>() { int c = a; }; } }", "a", KeptBecause.UNREAD),
    ],
)
def test_kept(source, names, reason):
    assert kept_in(program(source)) == dict.fromkeys(names, reason)


@pytest.mark.parametrize("name", ["record", "module", "open", "sealed", "with", "when", "yield", "var", "_"])
def test_a_contextual_keyword_never_breaks_the_output(name):
    source = "class A { void m(T a) { try (a) { for (var b : a) {} } } }"
    assert all_named(program(source), name) == source.encode()


def test_a_nested_variable_takes_another_name():
    source = "class A { void m(int a) { { int b; } { int c; } } }"
    assert all_named(program(source), "n") == b"class A { void m(int n) { { int n2; } { int n2; } } }"


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_bytes_other_than_names_stay(end):
    source = b"\xef\xbb\xbfclass A { // \xff" + end + b"void m(T @Nullable ... q) { f(q); } }" + end
    assert all_named(analyse(SCOPING, source), "n") == source.replace(b"q", b"n")


def test_invalid_code_is_refused():
    with pytest.raises(SourceSyntaxError, match=r"A\.java:2:"):
        SCOPING.parse(b"class A {\n void m() { int = ; } }", "A.java")


def _declaring(names):
    return f"class A {{ void m() {{ int {', '.join(names.split())}; }} }}"


@pytest.mark.parametrize(
    "names",
    [
        "var1 var3 var10000 i",
        "paramInt1 localObject2 arrayOfByte1 paramString localFile arrayOfByte str i",
        "n n2 n3 string string2 bl bl2 object",
        "i i2 str str2 str3 r0 z bArr bArr2 obj aVar",
    ],
)
def test_a_decompilers_names(names):
    assert machine_made(SCOPING, _declaring(f"{names} total")) == set(names.split())


def test_ambiguous_names_count_only_in_a_machines_file():
    source = _declaring("i str p0 p1 list total arg0")
    assert machine_made(SCOPING, source) == {"arg0"}
    assert machine_made(SCOPING, f"/* Decompiled with CFR 0.152. */ {source}") >= {"i", "str", "p0"}
    assert machine_made(SCOPING, "class A{" + "void m(int a,T id){if(a){int b;b++;}}" * 2 + "}") == {
        "a",
        "id",
        "b",
    }
