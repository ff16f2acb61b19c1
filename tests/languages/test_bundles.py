"""What bundlers and compilers write. Each program has more modules or classes than a cell has room for."""

import pytest
from renaming import kept

PADDING = "pad;" * 30_000  # makes the program a large one
COUNT = 20


def many(template: str, separator: str = "") -> str:
    return separator.join(template.replace("#", str(number)) for number in range(1, COUNT + 1))


LOADER = (
    "var cache={};function load(i){if(cache[i])return cache[i].exports;"
    "var m=cache[i]={exports:{}};return table[i].call(m.exports,m,m.exports,load),m.exports}"
)
MODULES = {
    "CommonJS": ("m.exports=C#", "r(7).name"),
    "this": ("this.A=C#", "new(r(7).A)().constructor.name"),
    "webpack 4": ('r.d(e,"a",function(){return C#})', "r(7).a.name"),
    "webpack 5": ("r.d(e,{A:()=>C#})", "r(7).A.name"),
    "webpack 5, listed": ('r.d(e,["B",0,1,"A",()=>C#])', "r(7).A.name"),
    "webpack 5, constant": ('r.d(e,["A",0,C#])', "r(7).A.name"),
    "default getter": ("m.exports=C#", "var v=r(7);r.n(v)().name"),
    "default property": ("m.exports=C#", "var v=r(7);r.n(v).a.name"),
    "dynamic import": ("e.A=C#", "r.e(0).then(r.bind(null,7)).then(v=>v.A.name)"),
    "dynamic CommonJS": ("e.A=C#", "r.e(0).then(r.t.bind(r,7,23)).then(v=>v.A.name)"),
    "export star": ("e.A=C#", "star(r(7),e)},98:(m,e,r)=>{r(99).A.name"),
    "export loop": ("e.A=C#", "var v=r(7);Object.keys(v).forEach(copy)},98:(m,e,r)=>{r(99).A.name"),
    "worker": ("e.run=C#", "new Blob([`(${r(7).run})()`])"),
}


@pytest.mark.parametrize(("export", "use"), MODULES.values(), ids=MODULES)
def test_an_export_is_followed_into_another_module(export: str, use: str) -> None:
    modules = many(f"#(m,e,r){{function C#(){{}}{export}}}", ",")
    assert kept(f"{PADDING}chunks.push([[0],{{{modules},99:(m,e,r)=>{{{use}}}}}])").keys() == {"C7"}


BODY = "function(m,e,r){function C#(){}e.A=C#}"


@pytest.mark.parametrize(
    "bundle",
    [
        f"var table=[,{many(BODY, ',')}];{LOADER}load(7).A.name",
        f"var table=Array(101).concat([{many(BODY, ',')}]);{LOADER}load(107).A.name",
        f"var table={{{many('#e3:' + BODY, ',')}}};{LOADER}load(7000).A.name",
        f"var table={{{many('id#:' + BODY, ',')}}};{LOADER}load('id7').A.name",
        "run({"
        + many("#:[function(r,m,e){function C#(){}e.A=C#},{}],")
        + "99:[function(r){r('./a').A.name},{'./a':7}]})",
        "var lazy=(f,m)=>()=>(m||f((m={exports:{}}).exports,m),m.exports);"
        "function interop(e){return e&&e.__esModule?e:{default:e}}"
        + many("var r#=lazy((e,m)=>{function C#(){}m.exports=C#}),v#=interop(r#());")
        + "v7.default.name",
    ],
    ids=["array", "offset array", "exponent", "hashed ids", "browserify", "esbuild"],
)
def test_each_kind_of_table_is_linked(bundle: str) -> None:
    assert kept(PADDING + bundle).keys() == {"C7"}


def test_a_nested_bundle_has_its_own_numbers() -> None:
    def bundle(name: str, use: str) -> str:
        return f"run([function(m){{function {name}(){{}}m.exports={name}}},function(m,e,r){{{use}}}]);"

    assert kept(bundle("a", "r(0).name") + bundle("b", "r(0)()")).keys() == {"a"}


