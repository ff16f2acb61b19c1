"""Random programs over a few names, full of shadowing and hazards, are the same after any renaming."""

from dataclasses import replace
from itertools import islice

import generated
import pytest
from generated import attack, valid_programs
from renaming import program_of
from same_program import compare_files
from tools import npm_tool

PROGRAMS = 200


@pytest.fixture(scope="module")
def samples():
    npm_tool("acorn")
    return list(islice(valid_programs(first_seed=0, batch=300), PROGRAMS))


def test_generated_programs_stay_the_same(samples, tmp_path):
    trial = attack(samples, tmp_path)
    assert trial.faults == []
    assert trial.variables / 2 < trial.renamed < trial.variables


def test_a_renamer_that_ignores_hazards_is_caught(samples, tmp_path, monkeypatch):
    def careless(source, suffix):
        program = program_of(source, suffix)
        return replace(program, hazards=replace(program.hazards, kept={}))

    monkeypatch.setattr(generated, "program_of", careless)
    assert any("prints something else" in fault for fault in attack(samples[:30], tmp_path).faults)


FAITHFUL = {
    "(a=>({a}))(b)//c": "(x => ({a: x}))(b) //c",
    "()=>{{function a(){}}a()}": "()=>{{function x(){}}x()}",
    "import{a}from'm';export{a}": "import{a as x}from'm';export{x as a}",
}
UNFAITHFUL = {
    "a=>b=>a": "x=>x=>x",
    "a=>b": "b=>b",
    "a=>({a})": "x=>({x})",
    "a=>a//c": "a=>a",
    "a=>a+1": "a=>a-1",
    "a=>[a]": "a=>[a,a]",
    "a=>a": "class=>class",
    "var a": "var x",
    "export let a": "export let x",
    "let a;export{a}": "let x;export{x}",
    "()=>{return a}": "()=>{return\na}",
    "()=>{{function a(){}}a()}": "()=>{{function x(){}}a()}",
    "()=>{try{}catch(a){var a=1}}": "()=>{try{}catch(x){var a=1}}",
    "__proto__=>({__proto__})": "x=>({__proto__:x})",
}


def test_the_independent_check_tells_a_renaming_from_a_change(tmp_path):
    npm_tool("acorn")
    texts, pairs = [*FAITHFUL.items(), *UNFAITHFUL.items()], []
    for number, (before, after) in enumerate(texts):
        pairs.append((tmp_path / f"{number}.js", tmp_path / f"{number}.after.js"))
        pairs[-1][0].write_text(before)
        pairs[-1][1].write_text(after)
    passed = [
        pair for pair, verdict in zip(texts, compare_files(pairs), strict=True) if not verdict.difference
    ]
    assert passed == [*FAITHFUL.items()]
