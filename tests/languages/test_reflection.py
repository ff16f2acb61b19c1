"""Functions whose name or text a program reads are found, and the others stay free."""

import pytest
from engine import run_programs
from renaming import kept, one_name_for_all, program_of, rename

from namewright.languages.hazards import KeptBecause

# Each prints something that depends on the name `f` or `A`, or on the text of `f`.
PRELUDE = "const p=console.log,z=q=>q;function f(a,b){return a+z(b)}class A{}"
BYSTANDER = ";function y(w){return w}y({name:1}).name+'';"

READS_NAME = r"""
p(f.name)
p(f?.name)
p(f["name"])
p(f[`name`])
p(f["na"+"me"])
p(f["\x6eame"])
p(f.n\u0061me)
var k="name";p(f[k])
p(["name","length"].map(k=>f[k]).join())
var{name}=f;p(name)
var{name:n="none"}=f;p(n)
var n;({name:n}=f);p(n)
var{["name"]:n}=f;p(n)
p((({name})=>name)(f))
for(const{name:n}of[f,A])p(n)
var g=f,h;h=g;p(h.name)
p((0,f).name,(null||A).name)
p((p?f:A).name,(p&&A).name)
var g;g??=f;p(g.name)
var g;g||=()=>{};p(g.name)
var g=(function(){});p(g.name)
var{g=class{}}={};p(g.name)
p(((g=()=>{})=>g.name)())
p((function g(){}).name,class B{}.name)
var o={g:f,A};p(o.g.name,o.A.name)
var o={};o.a={};o.a.b=f;p(o.a.b.name)
var o={};o["a"+"b"]=f;p(o.ab.name)
var o={f,A};for(var k in o)p(o[k].name)
var o={f},c={};for(var k in o)c[k]=o[k];p(c.f.name)
var o=[f],c=[];for(var k in o)c[k]=o[k];p(c[0].name)
var o={...{f}},{...r}=o;p(r.f.name)
p(Object.assign({},{f}).f.name,Object.create({A}).A.name)
p(Object.values({f,A}).map(g=>g.name).join())
for(const[k,v]of Object.entries({f}))p(k,v.name)
p(Object.fromEntries([["k",f]]).k.name)
p(Object.freeze({f}).f.name,Object(A).name)
var o={get g(){return f},set s(v){p(v.name)}};o.s=A;p(o.g.name)
var d=Object.defineProperty,o={};d(o,"a",{get:()=>f});d(o,"b",{value:A});p(o.a.name,o.b.name)
p(Object.defineProperties({},{a:{value:f}}).a.name)
var[,g,...r]=[0,f,A];p(g.name,r[0].name)
p([,f][1].name,[...[0,A]][1].name)
var s=[];s.push(f);s.unshift(A);p(s.pop().name,s[0].name)
p([0,f].reverse()[0].name,[0,A].slice(1)[0].name)
p([].concat([f],A).map(g=>g.name).join())
p([[f]].flat()[0].name,[0].flatMap(()=>[A]).at(0).name)
p([f].filter(Boolean).find(Boolean).name)
p([f,A].reduce((s,g)=>s+g.name,""))
p([f,A].sort((a,b)=>a.name<b.name?-1:1)[0].length)
p(Array.from([f],g=>g.name)[0],Array.of(A)[0].name)
for(const[i,g]of[f].entries())p(i,g.name)
p(new Map([["k",f]]).get("k").name,new WeakMap().set(p,A).get(p).name)
new Map([[f,A]]).forEach((v,k)=>p(v.name,k.name))
for(const[k,v]of new Map().set(f,A))p(k.name,v.name)
var m=new Map([[f,A]]);p([...m.keys()][0].name,m.values().next().value.name)
p([...new Set([f]).add(A)].map(g=>g.name).join(),new WeakRef(z).deref().name)
function*g(){yield f;yield*[A]}for(const v of g())p(v.name)
for(const v of{*[Symbol.iterator](){yield f}})p(v.name)
var n=0;for(const v of{[Symbol.iterator](){return{next:()=>({value:f,done:n++})}}})p(v.name)
p(z(f).name,(()=>()=>A)()().name)
function g(...r){return r[1].name}p(g(0,f))
function g(){return arguments[0].name+[].slice.call(arguments,1)[0].name}p(g(f,A))
function g(){return arguments.callee.name}p(g())
var g=(a,b)=>b.name;p(g(...[0,f]),g.apply(null,[0,A]),g.call(null,0,z))
var g=(a,b)=>b.name;p(g.bind(null,0)(f),Reflect.apply(g,null,[0,A]))
p(f.bind(null).name)
function g(){return this.name}p(g.call(f),g.bind(A)())
Function.prototype.who=function(){return this.name};p(f.who())
p(((s,g)=>g.name)`a${f}`)
try{throw f}catch(e){p(e.name)}
(async()=>p((await(async()=>f)()).name))()
new Promise(r=>r(f)).then(g=>[g]).then(([g])=>p(g.name))
Promise.all([Promise.resolve(f)]).then(r=>p(r[0].name))
Promise.reject(f).catch(g=>p(g.name))
p(new A().constructor.name,new f().constructor.name)
p(Object.getPrototypeOf(new A).constructor.name,f.prototype.constructor.name)
class B{who(){return this.constructor.name}}class C extends B{}p(new C().who())
class B{toString(){return this.constructor.name}}class C extends B{}p(`${new C}`)
class B extends Error{constructor(){super();p(this.constructor.name)}}class C extends B{}new C
class B{static who(){return this.name}}class C extends B{}p(C.who())
class B{static n=this.name;static{p(this.name)}}p(B.n)
class B extends A{static who(){return super.name}}p(B.who())
class B{constructor(){p(new.target.name)}}class C extends B{}new C
function g(){p(new.target.name)}new g;Reflect.construct(g,[],A)
class B{constructor(g){this.g=g}}class C extends B{}p(new C(f).g.name)
class B{constructor(g){p(g.name)}}class C extends B{constructor(){super(f)}}new C
class B{#g=f;static s=A;who(){return this.#g.name+B.s.name}}p(new B().who())
class B extends A{}p(Object.getPrototypeOf(B).name)
function g(){}g.prototype=Object.create(f.prototype);p(new g().constructor.name)
function g(){}g.prototype.who=function(){return this.constructor.name};p(new g().who())
p(Object.getOwnPropertyDescriptor(f,"name").value,Reflect.get(A,"name"))
p(Object.getOwnPropertyDescriptors(f).name.value)
p(new Proxy(f,{}).name,new Proxy(A,{get:t=>t.name}).x)
globalThis.g=f;p(g.name);h=A;p(globalThis.h.name)
exports.g=f;p(module.exports.g.name)
with(f)p(name)
p(Function("g","return g.name")(f))
p(f,{deep:[A]})
p(new A)
function g(){return new Error().stack.split("\n")[1].trim().split(" ")[1]}p(g())
function g(){var s;s=Error().stack;return s.match(/at \w+/g)[1]}p((function h(){return g()})())
function g(){var{stack:s}=new Error;return s.match(/at \w+/g)[0]}p(g())
function g(){return new Error}p((e=>e.stack.match(/at \w+/)[0])(g()))
function g(){throw new TypeError}try{g()}catch(e){p(e.stack.match(/at \w+/)[0])}
try{require("assert").strictEqual(f,A)}catch(e){p(e.message)}
function g(){p(g.caller.name)}function h(){g()}h()
function*g(){p((yield).name)}var i=g();i.next();i.next(f)
function*g(){return f}p(g().next().value.name)
function*g(){try{yield}catch(e){p(e.name)}}var i=g();i.next();i.throw(f)
var s=[];s.push.apply(s,[f]);p(s.shift().name)
var o={0:f},c={};c[0+1]=A;for(var i=0;i<1;i++)p(o[i].name,c[++i].name)
(async()=>p((await{then(r){r(f)}}).name))()
Promise.allSettled([f]).then(r=>p(r[0].value.name))
var e=new(require("events"));e.on("x",g=>p(g.name));e.emit("x",f)
var e=new(require("events"));e.on("x",f);p(e.listeners("x")[0].name)
var{inspect:i,promisify:w}=require("util");p(i(A),w(f).name)
function g(){}require("util").inherits(g,f);p(g.super_.name)
Object.defineProperty(Function.prototype,"who",{get(){return this.name}});p(f.who)
var o={};o.toString=function(){return this.constructor.name};p(""+Object.setPrototypeOf(A.prototype,o))
Object.defineProperty({},"s",{set(g){p(g.name)}}).s=f
class B extends Array{}class C extends Array{}p(B.of(1).constructor.name,new C().map(z).constructor.name)
class B extends Promise{}p(B.resolve().constructor.name)
class B{static[Symbol.hasInstance](g){p(g.name)}}f instanceof B
p(new Error("",{cause:f}).cause.name,new AggregateError([A]).errors[0].name)
p(Object.create(f).name,{__proto__:A}.name)
new Proxy({},{set(t,k,g){p(g.name)}}).x=f;p(new Proxy({},{get:()=>A}).x.name)
new Proxy(z,{apply(t,s,r){p(r[0].name)}})(f)
""".strip().splitlines()

