"""A short name is a machine's or a person's according to the code around it."""

import itertools
import string

import pytest
from renaming import program_of

from namewright.languages.javascript.machine_made import looks_machine_made
from namewright.rewrite import rewrite

MINIFIED = (
    "!function(e,t){function n(r,i){for(var o=0,id=[];o<r.length;o++)id.push(i(r[o]));return id}"
    "function fn(e,t,n){var r=e.x,on=t.y,a=n||0;return r+on+a}var s=function(e){return n(e,t)};"
    "function u(e,t){var n=s(e),x=fn(t);return[n,x]}e.run=u}(this,String);\n"
)
HAND_WRITTEN = """
// Totals per customer.
function summarise(orders, id) {
  const totals = new Map();
  for (let i = 0; i < orders.length; i++) {
    const order = orders[i];
    try {
      totals.set(id, order.lines.map((x) => x.price).sort((a, b) => a - b));
    } catch (e) {
      report(e);
    }
  }
  const result = [...totals], count = result.length;
  return { result, count };
}
"""


def judged(source: str | bytes) -> list[tuple[str, bool]]:
    program = program_of(source)
    return list(
        zip(program.bindings.names, looks_machine_made(program.tree, program.bindings).tolist(), strict=True)
    )


def selected(source: str | bytes) -> list[str]:
    return [name for name, is_selected in judged(source) if is_selected]


def laid_out(source: str) -> bytes:
    program = program_of(source)
    return rewrite(program, program.bindings.names, layout=True).text


def test_every_name_of_minified_code_is_selected_whatever_its_layout() -> None:
    assert selected(MINIFIED) == selected(laid_out(MINIFIED)) == program_of(MINIFIED).bindings.names


@pytest.mark.parametrize("source", [HAND_WRITTEN, "function add(a, b) {\n  return a + b;\n}\n", ""])
def test_hand_written_code_is_left_alone(source: str) -> None:
    assert selected(source) == []


@pytest.mark.parametrize("library", [MINIFIED, laid_out(MINIFIED).decode()])
def test_a_pasted_library_is_told_from_the_code_around_it(library: str) -> None:
    after = HAND_WRITTEN.replace("summarise", "summariseAgain")
    assert selected(HAND_WRITTEN + library + after) == selected(library)


def test_names_that_a_minifier_spared_stay() -> None:
    source = "function parse(e,t){var n=e.split(t);return!0}function render(e,options){var t=e;return t}"
    assert selected(source) == selected(laid_out(source)) == ["e", "t", "n", "e", "t"]


def test_suffixes_that_bundlers_add_hide_nothing() -> None:
    assert selected(MINIFIED + "var e2,_e,_t3,t$1,key,utf8;")[-4:] == ["e2", "_e", "_t3", "t$1"]


def test_generated_names_are_selected_anywhere() -> None:
    assert selected(HAND_WRITTEN + "let _0x3fa2, Qk, $t;" + HAND_WRITTEN) == ["_0x3fa2", "Qk", "$t"]


def test_a_huge_bundle_has_three_letter_names() -> None:
    names = ["".join(letters) for letters in itertools.product(string.ascii_letters, "etQ$", "e")]
    assert selected(f"var {','.join(names)};") == names
