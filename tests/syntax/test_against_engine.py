"""Generated programs, with V8 as the independent reader of what is valid and what it does."""

import json
import random
import subprocess

import deno
import numpy as np

from namewright.syntax.parse import parse
from namewright.syntax.render import render

# Capitals are the rules' names. The first alternative of each ends the recursion.
GRAMMAR = {
    "N": "a|b|c|a|b|c|async|of|get|static|using",
    "E": "N|1|'s'|/r/g|f ( E )|f ( E , E , E )|E + E|E - E|E / E|E < E|E && E|N ++|-- N|- E|! E|typeof E"
    "|( E , E )|[ E , E ]|( { N , k : E } )|N = E|E ? E : E|f `t`|( N => B ) ( E )|[ N , ( N ) ] = [ E , E ]"
    "|f ( 'a string that is long enough to make lines break' , E )",
    "B": "{ }|{ S }|{ S S S }",
    "T": ";|\n",
    "S": "E T|E T|f ( E ) T|var N T|var N = E , N T|B|if ( E ) S|if ( E ) S else S|N : B|return E T|return T"
    "|do S while ( 0 ) T|switch ( E ) { case E : S default : S }|for ( N of [ E ] ) S|try B finally B",
}
FILLERS = ["\n", "\r\n", "\u2028", "/*c*/", "//c\n"]
RUNNER = """
const programs = JSON.parse(await new Response(Deno.stdin.readable).text());
console.log(JSON.stringify(programs.map((program) => {
  let run;
  try { run = new Function("f", "a,b,c,async,of,get,static,using", program) } catch { return null }
  const calls = [];
  const f = (...values) => calls.push(values);
  try { f(run(f, 1, 2, 3, 4, 5, 6, 7, 8)) } catch (error) { f(error.name) }
  return JSON.stringify(calls);
})));
"""


def expand(symbol: str, depth: int, rng: random.Random) -> list[str]:
    if symbol not in GRAMMAR:
        return [symbol]
    choices = GRAMMAR[symbol].split("|")
    choice = rng.choice(choices) if depth < 5 or symbol in "NT" else choices[0]
    return [token for part in choice.split(" ") for token in expand(part, depth + 1, rng)]


def generate(rng: random.Random) -> str:
    text, in_string = " ", False
    for token in expand("S", 0, rng) + expand("S", 0, rng):
        if not in_string and rng.random() < 0.04:
            text += rng.choice(FILLERS)
        would_fuse = (text[-1] + token[0]).isalnum() or text[-1] + token[0] in ("++", "--", "//")
        text += " " * would_fuse + token
        in_string ^= token.count("'") == 1
    return text


def behaviour(programs: list[str]) -> list[str | None]:
    command = [deno.find_deno_bin(), "eval", "--no-config", "--ext=js", RUNNER]
    result = subprocess.run(command, input=json.dumps(programs), capture_output=True, text=True, check=True)
    outcomes: list[str | None] = json.loads(result.stdout)
    return outcomes


def test_valid_programs_parse_and_behave_the_same_after_layout() -> None:
    rng = random.Random(0)
    programs = [generate(rng) for _ in range(900)]
    valid = {program: calls for program, calls in zip(programs, behaviour(programs), strict=True) if calls}
    assert len(valid) > 400
    nothing = np.zeros(0, np.int32)
    outputs = [
        render(parse(text.encode()), {}, layout=True, verbatim=nothing).text.decode() for text in valid
    ]
    assert dict(zip(valid, behaviour(outputs), strict=True)) == valid
