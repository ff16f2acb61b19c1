"""What each name in a C file means, and which must stay."""

import os

import pytest
from renaming import one_name_for_all, rename, worst_names

from namewright.errors import SourceSyntaxError
from namewright.languages.bindings import BindingKind
from namewright.languages.c.scoping import SCOPING
from namewright.languages.hazards import KeptBecause
from namewright.languages.scoping import analyse


def program_of(source, path=None):
    return analyse(SCOPING, source.encode(), "test.c", path)


def numbered(source):
    """The source with each variable named by its number, and what is kept as it was."""
    program = program_of(source)
    return rename(
        program, {binding: [(f"v{binding}", 1)] for binding in range(len(program.bindings))}
    ).decode()


def kept(source, path=None):
    program = program_of(source, path)
    return {program.bindings.names[binding]: reason for binding, reason in program.hazards.kept.items()}


MEANINGS = {
    "globals stay": "int g; int f(int a) { return a + g; } => int g; int f(int v0) { return v0 + g; }",
    "prototypes stay": "int f(int a); int (*g)(int b); => int f(int a); int (*g)(int b);",
    "a name starts after its declarator": (
        "void f(int a) { { int a[a], b = a[0]; } } => void f(int v0) { { int v1[v0], v2 = v1[0]; } }"
    ),
    "an initializer sees its variable": "void f() { void *a = &a; } => void f() { void *v0 = &v0; }",
    "a loop's variable ends with it": (
        "void f() { for (int i;;) i++; i++; } => void f() { for (int v0;;) v0++; i++; }"
    ),
    "fields, tags and labels": (
        "void f() { struct a a = {.a = 1}; a: a.a++; goto a; }"
        " => void f() { struct a v0 = {.a = 1}; a: v0.a++; goto a; }"
    ),
    "old-style parameters": (
        "int f(a, b) char *b; int a; { b[a]; } => int f(v1, v0) char *v0; int v1; { v0[v1]; }"
    ),
    "a function that returns a function": (
        "int (*f(int a))(int b) { return a + b; } => int (*f(int v0))(int b) { return v0 + b; }"
    ),
    "a variable read as a type": (
        "int f(int a, int b) { return (a)(b) + sizeof(a); }"
        " => int f(int v0, int v1) { return (v0)(v1) + sizeof(v0); }"
    ),
    "a block's extern": "void f() { extern int a; int b = a; } => void f() { extern int a; int v0 = a; }",
    "macros around a head": (
        "API int CALL f(int a UNUSED) { a++; } => API int CALL f(int v0 UNUSED) { v0++; }"
    ),
    "a loop macro": "void f(int a) { each(a) { int b; } } => void f(int v0) { each(v0) { int v1; } }",
    "carriage returns": "void f(int a) { // a\r a++;\r\n} => void f(int v0) { // a\r v0++;\r\n}",
    "a source map's comment": (
        "void f(int a) {} //# sourceMappingURL=a => void f(int v0) {} //# sourceMappingURL=a"
    ),
    "nothing": " => ",
    "only a comment": "/* a */ => /* a */",
}


@pytest.mark.parametrize("case", MEANINGS)
def test_what_names_mean(case):
    source, expected = MEANINGS[case].split(" => ")
    assert numbered(source) == expected


def test_parameters_and_locals_are_told_apart():
    kinds = program_of("int f(a) int a; { int b; } int g(int c) {}").bindings.kind
    assert kinds.tolist() == [BindingKind.PARAMETER, BindingKind.VAR, BindingKind.PARAMETER]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("#define M a\nvoid f(int a, int b) { M + b; }", KeptBecause.MACRO),
        ("void f(int a, int b) { assert(a); b++; }", KeptBecause.SPELLED_OUT),
        ("void f(int a, int *b) { list_entry(b, T, a); }", KeptBecause.MEMBER),
        ("void f(int a, int b) { __asm { mov eax, a } b++; }", KeptBecause.UNREAD),
        ("void f(int a) { __asm push a; } void g(int b) {}", KeptBecause.UNREAD),
        ("void f(int a) { a = = 1; } void g(int b) {}", KeptBecause.UNREAD),
        ("void f(int a) { UNSEEN(a); } void g(int b) { h(b); }", KeptBecause.MACRO),
        ('#include "no.h"\nvoid f(int a) { h(); } void g(char *b) { puts(b); }', KeptBecause.MACRO),
        ('#include "no.h"\nvoid f(int a) { int iVar2 = h(); }', KeptBecause.MACRO),
        ("#include HEADER\nvoid f(int a) { h(); }", KeptBecause.MACRO),
    ],
)
def test_why_a_name_is_kept(source, reason):
    assert kept(source) == {"a": reason}


def test_a_function_in_a_macros_argument_is_left_alone():
    source = "#define TEXT(x) #x\nchar *shader = TEXT(int n; void main(int a) { int b; } void g(int c) {});"
    assert numbered(source) == source


def test_names_that_macros_use_are_reserved():
    program = program_of("#define M(x) (x + total + s.field)\nint f(int a) { return a; }")
    names = ("M", "total", "x", "field", "errno", "near", "__x", "size_t", "count")
    assert [name for name in names if program.rules.allows(0, name)] == ["x", "field", "count"]


def test_a_header_is_read_again_when_it_changes(tmp_path):
    source, header = '#include "a.h"\nint f(int a, int b) { return get(); }', tmp_path / "a.h"
    header.write_text('#include "a.h"\n#define get() a')
    assert set(kept(source, tmp_path / "test.c")) == {"a"}
    header.write_text("int get(void);")
    assert kept(source, tmp_path / "test.c") == {}


def test_a_header_may_use_the_macros_of_its_includer(tmp_path):
    source = "static int f(int a) { return get(); }"
    assert (set(kept(source, tmp_path / "a.h")), kept(source, tmp_path / "a.c")) == ({"a"}, {})


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_regular_files_are_included(tmp_path):
    os.mkfifo(tmp_path / "a.h")
    assert set(kept('#include "a.h"\nint f(int a) { return get(); }', tmp_path / "test.c")) == {"a"}


def test_macros_that_explode_keep_their_function():
    macros = "".join(f"#define M{level} M{level + 1} M{level + 1}\n" for level in range(40))
    assert kept(macros + "void f(int a) { M0; } void g(int b) {}") == {"a": KeptBecause.MACRO}


def test_deep_nesting_needs_no_recursion():
    source = "int f(int a) {" + "{" * 1500 + "return " + "(" * 1500 + "a" + ")" * 1500 + ";" + "}" * 1501
    assert numbered(source).count("v0") == 2


def test_errors_elsewhere_do_not_fail_the_check():
    program = program_of("int f(int a) { a b c ? ; int d = a d; } int g(int e) { return e; } ) int h(")
    for predict in (one_name_for_all, worst_names):
        assert b"return e;" not in rename(program, predict(program))


@pytest.mark.parametrize(
    "text",
    ["Dear reader, this is prose.", "def f(x):\n    return x + 1\n", "<html><p>1</p></html>", '{"a": 1}'],
)
def test_what_is_not_c_is_refused(text):
    with pytest.raises(SourceSyntaxError, match=r"test\.c:\d+:\d+"):
        program_of(text)
