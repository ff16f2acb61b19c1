"""Exactly which bindings are kept, and why."""

import pytest
from renaming import kept

from namewright.languages.hazards import KeptBecause


@pytest.mark.parametrize(
    ("source", "suffix", "names", "reason"),
    [
        ("var a;let b;function c(x){}{let y;function d(){}}", ".js", "a b c d", KeptBecause.GLOBAL),
        ("var module,x;(exports=>0)", ".cjs", "module", KeptBecause.COMMONJS),
        ("export const{a,k:[b]}=function x(y){};export class c{}", ".js", "a b c", KeptBecause.EXPORTED),
        ("export var a;export default function x(){}let y;export{y}", ".js", "a", KeptBecause.EXPORTED),
        ("export enum a{}export type b<X>=X;export import c=d.e", ".ts", "a b c", KeptBecause.EXPORTED),
        ("((undefined,__proto__,x)=>0)", ".js", "undefined __proto__", KeptBecause.SPECIAL_NAME),
        ("let a;{let x}(b=>{(y=>0);eval(b)})", ".mjs", "a b", KeptBecause.EVAL),
        ("let a;(eval as any)('')", ".mts", "a", KeptBecause.EVAL),
        ("let x;(0,eval)('');x.eval('')", ".mjs", "", KeptBecause.EVAL),
        ("let a,x,o;with(o){let y;var b;(z=>a+y+z)}", ".cjs", "a b", KeptBecause.WITH),
        ("import React,{h,X}from'm';<X/>", ".jsx", "React h", KeptBecause.JSX_FACTORY),
        ("/** @jsx a.b */import a from'm';<p/>", ".jsx", "a", KeptBecause.JSX_FACTORY),
        ("import React,{h}from'm'", ".js", "", KeptBecause.JSX_FACTORY),
        ("class X{constructor(private a,readonly b,y){}}", ".mts", "a b", KeptBecause.PARAMETER_PROPERTY),
        ("declare const a:0;let x=a", ".mts", "a", KeptBecause.AMBIENT),
        ("let a;enum X{a}enum X{b=a}(b=>b)", ".mts", "a", KeptBecause.NAMESPACE),
        ("namespace A{const x=0}", ".mts", "A", KeptBecause.NAMESPACE),
        ("class A{}class X{}@d class B{constructor(y:A){}}", ".mts", "A B", KeptBecause.DECORATED),
    ],
)
def test_kept(source: str, suffix: str, names: str, reason: KeptBecause) -> None:
    assert kept(source, suffix) == dict.fromkeys(names.split(), reason)