READS_TEXT = r"""
p(f.toString())
p(f["toString"]())
p(f["to"+"String"]())
p(f.toLocaleString())
p(String(f))
p(new String(f).length)
p(""+f)
p(f+[])
var s="";s+=f;p(s)
p(`${f}`)
p(String.raw`${f}`)
p("".concat(f))
p([f].join())
p([[f]]+"")
p([f].map(String)[0])
p(Function.prototype.toString.call(f))
var t=Function.prototype.toString;p(t.apply(f))
var{toString:t}=z;p(Reflect.apply(t,f,[]))
var t=Function.prototype.call.bind(Function.prototype.toString);p(t(f))
p(/a,b/.test(f))
p(/\((.*?)\)/.exec(f)[1])
p("x".replace("x",()=>f))
p(Object.keys({[f]:1})[0])
var o={};o[f]=1;p(Object.keys(o)[0])
p(f=="function f(a,b){return a+z(b)}")
p(encodeURIComponent(f))
(g=>{if(typeof g!="function"||p)p(""+g)})(f)
(g=>{if(typeof g!="function")g=f,p(""+g)})(0)
p(new Error(f).message)
p(JSON.stringify({o:{f}},(k,v)=>typeof v=="function"?v.toString():v))
var o={m(a){return a}};p(o.m+"")
class B{m(a){return a}}p(String(B))
class B{m(a){return a}}p(new B().m.toString())
class B{static s(a){return this.toString()}}p(B.s())
function g(a){return arguments.callee+""}p(g())
p(eval("f.toString()"))
p("%s",f)
var s="(";p(s.concat(f))
p(String.prototype.slice.call(f,0,12))
p(z.constructor.prototype.toString.call(f))
p(f in{"function f(a,b){return a+z(b)}":1})
p({"function f(a,b){return a+z(b)}":1}.hasOwnProperty(f))
p(f<"function g")
function g(){}p(f<g,g<f)
var e=new Error;e.message=f;p(""+e)
p(Object.keys(Object.fromEntries([[f,1]]))[0])
p(""+Object.getOwnPropertyDescriptor({get g(){var a;return a}},"g").get)
for(const k of Object.getOwnPropertyNames(A.prototype))p(""+A.prototype[k])
""".strip().splitlines()

