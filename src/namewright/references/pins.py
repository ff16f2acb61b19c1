"""Names that the user has chosen: reading them, finding their variables, and refusing the illegal ones."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from namewright.errors import NamewrightError
from namewright.files import read_limited
from namewright.languages.bindings import Bindings
from namewright.languages.javascript.naming import IDENTIFIER
from namewright.languages.renamable import Renamable
from namewright.languages.spans import spans
from namewright.results import NAMES_FORMAT_VERSION, Known, Origin, declared_at, stamp_of
from namewright.rewrite import Choice
from namewright.syntax.tree import Tree

MAX_NAME_MAP_BYTES = 2**30  # a names report is about ten times the size of its code

_POSITION = re.compile(r"(\d{1,9}):(\d{1,9})")
_SHOWN = 5


class Pin(NamedTuple):
    new: str
    old: str | None
    position: tuple[int, int] | None

    def __str__(self) -> str:
        return " at ".join(
            filter(None, (self.old and str(self.old), self.position and "{}:{}".format(*self.position)))
        )


class Pins(NamedTuple):
    file: str | None  # that they were read from
    by_input: dict[str | None, list[Pin]]  # by real path; None where no path was given

    def only(self, path: Path) -> "Pins":
        return Pins(self.file, {None: self.by_input.get(os.path.realpath(path), [])})

    def refusal(self, cause: str) -> NamewrightError:
        return NamewrightError(f"{self.file or '<pins>'}: {cause}")

    def unambiguous(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """JSON would take the last of a repeated key without a word."""
        found = dict(pairs)
        if len(found) < len(pairs) and (keys := [key for key, value in pairs if found[key] != value]):
            raise self.refusal(f"has the key {keys[0]!r} twice")
        return found

    def require_inputs(self, paths: Iterable[Path]) -> None:
        """For a folder, where a pin must say which file it is meant for."""
        inputs = set(map(os.path.realpath, paths))
        for path, pins in self.by_input.items():
            if pins and path is None:
                raise self.refusal("a folder needs pins in the form that --names writes, with their paths")
            if pins and path not in inputs:
                raise self.refusal(f"has pins for {path}, which is not among the inputs")


def read_pins(source: Pins | Mapping[str, str] | str | os.PathLike[str]) -> Pins:
    """From an edited names report, or from an object whose keys are old names or `LINE:COLUMN`."""
    if isinstance(source, Pins):
        return source
    pins = Pins(None if isinstance(source, Mapping) else os.fspath(source), {})
    try:
        document: Any = source
        if pins.file is not None:
            content = read_limited(Path(pins.file), MAX_NAME_MAP_BYTES)
            document = json.loads(content, object_pairs_hook=pins.unambiguous)
        if isinstance(document.get("files"), list):
            if document.get("format", NAMES_FORMAT_VERSION) != NAMES_FORMAT_VERSION:
                raise pins.refusal(f"needs format {document['format']}, and this has {NAMES_FORMAT_VERSION}")
            for file in document["files"]:
                path = os.path.realpath(file["path"]) if "path" in file else None
                pins.by_input.setdefault(path, []).extend(map(_of_entry, filter(_is_pinned, file["names"])))
        else:
            pins.by_input[None] = [_of_pair(*pair) for pair in document.items()]
    except json.JSONDecodeError as error:
        raise pins.refusal(f"not JSON: {error}") from error
    except KeyError as error:
        raise pins.refusal(f"an entry has no {error}") from error
    except UnicodeError as error:
        raise pins.refusal("not UTF-8 text") from error
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise pins.refusal('is neither a names report nor an object such as {"Qk": "store"}') from error
    for pin in chain.from_iterable(pins.by_input.values()):
        if not isinstance(pin.new, str) or not isinstance(pin.old, str | None):
            raise pins.refusal(f"cannot pin {pin}: a name must be a string")
    return pins


def _is_pinned(entry: dict[str, Any]) -> bool:
    """An entry without a stamp cannot show that it is unedited."""
    return stamp_of(str(entry["new"])) != entry.get("stamp") or entry.get("origin") == Origin.PIN


def _of_entry(entry: dict[str, Any]) -> Pin:
    has_position = "line" in entry or "old" not in entry
    position = (int(entry["line"]), int(entry["column"])) if has_position else None
    return Pin(entry["new"], entry.get("old"), position)


def _of_pair(key: str, new: str) -> Pin:
    found = _POSITION.fullmatch(key)
    return Pin(new, None, (int(found[1]), int(found[2]))) if found else Pin(new, key, None)


def pinned_names(pins: Pins, tree: Tree, bindings: Bindings, filename: str) -> dict[int, Known]:
    """Pins for one file alone apply whatever it is called now, since each is checked against the code."""
    by_input = pins.by_input
    own = next(iter(by_input.values())) if len(by_input) == 1 else by_input.get(os.path.realpath(filename))
    if own is None and by_input:
        raise pins.refusal(f"has no entry for {filename}")
    positions = declared_at(tree, bindings)
    at = {position: [binding] for binding, position in enumerate(positions)}
    named = defaultdict(list)
    for binding, name in enumerate(bindings.names):
        named[name].append(binding)

    pinned: dict[int, Known] = {}
    for pin in own or ():
        found = at.get(pin.position, []) if pin.position else named[pin.old or ""]
        if not found or pin.old not in (None, bindings.names[found[0]]):
            raise pins.refusal(f"cannot pin {pin}: {filename} declares no such variable")
        if len(found) > 1:
            places = ", ".join("{}:{}".format(*positions[binding]) for binding in found[:_SHOWN])
            raise pins.refusal(
                f"cannot pin {pin}: {filename} has {len(found)} variables of that name; "
                f"use the position of one as the key ({places}{', ...' * (len(found) > _SHOWN)})"
            )
        if not pin.new.isprintable():  # the model could not even read half a surrogate pair
            raise pins.refusal(f"cannot pin {pin} to {pin.new!a}: that is not an identifier in ASCII")
        if pinned.setdefault(found[0], Known(pin.new, 1.0, Origin.PIN, pins.file)).name != pin.new:
            raise pins.refusal(f"cannot pin {pin} to {pin.new}: it is also pinned to {pinned[found[0]].name}")
    return pinned


def check_pins(
    pins: Pins, pinned: Mapping[int, Known], program: Renamable, choices: Sequence[Choice], filename: str
) -> None:
    """Raises NamewrightError, with the reason, if the renamer has passed over one."""
    for binding, pin in pinned.items():
        if choices[binding].name != pin.name:
            raise pins.refusal(
                f"cannot pin {_described(program, binding)} of {filename} to {pin.name!r}: "
                + _obstacle(program, choices, binding, pin.name)
            )


def _described(program: Renamable, binding: int) -> str:
    return str(Pin("", program.bindings.names[binding], declared_at(program.tree, program.bindings)[binding]))


def _obstacle(program: Renamable, choices: Sequence[Choice], binding: int, name: str) -> str:
    if binding in program.hazards.kept:
        return f"it must keep its name, because {program.hazards.kept[binding]}"
    if not IDENTIFIER.fullmatch(name):
        return "that is not an identifier in ASCII"
    rules = program.rules
    if not rules.allows(binding, name):
        is_case = name[0].islower() and not rules.allows(binding, f"{name}_")
        return "JSX would read a lower-case name as a tag" if is_case else "that word is reserved there"
    span = spans(program.bindings, program.hazards.moved_uses)[0]
    for rival, choice in enumerate(choices):
        if choice.name == name and span[rival] & span[binding]:
            return f"it would clash with {_described(program, rival)}, which has that name"
    return "it would hide a global of that name, which the code uses"
