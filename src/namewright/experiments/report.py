"""An experiment's results as Markdown, JSON and SVG."""

import io
import json
import re
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from namewright.experiments.plan import Experiment
from namewright.experiments.runs import Result
from namewright.files import write_atomically

RESULTS_FORMAT_VERSION = 1
_FIGURES = {
    "top_1": "Top 1",
    "top_10": "Any candidate",
    "word_precision": "Precision",
    "word_recall": "Recall",
    "word_f1": "Word F1",
    "code2vec_f1": "F1 as code2vec counts",
}
_MARKUP = re.compile(r"[\\`*_\[\]<>|&]")


def write_report(experiment: Experiment, results: list[Result], folder: Path) -> str:
    """Gives the Markdown."""
    table = f"## {_as_text(experiment.title)}\n\n{_table(results)}"
    stored = {"format": RESULTS_FORMAT_VERSION, "title": experiment.title, "runs": results}
    write_atomically(folder / f"{experiment.name}.md", table.encode())
    write_atomically(folder / f"{experiment.name}.json", json.dumps(stored, indent=1).encode())
    write_atomically(folder / f"{experiment.name}.svg", _plot(experiment.title, results))
    return table


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _table(results: list[Result]) -> str:
    header = ["Run", "Functions", "Examples", "CPU seconds", *_FIGURES.values(), "Published F1"]
    rows = [
        [
            _as_text(one["name"]),
            *(f"{one[key]:,}" for key in ("functions", "examples", "seconds")),
            *(f"{100 * one['test'][key]:.1f}" for key in _FIGURES),
            "" if one["reference"] is None else f"{one['reference']:.1f}",
        ]
        for one in results
    ]
    columns = len(header) - all(one["reference"] is None for one in results)
    return "".join(f"| {' | '.join(row[:columns])} |\n" for row in (header, ["---"] * columns, *rows))


def _plot(title: str, results: list[Result]) -> bytes:
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "text.parse_math": False}):
        figure = Figure(figsize=(7, 1.2 + 0.32 * len(results)), layout="constrained")
        axes, rows = figure.subplots(), range(len(results))
        bars = axes.barh(
            rows, [100 * one["test"]["code2vec_f1"] for one in results], color="#4c78a8", label="Here"
        )
        axes.bar_label(bars, fmt="%.1f", label_type="center", color="white")
        if published := [
            (one["reference"], row) for row, one in enumerate(results) if one["reference"] is not None
        ]:
            axes.scatter(
                *zip(*published, strict=True), marker="D", color="#e45756", label="Published", zorder=3
            )
            figure.legend(loc="outside right upper", frameon=False)
        axes.set_yticks(rows, [one["name"] for one in results])
        axes.invert_yaxis()
        axes.set(title=title, xlabel="F1 on the test split, as code2vec counts (%)")
        axes.spines[["top", "right"]].set_visible(False)
        drawing = io.BytesIO()
        figure.savefig(drawing, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return drawing.getvalue()
