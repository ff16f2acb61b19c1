"""Random programs over a few names, full of shadowing and hazards, and what renaming does to them."""

import random
import re
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from engine import run_programs
from renaming import ATTACKS, program_of
from same_program import compare_files

from namewright import NamewrightError
from namewright.rewrite import choose_names, rewrite

# Each program has the name that one attack gives to all, two plain ones and one that trips parsers.
_NAMES = ("a", "b", "value")
_ODD_NAMES = ("c", "c", "async", "of", "get", "set", "from", "as", "using", "\\u0061", "é", "$")
_ODD_SLOPPY_NAMES = ("await", "yield", "static", "arguments")

# X is any name, S one name throughout its template, N a number, E an expression and B a block's contents.
_ATOMS = ("X", "X", "X", "N", "typeof X")
_EXPRESSIONS = (
    *_ATOMS,
    *("(X=E)", "({S}).S", "({X,...{X}}).X", "[E,E][1]", "(X=>E)(E)", "((X=E)=>E)()", "((...[X,X_=E])=>E)(E)"),
    *("(function X(X){B return E})(E)", "(({X=E})=>E)({X:E})", "({[typeof X](X){return E}},E)"),
    *("(class X{static s=E}).s", "(()=>E)", "(function(){return E})", "(class{})", "({S}={S:E}).S"),
    *("({S=E}={},S)", "([X=E,X]=[,E])[1]", "({get S(){return S}}).S", "({set S(S){B}}).S=N", "X?.X"),
    *("new(class{#S=S;S=E;m(X){return this.#S??E}})().m(E)", "[...function*X(X){yield E;B}(E)][0]"),
    *("`S${typeof S}`", "((X,X_)=>E)`${E}`", "(typeof S/N/typeof S)", "/S/.source", "(S??=E)", "(X&&E||E)"),
    *("((S,f=()=>S)=>{var S=E;return f()})(E)", "((f=()=>S)=>{let S=E;return f()})()"),
    "(function(S){arguments[0]=N;return S})(E)",
    "(function S(){var S;return S})()",
    "(class S extends(show(E),Object){static[typeof X]=S}).object",
)
_STATEMENTS = (
    *("show(E);", "show(E);", "show(E,E);", "var X=E;", "X=E;", "{B}", "{let X=E;B}", "{B let X=E}"),
    *("{const{X,k:X_=E}={X:E};B}", "{function X(){return E}B}", "{class X{static{B}}B}", "S:{B break S}"),
    *("for(let X of[E,E]){B}", "for(var X in{k:1}){B}", "switch(E){default:let X=E;B}", "for(let S of[S]);"),
    *("try{throw E}catch(X){B}", "try{throw{}}catch({X=E}){B}", "try{throw E}catch(S){var S=E;B}"),
    *("(function(X,X_=E){B})(E);", "(function(){'use strict';B})();", "(()=>{function X(){B}B})();"),
    *("{function S(){return E}}show(S());", "{let S=N;{function S(){}}show(S)}", "{function*X(){}B}"),
    *("switch(X){case N:function X(){}default:B}", "(async X=>{try{B}catch{}})(E);", "if(N){X:{X}}"),
    *("for(let S=0,f=()=>S;S<1;S++){let X=f();B}", "(function(S){{function S(){}}show(S)})(N);"),
    *(
        "show((()=>{return\n(X)})());",
        "{let S=N\nS\n++\nS\nshow(S)}",
        "/*X*/show(X)//X\n",
        "do var X=E;while(0)B",
    ),
)
_SLOPPY_STATEMENTS = ("if(N%2)function X(){}", "{function S(){}function S(){B}}", "show(N<!--X\n);")
_HAZARDS = (
    *("show(eval('X'));", "eval('var X=N');", "show((0,eval)('typeof X'),Function('return typeof X')());"),
    *("show(X?.name);", "show(String(X));", "show([E,E].map(f=>f?.name).join());", "show(`${E}`,''+E);"),
    *("{let S=()=>E;show(S.name)}", "{let{S=class{}}={};show(new S().constructor.name)}"),
    *("{function S(X){B}show(S.toString())}", "{const{name:S}=E??0;show(S)}", "show(({S}).S?.['name']);"),
    *("show(Object.keys({X,X}).join());", "show((S=function(){}).name);", "show([E].join());"),
)
_SLOPPY_HAZARDS = ("with({X:N}){B}", "with({S:N}){var S=E;B}")
_TOPS = {
    ".js": ("(()=>{B})();B", "var S=N;(function(X){B})();show(globalThis.S);B"),
    ".cjs": ("(()=>{B})();B", "let X=N;(function(X){B})();exports.X=X;B"),
    ".mjs": (
        "import{sep as X,sep}from'node:path';B show(sep)",
        "let S=N;export{S,S as X_};(()=>{B})();B",
        "export var X=N;export default function X_(X){B}B",
    ),
}
_PLACEHOLDER = re.compile(r"(?<![A-Za-z])[XSNEB](?![A-Za-z])")
_RUNAWAY_LINES = 1000
_SHOW = "globalThis.show=(...all)=>console.log(all.map(x=>Object(x)===x?typeof x:x).join());"