TRAPS = READS_NAME + READS_TEXT


@pytest.fixture(scope="module")
def outputs() -> dict[str, list[str]]:
    runs = []
    for trap in TRAPS:
        program = program_of(PRELUDE + trap, ".cjs")
        runs += [program.tree.source, rename(program, one_name_for_all(program), layout=True)]
    printed = iter(run_programs([(".cjs", text) for text in runs]))
    return {trap: [next(printed), next(printed)] for trap in TRAPS}


@pytest.mark.parametrize("trap", TRAPS)
def test_prints_the_same(trap: str, outputs: dict[str, list[str]]) -> None:
    original, renamed = outputs[trap]
    assert original and "uncaught" not in original
    assert renamed == original


@pytest.mark.parametrize("trap", [trap for trap in TRAPS if "eval" not in trap])
def test_a_bystander_stays_free(trap: str) -> None:
    assert kept(PRELUDE + trap + BYSTANDER, ".cjs").keys().isdisjoint({"y", "w"})


@pytest.mark.parametrize(
    "code",
    [
        "p(new f().name,{name:1,f}.name)",
        "p(f()+'',f.length+'',[f].length+'')",
        "p(Object.prototype.toString.call(f),{}.toString.call(f))",
        "p(typeof f+'',f===A)",
        "for(const[k,v]of Object.entries({f}))p(k+'',v())",
        "for(const k of new Map([['k',f]]).keys())p(`${k}`)",
        "for(var k in f)p(f[k])",
        "f.name=1",
        "var o={f};for(var i=0;i<2;i++)p(''+o[i],f[i])",
        "function g(){this.stack=new Error().stack}g()",
        "(g=>{if('function'!=typeof g&&g!==null)throw Error('bad '+String(g)+g)})(f)",
        "class B extends A{toString(){return super.toString()}}p(new B+'')",
    ],
)
def test_what_reads_no_name_or_text_keeps_nothing(code: str) -> None:
    assert kept(PRELUDE.replace("console.log", "()=>{}") + code) == {}


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("import*as m from'./self.js';function f(){}export{f as g};m.g.name", {"f"}),
        ("import g from'./self.js';const f=()=>{};export default f;g.name", {"f"}),
        ("import{g}from'other';function f(){}export{f as g};g.name", set()),
        ("import{inspect as i}from'node:util';class A{}i(new A)", {"A"}),
        ("function f(){}namespace N{export const k=f}import g=N.k;g.name", {"f"}),
        ("function d(t,k,{value}){''+value}class A{@d m(a){}n(b){}}", {"a"}),
        ("function d(t){''+t}@d class A{constructor(a){}}", {"a", "d"}),
        ("class B{}@(t=>Object.getPrototypeOf(t).name)class A extends B{}", {"B"}),
        ("function f(){}t.addEventListener('x',e=>e.detail.name);new CustomEvent('x',{detail:f})", {"f"}),
        ("function f(a){}structuredClone({f})", {"f", "a"}),
        ("function f(a){}new URLSearchParams({f})", {"f", "a"}),
    ],
)
def test_imports_decorators_and_the_web_are_traced(source: str, names: set[str]) -> None:
    traced = (KeptBecause.NAME_IS_READ, KeptBecause.TEXT_IS_READ)
    assert {name for name, reason in kept(source, ".mts").items() if reason in traced} == names


