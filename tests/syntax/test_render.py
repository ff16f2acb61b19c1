from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest

from namewright.syntax.fitting import LINE_WIDTH
from namewright.syntax.parse import Dialect, parse
from namewright.syntax.positions import line_and_column
from namewright.syntax.render import render

NOTHING = np.zeros(0, np.int32)
CASES = sorted((Path(__file__).parent.parent / "cases").glob("*js"))
A, B, C = "a" * 40, "b" * 40, "c" * 40


def laid_out(source: str, dialect: Dialect = "javascript") -> str:
    return render(parse(source.encode(), dialect), {}, layout=True, verbatim=NOTHING).text.decode()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x=a+ +b- -c,y=- -a+1 .x+(a< !--b)", "x = a + +b - -c,\ny = - -a + 1 .x + (a < !--b)"),
        ("a();function f(b){return b}c()", "a();\n\nfunction f(b) {\n  return b\n}\n\nc()"),
        ("var a,b,c=1,d=2", "var a, b,\n  c = 1,\n  d = 2"),
        ("if(a)b;else if(c){d}else e", "if (a) b;\nelse if (c) {\n  d\n} else e"),
        (f"if({A}){B}={C}", f"if ({A})\n  {B} = {C}"),
        ("do a\nwhile(b)c", "do a\nwhile (b)\nc"),
        ("for(;;);for(a=0;a<1;a++){}", "for (;;);\nfor (a = 0; a < 1; a++) {}"),
        (
            "switch(a){case 1:b;break;default:{c}}",
            "switch (a) {\n  case 1:\n    b;\n    break;\n  default: {\n    c\n  }\n}",
        ),
        ("f(a,function(){b})", "f(a, function () {\n  b\n})"),
        ("f(()=>{b},0)", "f(() => {\n  b\n}, 0)"),
        (f"f({A},{B},{C})", f"f(\n  {A},\n  {B},\n  {C}\n)"),
        (f"f(x,{{{A},{B},{C}}})", f"f(x, {{\n  {A},\n  {B},\n  {C}\n}})"),
        (f"x={A}&&{B}||{C}", f"x =\n  {A} && {B} ||\n  {C}"),
        (f"x={A}?{B}:{C}", f"x = {A}\n  ? {B}\n  : {C}"),
        (f"x&&({A},{B},{C})", f"x && (\n  {A},\n  {B},\n  {C}\n)"),
        (f"x.{A}().{B}().{C}()", f"x.{A}()\n  .{B}()\n  .{C}()"),
        ("class A{b=1\nstatic*c(){}}", "class A {\n  b = 1\n\n  static *c() {}\n}"),
        ("x=`a  ${b+c}\n d`", "x = `a  ${b + c}\n d`"),
        ("x=<a b={c+d}>e  {f} </a>", "x = <a b={c + d}>e  {f} </a>"),
        ("function f(){return\n(a)}", "function f() {\n  return\n  (a)\n}"),
        ("#!/bin/run\na\n\n\n\nb// c\n", "#!/bin/run\na\n\nb // c"),
        ("/*! a */f(/*b*/c,// d\ne)", "/*! a */\nf(\n  /*b*/ c, // d\n  e\n)"),
        ("if(a)\n// b\n// c\nd", "if (a)\n  // b\n  // c\n  d"),
        ("function f(){a\n// b\n}", "function f() {\n  a\n  // b\n}"),
    ],
)
def test_style(source: str, expected: str) -> None:
    assert laid_out(source) == expected + "\n"


def test_typescript_style() -> None:
    source = "interface A<T>{b?:T[]\nc():void}@d class E{private f!:A<g>=h! as i}"
    assert laid_out(source, "typescript") == dedent("""\
        interface A<T> {
          b?: T[]
          c(): void
        }

        @d
        class E {
          private f!: A<g> = h! as i
        }
        """)


def test_numbers_fill_their_lines() -> None:
    lines = laid_out(f"x=[{','.join(map(str, range(200)))}]").splitlines()
    assert all(LINE_WIDTH - 6 < len(line) <= LINE_WIDTH for line in lines[1:-2])
    assert len(lines) > 5


def test_new_names_decide_the_breaks() -> None:
    tree = parse(b"f(a,b,c)")
    names = dict(zip(tree.find("identifier")[1:].tolist(), (A.encode(), B.encode(), C.encode()), strict=True))
    rendered = render(tree, names, layout=True, verbatim=NOTHING)
    assert rendered.text.decode() == f"f(\n  {A},\n  {B},\n  {C}\n)\n"
    assert rendered.node.tolist() == tree.leaves.tolist()
    for node, offset in zip(rendered.node.tolist(), rendered.offset.tolist(), strict=True):
        assert rendered.text.startswith(names.get(node, tree.text(node)), offset)


def test_without_layout_only_names_change() -> None:
    tree = parse(b" x  ={e}\r\n\t")
    expansion = {int(tree.find("shorthand_property_identifier")[0]): b"e: count"}
    assert render(tree, expansion, layout=False, verbatim=NOTHING).text == b" x  ={e: count}\r\n\t"


def test_verbatim_nodes_keep_their_text() -> None:
    function = "function (a,b){ a+b// c\n\t//# sourceMappingURL=d\n}"
    tree = parse(f"x=1;f({function})".encode())
    rendered = render(tree, {}, layout=True, verbatim=tree.find("function_expression"))
    assert rendered.text.decode() == f"x = 1;\nf({function})\n"


@pytest.mark.parametrize(
    ("source", "kept", "laid"),
    [
        ("a\n//# sourceMappingURL=a.map", "a\n", "a\n"),
        ("a//@ sourceMappingURL=a.map\nb", "a\nb", "a\nb\n"),
        ("a/*# sourceMappingURL=a.map */in b", "a in b", "a in b\n"),
        ("//# sourceMappingURL=a.map", "", ""),
        ("'//# sourceMappingURL=a'", "'//# sourceMappingURL=a'", "'//# sourceMappingURL=a'\n"),
        ("", "", ""),
    ],
)
def test_stale_map_comments_are_dropped(source: str, kept: str, laid: str) -> None:
    assert render(parse(source.encode()), {}, layout=False, verbatim=NOTHING).text.decode() == kept
    assert laid_out(source) == laid


def test_output_grows_linearly_with_depth() -> None:
    source = "x=" + "[function(){return " * 3000 + "1" + "}]" * 3000
    assert len(laid_out(source)) < 15 * len(source)


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_layout_keeps_the_tree(case: Path) -> None:
    before = parse(case.read_bytes())
    after = parse(render(before, {}, layout=True, verbatim=NOTHING).text)
    assert after.texts(after.leaves) == before.texts(before.leaves)
    assert np.array_equal(after.kind, before.kind)


def test_lines_and_columns() -> None:
    text = "a\r\n😀é!\r!\u2028\n!".encode()
    offsets = np.array([at for at, byte in enumerate(text) if byte == ord("!")], np.int32)
    lines, columns = line_and_column(text, offsets)
    assert (lines.tolist(), columns.tolist()) == ([1, 2, 4], [3, 0, 0])
    assert line_and_column(text, offsets, "character")[1].tolist() == [2, 0, 0]
