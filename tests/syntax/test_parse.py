"""Programs that tree-sitter refuses or misreads come out with their true structure."""

import time

import numpy as np
import pytest

from namewright.errors import SourceSyntaxError
from namewright.syntax.parse import Dialect, parse
from namewright.syntax.tree import Tree

NAMES = (
    "identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
    "type_identifier",
    "undefined",
)
both_grammars = pytest.mark.parametrize("dialect", ["javascript", "tsx"])


def texts(tree: Tree, *kinds: str) -> list[str]:
    return [text.decode() for text in tree.texts(tree.find(*kinds))]


def read(source: str, dialect: Dialect = "javascript") -> Tree:
    """Parses, and checks what holds of every tree."""
    tree = parse(source.encode(), dialect)
    nodes = np.arange(1, len(tree))
    assert (tree.parent[nodes] < nodes).all()
    assert (tree.stop[nodes] <= tree.stop[tree.parent[nodes]]).all()
    assert "".join(b"".join(tree.texts(tree.leaves)).decode().split()) == "".join(source.split())
    assert all(tree.texts(tree.leaves))
    return tree


@both_grammars
@pytest.mark.parametrize(
    ("source", "statements"),
    [
        ("export default function(){}a()", ["a()"]),
        ("export default async function*(){}(a)", ["(a)"]),
        ("export default class extends b{}[a]", ["[a]"]),
        ("function f(){}(a)", ["(a)"]),
        ("if(a){b:{c}}", ["c"]),
        ("{a:{b:{c:d}}}", ["d"]),
        ("x=a=>{b:c}", ["x=a=>{b:c}", "c"]),
        ("x=a=>{}\n(b)", ["x=a=>{}", "(b)"]),
        ("x=a=>{}\n/[(']/.b", ["x=a=>{}", "/[(']/.b"]),
        ("x=/a//*\n*/g.b", ["x=/a/", "g.b"]),
        ("if(a)var b//c\n;else d", ["d"]),
        ("for(var a//b\n;c;d)e", ["e"]),
        ("var a/*\n*/ =b", []),
        ("let\n{undefined:a,b=c}=d", []),
        ("export\n{a};export//b\ndefault function(){}export\n*from'c'", []),
        ("export{a}\nfrom'b'//c\nwith{d:'e'}", []),
        ("export default/*a*/function/*b*/*(){}c()", ["c()"]),
        ("for([(a)]of b)c", ["c"]),
        ("x='a=',b&&'c';var d\n(e)", ["x='a=',b&&'c';", "(e)"]),
        ("// import a, { ...\nif(b){var c\n(d)}", ["(d)"]),
        ("function f(){return\n(a)}", ["(a)"]),
        ("function f(){return\n/a/g}", ["/a/g"]),
        ("function f(){return/*\n*/-a}", ["-a"]),
        ("function f(){return\u2028`a`}", ["`a`"]),
        ("function*f(){yield\n[a]}", ["yield", "[a]"]),
        ("a++\n(b)", ["a++", "(b)"]),
        ("a\r++\rb", ["a", "++\rb"]),
        ("a/*\n*/++b", ["a", "++b"]),
        ("a\u00a0\nb\u2029c", ["a", "b", "c"]),
        ("a\n\u00a0/b/g", ["a\n\u00a0/b/g"]),
        ("var a\n-b", ["-b"]),
        ("for(;;){break\n[a]}", ["[a]"]),
        ("a\nin1", ["a", "in1"]),
        ("async\nfunction f(){}", ["async"]),
        ("using\na=b", ["using", "a=b"]),
        ("let\na=b", []),
        ("let[a]=b", []),
        ("x=new\na", ["x=new\na"]),
        ("a<!--b\nc", ["a<!--b", "c"]),
        ("a\n-->b\nc-->d", ["a", "c-->d"]),
        ("x=a?.5:01.b", ["x=a?.5:01.b"]),
        ("a`\\u\\xg`;'\0'", ["a`\\u\\xg`;", "'\0'"]),
    ],
)
def test_statements(source: str, statements: list[str], dialect: Dialect) -> None:
    tree = read(source, dialect)
    found = tree.find("expression_statement")
    assert [text.decode() for text in tree.texts(found)] == statements


