"""Any model that names variables, behind one call."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol

from namewright.errors import NamewrightError, needing_extra
from namewright.features.front_end import FRONT_END
from namewright.features.graph import EXTRACTOR_VERSION
from namewright.features.knowledge import GRAPHS_VERSION
from namewright.languages.bindings import Bindings, Candidate
from namewright.predict.archive import open_archive
from namewright.predict.inference import Ranker
from namewright.predict.model import Model
from namewright.syntax.tree import Tree


class GraphModel(Protocol):
    """A CRF, a layered network or a combination. Their code is imported only when one is loaded."""

    def rank_bindings(
        self, tree: Tree, bindings: Bindings, known: Mapping[int, str]
    ) -> dict[int, list[Candidate]]: ...


VariableModel = Model | GraphModel


def load_model(path: str | Path) -> VariableModel:
    """Reads a file that `namewright train` wrote. Nothing in it is run as code."""
    with open_archive(path, {"variables": EXTRACTOR_VERSION, "graphs": GRAPHS_VERSION}) as (header, arrays):
        if header["kind"] == "variables":
            return Model.from_parts(header, arrays)
        if header["front_end"] != FRONT_END:
            raise NamewrightError(
                f"{path}: learned from the graphs of {header['front_end'] or 'another front end'}, whose "
                f"relations are not those of {FRONT_END}; use it with `serve`, or train on the graphs of "
                "`extract --format nice2predict`"
            )
        with needing_extra("crf"):
            from namewright.systems.assembly import Assembly
        return Assembly.from_parts(header, arrays)


def rank_bindings(
    model: VariableModel,
    tree: Tree,
    bindings: Bindings,
    known: Mapping[int, str],
    progress: Callable[[float], None],
) -> dict[int, list[Candidate]]:
    """For each binding that is not `known`, its likeliest names with calibrated confidences, best first."""
    if isinstance(model, Model):
        return Ranker.of(model, tree, bindings).rank(known, progress)
    return model.rank_bindings(tree, bindings, known)