class Sample(NamedTuple):
    seed: int
    suffix: str
    source: bytes
    output: str


class Trial(NamedTuple):
    variables: int
    renamed: int
    faults: list[str]


def generate(seed: int) -> tuple[str, bytes]:
    """A suffix and a text. Some declare a name twice, or use `with` in strict code."""
    chance = random.Random(seed)
    suffix = chance.choice([".js", ".cjs", ".cjs", ".mjs"])
    is_sloppy = suffix != ".mjs"
    names = (*_NAMES, chance.choice(_ODD_NAMES + _ODD_SLOPPY_NAMES * is_sloppy))
    statements, hazards = _STATEMENTS + _SLOPPY_STATEMENTS * is_sloppy, _HAZARDS + _SLOPPY_HAZARDS * is_sloppy
    hazard_share = chance.choice([0, 0.05, 0.2])  # one `eval` keeps most names, and leaves little to test

    def expand(template: str, depth: int) -> str:
        same = chance.choice(names)

        def part(match: re.Match[str]) -> str:
            match match[0]:
                case "N":
                    return str(chance.randrange(100))
                case "E":
                    return expand(chance.choice(_EXPRESSIONS if depth < 4 else _ATOMS), depth + 1)
                case "B":
                    inner = "".join(statement(depth + 1) for _ in range(2 if depth < 2 else depth < 3))
                    return inner + expand("try{show(X)}catch{show()}", depth)
            return same if match[0] == "S" else chance.choice(names)

        return _PLACEHOLDER.sub(part, template)

    def statement(depth: int) -> str:
        text = expand(chance.choice(hazards if chance.random() < hazard_share else statements), depth)
        return f"try{{{text}}}catch(error){{show(error instanceof TypeError)}}"

    globals_ = "".join(f"globalThis.{name}=" for name in names)
    return suffix, f"{globals_}'global';{_SHOW}{expand(chance.choice(_TOPS[suffix]), 0)}".encode()


def valid_programs(first_seed: int, batch: int) -> Iterator[Sample]:
    """Those that the engine runs to their end."""
    seeds = count(first_seed)
    while True:
        programs = {seed: generate(seed) for seed in islice(seeds, batch)}
        for (seed, program), output in zip(programs.items(), run_programs([*programs.values()]), strict=True):
            if "uncaught" not in output:
                yield Sample(seed, *program, output)


def attack(samples: list[Sample], folder: Path) -> Trial:
    """Renames each with one attack. `folder` gets both texts, such as 7.before.js and 7.after.js."""
    variables = renamed = 0
    faults, pairs, attacked = [], [], []
    for sample in samples:
        before, after = (folder / f"{sample.seed}.{side}{sample.suffix}" for side in ("before", "after"))
        before.write_bytes(sample.source)
        predict, layout = ATTACKS[sample.seed % len(ATTACKS)]
        try:
            program = program_of(sample.source, sample.suffix)
            names = [choice.name for choice in choose_names(program, predict(program))]
            after.write_bytes(rewrite(program, names, layout=layout).text)
        except NamewrightError as error:
            faults.append(f"seed {sample.seed} was refused: {error}")
            continue
        variables += len(names)
        renamed += sum(old != new for old, new in zip(program.bindings.names, names, strict=True))
        pairs.append((before, after))
        attacked.append(sample)
    outputs = run_programs([(after.suffix, after.read_bytes()) for _, after in pairs])
    for sample, output, verdict in zip(attacked, outputs, compare_files(pairs), strict=True):
        if _repeatable(output) != _repeatable(sample.output):
            faults.append(f"seed {sample.seed} prints something else")
        if verdict != (True, None):
            faults.append(f"seed {sample.seed} in acorn: {verdict.difference or 'not valid'}")
    return Trial(variables, renamed, faults)


def _repeatable(output: str) -> str | set[str]:
    """Endless recursion prints until the stack is full, which is sooner in some runs than in others."""
    return output if output.count("\n") < _RUNAWAY_LINES else set(output.splitlines())
