"""Bundles as Babel, TypeScript and terser publish them, with the helpers and temporaries that those add."""

import json
import re
import subprocess
from functools import cache
from pathlib import Path

from namewright.corpus.bundles import Bundle, make_bundles, numbered_code
from namewright.corpus.feed import sample
from namewright.errors import NamewrightError, SourceSyntaxError
from namewright.features.arrays import mix
from namewright.files import reporting
from namewright.languages.javascript.binder import bind
from namewright.syntax.parse import parse

PACKAGES = {"@babel/standalone": "7.21.8", "typescript": "5.3.3", "terser": "5.36.0"}

_MEGABYTES = 0.1  # of each project: the tools are slow, and add the same few things everywhere
_TRANSPILERS = ("babel", "babel", "loose babel", "typescript", "typescript", "none")
_MODULE_HEADS = ("module,exports,__webpack_require__", "require,module,exports", None)

_COMMONJS = re.compile(r"\bmodule\.exports\b|^exports\.", re.M)
_MODULE_SYNTAX = re.compile(r"^(?:import|export) |\A#!", re.M)
_REQUIRE = re.compile(r'\brequire\("[^"`\n]*"\)')
_OWN = re.compile(r"\$(\d+)(?:[$_]\d+)*")  # a tool may add a number to one of the bundle's locals
_LETTERED = re.compile(r"_(?:[b-hj-z]|\d+)")
_COUNTER = re.compile(r"(?<=[A-Za-z])[$_]\d+$|(?<=[$_])\d+$")


def require_packages(folder: Path) -> None:
    for package, version in PACKAGES.items():
        manifest = folder / "node_modules" / package / "package.json"
        if not manifest.is_file() or json.loads(manifest.read_bytes()).get("version") != version:
            wanted = " ".join(f"{name}@{number}" for name, number in PACKAGES.items())
            raise NamewrightError(f"{folder}: lacks {package} {version}; run `npm install {wanted}` there")


def republish(project: str, lowered: dict[str, str], folder: Path) -> list[Bundle]:
    """A sample of a project's files, through one toolchain. `folder` holds the tools' `node_modules`."""
    transpiler = _TRANSPILERS[int(mix("transpiler", project)[0]) % len(_TRANSPILERS)]
    head = _MODULE_HEADS[int(mix("modules", project)[0]) % len(_MODULE_HEADS)]
    files = {path: lowered[path] for path in sample(lowered, _MEGABYTES)}
    bundles = make_bundles(_with_module_functions(files, head) if head else files, {})
    return [made for bundle in bundles if (made := _published(bundle, transpiler, folder))]


def _with_module_functions(files: dict[str, str], head: str) -> dict[str, str]:
    """As webpack and Browserify wrap CommonJS."""
    wrapped = [
        path for path, code in files.items() if _COMMONJS.search(code) and not _MODULE_SYNTAX.search(code)
    ]
    loader = next(name for name in head.split(",") if "require" in name)
    functions = "".join(
        f"function({head}){{\n{_REQUIRE.sub(f'{loader}(0)', files[path])}\n}}," for path in wrapped
    )
    rest = {path: code for path, code in files.items() if path not in wrapped}
    return rest | {wrapped[0]: f"var modules=[{functions}];"} if wrapped else rest


@cache
def _tools(folder: Path) -> subprocess.Popen[bytes]:
    """One for the life of this process, since they are several times faster once they are warm."""
    command: list[str | Path] = ["node", Path(__file__).with_suffix(".cjs"), folder.absolute()]
    with reporting("node"):
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )


def _published(bundle: Bundle, transpiler: str, folder: Path) -> Bundle | None:
    """The tools get the bundle's body, whose names they take for globals, and so do not drop as unused."""
    tools = _tools(folder)
    assert tools.stdin and tools.stdout
    with reporting("node"):
        tools.stdin.write(json.dumps([transpiler, bundle.body]).encode() + b"\n")
        tools.stdin.flush()
    if not (answer := tools.stdout.readline()):
        raise NamewrightError(f"node: stopped while it ran the packages in {folder}")
    if not (code := json.loads(answer)):
        return None
    try:
        tree = parse(code.encode(errors="replace"))
    except SourceSyntaxError:
        return None
    bindings, imports = bind(tree, "commonjs"), set(bundle.imports)
    own = [int(found[1]) if (found := _OWN.fullmatch(name)) else None for name in bindings.names]
    names = [
        _plain(name) if number is None else bundle.names[number]
        for name, number in zip(bindings.names, own, strict=True)
    ]
    return Bundle.around(
        numbered_code(tree, bindings, {}),
        names,
        [binding for binding, number in enumerate(own) if number in imports],
    )


def _plain(made_up: str) -> str:
    """Babel's `_this3` is `_this`, and its `_$12$items` is `items`. TypeScript's `_c` is `_a`."""
    name = "_a" if _LETTERED.fullmatch(made_up) else _COUNTER.sub("", made_up)
    if name.startswith("_") and not name.startswith("__"):
        name = name.rstrip("0123456789").rpartition("$")[2]
    return name if name.strip("_") or name == made_up else "_ref"
