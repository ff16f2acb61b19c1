"""Which candidate each binding gets."""

import time

import pytest
from renaming import one_name_for_all, program_of, rename

from namewright.languages.hazards import KeptBecause
from namewright.rewrite import Choice, choose_names


def choose(source: str, min_confidence: float = 0.0, **wishes: dict[str, float]) -> dict[str, Choice]:
    """By old name, in a CommonJS file."""
    program = program_of(source, ".cjs")
    names = program.bindings.names
    candidates = {names.index(old): list(ranked.items()) for old, ranked in wishes.items()}
    return dict(zip(names, choose_names(program, candidates, min_confidence), strict=True))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("let a;(b=>b)", "let value;(value=>value)"),
        ("let a;(b=>a)", "let value;(value2=>value)"),
        ("(a=>value)", "(value2=>value)"),
        ("(a=>a);value", "(value=>value);value"),
        ("(a=>{let b})", "(value=>{let value2})"),
        ("(a=>{{let b}})", "(value=>{{let value}})"),
        ("(()=>{{let a;{var b}}})", "(()=>{{let value;{var value2}}})"),
        ("try{}catch(a){let b}", "try{}catch(value){let value2}"),
        ("try{}catch(a){var b}", "try{}catch(value){var value2}"),
        ("{let a;{function b(){}}}", "{let value;{function value2(){}}}"),
        ("let{a,b=a}={b}", "let{a:value,b:value2=value}={b:value2}"),
        ("import{a,b as c}from'm';export{a}", "import{a as value,b as value2}from'm';export{value as a}"),
        ("let A,b;<A><b.c/></A>", "let Value,value;<Value><value.c/></Value>"),
        (
            "class a{}function b(){}new b;(c=>new c)",
            "class Value{}function Value2(){}new Value2;(value=>new value)",
        ),
    ],
)
def test_one_name_for_all(source: str, expected: str) -> None:
    program = program_of(source, ".cjs" if "import" not in source else ".mjs")
    assert rename(program, one_name_for_all(program)).decode() == expected


@pytest.mark.parametrize(
    "name",
    ["", "a-b", "2x", "new", "let", "await", "yield", "async", "eval", "undefined", "require", "x\n", "é"],
)
def test_an_illegal_name_is_passed_over(name: str) -> None:
    assert choose("let a", a={name: 0.9, "size": 0.01})["a"] == Choice("size", 0.01)
    assert choose("let a,b", a={"size": 0.9}, b={"size": 0.5, name: 0.4})["b"].name == "size2"


def test_the_more_confident_claim_wins_across_scopes() -> None:
    chosen = choose("let a;(b=>a)", a={"node": 0.5, "root": 0.2}, b={"node": 0.6, "child": 0.3})
    assert chosen == {"a": Choice("root", 0.2), "b": Choice("node", 0.6)}


def test_a_second_choice_does_not_displace_a_likelier_first() -> None:
    chosen = choose("let a,b,c", a={"key": 0.9}, b={"key": 0.8, "name": 0.1}, c={"name": 0.3})
    assert [choice.name for choice in chosen.values()] == ["key", "key2", "name"]


def test_a_number_beats_a_hopeless_candidate_and_has_little_confidence() -> None:
    choice = choose("let a,b", a={"vec3": 0.9}, b={"vec3": 0.8, "thing": 0.001})["b"]
    assert choice.name == "vec3_2" and choice.confidence < 0.1


def test_old_names_are_available() -> None:
    chosen = choose("let i,x,e", i={"i": 0.9}, x={"width": 0.5}, e={"x": 0.9})
    assert [choice.name for choice in chosen.values()] == ["i", "width", "x"]


def test_a_kept_name_is_not_available() -> None:
    chosen = choose("let x,e", e={"x": 0.9, "left": 0.1})
    assert chosen == {"x": Choice("x", kept=KeptBecause.NO_CANDIDATE), "e": Choice("left", 0.1)}


def test_a_hazard_outweighs_any_confidence() -> None:
    assert choose("let a;eval('')", a={"size": 1.0})["a"] == Choice("a", kept=KeptBecause.EVAL)


def test_an_unsure_binding_keeps_its_name_even_if_another_wanted_it() -> None:
    chosen = choose("let a,x,b,c", 0.5, a={"size": 0.9}, x={"size": 0.8}, b={"x": 0.7}, c={"rest": 0.4})
    assert chosen.pop("a") == Choice("size", 0.9)
    assert chosen == {name: Choice(name, kept=KeptBecause.UNSURE) for name in "xbc"}


def test_a_class_prefers_a_capitalised_candidate() -> None:
    assert choose("class a{}", a={"node": 0.4, "Tree": 0.3})["a"].name == "Tree"


def test_a_type_gets_no_primitive_name() -> None:
    program = program_of("import a from'm';let b:a", ".ts")
    assert [choice.name for choice in choose_names(program, {0: [("string", 1)], 1: [("string", 1)]})] == [
        "a",
        "string",
    ]


def test_a_constructor_hides_nothing_that_a_compiler_moves_into_it() -> None:
    program = program_of("let a;class B{x=a;constructor(c){}m(d){}}", ".mts")
    expected = b"let value;class Value{x=value;constructor(value2){}m(value){}}"
    assert rename(program, one_name_for_all(program)) == expected


def test_a_crowded_scope_takes_linear_time() -> None:
    program = program_of(f"let {','.join(f'a{number}' for number in range(10_000))}", ".mjs")
    started = time.process_time()
    chosen = choose_names(program, one_name_for_all(program))
    assert time.process_time() - started < 2  # counting up from 2 for each would take ten times that
    assert len({choice.name for choice in chosen}) == 10_000