@both_grammars
@pytest.mark.parametrize(
    "word", ["let", "async", "of", "static", "get", "await", "yield", "undefined", "using", "type", "declare"]
)
@pytest.mark.parametrize(
    "body",
    [
        "var W=1;W++;x=W+W.a",
        "W(a);x=W[b];x=W-c;x=W/d/e",
        "x={W};({W}=x);[W]=x;({a:W}=x)",
        "x=W=>W;x=(W,a)=>W",
        "function W(...W){}try{}catch(W){}",
        "for(var W in a);for(x of W);",
        "new W(a);x=class extends W{};x=W[0]=1;W(...a)",
        "x=W/2;y='/';x=W/\na",
        "x=W<1;x=W&&a;x=W instanceof a",
    ],
)
def test_contextual_keywords_as_variables(word: str, body: str, dialect: Dialect) -> None:
    tree = read("function f(){" + body.replace("W", word) + "}", dialect)
    assert texts(tree, *NAMES).count(word) == body.count("W")


@both_grammars
def test_await_and_yield_are_keywords_only_in_their_own_functions(dialect: Dialect) -> None:
    tree = read("async function*f(){await(a);yield;x=[yield];function g(yield){await(b)}}", dialect)
    assert texts(tree, "await_expression", "yield_expression") == ["await(a)", "yield", "yield"]
    assert texts(tree, *NAMES) == ["f", "a", "x", "g", "yield", "await", "b"]


def test_top_level_await() -> None:
    assert texts(read("await a"), "await_expression") == ["await a"]
    assert texts(read("var await;await[a]"), "await_expression") == []
    assert texts(parse(b"await[a]", module=True), "await_expression") == ["await[a]"]


def test_only_a_script_has_html_comments() -> None:
    assert texts(parse(b"a<!--b"), *NAMES) == ["a"]
    assert texts(parse(b"a<!--b", module=True), *NAMES) == ["a", "b"]


