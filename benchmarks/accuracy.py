"""Compares recovered names with those in the source maps that five libraries publish. Needs npm.

Each local whose name the minifier changed counts once. None of these libraries is in the corpus.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from packages import download

import namewright
from namewright.evaluation.metrics import score
from namewright.evaluation.outcomes import Outcome
from namewright.languages.bindings import BindingKind
from namewright.languages.hazards import KeptBecause
from namewright.languages.javascript.program import Program, analyse
from namewright.rewrite.source_map import named_positions
from namewright.syntax.parse import parse
from namewright.syntax.positions import line_and_column

BUNDLES = {
    "jquery@3.7.1": ["dist/jquery.min.js", "dist/jquery.min.map"],
    "leaflet@1.9.4": ["dist/leaflet.js", "dist/leaflet.js.map"],
    "axios@1.7.7": ["dist/axios.min.js", "dist/axios.min.js.map"],
    "swiper@11.1.14": ["swiper-bundle.min.js", "swiper-bundle.min.js.map"],
    "fabric@6.4.3": ["dist/index.min.js", "dist/index.min.js.map"],
}
# For choosing between models. None of these is a `train` or `test` project, but they may embed one.
VALID_BUNDLES = {
    "tippy.js@6.3.7": ["dist/tippy-bundle.umd.min.js", "dist/tippy-bundle.umd.min.js.map"],
    "bootstrap@4.6.2": ["dist/js/bootstrap.bundle.min.js", "dist/js/bootstrap.bundle.min.js.map"],
    "bootstrap@5.3.3": ["dist/js/bootstrap.min.js", "dist/js/bootstrap.min.js.map"],
    "@svgdotjs/svg.js@3.2.4": ["dist/svg.min.js", "dist/svg.min.js.map"],
    "dexie@3.2.7": ["dist/dexie.min.js", "dist/dexie.min.js.map"],
    "less@4.2.0": ["dist/less.min.js", "dist/less.min.js.map"],
    "@tanstack/query-core@4.36.1": ["build/umd/index.production.js", "build/umd/index.production.js.map"],
    "gsap@3.12.5": ["dist/gsap.min.js", "dist/gsap.min.js.map"],
    "intro.js@7.2.0": ["minified/intro.min.js", "minified/intro.min.js.map"],
    "jsoneditor@9.10.5": ["dist/jsoneditor-minimalist.min.js", "dist/jsoneditor-minimalist.map"],
    "keycloak-js@22.0.5": ["dist/keycloak.min.js", "dist/keycloak.min.js.map"],
    "perfect-scrollbar@1.5.5": ["dist/perfect-scrollbar.min.js", "dist/perfect-scrollbar.min.js.map"],
    "tesseract.js@4.1.4": ["dist/tesseract.min.js", "dist/tesseract.min.js.map"],
}


def original_names(program: Program, source_map: dict) -> dict[int, str]:
    """By binding, where most of its mapped uses agree."""
    tree, bindings = program.tree, program.bindings
    positions = named_positions(source_map["mappings"], source_map["names"])
    name_at = {(line, column): name.rpartition(".")[2] for line, column, name in positions}
    lines, columns = line_and_column(tree.source, tree.start[bindings.use_node])
    votes = defaultdict(Counter)
    for binding, *place in zip(bindings.use_binding.tolist(), lines.tolist(), columns.tolist(), strict=True):
        if binding >= 0 and bindings.scope[binding] and (name := name_at.get(tuple(place))):
            votes[binding][name] += 1
    return {
        binding: name for binding, count in votes.items() for name in count if 2 * count[name] > count.total()
    }


def share_of_free_functions(program: Program) -> float:
    tree, bindings, kept = program.tree, program.bindings, program.hazards.kept
    value = tree.child_by_field("value")[tree.parent[bindings.declaration]]
    is_function = np.isin(bindings.kind, [BindingKind.FUNCTION, BindingKind.CLASS])
    is_function |= (value >= 0) & tree.is_kind("function_expression", "arrow_function", "class", at=value)
    reasons = [kept.get(binding) for binding in np.flatnonzero(is_function).tolist()]
    return fmean(reason is None for reason in reasons if reason is not KeptBecause.GLOBAL)


def measure(bundle: Path, map_file: Path, model: str | None) -> tuple[int, float, float, float]:
    program = analyse(parse(bundle.read_bytes()), "javascript", "script")
    names = namewright.recover(bundle.read_bytes(), model=model).names
    scores = score(
        [
            Outcome("", truth, [], names[binding].new, names[binding].confidence or 0)
            for binding, truth in original_names(program, json.loads(map_file.read_bytes())).items()
            if truth != names[binding].old
        ]
    )
    return scores.bindings, scores.exact, scores.word_f1, share_of_free_functions(program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?")
    parser.add_argument(
        "--valid", action="store_true", help="take thirteen other bundles, which may be tuned on"
    )
    arguments = parser.parse_args()
    print("| Bundle | Locals | Exact | Word F1 | Functions free to rename |\n|---|---|---|---|---|")
    rows = []
    for package, members in (VALID_BUNDLES if arguments.valid else BUNDLES).items():
        with TemporaryDirectory() as scratch:
            count, *shares = measure(*download(package, members, Path(scratch)), arguments.model)
        rows.append(shares)
        print(f"| {package} | {count:,} |", *(f"{share:.1%} |" for share in shares))
    print("| Mean | |", *(f"{share:.1%} |" for share in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
