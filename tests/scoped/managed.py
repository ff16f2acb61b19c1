"""What the tests of Java and C# share: marked bindings, kept names, and trap programs under attack."""

import re
from functools import cache
from pathlib import Path

from renaming import one_name_for_all, rename, worst_names

from namewright.languages.bindings import FREE
from namewright.languages.registry import language_of
from namewright.languages.scoping import analyse, scoping_of

TRAPS = Path(__file__).parent / "traps"


def binds_as_marked(scoping, marked):
    """In `marked`, `#1` follows each name of one binding, and `#0` each name of none."""
    pieces = re.split(r"#(\d)", marked)
    program = analyse(scoping, "".join(pieces[::2]).encode())
    ends = program.tree.end[program.bindings.use_node].tolist()
    binding_ending_at = dict(zip(ends, program.bindings.use_binding.tolist(), strict=True))
    pairs, end = {("0", FREE)}, 0
    for piece, mark in zip(pieces[::2], pieces[1::2], strict=False):
        end += len(piece.encode())
        pairs.add((mark, binding_ending_at.get(end, FREE)))
    return len(pairs) == len(dict(pairs)) == len({binding for _, binding in pairs})


def kept_in(program):
    return {program.bindings.names[binding]: reason for binding, reason in program.hazards.kept.items()}


def machine_made(scoping, source):
    program = analyse(scoping, source.encode())
    is_made = scoping.looks_machine_made(program.tree, program.bindings)
    return {name for name, made in zip(program.bindings.names, is_made, strict=True) if made}


def all_named(program, name):
    return rename(program, {binding: [(name, 0.9)] for binding in range(len(program.bindings))})


@cache
def trap_program(path):
    return analyse(scoping_of(language_of(path)), path.read_bytes())


def header(path, key):
    """A trap's first lines list the names that are `kept`, and as `bait` those that would do harm."""
    return re.search(rf"// {key}:(.*)", path.read_text(encoding="utf-8"))[1].split()


@cache
def trap_variants(path):
    """The trap, then what each attack makes of it."""
    program = trap_program(path)
    attacked = [rename(program, predict(program)) for predict in (one_name_for_all, worst_names)]
    return [program.tree.source, *attacked, *(all_named(program, name) for name in header(path, "bait"))]


def differing_runs(output):
    """Each run's output follows a line `== Trap variant`. Gives those unlike their trap's first."""
    runs = re.findall(r"^== (\w+) (\w+)\n((?:(?!== ).*\n)*)", output, re.MULTILINE)
    assert runs
    assert all(printed for _, _, printed in runs)
    first = {trap: printed for trap, _, printed in reversed(runs)}
    return [
        (trap, variant, printed, first[trap]) for trap, variant, printed in runs if printed != first[trap]
    ]
