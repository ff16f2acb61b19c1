import hashlib

import numpy as np
import pytest
from renaming import program_of
from tools import EXAMPLE

from namewright.features.graph import EXTRACTOR_VERSION, build_graph
from namewright.features.words import name_forms, split_words


def graph_of(code, suffix=".js"):
    program = program_of(code, suffix)
    return build_graph(program.tree, program.bindings)


def fingerprint(code, suffix=".js"):
    arrays = vars(graph_of(code, suffix)[0]).values()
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
