"""Making a confidence mean what it says."""

import numpy as np

from namewright.evaluation.outcomes import Outcome

_BINS = 40
_SMALLEST_BIN = 200


def fit_calibration(outcomes: list[Outcome]) -> tuple[list[float], list[float]]:
    return fit_curve([(one.confidence, one.given == one.truth) for one in outcomes if one.given])


def fit_curve(given: list[tuple[float, bool]]) -> tuple[list[float], list[float]]:
    """A rising curve through the share of right names at each level of raw confidence."""
    given = sorted(given)
    bins = min(_BINS, len(given) // _SMALLEST_BIN)
    if not bins:
        return [0.0, 1.0], [0.0, 1.0]
    raw, observed = np.array([part.mean(0) for part in np.array_split(np.array(given), bins)]).T
    # Halfway between the rising curves just above and just below the observations.
    observed = (np.maximum.accumulate(observed) + np.minimum.accumulate(observed[::-1])[::-1]) / 2
    raw, observed = np.array([0, *raw, 1]), np.array([0, *observed, observed[-1]])
    # A slight slope everywhere keeps the order of any two candidates.
    return raw.round(6).tolist(), (0.999 * observed + 0.001 * raw).round(6).tolist()
