"""Bytes to a flat tree."""

from typing import Literal

import numpy as np
import tree_sitter
import tree_sitter_javascript
import tree_sitter_typescript

from namewright.syntax.tree import Tree

Dialect = Literal["javascript", "typescript", "tsx"]  # the JavaScript grammar reads JSX too

_GRAMMARS = {
    "javascript": tree_sitter_javascript.language,
    "typescript": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
}


def parse(source: bytes, dialect: Dialect = "javascript", *, path: str = "<input>") -> Tree:
    language = tree_sitter.Language(_GRAMMARS[dialect]())
    cursor = tree_sitter.Parser(language).parse(source).walk()
    count = cursor.node.descendant_count
    rows = []
    parent = [0]
    for index in range(count):
        node = cursor.node
        rows.append((node.kind_id, cursor.field_id or 0, parent[-1], index + node.descendant_count, *node.byte_range))
        if cursor.goto_first_child():
            parent.append(index)
        else:
            while not cursor.goto_next_sibling() and cursor.goto_parent():
                parent.pop()
    kind, field, *rest = np.array(rows, np.int32).T.copy()
    kinds = tuple(
        language.node_kind_for_id(i) if language.node_kind_is_named(i) else f"'{language.node_kind_for_id(i)}'"
        for i in range(language.node_kind_count)
    )
    fields = ("", *(language.field_name_for_id(i + 1) for i in range(language.field_count)))
    return Tree(source, kinds, fields, kind.astype(np.uint16), field.astype(np.uint8), *rest)
