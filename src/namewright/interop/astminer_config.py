"""astminer's YAML configuration."""

import difflib
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from namewright.errors import NamewrightError
from namewright.files import read_limited
from namewright.interop.writers import Storage
from namewright.languages.language import Language
from namewright.languages.registry import find_language
from namewright.mining.settings import MAX_CONTEXTS, MAX_LENGTH, Label, Mining

MAX_CONFIG_BYTES = 2**20

_LABELS: dict[str, Label] = {"function name": "function", "file name": "file", "folder name": "folder"}
_STORAGES = ("code2vec", "code2seq", "json AST")
_TREE_FILTERS = ("by tree size", "by words number")
_FUNCTION_FILTERS = (
    *("by function name length", "no constructors", "no blank functions", "by annotations", "by modifiers"),
)
_IN_NO_PATH = re.compile(r"[\0\ud800-\udfff]")
_REQUIRED: Any = object()


@dataclass(frozen=True)
class AstminerConfig:
    source: Path
    output: Path
    languages: list[Language]
    mining: Mining
    storage: Storage
    jobs: int | None


class _Section:
    """A mapping that remembers which keys were asked for, and gathers complaints to give them at once."""

    def __init__(self, value: object, place: str, complaints: list[str]) -> None:
        self._place, self._complaints, self._asked = place, complaints, list[str]()
        self._values = value if isinstance(value, dict) else {}

    def complain(self, key: str, cause: str) -> None:
        self._complaints.append(f"{self._place}{key} {cause}")

    def has(self, key: str) -> bool:
        return key in self._values

    def get(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        self._asked.append(key)
        value = self._values.get(key)
        if type(value) is kind:
            return value
        if value is not None:
            wanted = {
                int: "a whole number",
                str: "text",
                list: "a list",
                dict: "a mapping",
                bool: "true or false",
            }
            self.complain(key, f"is not {wanted[kind]}")
        elif default is _REQUIRED:
            self.complain(key, "is missing")
        return kind() if default is _REQUIRED else default

    def number(self, key: str, default: Any = _REQUIRED, least: int = 0, most: int = 2**31) -> Any:
        value = self.get(key, int, default)
        if type(self._values.get(key)) is int and not least <= value <= most:
            self.complain(key, f"is {value}, not from {least} to {most}")
        return value

    def path(self, key: str) -> Path:
        text: str = self.get(key, str)
        if _IN_NO_PATH.search(text):
            self.complain(key, "has a character that no path can have")
        return Path(text)

    def texts(self, key: str) -> tuple[str, ...]:
        values = self.get(key, list)
        if not all(isinstance(one, str) for one in values):
            self.complain(key, "is not a list of names")
        return tuple(one for one in values if isinstance(one, str))

    def name(self, supported: tuple[str, ...]) -> str:
        name: str = self.get("name", str)
        if name and name not in supported:
            self.complain("name", f"{name!r} is not supported here; there are {', '.join(supported)}")
        if name not in supported:
            self._asked += self._values
        return name

    def section(self, key: str) -> "_Section":
        is_given = isinstance(self._values.get(key), dict)
        return _Section(self.get(key, dict), f"{self._place}{key}.", self._complaints if is_given else [])

    def close(self) -> None:
        for key in (str(key) for key in self._values if key not in self._asked):
            hint = "".join(
                f" (did you mean {near}?)" for near in difflib.get_close_matches(key, self._asked, 1, 0.8)
            )
            self.complain(key, f"is not supported{hint}")


def read_astminer_config(path: Path) -> AstminerConfig:
    """As in astminer, its folders are relative to the working directory. Its parser's name is not used."""
    content = read_limited(path, MAX_CONFIG_BYTES)
    try:
        document = yaml.safe_load(content)
    except Exception as error:  # a tag such as `!!bool maybe` raises whatever its converter does
        raise NamewrightError(f"{path}: not YAML: {' '.join(str(error).split())}") from error
    complaints: list[str] = []
    top = _Section(document, "", complaints)
    source, output = top.path("inputDir"), top.path("outputDir")
    languages = _languages(top.section("parser"))
    label = top.section("label")
    mining = Mining(
        label=_LABELS.get(label.name((*_LABELS,)), "function"), constructors=True, blank_functions=True
    )
    label.close()
    for number, entry in enumerate(top.get("filters", list, [])):
        mining = _filtered(mining, _Section(entry, f"filters[{number}].", complaints))
    mining, storage = _stored(mining, top.section("storage"))
    jobs = top.number("numOfThreads", None, least=1, most=1024)
    for key in ("collectMetadata", "compressBeforeSaving"):
        if top.get(key, bool, False):
            top.complain(key, "is not supported")
    top.close()
    if complaints:
        raise NamewrightError(f"{path}: {'; '.join(complaints)}")
    return AstminerConfig(source, output, languages, mining, storage, jobs)


def _languages(parser: _Section) -> list[Language]:
    parser.get("name", str, None)
    found = {name: find_language(name) for name in parser.texts("languages")}
    for name in (name for name, language in found.items() if not language):
        parser.complain("languages", f"{name!r} is not supported")
    parser.close()
    return [language for language in found.values() if language]


def _filtered(mining: Mining, entry: _Section) -> Mining:
    match entry.name(_TREE_FILTERS + _FUNCTION_FILTERS * (mining.label == "function")):
        case "by tree size":
            least, most = entry.number("minTreeSize", 0), entry.number("maxTreeSize", None)
            mining = replace(mining, min_tree_size=least, max_tree_size=most)
        case "by words number":
            mining = replace(mining, max_token_words=entry.number("maxTokenWordsNumber"))
        case "by function name length":
            mining = replace(mining, max_name_words=entry.number("maxWordsNumber"))
        case "no constructors":
            mining = replace(mining, constructors=False)
        case "no blank functions":
            mining = replace(mining, blank_functions=False)
        case "by annotations":
            mining = replace(
                mining, without_annotations=mining.without_annotations + entry.texts("annotations")
            )
        case "by modifiers":
            mining = replace(mining, without_modifiers=mining.without_modifiers + entry.texts("modifiers"))
    entry.close()
    return mining


def _stored(mining: Mining, section: _Section) -> tuple[Mining, Storage]:
    name, storage = section.name(_STORAGES), Storage("json-ast")
    if name in ("code2vec", "code2seq"):
        # One of astminer's sample files gives code2seq the longer keys too.
        is_long = name == "code2vec" or section.has("maxPathLength")
        length, width = ("maxPathLength", "maxPathWidth") if is_long else ("length", "width")
        mining = replace(
            mining,
            length=section.number(length, least=3, most=MAX_LENGTH + 1) - 1,  # astminer counts nodes
            width=section.number(width, least=1),
            contexts=section.number("maxPathContextsPerEntity", MAX_CONTEXTS, 1, MAX_CONTEXTS),
        )
    if name == "code2vec":
        storage = Storage("c2s", section.number("maxTokens", None, 1), section.number("maxPaths", None, 1))
    elif name == "code2seq":
        is_numbered = section.get("nodesToNumber", bool, True)
        # astminer's documentation spells it with a final s.
        storage = Storage("code2seq", numbered_nodes=section.get("nodesToNumbers", bool, is_numbered))
        mining = replace(mining, style="code2seq")
    section.close()
    return mining, storage
