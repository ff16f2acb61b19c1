"""Which variable a C# name means, which names stay, and which a decompiler made."""

import pytest
from managed import all_named, binds_as_marked, kept_in, machine_made

from namewright.errors import SourceSyntaxError
from namewright.languages.csharp.scoping import SCOPING
from namewright.languages.hazards import KeptBecause
from namewright.languages.scoping import analyse

BODIES = {
    "the whole block": "{ f(() => a#1); int a#1; } f(a#0);",
    "no member": "int a#1; f(x.a#0, x?.a#0, p->a#0, x.a#0<T>(), a#0: a#1, x is { a#0: 1, a#0.b: 2 });",
    "no initialised member": "int a#1; f(new T { a#0 = a#1, B = { a#0 = 1 }, [a#1] = 2 }, new { a#0 = 1 });",
    "array elements": "int a#1; f(new[] { a#1 = 1 }, new T { { a#1 = 1, 2 } }); int[] b = { a#1 = 1 };",
    "no label or directive": "int a#1; a#0: goto a#0;\n#pragma warning disable a#0\n",
    "escapes": "int @a#1; f(a#1, \\u0061#1);",
    "a condition leaks": "if (f(out var a#1)) {} f(a#1);",
    "a loop's condition does not": "while (f(out var a#1)) f(a#1); do {} while (x is T a#2); f(a#0);",
    "nor an embedded statement": "if (x) f(out var a#1); else if (x is T a#2) f(a#2); f(a#0);",
    "positional patterns": "if (x is var (a#1, b#2) && y is T(a#0: var c#3)) f(a#1, b#2, c#3);",
    "labels share a section": "switch (x) { case T a#1: case U: f(a#1); break; case V: f(a#0); break; }",
    "a query starts afresh": "f(from a#1 in a#0 select a#1 into b#2 select a#0 + b#2);",
    "sides of a join": "f(from a#1 in x join b#2 in a#0 on a#1 + b#0 equals a#0 + b#2 select a#1 + b#2);",
}


def program(source):
    return analyse(SCOPING, source.encode())


def method(body):
    return f"class A {{ void M() {{ {body} }} }}"


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_names_in_a_method(body):
    assert binds_as_marked(SCOPING, method(body))


def test_names_in_initialisers():
    source = "class A { int x = f(out var a#1, a#1), y = a#0; A() : base(out var a#2) { f(a#2); } }"
    assert binds_as_marked(SCOPING, source)


KEYWORD, REFLECTION, UNREAD = KeptBecause.KEYWORD, KeptBecause.REFLECTION, KeptBecause.UNREAD
SPELLED_OUT, MEMBER = KeptBecause.SPELLED_OUT, KeptBecause.MEMBER


@pytest.mark.parametrize(
    ("source", "names", "reason"),
    [
        ("class A { public void M(T a) {} private protected void N(T b) {} void O(T c) {} }", "a b", KEYWORD),
        (
            "class A { A(T a) {} T this[T b] => 1; void I.M(T c) {} delegate void D(T d); }",
            "a b c d",
            KEYWORD,
        ),
        ("partial class A { void M(T a) {} } interface I { void M(T b); }", "a b", KEYWORD),
        ("class A { void M(T a, T b) { M(1, b: 2); } }", "b", KEYWORD),
        ("class A { public void M(T A_0, T P_1, T _param3) {} public A(T param0, T param1) {} }", "", None),
        ("class A { public void M(T param1, T param2) {} }", "param1 param2", KEYWORD),
        ("class A { void M([B] T a, T b) {} [B] void N(T c) {} }", "a b c", REFLECTION),
        ('class A { void M(T a) {} void N(T b) { f(M); } void O(T c) { f("O"); } }', "a c", REFLECTION),
        (method('app.MapGet("/{a}", (int a) => x.Select((T b) => b));'), "a", REFLECTION),
        ("class A(T a) {} record R(T b);", "a b", MEMBER),
        (method("T a, b, c, d; f(new { a, X = b }, (c!, Y: b)); (b, d) = (d, b);"), "a c", MEMBER),
        (method("T a, b, c; (a, b) = (1, (c, 2));"), "c", MEMBER),
        (method("T a, b, c, d; Debug.Assert(a); b.Should().Be(c); f(d);"), "a b c", SPELLED_OUT),
        (method("T a, b; f(() => a, () => b + 1);"), "a", SPELLED_OUT),
        (
            'class A { /// <param name="a"/>\n void M(T a, T b, T c) { throw new E("b"); } }',
            "a b",
            SPELLED_OUT,
        ),
        ("class A { int P { get { int field = 1; return field; } } }", "field", KeptBecause.SPECIAL_NAME),
        (method("T a, b; f(x is a, b);"), "a", UNREAD),
        ("class A { void M() { T a;\n#if X\n} else {\n#endif\n } }", "a", UNREAD),
        ("class A {\n#if X\n#else\npublic\n#endif\nvoid M(T a) {} void N(T b) {} }", "a", UNREAD),
        ("class A { void M() { T a = <>f__cache; a..ctor(; } void N() { T b; } }", "a", UNREAD),
    ],
)
def test_kept(source, names, reason):
    assert kept_in(program(source)) == dict.fromkeys(names.split(), reason)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("class A { int P { set { int a; } } }", "value"),
        ("class A { int P { get { int a; return a; } } }", "field"),
        ("class A { void M<T>() { { int a; } } }", "T"),
        ("int a;", "args"),
        ("T a; a.M();", "record"),
        (method("T a; f(a with { });"), "from"),
        (method("f(from a in x select a);"), "select"),
        (method("int a; f(out _);"), "_"),
    ],
)
def test_a_name_that_the_language_has_taken_is_not_given(source, name):
    assert all_named(program(source), name) == source.encode()


def test_a_placeholder_does_not_take_the_name_by_which_an_overload_is_chosen():
    source = "class A { public void M(int A_0) {} public void M(long count) {} }"
    assert all_named(program(source), "count") == source.replace("A_0", "count2").encode()


def test_the_compilers_own_names_are_read():
    source = method(
        "<>c__DisplayClass1_0 CS$<>8__locals1 = new(); CS$<>8__locals1.<>4__this = <M>g__L|0_0();"
    )
    assert all_named(program(source), "closure") == source.replace("CS$<>8__locals1", "closure").encode()


@pytest.mark.parametrize("end", [b"\r\n", b"\r", "\x85".encode()])
def test_bytes_other_than_names_stay(end):
    source = b"\xef\xbb\xbfclass A { /// \xff" + end + b"void M(T q) { f(q); } }" + end
    assert all_named(analyse(SCOPING, source), "n") == source.replace(b"q", b"n")


def test_invalid_code_is_refused():
    with pytest.raises(SourceSyntaxError, match=r"A\.cs:2:"):
        SCOPING.parse(b"class A {\n void M() { List<int>a = ; } }", "A.cs")


@pytest.mark.parametrize("names", ["V_0 V_1 local_3 i", "num num2 text text3 flag flag2 array2 i"])
def test_a_decompilers_names(names):
    source = method(f"int total, {', '.join(names.split())};")
    assert machine_made(SCOPING, source) == set(names.split())


def test_ambiguous_names_count_only_in_a_machines_file():
    source = method("int i, text, num, num2, total;")
    assert machine_made(SCOPING, source) == set()
    assert machine_made(SCOPING, f"// Token: 0x02000002 RID: 2\n{source}") == {"i", "text", "num", "num2"}