def test_a_read_name_leaves_the_inside_free() -> None:
    assert kept("function f(a){}f.name") == {"f": KeptBecause.NAME_IS_READ}


def test_a_read_text_keeps_the_outer_names_that_it_mentions() -> None:
    program = program_of("let a,b;const f=(c)=>{const g=()=>a;g+''};f+''", ".mjs")
    assert {program.bindings.names[binding] for binding in program.hazards.kept} == {"a", "c", "g"}
    assert program.tree.texts(program.hazards.verbatim) == [b"(c)=>{const g=()=>a;g+''}"]


@pytest.mark.parametrize(
    ("declaration", "use"),
    [
        ("class C# {} register(C#);", "function register(c){table[c.name]=c}"),
        ("class C# {} all.push(C#);", "const all=[];all.forEach(c=>c.name)"),
        ("class C# extends Base{}", "class Base{constructor(){this.kind=this.constructor.name}}"),
        ("function C#(){} all.push({run:C#});", "const all=[];for(const entry of all)entry.run.name"),
        ("function C#(db){} inject(C#);", "function inject(f){f.toString()}"),
        ("function C#(){} spawn(C#);", "function spawn(f){new Worker(`(${f})()`)}"),
        ("function C#(){} all.push(C#);", "const all=[];all.map(String)"),
    ],
)
def test_hundreds_of_functions_are_traced_to_one_reader(declaration: str, use: str) -> None:
    source = use + ";" + "".join(declaration.replace("#", str(number)) for number in range(300))
    assert kept(source).keys() >= {f"C{number}" for number in range(300)}


def test_a_helper_that_everything_shares_ties_nothing_together() -> None:
    calls = "".join(f"function f{number}(){{}}same(f{number})();same({{}});" for number in range(300))
    assert kept("const same=x=>x;''+same(1);same({}).name;" + calls) == {}


def test_calls_that_feed_themselves_come_to_an_end() -> None:
    cycles = (
        "var t=setTimeout,a=[Reflect.apply];t(t,0,t);a.push(a);a[0](...a);var B=class extends B{};new B(t);"
    )
    assert kept(cycles + "function f(){}f.name") == {"f": KeptBecause.NAME_IS_READ}


def test_a_long_chain_of_subclasses_needs_no_recursion() -> None:
    chain = "".join(f"class C{number + 1} extends C{number}{{}}" for number in range(1500))
    assert "f" in kept(f"function f(){{}}class C0{{static g=f}}{chain}C1500.g.name")
