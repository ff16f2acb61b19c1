"""What Python's names mean, which of them must stay, and which a machine made."""

import numpy as np
import pytest
from renaming import one_name_for_all

from namewright.errors import SourceSyntaxError
from namewright.languages.bindings import BindingKind
from namewright.languages.hazards import KeptBecause
from namewright.languages.python.compiler import misread_names
from namewright.languages.python.scoping import SCOPING
from namewright.languages.scoping import analyse
from namewright.rewrite import choose_names
from namewright.syntax.plain import parse_plainly


def named(cases):
    return pytest.mark.parametrize(("source", "expected"), cases.values(), ids=list(cases))


# Each use, with the number of its binding if it has one.
@named(
    {
        "empty file": ("", ""),
        "form feeds": ("def f():\n a = 1\n\f\n\f a\n\fa", "f a0 a0 a"),
        "globals are free": ("a = 1\ndef f(): return a", "a f a"),
        "use before assignment": ("def f():\n g(a)\n a = 1", "f g a0 a0"),
        "attributes and keywords": ("def f(a): a.a(a=a)", "f a0 a0 a0"),
        "only names are targets": ("def f(): a, [b.c, *d], e[g] = h", "f a0 b d1 e g h"),
        "with": ("def f():\n with a as (b, *c), d as e.g: pass", "f a b0 c1 d e"),
        "del binds": ("def f(): del a, (b, c[d])", "f a0 b1 c d"),
        "bare annotations": ("def f():\n a: t\n (b): t", "f a0 t b t"),
        "global": ("def f(a):\n def g():\n  global a\n  a = lambda: a", "f a0 g1 a a a"),
        "nonlocal": ("def f(a):\n def g():\n  nonlocal a\n  a = 1", "f a0 g1 a0 a0"),
        "class is skipped": ("def f(a):\n class C:\n  a = a\n  b = lambda: a", "f a0 C1 a a b a0"),
        "signature is outside": ("def f(a):\n @a\n def g(a: a = a) -> a: a", "f a0 a0 g1 a2 a0 a0 a0 a2"),
        "first iterable": ("[a for a in a for b in a]", "a0 a0 a b1 a0"),
        "nested first iterable": ("[a for a in [a for a in a]]", "a0 a0 a1 a1 a"),
        "walrus": ("def f(): [[b := a for a in c] for c in b]", "f b0 a1 a1 c2 c2 b0"),
        "walrus at the top": ("[b := a for a in c]", "b a0 a0 c"),
        "patterns": (
            "def f():\n match s:\n  case C(k=a) | [a, *_] | {m.n: _, **a} as b: pass",
            "f s C a0 a0 m a0 b1",
        ),
        "imports": ("def f():\n import a.b, c.d as e\n from .g import h, i as j", "f a0 e1 h2 j3"),
        "format": ('def f(a, d): f"{a:=d} {a!r:{d}} {{a}} \\{a}"', "f a0 d1 a0 a0 d1 a0"),
        "nested quotes": ('def f(a): f"{a["a"]} {f"{a}"}"', "f a0 a0 a0"),
        "mangling": ("class _C:\n def f(__a): _C__a, __b__", "_C f _C__a0 _C__a0 __b__"),
        "normalisation": ("def f(\ufb01): fi", "f fi0 fi0"),
        "type parameters": ("def f[T: B = D](a: T = T) -> T: T", "f T0 B D a1 T0 T T0 T0"),
        "generic class": ("class C[T](B[T]):\n def f(): T", "C T0 B T0 f T0"),
        "generic method sees class": (
            "def f(a):\n class C:\n  a = 1\n  def g[T]() -> a: a",
            "f a0 C1 a g T2 a a0",
        ),
        "alias": ("def f():\n type A[T] = list[T]\n A, T", "f A0 T1 list T1 A0 T"),
        "type is a name": ("def f(a): type(a).b = a", "f a0 type a0 a0"),
        "member of a type": ("def f(b): a: c[b].b", "f b0 a1 c b0"),
        "python 2": ("def f((a, b)):\n print >>a, b\n exec a in b", "f a0 b1 a0 b1 a0 b1"),
    }
)
def test_binds(source, expected):
    bindings = SCOPING.bind(SCOPING.parse(source.encode(), "a.py"))
    uses = zip(bindings.use_name, bindings.use_binding, strict=True)
    assert " ".join(f"{bindings.spellings[name]}{'' if to < 0 else to}" for name, to in uses) == expected


