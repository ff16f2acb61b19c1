import json
import re
import string

import numpy as np
import pytest

from namewright.rewrite.source_map import source_map
from namewright.syntax.parse import parse
from namewright.syntax.render import render

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
NEW_NAMES = {"e": "größe", "é": "total"}


def decode(mappings: str) -> list[tuple[int, ...]]:
    """Follows the specification a digit at a time: output line and column, source, line, column, name."""
    segments = []
    state = [0] * 5
    for line, text in enumerate(mappings.split(";")):
        state[0] = 0
        for segment in text.split(",") if text else ():
            field = value = shift = 0
            for digit in map(DIGITS.index, segment):
                value += (digit & 31) << shift
                shift += 5
                if digit < 32:
                    state[field] += -(value >> 1) if value & 1 else value >> 1
                    field, value, shift = field + 1, 0, 0
            assert field in (4, 5)
            segments.append((line, *state[:field]))
    return segments


def utf16_lines(text: str) -> list[bytes]:
    return [line.encode("utf-16-le") for line in re.split("\r\n|[\n\r\u2028\u2029]", text)]


def token_at(lines: list[bytes], line: int, column: int) -> str:
    rest = lines[line][2 * column : 2 * column + 40].decode("utf-16-le", "ignore")
    return re.findall(r"\w+|.", rest)[0]


@pytest.mark.parametrize("layout", [True, False])
@pytest.mark.parametrize(
    "source",
    [
        "\n\nfunction f(e,é){return'😀'+e+`a\n${é}`}\r\n\r\n// c\u2028f(e)",
        "x='" + "s" * 40_000 + "',e;" + "f(e,é);" * 10_000,
    ],
    ids=["unicode", "long"],
)
def test_every_segment_joins_the_same_token(source: str, layout: bool) -> None:
    tree = parse(source.encode())
    words = {node: tree.text(node).decode() for node in tree.find("identifier").tolist()}
    renamed = {node: NEW_NAMES[word].encode() for node, word in words.items() if word in NEW_NAMES}
    rendered = render(tree, renamed, layout=layout, verbatim=np.zeros(0, np.int32))

    document = json.loads(source_map(tree, rendered, renamed, source="in.js", file="out.js"))

    assert (document["version"], document["file"]) == (3, "out.js")
    assert (document["sources"], document["sourcesContent"]) == (["in.js"], [source])
    output, original = utf16_lines(rendered.text.decode()), utf16_lines(source)
    named = 0
    for line, column, source_index, input_line, input_column, *name in decode(document["mappings"]):
        old = token_at(original, input_line, input_column)
        assert source_index == 0
        assert token_at(output, line, column) == NEW_NAMES.get(old, old)
        assert [document["names"][index] for index in name] == [old] * (old in NEW_NAMES)
        named += len(name)
    assert named == len(renamed)


def test_empty_input() -> None:
    tree = parse(b"")
    rendered = render(tree, {}, layout=True, verbatim=np.zeros(0, np.int32))
    assert json.loads(source_map(tree, rendered, (), source="in.js"))["mappings"] == ""
