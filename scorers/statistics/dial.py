"""The precision dial: a cut-off on confidence that should reach a target precision on new data."""

from dataclasses import dataclass

import numpy as np

from senseval.scorers.curves import Curve

CONFIDENCE_LEVEL = 0.95


@dataclass(frozen=True)
class Dial:
    target: float
    cutoff: float | None
    """None if no cut-off reaches the target; nothing is then answered."""
    precision: float
    """On the calibration data, at the cut-off; or, with none, the best lower bound."""
    coverage: float


def set_dial(curve: Curve, target: float) -> Dial:
    """The lowest cut-off whose one-sided Clopper-Pearson bound on precision reaches the target."""
    from scipy.special import betaincinv

    wrong = np.maximum(curve.attempted - curve.correct, 0)
    bounds = betaincinv(np.maximum(curve.correct, 1e-9), wrong + 1, 1 - CONFIDENCE_LEVEL)
    if not (bounds >= target).any():
        return Dial(target, None, float(bounds.max(initial=0)), 0.0)
    best = np.flatnonzero(bounds >= target)[-1]
    return Dial(target, float(curve.cutoffs[best]), float(curve.precision[best]), float(curve.coverage[best]))