def test_kinds():
    source = (
        b"def f[T](p):\n import i\n v = 1\n def g(): pass\n class C: pass\n try: pass\n except E as e: pass"
    )
    kinds = [BindingKind(kind).name for kind in analyse(SCOPING, source).bindings.kind]
    assert kinds == ["TYPE", "PARAMETER", "IMPORT", "VAR", "FUNCTION", "CLASS", "CATCH"]


def kept(source):
    program = analyse(SCOPING, source.encode())
    return {program.bindings.names[binding]: reason for binding, reason in program.hazards.kept.items()}


# Statements that follow `a = b = 1` in one function, beside another function with a variable `c`.
@named(
    {
        "locals": ("locals()", "ab"),
        "vars of an object": ("vars(a), dir(b)", ""),
        "vars of nothing": ("vars(*a)", "ab"),
        "eval": ("(eval)(x)", "ab"),
        "eval with a namespace": ("eval(x, {}), exec(x, globals())", ""),
        "eval with a namespace that may be None": ("eval(x, y)", "ab"),
        "eval handed on": ("map(eval, x)", "abc"),
        "eval of a model": ("x.eval()", ""),
        "eval of a table": ("x.eval(y)", "ab"),
        "a variable called dir": ("dir = 1; x(dir)", ""),
        "builtins by name": ("getattr(__builtins__, x)()", "abc"),
        "builtins imported by name": ("__import__('builtins')", "abc"),
        "exec statement": ("exec x", "ab"),
        "debugger": ("breakpoint()", "ab"),
        "own frame": ("inspect.currentframe().f_locals", "ab"),
        "caller's frame": ("sys._getframe(1).f_locals", "abc"),
        "frame handed on": ("x(sys._getframe())", "abc"),
        "caller's globals": ("sys._getframe().f_back.f_globals", ""),
        "stack": ("x(inspect.stack())", "abc"),
        "another stack": ("inspect.isclass(x.stack)", ""),
        "query": ("q = 'n > @a'; x.query(q)", "a"),
        "query put together": ("x.query('n > @' + y)", "ab"),
        "query of a database": ("x.query(a)", ""),
        "formula": ("numexpr.evaluate('a + 1')", "a"),
        "string annotation": ("x.y: 'list[a]' = 1; x.z: Literal['b'] = 1", "a"),
        "echo": ("f'{a + 1 = } {b == 1} {x(k=b)}'", "a"),
        "template": ("t'{a}'", "a"),
        "source": ("inspect.getsource(x)", "abc"),
        "own file": ("open(__file__)", "abc"),
        "python 2 comprehension": ("[0 for a in x]; print a", "a"),
        "python 2 except": ("try: pass\n except E, a: pass", "a"),
    }
)
def test_keeps_variables(source, expected):
    assert "".join(sorted(kept(f"def f():\n a = b = 1\n {source}\ndef g(): c = 1"))) == expected


@named(
    {
        "public": ("def f(a, /, b, *c, d, **e): pass", "bd"),
        "annotated": ("def f(a: t = 1, /, b: t = 1, *c: t, **e: t): pass", "b"),
        "local": ("def f():\n def g(a, *, b=1): g(1)\n g(*x)", ""),
        "local with a keyword": ("def f():\n def g(a, b): pass\n g(1, b=1)", "ab"),
        "returned": ("def f():\n def g(a): pass\n return g", "a"),
        "made global": ("def f():\n global g\n def g(a): pass", "a"),
        "method": ("def f():\n class C:\n  def g(a): pass", "a"),
        "seen by eval": ("def f():\n def g(a): pass\n eval(x)", "a"),
        "lambda at the top": ("g = lambda a: 1", "a"),
        "lambda as a default": ("def f(g=lambda a: 1, /): g(1)", "a"),
        "lambda for a builtin": ("map(lambda a: 1, x), max(x, key=lambda b: 1)", ""),
        "lambda that a builtin returns": ("max(x, default=lambda a: 1), map(x, lambda b: 1)", "ab"),
        "builtin may be replaced": ("from m import *\nmap(lambda a: 1, x)", "a"),
        "decorated": ("@route\ndef f(a, /): pass\n@functools.wraps(f)\ndef g(*b): pass", "a"),
    }
)
def test_keeps_parameters(source, expected):
    assert "".join(sorted(kept(source).keys() - {"g", "C"})) == expected