@both_grammars
@pytest.mark.parametrize(
    ("source", "kind", "expected"),
    [
        ("{using a=b;await using c=d}", "using_declaration", ["using a=b;", "await using c=d"]),
        ("for(using a of b);", "identifier", ["a", "b"]),
        ("export{a as if,b as class}", "export_specifier", ["a as if", "b as class"]),
        ("export*as new from'a'", "namespace_export", ["*as new"]),
        ("export{a}from'a'with{b:'c'};d", "export_statement", ["export{a}from'a'with{b:'c'};"]),
        ("import a from'a'assert{b:'c'}", "import_attribute", ["assert{b:'c'}"]),
        ("import defer*as a from'a'", "identifier", ["a"]),
        ("import.source(a)", "identifier", ["a"]),
        ("export default function(){}a()", "function_expression", ["function(){}"]),
        ("[(a),...(b.c)]=d", "array_pattern", ["[(a),...(b.c)]"]),
        ("({a:(b)}=c)", "pair_pattern", ["a:(b)"]),
        ("class A{a\n*b(){}c\n[d]\nin}", "method_definition", ["*b(){}"]),
        ("class A{static accessor a}", "property_identifier", ["a"]),
        ("@(a[0]) @b.#c class A{}", "decorator", ["@(a[0])", "@b.#c"]),
        ("x=/[[a]--[b]]/v", "regex_flags", ["v"]),
        ("x=<a class='b&' c='?d&e'>f & g</a>", "jsx_text", ["f & g"]),
        ("x=<a>b => c }<d/>></a>", "jsx_text", ["b => c }", ">"]),
        ("x=<a b='c &&\nd&&' e='//f?g&h' i='-->'/>", "string", ["'c &&\nd&&'", "'//f?g&h'", "'-->'"]),
        ("x=<a b='&amp;//\n'/>", "string_fragment", ["//\n"]),
        ("x=<var default in={a}><b.class></b.class></var>", "jsx_attribute", ["default", "in={a}"]),
        ("class A{a//b\n(){}[c]\n(){}}", "method_definition", ["a//b\n(){}", "[c]\n(){}"]),
        (
            "class A{static\nget//*/\na(){}get\n*b(){}}",
            "method_definition",
            ["static\nget//*/\na(){}", "*b(){}"],
        ),
        ("class A{static\nstatic\nset\na(b){}}", "method_definition", ["set\na(b){}"]),
        ("class A{static get\n(){}static get\n}", "property_identifier", ["get", "get"]),
        ("class A{accessor\na}", "property_identifier", ["accessor", "a"]),
        ("export/*a*/{b as'}',c as/*}*/if}", "export_specifier", ["b as'}'", "c as/*}*/if"]),
        ("import using from'a'", "identifier", ["using"]),
        ("x=<this.a/>", "jsx_self_closing_element", ["<this.a/>"]),
        ("x='😀',𐐀=é", "identifier", ["x", "𐐀", "é"]),
    ],
)
def test_newer_and_rarer_syntax(source: str, kind: str, expected: list[str], dialect: Dialect) -> None:
    assert texts(read(source, dialect), kind) == expected


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("interface A<in out T,out U>{}", ["A", "T", "U"]),
        ("let a:import('b').C<D>", ["a", "C", "D"]),
        ("export type*as a from'b'", ["a"]),
        ("export default function(a:B):void;", ["a", "B"]),
        ("declare module'a'{global{var b}}", ["b"]),
        ("type A=keyof readonly B[]", ["A", "B"]),
        ("interface A{a():B\n<T>(b):C\n<U extends D>(c):E}", ["A", "B", "T", "b", "C", "U", "D", "c", "E"]),
        ("abstract class A{abstract override readonly a:B;abstract accessor b:C}", ["A", "B", "C"]),
        ("x=a.b<{c:D}>`e`", ["x", "a", "D"]),
        ("let a:(number)=>B<<T>(c)=>T>", ["a", "number", "B", "T", "c", "T"]),
        (";let // a\nb=1,c:D", ["b", "c", "D"]),
        ("class A{static[a:B]:C;static readonly[d:E]:F}", ["A", "a", "B", "C", "d", "E", "F"]),
        ("[a as B]=c;({d:<E>f}=g)", ["a", "B", "c", "E", "f", "g"]),
        ("type A=[new:B,number?:C,...this:D[]]", ["A", "new", "B", "number", "C", "this", "D"]),
        ("if(new Date<a&&b)c", ["Date", "a", "b", "c"]),
        ("x=<T>new new a", ["x", "T", "a"]),
    ],
)
def test_typescript(source: str, names: list[str]) -> None:
    assert texts(read(source, "typescript"), *NAMES) == names


def test_a_tag_takes_type_arguments() -> None:
    assert texts(read("x=a<B>`c`", "typescript"), "type_identifier") == ["B"]


def test_repairs_leave_strings_and_comments_alone() -> None:
    source = """var a\n(b);x='from "a" with {@( await using c';/* await using d \\u */"""
    tree = read(source)
    assert texts(tree, "string", "comment") == [
        """'from "a" with {@( await using c'""",
        "/* await using d \\u */",
    ]


