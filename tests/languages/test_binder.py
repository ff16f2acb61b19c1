"""Scoping rules. In each program, names with one number are one binding, and a name with 0 is free.

The numbers are taken out before parsing. A single letter with no number is no variable at all.
"""

import re

import pytest
from renaming import program_of

from namewright.languages.bindings import FREE, BindingKind
from namewright.languages.javascript.binder import bind
from namewright.languages.javascript.source_type import detect_source_type
from namewright.syntax.parse import parse

JAVASCRIPT = {
    "var is hoisted": "function f1(){a2;{var a2}}a0",
    "let stays in its block": "let a1;{a2;let a2}a1",
    "var repeats a parameter": "(function(a1){var a1;function a1(){}})",
    "default does not see the body": "var a1;(function(b2=a1){var a3;a3})",
    "default sees other parameters": "((a1=b2,b2)=>a1)",
    "patterns": "var{a1,b:c2,[d0]:e3=f0,g4=a1,...h5}=0,[i6,[j7]=[],...k8]=0",
    "assignment patterns declare nothing": "({a0,b:c0,d0=0}=0);[e0.f]=0;for([g0]of 0);",
    "function expression's own name": "(function f1(){f1});(function f2(f3){f3});f0",
    "class declaration": "class A1 extends A1{m(){A1}}A1",
    "class expression": "(class A1 extends(()=>A1){});A0",
    "computed key is outside the method": "let a1;({[a1](a2){a2}})",
    "static block holds vars": "class A1{static{var a2;{var a2}}static{a0}}",
    "catch parameter": "try{}catch({a1}){a1}try{}catch{let a2}a0",
    "var inside catch": "function f1(){try{}catch(e2){var e2}e2}",
    "switch": "let a1;switch(a1){case a2:let a2;default:a2}",
    "loop heads": "for(let a1=0;;)a1;for(const a2 of a2)a2;for(var b3 in 0);b3;a0",
    "using": "{using a1=0;a1}for(using b2 of 0)b2;a0",
    "block function is hoisted": "function f1(){g2;{function g2(){}}}",
    "block function in strict code": 'function f1(){"use strict";g0;{function g2(){}}}',
    "a late string is no directive": 'function f1(){g2;"use strict";{function g2(){}}}',
    "block function in a class": "class A1{m(){g0;{function g2(){}}}}",
    "block function in a module": "export{};g0;{function g1(){}}",
    "block generator": "g0;h0;{function*g1(){}async function h2(){}}",
    "block function under a let": "function f1(){{let g2;{function g2(){}}}g0}",
    "function as a branch": "function f1(){if(0)function g2(){}g2}",
    "labels and properties": "a:for(var a1;;){a1.a={a:a1};break a}",
    "imports": 'import a1,{b as c2,d3}from"m";import*as e4 from"m";b0',
    "exports": 'let a1;export{a1,a1 as b};export{a as c}from"m";export*as d from"m"',
    "tags": "let a1,A2;<a b={a1}><A2/><a1.b></a1.b><A-b/><a:A/></a>",
}
TYPESCRIPT = {
    "a type hides no value": "let a1;function f2<a3>(b4:a3){return a1}",
    "a value hides no type": "type a1=0;function f2(a3){let b4:a1,c5:typeof a3.d}",
    "a class is both": "class A1{}let b2:A1=new A1",
    "declarations merge": "interface A1{}class A1{}namespace A1{}function f2(a3);function f2(a4){}",
    "qualified names": "import a1 from'm';function f2(a3){let b4:a1.c.d}",
    "type predicates": "function f1(a2):a2 is T0{}function g3(a4):asserts a4{}",
    "signatures": "let a1:(a2:0)=>typeof a2,b3:{[a4:string]:0;m<T5>(a6:T5):0}",
    "tuple labels": "let a1:[a:0,b?:0,...c:0[]]",
    "mapped types": "type A1={[K2 in 0]:K2}|K0",
    "infer": "type A1=U0 extends(a2:infer U3 extends V0)=>0?U3:U0",
    "namespace holds vars": "namespace A1.B{var a2}a0",
    "import alias": "import a1=b0.c;import d2=require('m');a1",
    "exports of types": "type A1=0;export{A1};export default A1;export as namespace A",
    "parameter decorator": "let a1;class A2{m(@a1 a3){}}",
}


def check(marked: str, suffix: str) -> None:
    expected = [(name, int(number) - 1) for name, number in re.findall(r"\b([A-Za-z])(\d)\b", marked)]
    program = program_of(re.sub(r"\b([A-Za-z])\d\b", r"\1", marked), suffix)
    bindings = program.bindings
    names = [text.decode() for text in program.tree.texts(bindings.use_node)]
    assert list(zip(names, bindings.use_binding.tolist(), strict=True)) == expected


@pytest.mark.parametrize("rule", JAVASCRIPT)
def test_javascript(rule: str) -> None:
    check(JAVASCRIPT[rule], ".js")


@pytest.mark.parametrize("rule", TYPESCRIPT)
def test_typescript(rule: str) -> None:
    check(TYPESCRIPT[rule], ".ts")


def test_an_escape_spells_the_same_name() -> None:
    bindings = program_of(r"var \u0061;a;\u{61}").bindings
    assert (bindings.names, bindings.use_binding.tolist()) == (["a"], [0, 0, 0])


def test_a_function_has_its_own_arguments() -> None:
    bindings = program_of("var arguments;(()=>arguments);(function(){arguments})").bindings
    assert bindings.use_binding.tolist() == [0, 0, FREE]


def test_kinds() -> None:
    source = "var a;let b;const c=0;(d=>0);function e(){}class f{}try{}catch(g){}import h from'm';type i=0"
    assert program_of(source, ".ts").bindings.kind.tolist() == list(BindingKind)


def test_an_empty_file_has_one_scope() -> None:
    bindings = program_of("").bindings
    assert (len(bindings), bindings.scope_parent.tolist()) == (0, [0])


def test_depth_is_no_obstacle() -> None:
    bindings = bind(parse(b"a=>" + b"b=>" * 5000 + b"a"), "script")
    assert (len(bindings), bindings.use_binding[-1]) == (5001, 0)


@pytest.mark.parametrize(
    ("source", "suffix", "expected"),
    [
        ("a", ".js", "script"),
        ("import('m')", ".js", "script"),
        ("namespace A{export const a=0}", ".ts", "script"),
        ("export{}", ".js", "module"),
        ("import'm'", "", "module"),
        ("import.meta.url", ".js", "module"),
        ("a", ".mjs", "module"),
        ("a", ".mts", "module"),
        ("a", ".cjs", "commonjs"),
        ("export{}", ".cts", "commonjs"),
    ],
)
def test_source_type(source: str, suffix: str, expected: str) -> None:
    assert detect_source_type(parse(source.encode(), "typescript"), suffix) == expected
