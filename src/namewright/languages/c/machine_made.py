"""The names that C's decompilers make up."""

import re

from namewright.languages.bindings import Bindings
from namewright.languages.decompiled import looks_decompiled
from namewright.syntax.tree import Mask, Tree

_REGISTER = r"(?:[re]?(?:[abcd]x|[sd]i|[sb]p)|[abcd][lh]|r\d+[dwb]?|[xyz]mm\d+|[xw]\d+)"
_UNMISTAKABLE = re.compile(
    r"""[a-z]{1,5}Var\d+ | p+[A-Z_]Var\d+ | [A-Z_]Var\d+ | [a-zA-Z]{1,5}Stack(?:X?_|0+)[0-9a-f]+  # Ghidra
    | local_(?:res)?(?:[0-9a-f]*\d[0-9a-f]*|[a-f]{1,2}) | param_\d+ | (?:unaff|extraout)_\w+
    | in_(?:stack_[0-9a-f]+|register_[0-9a-f]+|[FG]S_OFFSET|[RE](?:[ABCD]X|[SD]I|[SB]P)|R\d+[DWB]?|[ABCD][LH]
        |[ACOPSZ]F|XMM\d\w*|ST\d)
    | (?:var|arg)_[0-9a-fA-F]*\d[0-9a-fA-F]*h?(?:_\d+)? | var_[a-f]h?(?:_\d+)?  # Binary Ninja, radare2
    | (?:[re](?:[abcd]x|[sd]i|[sb]p)|[xyz]mm\d+)_\d+""",
    re.VERBOSE,
)
_AMBIGUOUS = re.compile(
    rf"""[va]\d+(?:_\d+)? | arg\d+ | result\d*(?:_\d+)? | [i-n]_\d+ | {_REGISTER}(?:_\d+)? | temp\d+(?:_\d+)?
    | cond\d+(?:_\d+)? | tmp_\d+ | fsbase | var[sr]\d* | savedregs | retaddr""",
    re.VERBOSE,
)
_EITHER = re.compile(f"{_UNMISTAKABLE.pattern}|{_AMBIGUOUS.pattern}", re.VERBOSE)
_DECOMPILERS_MARK = re.compile(
    rb"""\b(?:sub_|FUN_|DAT_|fcn\.|function_)(?=[a-fA-F]*\d)[0-9a-fA-F]{4,16}\b | \b_[DQ]WORD\ \*
    | \bundefined[1248]\b | //\ \[[re]?[sb]p[-+] | \b__int64\ __fastcall\b | \b__usercall\b | \bsym\.imp\.
    | generated\ by\ the\ (?:Hex-Rays|Retargetable)\ [dD]ecompiler""",
    re.VERBOSE,
)


def looks_machine_made(tree: Tree, bindings: Bindings) -> Mask:
    """`v3` and `arg1` can be a person's, but not beside `sub_401000`."""
    unmistakable = _EITHER if _DECOMPILERS_MARK.search(tree.source) else _UNMISTAKABLE
    return looks_decompiled(tree, bindings, unmistakable, _AMBIGUOUS)


def is_decompilers(tree: Tree, bindings: Bindings) -> Mask:
    """The names that no header can know. A minifier's letters are not among them."""
    is_made = looks_machine_made(tree, bindings)
    if _DECOMPILERS_MARK.search(tree.source):
        return is_made
    return is_made & bindings.named(set(filter(_UNMISTAKABLE.fullmatch, bindings.names)))