def test_gives_reasons():
    source = "def f(p):\n import i, j as k\n def g(): locals(), v\n v = s = __tracebackhide__ = f'{s=}'"
    assert kept(source) == {
        "p": KeptBecause.KEYWORD,
        "i": KeptBecause.IMPORTED,
        "g": KeptBecause.DEFINITION,
        "v": KeptBecause.FRAME,
        "s": KeptBecause.SPELLED_OUT,
        "__tracebackhide__": KeptBecause.SPECIAL_NAME,
    }


def test_refuses_names_that_mean_something():
    rules = analyse(SCOPING, b"def f():\n a = 1\n x.query(y)\ny = '@limit'").rules
    names = ("class", "None", "_", "__private", "super", "limit", "match", "_total")
    assert [name for name in names if rules.allows(0, name)] == ["match", "_total"]


def test_an_inlined_comprehension_shares_no_name_with_a_captured_variable():
    source = "def f():\n a = 1\n def g(): return [0 for b in x], (0 for c in x), lambda: a"
    program = analyse(SCOPING, source.encode())
    names = [choice.name for choice in choose_names(program, one_name_for_all(program))]
    assert names == ["value", "g", "value2", "value"]
    assert kept(source.replace("for b", "for a"))["a"] == KeptBecause.UNREAD


def test_the_compiler_notices_a_misreading():
    source = b"def f(a, b): type(a).c = b"
    tree, error = parse_plainly(source, "python", "a.py")
    assert error is None
    assert misread_names(tree, SCOPING.bind(tree)) == {"type"}


@named(
    {
        "unclosed": ("a = (1,\n2)\nb = (", 3),
        "indented": ("a = 1\n  b = 2", 2),
        "no body": ("def f():\nb = 2", 2),
        "unbound nonlocal": ("def f():\n nonlocal a", 2),
        "string": ("a = 1\nb = 'c\n", 2),
        "null byte": ("a = '\0'", 1),
        "python 2": ("print (1,\n2), 3\nprint a\nb = = 1", 4),
    }
)
def test_refuses_invalid_code(source, expected):
    with pytest.raises(SourceSyntaxError) as raised:
        SCOPING.parse(source.encode(), "a.py")
    assert (raised.value.path, raised.value.line) == ("a.py", expected)


def test_the_tree_holds_the_very_source():
    source = b"def f():\r\ta = ('b', # c\r\n1)\r\x0c\n"
    assert SCOPING.parse(source, "a.py").source == source


def test_reads_a_deep_tree():
    bindings = analyse(SCOPING, b"def f(a): return " + b" + ".join([b"a"] * 5000)).bindings
    assert np.count_nonzero(bindings.use_binding == 0) == 5001


@named(
    {
        "python-minifier": ("def f(items):\n\tA=[];aB=0\n\tfor B in items:A.append(B)", "A aB B"),
        "one function": ("def f(text):\n    t = 1\n    r = 2\n    u = 3\n    for i in t: pass", "t r u i"),
        "obfuscated": ("def f():\n    total = O0O0OO0 = _0x3fa2 = lIllIl = 1", "O0O0OO0 _0x3fa2 lIllIl"),
        "numbered": ("def f():\n    v1 = 1\n    var2 = 2\n    local_3 = 3", "v1 var2 local_3"),
        "well kept": ("def f():\n    rows = df = 1\n    for i, x in rows:\n        total = n = x", ""),
        "only idioms": ("def f(path):\n    df = 1\n    for i, x in df: pass", ""),
        "documented": ("def f():\n    '''Roots.'''\n    a, b, c = 1, 2, 3", ""),
    }
)
def test_finds_machine_made_names(source, expected):
    program = analyse(SCOPING, source.encode())
    is_made = SCOPING.looks_machine_made(program.tree, program.bindings)
    assert " ".join(np.array(program.bindings.names)[is_made]) == expected
