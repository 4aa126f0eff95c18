"""Bootstrap confidence intervals over clusters."""

import math
from statistics import NormalDist

import numpy as np

from senseval.scorers.statistics.clusters import Sums, distinct_rows
from senseval.tasks.util.arrays import Floats

LEVEL = 0.95
RESAMPLES = 4000
_CELLS_AT_ONCE = 2_000_000
_FEW_COPIES = 8


def f1_interval(sums: Sums, seed: int) -> tuple[float, float]:
    """The expanded percentile interval (Hesterberg, 2015). The plain one is too narrow with few clusters."""
    clusters = len(sums.total)
    if clusters < 2:
        return 0.0, 1.0
    kinds, counts = distinct_rows(np.column_stack([sums.correct, sums.size]))
    generator = np.random.default_rng(abs(seed))
    rows = np.repeat(kinds, counts, axis=0).T if clusters < _FEW_COPIES * len(counts) else None

    def resample(times: int) -> Floats:
        if rows is None:
            return np.asarray(generator.multinomial(clusters, counts / clusters, times) @ kinds).T
        picks = generator.integers(0, clusters, (times, clusters))
        return np.array([statistic[picks].sum(axis=1) for statistic in rows])

    step = max(1, _CELLS_AT_ONCE // (len(counts) if rows is None else clusters))
    correct, size = np.hstack([resample(min(step, RESAMPLES - done)) for done in range(0, RESAMPLES, step)])
    tail = NormalDist().cdf(-math.sqrt(clusters / (clusters - 1)) * _t_quantile(clusters - 1))
    low, high = np.quantile(2 * correct / (size + sums.stray), [tail, 1 - tail])
    return float(low), float(high)


def _t_quantile(freedom: int) -> float:
    if freedom > 1000:  # As good as normal, and SciPy's special functions are slow to import.
        return NormalDist().inv_cdf((1 + LEVEL) / 2)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + LEVEL) / 2))