@pytest.mark.parametrize(
    ("source", "line", "column", "cause"),
    [
        ("a;\r\n'😀é' b", 2, 6, "unexpected `b`"),
        ("var a\n(b)\u2028c = = 1", 3, 5, "unexpected `=`"),
        ("function f(){", 1, 14, "unexpected end of input"),
        ("f(a;", 1, 4, "unexpected `;`"),
        ("a='b\nc", 1, 5, "the string is not closed on its line"),
        ("a='b\n'", 1, 3, "the string is not closed on its line"),
        ("a=`b", 1, 3, "the template is never closed"),
        ("a;/* b", 1, 3, "the comment is never closed"),
        ("a='\\u12'", 1, 4, "malformed escape sequence"),
        ("a\0", 1, 2, "unexpected character U+0000"),
        ("a=&;", 1, 3, "unexpected `&`"),
        ("for(a\nb\nc);", 1, 6, "the statement is incomplete"),
        ("function(){}", 1, 1, "needs a name"),
        ("function f(){await a}", 1, 20, "unexpected `a`"),
        ("const a;", 1, 7, "the constant has no value"),
        ("try{}", 1, 1, "needs a `catch`"),
        ("x=/a/gg", 1, 6, "flags"),
        ("x=<a></b>", 1, 6, "does not match"),
        ("a&& &&b", 1, 5, "unexpected `&&`"),
        ("if(a)else b", 1, 6, "unexpected `else`"),
        ("async function f(){await/a/.b(c d)}", 1, 33, "unexpected `d`"),
        ("<!DOCTYPE html>\n<html>", 1, 2, "looks like HTML"),
        ('{"a": 1}', 1, 5, "looks like JSON"),
        ("{import'a'}", 1, 2, "top level"),
    ],
)
def test_errors(source: str, line: int, column: int, cause: str) -> None:
    with pytest.raises(SourceSyntaxError) as caught:
        parse(source.encode(), path="input.js")
    assert str(caught.value).startswith(f"input.js:{line}:{column}: syntax error: ")
    assert cause in caught.value.cause


@pytest.mark.parametrize("size", [300_000, 20_000_000])
def test_garbage_is_refused_quickly(size: int) -> None:
    garbage = b")" + np.random.default_rng(0).integers(32, 127, size, np.uint8).tobytes()
    started = time.process_time()
    with pytest.raises(SourceSyntaxError, match=":1:1: "):
        parse(garbage)
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    ("opening", "filler", "message"),
    [(b"", b"\0", ":1:1: .* binary data"), (b"a;\nx='", "é".encode(), ":2:5000004: .* not closed")],
)
def test_a_huge_bad_token_is_refused_quickly(opening: bytes, filler: bytes, message: str) -> None:
    started = time.process_time()
    with pytest.raises(SourceSyntaxError, match=message):
        parse(opening + filler * (10_000_000 // len(filler)))
    assert time.process_time() - started < 5


def test_a_huge_string_is_read_quickly() -> None:
    started = time.process_time()
    assert len(parse(b"x='%s';var b\n(c)" % (b"a" * 10_000_000)).find("expression_statement")) == 2
    assert time.process_time() - started < 5


@both_grammars
def test_ampersands_in_code_survive_those_in_jsx(dialect: Dialect) -> None:
    tree = read("x=<a b='&c'>&&'{d&&'e'}<f g={h&i}/>&</a>;" * 20, dialect)
    assert texts(tree, "'&&'", "'&'") == ["&&", "&"] * 20


def test_many_repairs_take_few_rounds() -> None:
    started = time.process_time()
    tree = parse(b"var a\n(b);if(c){d:{e}}" * 2000)
    assert len(tree.find("expression_statement")) == 4000
    assert time.process_time() - started < 5


def test_deep_tree() -> None:
    assert len(read("x=" + "[" * 20_000 + "]" * 20_000).find("array")) == 20_000


@pytest.mark.parametrize("source", ["", " \n", "// a"])
def test_no_code(source: str) -> None:
    assert not len(read(source).find("expression_statement"))


@pytest.mark.parametrize("attribute", ["class={d}", 'for="d"', "in={d}", "in", "default"])
def test_a_keyword_attribute_may_start_a_line(attribute):
    tree = parse(f"x=<a\n  b={{c}}\n  {attribute}\n  e\n/>".encode())
    assert tree.texts(tree.find("jsx_attribute")) == [b"b={c}", attribute.encode(), b"e"]
