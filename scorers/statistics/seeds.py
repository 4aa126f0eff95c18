"""Allowing for the spread of a system's seeds. Its mean is uncertain by that, as well as by the test set's clusters.

The two variances add, and Student's t has Satterthwaite's degrees of freedom.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

lazy from scipy.special import stdtr

from senseval.scorers.statistics.intervals import t_quantile


class Variance(NamedTuple):
    value: float
    freedom: int


def over_seeds(figures: Sequence[float]) -> Variance:
    """That of their mean."""
    if len(set(figures)) < 2:
        return Variance(0.0, 1)
    return Variance(statistics.variance(figures) / len(figures), len(figures) - 1)


def _together(parts: Sequence[Variance]) -> tuple[float, float]:
    """The standard error, and its degrees of freedom."""
    total = sum(part.value for part in parts)
    return math.sqrt(total), total**2 / sum(part.value**2 / max(part.freedom, 1) for part in parts)


def p_with_seeds(difference: float, parts: Sequence[Variance]) -> float:
    error, freedom = _together(parts)
    return float(2 * stdtr(freedom, -abs(difference) / error))


def widened(reach: float, clusters: int, seeds: Variance) -> float:
    """How far an interval reaches on one side, given how far it does for the clusters alone."""
    if not seeds.value or clusters < 2:
        return reach
    error, freedom = _together([Variance((reach / t_quantile(clusters - 1)) ** 2, clusters - 1), seeds])
    return max(reach, t_quantile(freedom) * error)
