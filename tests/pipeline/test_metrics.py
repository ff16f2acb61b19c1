import numpy as np
import pytest

from namewright.evaluation.calibration import fit_calibration
from namewright.evaluation.metrics import score
from namewright.evaluation.outcomes import Outcome


def test_scores_by_hand():
    scores = score(
        [
            Outcome("a", "nodeList", ["nodeList", "x", "y"], "nodeList", 0.9),
            Outcome("a", "maxItemCount", ["count", "maxItemCount", "y"], "count", 0.8),
            Outcome("a", "key", ["x", "y", "key"], "", 0.0),
            Outcome("b", "size", ["x", "y", "z"], "oldValue", 0.1),
        ]
    )
    assert (scores.top_1, scores.top_2, scores.top_3) == (0.25, 0.5, 0.75)
    assert (scores.exact, scores.exact_by_project) == (0.25, pytest.approx(1 / 6))
    assert (scores.word_precision, scores.word_recall, scores.word_f1) == (3 / 5, 3 / 7, 0.5)
    assert (scores.confident_share, scores.confident_exact) == (0.5, 0.5)
    assert scores.precise_share == 0.25


def test_calibration_corrects_an_overconfident_model():
    random = np.random.default_rng(0)
    raw = random.random(40_000)
    is_right = random.random(len(raw)) < raw**2
    outcomes = [
        Outcome("p", "a", [], "a" if right else "b", p) for p, right in zip(raw, is_right, strict=True)
    ]
    curve = fit_calibration(outcomes)
    assert np.interp([0.2, 0.5, 0.9], *curve) == pytest.approx([0.04, 0.25, 0.81], abs=0.04)
    assert (np.diff(curve[1]) > 0).all()
