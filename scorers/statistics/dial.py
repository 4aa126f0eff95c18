"""The precision dial: a cut-off on confidence that should reach a target precision on new data."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import betainc, betaincinv

from senseval.scorers.curves import Curve
from senseval.tasks.util.arrays import Floats

RISK = 0.05
"""The greatest chance that a cut-off is set whose true precision is below the target."""
_STARTS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0)
"""Where testing may start, as shares of the answers."""


@dataclass(frozen=True)
class Dial:
    target: float
    cutoff: float | None
    """None if no cut-off reaches the target; nothing is then answered."""
    precision: float
    """On the calibration data, at the cut-off; or, with none, the best lower bound."""
    coverage: float


def set_dial(curve: Curve, target: float) -> Dial:
    """The lowest cut-off whose precision is shown to reach the target, with one risk of error for all cut-offs.

    Testing each cut-off at the full risk would pass one by luck far too often. This is Wiens's fallback procedure:
    the risk is shared among a few starting points, and going down the curve, a cut-off that passes its exact
    binomial test hands its risk on to the next, while one that fails loses it.
    """

    # Answers from one document tend to be right or wrong together, and so count for fewer.
    right = np.maximum(curve.correct / curve.design_effect, 1e-9)
    wrong = np.maximum(curve.attempted - curve.correct, 0) / curve.design_effect
    # The chance of so many right answers, were the true precision only the target.
    p_values = betainc(right, wrong + 1, target)
    shares = _shares(curve, target)
    lowest, risk = None, 0.0
    for point, (p_value, share) in enumerate(zip(p_values.tolist(), shares.tolist(), strict=True)):
        risk += share
        if p_value < risk:
            lowest = point
        else:
            risk = 0.0
    if lowest is None:
        return Dial(target, None, _best_bound(right, wrong, shares), 0.0)
    return Dial(target, float(curve.cutoffs[lowest]), float(curve.precision[lowest]), float(curve.coverage[lowest]))


def _shares(curve: Curve, target: float) -> Floats:
    """Each cut-off's own share of the risk. It depends on the numbers of answers, never on which are right."""
    shares = np.zeros(len(curve.cutoffs))
    if not len(shares):
        return shares
    # With fewer answers than this, even a faultless run would need over half of the risk, so none is spent there.
    fewest = np.log(RISK / 2) / np.log(target)
    sizes = np.maximum(np.array(_STARTS) * curve.attempted[-1], fewest)
    starts = np.minimum(np.searchsorted(curve.attempted, sizes), len(shares) - 1)
    np.add.at(shares, starts, RISK / len(_STARTS))
    return shares


def _best_bound(right: Floats, wrong: Floats, shares: Floats) -> float:
    """Only where testing starts, and rounded down, so that it never seems to reach the target that was missed."""
    bounds = betaincinv(right, wrong + 1, shares)[shares > 0]
    return float(np.floor(bounds.max(initial=0) * 1000) / 1000)
