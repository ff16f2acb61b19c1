"""Feeds damaged files to each reader, and uses whatever it accepts as the command would."""

import json
import os
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import yaml
from damage import damaged_archive, damaged_bytes, damaged_json, damaged_value
from renaming import rename, worst_names
from systems.graphs import document, lessons, loop_document, trained
from tools import EXAMPLE, ROOT

from namewright import NamewrightError, VerificationError, load_model, recover, suggest, write_index
from namewright.interop.astminer_config import read_astminer_config
from namewright.interop.nice2predict import read_graphs, read_query
from namewright.interop.readers import read_path_files
from namewright.languages.reading import read_program
from namewright.outputs import FileReport, names_report
from namewright.predict.model import DEFAULT_MODEL
from namewright.predict.namers import DEFAULT_FUNCTION_MODEL
from namewright.server.nice2predict import Service
from namewright.server.rpc import INTERNAL_ERROR, answer
from namewright.sources import DIALECTS, checked_source
from namewright.systems.assembly import Assembly, load_assembly

_SAMPLES = ROOT / "tests" / "references" / "samples"
_GRAPH = document(["a", "b", ".length"], [(0, "less", 2), (1, "dot", 2)], [(0, 1)], [(0, 1, 2)])
_CONFIG = {
    "inputDir": "in",
    "outputDir": "out",
    "parser": {"name": "antlr", "languages": ["py", "js"]},
    "filters": [
        {"name": "by tree size", "maxTreeSize": 99},
        {"name": "by modifiers", "modifiers": ["static"]},
    ],
    "label": {"name": "function name"},
    "storage": {"name": "code2vec", "maxPathLength": 8, "maxPathWidth": 2, "maxTokens": 99},
    "numOfThreads": 1,
}


class Reader(NamedTuple):
    files: dict[str, list[bytes]]  # each with its sound contents
    damage: Callable[[bytes, Random], bytes]
    use: Callable[[Path], object]  # of the first file


class Tally(NamedTuple):
    accepted: int
    refused: int
    faults: list[str]


def _programs(folder: Path) -> Reader:
    def use(path: Path) -> None:
        reading = read_program(checked_source(path.read_bytes(), str(path)), "javascript", str(path))
        program = reading.with_hazards(reading.find_hazards())
        rename(program, worst_names(program), layout=True)

    cases = sorted(
        path for path in (ROOT / "tests" / "cases").iterdir() if DIALECTS.get(path.suffix) == "javascript"
    )
    return Reader(
        {"app.js": [path.read_bytes() for path in cases if path.stat().st_size < 3000]}, damaged_bytes, use
    )


def _source_maps(folder: Path) -> Reader:
    def use(path: Path) -> None:
        recovery = recover(path.with_suffix(""))
        names_report([FileReport.of(recovery, names=True)])
        if recovery.warnings:  # nobody asked for the map, so this is its refusal
            raise NamewrightError(*recovery.warnings)

    (folder / "app.js").write_bytes((_SAMPLES / "ledger-1.terser.js").read_bytes())
    whole = json.loads((_SAMPLES / "ledger-1.terser.js.map").read_bytes())
    sections = {"version": 3, "sections": [{"offset": {"line": 0, "column": 0}, "map": whole}]}
    return Reader({"app.js.map": [*map(_json, (whole, sections))]}, damaged_json, use)


def _name_maps(folder: Path) -> Reader:
    report = json.loads(names_report([FileReport.of(recover(EXAMPLE), names=True)]))
    report["files"][0]["names"][2:] = []
    report["files"][0]["names"][0]["new"] = "edited"
    maps = [_json(report), _json({"1:25": "handler", "1:11": "start"})]
    return Reader({"names.json": maps}, damaged_json, lambda path: recover(EXAMPLE, pin=path))


def _graphs(folder: Path) -> Reader:
    model = _crf()
    graphs = [_json(_GRAPH | {"namewright": {"format": 1, "project": "p"}}), _json(loop_document())]
    return Reader({"graphs.jsonl": graphs}, damaged_json, lambda path: [*map(model.rank, read_graphs(path))])


def _rpc_requests(folder: Path) -> Reader:
    def use(path: Path) -> None:
        reply = json.loads(answer(path.read_bytes(), methods) or "{}")
        for error in (
            one["error"] for one in (reply if isinstance(reply, list) else [reply]) if "error" in one
        ):
            assert error["code"] != INTERNAL_ERROR, error
            raise NamewrightError(f"{path}: {error}")

    methods = Service(_crf()).methods()
    params = _GRAPH | {"n": 3, "infer": True}
    requests = [_json({"jsonrpc": "2.0", "id": 1, "method": name, "params": params}) for name in methods]
    return Reader({"request.json": requests}, damaged_json, use)


