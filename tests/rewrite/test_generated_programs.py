"""Random programs over a few names, full of shadowing and hazards, print the same after any renaming."""

import random
import re

from engine import run_programs
from renaming import program_of, variants

PROGRAMS = 150
NAMES = ("a", "b", "c", "value")

# X and Y are names, E an expression and B a block's contents. Each use gets its own.
EXPRESSIONS = (
    *("X", "X", "X", "N", "N", "typeof X", "(X=E)", "({X}).Y", "[E,E][1]", "(X=>E)(E)", "((X=E)=>E)()"),
    *(
        "(function X(Y){B return E})(E)",
        "(({X=E})=>E)({Y:E})",
        "({[E](X){return E}},E)",
        "(class X{static s=E}).s",
    ),
    *("(()=>E)", "function(){return E}", "class{}"),
)
STATEMENTS = (
    *(
        "show(E);",
        "show(E);",
        "show(E,E);",
        "var X=E;",
        "X=E;",
        "{B}",
        "{let X=E;B}",
        "{const{X,k:Y_=E}={Y:E};B}",
    ),
    *("{function X(){return E}B}", "if(N%2)function X(){}", "{class X{static{B}}B}", "X:{B}"),
    *("for(let X of[E,E]){B}", "for(var X in{k:1}){B}", "switch(E){default:let X=E;B}"),
    *("try{throw E}catch(X){B}", "try{throw{}}catch({X=E}){B}", "(function(X,Y_=E){B})(E);"),
    *("(function(){'use strict';B})();", "(()=>{function X(){B}B})();"),
)
HAZARDS = (
    *("with({X:N}){B}", "show(eval('X'));", "eval('var X=N');", "show(X?.name);"),
    *("show(String(X));", "show([E,E].map(f=>f?.name).join());"),
)
PRELUDE = (
    "globalThis.a=globalThis.b=globalThis.c=globalThis.value='global';"
    "globalThis.show=(...all)=>console.log(all.map(x=>Object(x)===x?typeof x:x).join());"
)


def generate(seed: int) -> bytes:
    generator = random.Random(seed)

    def expand(template: str, depth: int) -> str:
        def part(match: re.Match[str]) -> str:
            if match[0] == "N":
                return str(generator.randrange(100))
            if match[0] == "E":
                return expand(generator.choice(EXPRESSIONS if depth < 4 else EXPRESSIONS[:5]), depth + 1)
            if match[0] == "B":
                return "".join(statement(depth + 1) for _ in range(2 if depth < 3 else 0)) + expand(
                    "show(X);", depth
                )
            return generator.choice(NAMES)

        return re.sub("[XYNEB]", part, template)

    def statement(depth: int) -> str:
        text = expand(generator.choice(HAZARDS if generator.random() < 0.06 else STATEMENTS), depth)
        return f"try{{{text}}}catch(error){{show(error.name)}}"

    return (PRELUDE + expand("(()=>{B})();(()=>{B})();", 0)).encode()


def test_generated_programs_print_the_same() -> None:
    # Some programs declare a name twice, or use `with` in strict code. The engine says which are valid.
    sources = [generate(seed) for seed in range(3 * PROGRAMS)]
    outputs = run_programs([(".cjs", source) for source in sources])
    valid = {
        source: output for source, output in zip(sources, outputs, strict=True) if "uncaught" not in output
    }
    sources = list(valid)[:PROGRAMS]
    assert len(sources) == PROGRAMS

    runs = [(source, run) for source in sources for run in variants(source, ".cjs")[1:]]
    for (source, (_, renamed)), output in zip(runs, run_programs([run for _, run in runs]), strict=True):
        assert output == valid[source], f"{source.decode()}\nbecame\n{renamed.decode()}"

    programs = [program_of(source, ".cjs") for source in sources[:30]]
    kept = sum(len(program.hazards.kept) for program in programs)
    assert 0 < kept < sum(len(program.bindings) for program in programs) / 2