HELPERS = """
function inherits(t,e){t.prototype=Object.create(e&&e.prototype,{constructor:{value:t}}),e&&setProto(t,e)}
function callSuper(t,o,e){return getProto(o).apply(t,e)}
function members(t,list){for(var i=0;i<list.length;i++)Object.defineProperty(t,list[i].key,list[i])}
function createClass(t,own,statics){return own&&members(t.prototype,own),statics&&members(t,statics),t}
"""


def babel_class(name: str, base: str, constructor: str = "", lists: str = "[]") -> str:
    return (
        f"var {name.lower()}=function(b){{function {name}(){{var s=callSuper(this,{name},arguments);"
        f"{constructor};return s}}return inherits({name},b),createClass({name},{lists})}}({base});"
    )


@pytest.mark.parametrize(
    ("constructor", "lists", "use"),
    [
        ("s.name=s.constructor.name", "[]", "new c#"),
        ("", "[{key:'who',value:function(){return this.constructor.name}}]", "new c#().who()"),
        ("", "[{key:'toString',value:function(){return this.constructor.name}}]", "new c#"),
        ("", "[{key:'kind',get:function(){return this.constructor.name}}]", "new c#().kind"),
        ("", "null,[{key:'id',value:function(){return this.name}}]", "c#.id()"),
        ("", "null,[{key:'id',get:function(){return this.name}}]", "c#.id"),
    ],
)
def test_a_compiled_base_class_reads_the_names_of_its_heirs(constructor: str, lists: str, use: str) -> None:
    others = many(babel_class("D#", "Object", "", "[{key:'m',value:function(){return this.name}}]"))
    heirs = many(babel_class("C#", "base") + use + ";")
    names = kept(PADDING + HELPERS + others + babel_class("Base", "Error", constructor, lists) + heirs).keys()
    assert names - {"Base"} == set(many("C#", " ").split())


@pytest.mark.parametrize(
    ("helper", "use"),
    [
        ("function h(o){return o[Symbol.iterator]()}", "h([C#]).next().value"),
        ("function h(o){var i=o[Symbol.iterator]();return{n:()=>i.next()}}", "h([C#]).n().value"),
        ("function h(o){return a(o)||b(o)||c(o)||fail()}", "h([C#])[0]"),
        ("function h(a,b,c){return c||arguments.length,a.concat(copy(b))}", "h([],[C#])[0]"),
        ("function h(){return(Object.assign||own).apply(this,arguments)}", "h({},{A:C#}).A"),
        (
            "function h(){return awaiter(this,void 0,void 0,function(){return generator(this,function(s){"
            "switch(s.label){case 0:return[4,C7];case 1:return[2,s.sent()]}})})}",
            "await h()",
        ),
        (
            "var h=toAsync(runtime.mark(function(){return runtime.wrap(function(s){"
            "switch(s.next){case 0:return C7;case 1:return s.abrupt('return',s.sent)}})}));",
            "await h()",
        ),
    ],
)
def test_compiled_spreads_loops_and_coroutines_pass_functions_on(helper: str, use: str) -> None:
    source = PADDING + helper + many(f"function C#(){{}}var v#={use};") + "v7.name"
    assert kept(source).keys() == {"C7"}


@pytest.mark.parametrize(
    "use",
    [
        "function show(o){return'run='+o.run}" + many("show({run:C#});"),
        "for(const o of[" + many("{run:C#}", ",") + "])`${o.run}`",
        "class P{constructor(o){this.o=Object.assign({},o)}code(){return this.o.run.toString()}}"
        + many("new P({run:C#});"),
        "for(const[k,v]of new Map([" + many("[#,C#]", ",") + "]))v.name",
        "function make(K){return new K}" + many("make(C#).constructor.name;"),
    ],
    ids=["argument", "loop", "options", "entries", "factory"],
)
def test_many_objects_lead_to_their_functions(use: str) -> None:
    assert kept(PADDING + many("function C#(){}") + use).keys() == set(many("C#", " ").split())


def test_a_class_deep_in_a_hierarchy_is_found_by_its_thrown_instance() -> None:
    classes = "".join(f"class C{number + 1} extends C{number}{{}}" for number in range(COUNT))
    use = f"function fail(){{throw new C{COUNT}}}try{{fail()}}catch(e){{e.constructor.name}}"
    assert f"C{COUNT}" in kept(PADDING + many("if(pad)throw{};") + "class C0{}" + classes + use)