def _path_files(folder: Path) -> Reader:
    files = {
        "path_contexts.c2s": [b"add|up 1,1,2 2,2,1\nempty\nsum 2,1,2\n"],
        "tokens.csv": [b"id,token\n1,row|count\n2,a\n"],
        "paths.csv": [b"id,path\n1,1 2\n2,2 1 2\n"],
        "node_types.csv": [b"id,node_type\n1,name UP\n2,call DOWN\n"],
        "data.train.c2v": [b"add|one x,-19593155,42   \nempty\nf a,1,b c,2,d\n"],
    }

    def use(path: Path) -> None:
        read = read_path_files([path, folder / "data.train.c2v"])
        assert read.counts.sum() == len(read.contexts) and len(read.counts) == len(read.labels)
        assert (read.contexts.max(0) < [len(read.tokens), len(read.paths), len(read.tokens)]).all()

    return Reader(files, damaged_bytes, use)


def _configurations(folder: Path) -> Reader:
    def damage(content: bytes, chance: Random) -> bytes:
        if chance.random() < 0.4:
            return damaged_bytes(content, chance)
        return yaml.safe_dump(damaged_value(_CONFIG, chance)).encode()

    def use(path: Path) -> None:
        config = read_astminer_config(path)
        for place in (config.source, config.output):
            os.path.realpath(place)

    return Reader({"astminer.yaml": [yaml.safe_dump(_CONFIG).encode()]}, damage, use)


def _indexes(folder: Path) -> Reader:
    write_index(_SAMPLES / "ledger-1.js", index := folder / "ledger.index")
    return Reader(
        {index.name: [index.read_bytes()]}, damaged_bytes, lambda path: recover(EXAMPLE, reference=path)
    )


def _variable_models(folder: Path) -> Reader:
    def use(path: Path) -> None:
        recovery = recover(EXAMPLE, model=load_model(path))
        assert all(0 <= (name.confidence or 0) <= 1 for name in recovery.names)

    return Reader({"my.model": [DEFAULT_MODEL.read_bytes()]}, damaged_archive, use)


def _function_models(folder: Path) -> Reader:
    def use(path: Path) -> None:
        [function] = suggest(code="def f(rows):\n    return len(rows)\n", language="python", model=path)
        assert all(0 <= one.confidence <= 1 for one in function.suggestions)

    return Reader({"my.model": [DEFAULT_FUNCTION_MODEL.read_bytes()]}, damaged_archive, use)


def _crf_models(folder: Path) -> Reader:
    def use(path: Path) -> None:
        service = Service(load_assembly(path))
        json.dumps([service.infer(_GRAPH), service.nbest(_GRAPH | {"n": 3})], allow_nan=False)

    _crf().save(model := folder / "crf.model")
    return Reader({model.name: [model.read_bytes()]}, damaged_archive, use)


def _crf() -> Assembly:
    return Assembly({"CRF": trained([read_query(one).graph for one in lessons()])}, "")


def _json(value: object) -> bytes:
    return json.dumps(value).encode()


# How to set each up in a folder, and the number of tries in a quick run.
READERS: dict[str, tuple[Callable[[Path], Reader], int]] = {
    "programs": (_programs, 120),
    "source maps": (_source_maps, 30),
    "name maps": (_name_maps, 50),
    "graphs": (_graphs, 400),
    "JSON-RPC requests": (_rpc_requests, 400),
    "path files": (_path_files, 400),
    "astminer configurations": (_configurations, 200),
    "indexes": (_indexes, 60),
    "variable models": (_variable_models, 12),
    "function models": (_function_models, 12),
    "CRF models": (_crf_models, 300),
}


def fuzz(name: str, seeds: range, folder: Path) -> Tally:
    """A fault is a crash, a warning from Python, a failed self-check, or a refusal that names no file."""
    reader = READERS[name][0](folder)
    accepted, refused, faults = 0, 0, []
    for seed in seeds:
        chance = Random(seed)
        victim = chance.choice([*reader.files])
        for file, contents in reader.files.items():
            content = chance.choice(contents)
            (folder / file).unlink(missing_ok=True)  # overwriting would wait for the disk
            (folder / file).write_bytes(reader.damage(content, chance) if file == victim else content)
        try:
            with warnings.catch_warnings(action="error"):
                reader.use(folder / next(iter(reader.files)))
            accepted += 1
        except Exception as error:
            if (
                isinstance(error, NamewrightError)
                and not isinstance(error, VerificationError)
                and str(folder) in str(error)
            ):
                refused += 1
            else:
                place = traceback.extract_tb(error.__traceback__)[-1]
                faults.append(f"seed {seed}: {error!r:.200} at {Path(place.filename).name}:{place.lineno}")
    return Tally(accepted, refused, faults)
