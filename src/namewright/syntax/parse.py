"""Bytes to a flat tree.

Tree-sitter misreads some valid programs, with an error or silently. Such a program is parsed again from a
repaired copy, all known places at once, until the reading is right. Most need no second round.
"""

import re

import numpy as np

from namewright.errors import SourceSyntaxError
from namewright.syntax import text_repairs
from namewright.syntax.attempt import Attempt
from namewright.syntax.failure_repairs import repair_failures
from namewright.syntax.grammar import Dialect, flatten, load_grammar
from namewright.syntax.patch import Misread, Patch
from namewright.syntax.positions import line_and_column
from namewright.syntax.silent_repairs import repair_misreadings
from namewright.syntax.token_repairs import repair_tokens
from namewright.syntax.tree import Tree
from namewright.syntax.validity import check_validity

__all__ = ["Dialect", "parse"]

_FIRST_PATIENCE = 50
# What people save by mistake, by how it opens.
_OTHER_FORMATS = {
    "HTML": re.compile(rb"\s*+(?:<!--.*?-->\s*+)?<(?:!doctype|html|head|body|script)\b", re.I | re.DOTALL),
    "JSON": re.compile(rb'\s*+\{\s*+"[^"\n]*+"\s*+:'),
    "binary data": re.compile(rb".{0,15}[\0-\x08]", re.DOTALL),
}


def parse(
    source: bytes, dialect: Dialect = "javascript", *, path: str = "<input>", module: bool | None = None
) -> Tree:
    """Reads UTF-8 without a byte order mark, or raises `SourceSyntaxError`.

    Unless `module` says, a program is a module if it has an `import` or `export`. A script may await at its
    top level.
    """
    patch = Patch(source)
    try:
        tree = patch.restore(_read_repaired(patch, dialect, module))
        check_validity(tree, dialect)
    except Misread as error:
        line, column = line_and_column(source, np.array([error.offset], np.int32), "character")
        cause = error.explain(source)
        for name, opening in _OTHER_FORMATS.items():
            cause += f" (the input looks like {name})" if opening.match(source) else ""
        raise SourceSyntaxError(path, int(line[0]) + 1, int(column[0]) + 1, cause) from None
    return tree


def _read_repaired(patch: Patch, dialect: Dialect, module: bool | None) -> Tree:
    grammar = load_grammar(dialect)
    patch.apply(text_repairs.before_parsing(patch.text))
    patience, has_searched_all = _FIRST_PATIENCE, False
    error = None
    while True:
        attempt = Attempt(patch.text, grammar, patience)
        if patch.apply(patch.untried(repair_tokens(attempt))):
            continue
        if attempt.failed:
            found = (
                () if has_searched_all else text_repairs.after_failing(patch.text, attempt.length, dialect)
            )
            has_searched_all |= attempt.is_whole
            if not patch.apply(patch.untried(found)):
                error = repair_failures(attempt, patch, error)
                patience *= 2
            continue
        tree = flatten(attempt.tree, grammar, patch.text)
        del attempt  # tree-sitter's own tree is several times the size of the flat one
        if not patch.apply(repair_misreadings(tree, patch, module) or patch.retractions(tree)):
            return tree
        error = None
