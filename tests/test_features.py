import hashlib

import numpy as np
import pytest
from renaming import program_of
from tools import EXAMPLE

from namewright.features.affixes import splits
from namewright.features.graph import EXTRACTOR_VERSION, build_graph, side_by_side
from namewright.features.words import name_forms, split_words
from namewright.languages.reading import read_program


def graph_of(code, suffix=".js"):
    program = program_of(code, suffix)
    return build_graph(program.tree, program.bindings)


def fingerprint(code, suffix=".js"):
    return digest(graph_of(code, suffix)[0])


def digest(graph):
    arrays = vars(graph).values()
    return hashlib.sha256(b"".join(np.asarray(array, "<i8").tobytes() for array in arrays)).hexdigest()[:16]


def test_the_extractor_changes_only_with_its_version():
    assert (EXTRACTOR_VERSION, fingerprint(EXAMPLE.read_bytes())) == (1, "c61782cdd44ee67c")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "function f(a){return a.b?f(a.b):a}",
            "function walk(node) {\n  return node.b ? walk(node.b) : node;\n}",
        ),
        ("function f(size){return{size}}", "function f(e){return{size:e}}"),
        ("function f({size}){g(size)}", "function f({size:e}){g(e)}"),
        ("let a=!0,b=void 0;g(a,b)", "let a=true;/* why */let b=(undefined);g(a,b)"),
        ("f(a=>a===1)", "f((a)=>a==1)"),
    ],
)
def test_names_layout_and_spellings_do_not_reach_the_graph(one, other):
    assert fingerprint(one) == fingerprint(other)


def test_types_do_not_reach_the_graph():
    typed = "function f(a: Point, b?: number): void { g(a!.x as number, b) }"
    assert fingerprint(typed, ".ts") == fingerprint("function f(a,b){g(a.x,b)}")


def test_other_properties_give_another_graph():
    assert fingerprint("f(a=>a.x)") != fingerprint("f(a=>a.y)")


def test_a_binding_meets_a_distant_property_that_is_used_like_it():
    filler = "1+2+3+4+5+6+7+8+9;" * 3
    graph, labels = graph_of(f"f(e=>e.getZoom());{filler}this.atlas.getZoom();{filler}this.other.close()")
    neighbours = {labels[target] for target in graph.label_target[0]}
    assert "atlas" in neighbours
    assert "other" not in neighbours


def test_an_argument_meets_its_parameter():
    graph, _ = graph_of("o.move=function(a,b){};" + "1+2+3+4+5+6+7+8+9;" * 2 + "f(c=>p.move(0,c))")
    assert graph.variable_target[2][graph.variable_path[2] > 0].tolist() == [1]


def test_a_binding_is_anchored_to_the_property_that_it_is_equated_with():
    graph, labels = graph_of("function f({depth:a},b){var c=b.items,d=b.getSize()}")
    assert [labels[anchor] for anchor in graph.anchor] == ["", "depth", "", "items", "getSize"]


def test_words_and_forms():
    assert split_words("parseHTML5") == split_words("PARSE_HTML_5") == ["parse", "html", "5"]
    assert [form for form in name_forms("_getChildEntries") if form] == [
        *("_getChildEntries", "getChildEntries", "entries", "childEntries", "getChild", "get"),
        *("getChildEntry", "entry", "GetChildEntries", "GET_CHILD_ENTRIES"),
    ]
    assert "contentType" in name_forms("Content-Type")
    assert not any(name_forms("42"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("newProps", [("new*", "props"), ("*Props", "new")]),
        ("getFooBar", [("get*", "fooBar"), ("getFoo*", "bar"), ("*Bar", "getFoo")]),
        ("SyntaxError", [("Syntax*", "error"), ("^*Error", "syntax")]),
        ("EVENT_KEY", [("EVENT_*", "key"), ("*_KEY", "event")]),
        ("_this", [("_*", "this")]),
        ("x1", [("*1", "x")]),
        ("node", []),
    ],
)
def test_a_name_is_a_stem_and_an_affix(name, expected):
    assert splits(name) == expected


TYPED = {
    "python": "def f(ONE: Shelf):\n    for TWO in ONE.books(): g(TWO, lambda: 1)",
    "java": "class A { void f(Shelf ONE) { for (Book TWO : ONE.books()) g(TWO, () -> 1); } }",
    "csharp": "class A { void F(Shelf ONE) { foreach (Book TWO in ONE.books()) G(TWO, () => 1); } }",
    "c": "void f(struct Shelf *ONE) { int TWO = ONE->books; g(TWO); }",
}
FINGERPRINTS = {
    "python": "e3e960269f39c55c",
    "java": "dfaadc787e8f8fb8",
    "csharp": "a1a04beb40943c6a",
    "c": "a0ee49664df06d76",
}


def scoped_graph(dialect, one="a", two="b"):
    code = TYPED[dialect].replace("ONE", one).replace("TWO", two)
    return build_graph(*read_program(code.encode(), dialect, "<input>")[:2])


@pytest.mark.parametrize("dialect", TYPED)
def test_other_languages_show_types_and_members_and_no_names(dialect):
    graph, labels = scoped_graph(dialect)
    assert labels[graph.anchor[0]] == "Shelf"
    assert all("books" in {labels[target] for target in row} for row in graph.label_target)
    assert digest(graph) == digest(scoped_graph(dialect, "shelf", "book")[0]) == FINGERPRINTS[dialect]


def test_graphs_side_by_side_keep_their_own_neighbours():
    graphs = [scoped_graph(dialect)[0] for dialect in ("java", "c")]
    both, second = side_by_side(graphs), graphs[1]
    assert np.array_equal(both.labels[both.label_target[2:]], second.labels[second.label_target])
    assert np.array_equal(both.paths[both.variable_path[2:]], second.paths[second.variable_path])
    assert set(both.variable_target[2:][both.variable_path[2:] > 0].tolist()) == {2, 3}
