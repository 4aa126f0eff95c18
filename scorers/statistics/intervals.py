"""Bootstrap confidence intervals over clusters."""

import math
from statistics import NormalDist

import numpy as np
lazy from scipy.special import stdtrit

from senseval.scorers.statistics.clusters import Sums, distinct_rows
from senseval.tasks.util.arrays import Floats

LEVEL = 0.95
RESAMPLES = 4000
_CELLS_AT_ONCE = 2_000_000
_FEW_COPIES = 8
_FEW_EVENTS = 10
_ROUNDING = 1e-9


def f1_interval(sums: Sums, seed: int) -> tuple[float, float]:
    """The expanded percentile interval (Hesterberg, 2015). The plain one is too narrow with few clusters.

    A bootstrap cannot draw a kind of cluster that it has not seen, so four right answers would give 100 to 100.
    Where few clusters have an error, the lower end is therefore drawn with one more, of average size and all wrong.
    The upper end is treated likewise.
    """
    if len(sums.total) < 2:
        return 0.0, 1.0
    clusters = np.column_stack([sums.correct, sums.size])
    low, high = _percentile_interval(clusters, sums.stray, seed)
    average_size = sums.size.mean()
    if np.count_nonzero(2 * sums.correct < sums.size - _ROUNDING) < _FEW_EVENTS:
        all_wrong = np.array([0, average_size])
        low, _ = _percentile_interval(np.vstack([clusters, all_wrong]), sums.stray, seed)
    if np.count_nonzero(sums.correct > _ROUNDING) < _FEW_EVENTS and sums.attempted.any():
        all_right = np.array([average_size / 2, average_size])
        _, high = _percentile_interval(np.vstack([clusters, all_right]), sums.stray, seed)
    return low, high


def _percentile_interval(clusters: Floats, stray: float, seed: int) -> tuple[float, float]:
    """`clusters` has a row for each, with its correct answers and its size."""
    count = len(clusters)
    correct, size = _resampled_sums(clusters, np.random.default_rng(abs(seed)))
    tail = NormalDist().cdf(-math.sqrt(count / (count - 1)) * t_quantile(count - 1))
    low, high = np.quantile(2 * correct / (size + stray), [tail, 1 - tail])
    return float(low), float(high)


def _resampled_sums(clusters: Floats, generator: np.random.Generator) -> Floats:
    """For each column, its sum in each resample. They are drawn in blocks, so that memory stays bounded."""
    count = len(clusters)
    kinds, copies = distinct_rows(clusters)
    # With many copies of few kinds, as when clusters are single instances, it is enough to draw how many of each.
    by_kind = count >= _FEW_COPIES * len(kinds)
    columns = np.repeat(kinds, copies, axis=0).T
    block = max(1, _CELLS_AT_ONCE // (len(kinds) if by_kind else count))
    sums = []
    for done in range(0, RESAMPLES, block):
        times = min(block, RESAMPLES - done)
        if by_kind:
            sums.append((generator.multinomial(count, copies / count, times) @ kinds).T)
        else:
            picks = generator.integers(0, count, (times, count))
            sums.append(np.array([column[picks].sum(axis=1) for column in columns]))
    return np.hstack(sums)


def t_quantile(freedom: float) -> float:
    if freedom > 1000:  # As good as normal, and SciPy's special functions are slow to import.
        return NormalDist().inv_cdf((1 + LEVEL) / 2)

    return float(stdtrit(freedom, (1 + LEVEL) / 2))
