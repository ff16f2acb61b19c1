"""A large program has less room for values, and helpers that all its parts share. Traps are still found."""

import pytest
from renaming import kept

PADDING = "pad;" * 6000
HELPERS = """
function same(x){return x}
function each(list,visit){for(var i=0;i<list.length;i++)visit(list[i],i)}
function map(list,change){var out=[];each(list,x=>out.push(change(x)));return out}
function extend(to,from){for(var k in from)to[k]=from[k];return to}
function once(run){var r;return function(){return r||=run.apply(this,arguments)}}
function show(x){return"<"+x}
var lazy=(load,m)=>()=>(m||load((m={exports:{}}).exports,m),m.exports);
"""
CALLER = (
    "function g#(){}same(g#)();each([g#],x=>x());map([g#],x=>x);extend({},{g#}).g#();once(()=>g#)()();"
    "show({});lazy((e,m)=>{m.exports=g#})()();if(pad)throw{};"
)
CROWD = PADDING + HELPERS + "".join(CALLER.replace("#", str(number)) for number in range(20))


@pytest.mark.parametrize(
    "trap",
    [
        "same(f).name",
        "each([f],x=>x.name)",
        "map([f],String)",
        "extend({},{f}).f.name",
        "once(()=>f)().name",
        "show(f)",
        "lazy((e,m)=>{m.exports=f})().name",
        "same(same(new f)).constructor.name",
        "try{throw f}catch(e){e.name}",
        "function fail(){throw f}try{fail()}catch(e){e.name}",
        "Promise.reject(f).catch(e=>e.name)",
        "Object.defineProperty(Function.prototype,'who',{get(){return this.name}});pad(f.who)",
        "f<f",
    ],
)
def test_one_caller_of_a_shared_helper_is_told_from_the_others(trap: str) -> None:
    assert kept(CROWD + "function f(){}" + trap).keys() == {"f"}


@pytest.mark.parametrize(
    "trap",
    [
        "all.forEach(K=>new K().constructor.name)",
        "for(const K of all)try{throw new K}catch(e){e.constructor.name}",
        "console.log(all)",
    ],
)
def test_a_family_of_classes_is_followed_together(trap: str) -> None:
    names = [f"C{number}" for number in range(12)]
    classes = "".join(f"class {name}{{}}" for name in names)
    assert kept(f"{CROWD}{classes}const all=[{','.join(names)}];{trap}").keys() == set(names)
