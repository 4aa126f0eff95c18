"""Per-instance credit as arrays, and its sums over clusters. Every aggregate derives from these."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import ndtri, stdtrit

from senseval.scorers.metrics import Score, Totals
from senseval.tasks.util.arrays import Floats, Hashes, Ints, run_starts, sums_by


@dataclass(frozen=True, eq=False)
class Sums:
    """Additive statistics of one system, by instance or by cluster."""

    correct: Floats
    attempted: Floats
    total: Floats
    stray: float = 0.0
    """Attempts on instances outside the key, which belong to no cluster."""

    @staticmethod
    def of(score: Score) -> Sums:
        codes = np.array(score.codes, np.intp)
        credit = np.array([outcome.credit for outcome in score.outcomes])
        attempted = np.array([outcome.attempted for outcome in score.outcomes])
        return Sums(credit[codes], attempted[codes], np.ones(len(codes)), score.stray)

    def by(self, clusters: Ints) -> Sums:
        correct, attempted, total = (sums_by(clusters, part) for part in (self.correct, self.attempted, self.total))
        return Sums(correct, attempted, total, self.stray)

    @staticmethod
    def mean(seeds: list[Sums]) -> Sums:
        """One system's average credit over its seeds."""
        if len(seeds) == 1:
            return seeds[0]
        correct, attempted = np.mean([(sums.correct, sums.attempted) for sums in seeds], axis=0)
        return Sums(correct, attempted, seeds[0].total, sum(sums.stray for sums in seeds) / len(seeds))

    def take(self, rows: Ints) -> Sums:
        return Sums(self.correct[rows], self.attempted[rows], self.total[rows])

    @property
    def overall(self) -> Totals:
        return Totals(float(self.correct.sum()), float(self.attempted.sum()) + self.stray, int(self.total.sum()))

    def totals(self) -> list[Totals]:
        return list(
            map(Totals, self.correct.tolist(), self.attempted.tolist(), self.total.astype(int).tolist(), strict=True)
        )

    def for_metric(self, metric: str) -> Sums:
        """Sums whose F1 is that metric. Each metric is a ratio of two sums, so one interval and one test serve all."""
        if metric == "recall":
            return Sums(self.correct, self.total, self.total)
        if metric == "coverage":
            return Sums(self.attempted, self.total, self.total)
        if metric == "precision":  # The tiny addition keeps a trial with no answers from dividing by 0.
            return Sums(self.correct, self.attempted, self.attempted + 1e-12, 2 * self.stray)
        return self

    @property
    def f1(self) -> float:
        return float(2 * self.correct.sum() / (self.size.sum() + self.stray))

    @property
    def influences(self) -> Floats:
        """Each cluster's pull on F1. The variance of F1 is about the sum of their squares."""
        return (2 * self.correct - self.f1 * self.size) / float(self.size.sum() + self.stray)

    @property
    def size(self) -> Floats:
        """F1 is twice the correct answers over this."""
        return self.attempted + self.total


def distinct_rows(table: Floats) -> tuple[Floats, Ints]:
    """Clusters with the same statistics are interchangeable, so resampling needs only their number."""
    ordered = table[np.lexsort(table.T)]
    starts = np.flatnonzero(np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1)))
    return ordered[starts], np.diff(np.append(starts, len(table)))


def design_effects(correct: Floats, attempted: Floats, clusters: Hashes) -> Floats:
    """For the first n answers, for each n: the variance of their precision over clusters, against the binomial one.

    It is widened by Student's t, since a few clusters show their variance only roughly. It is never below 1.
    """

    right, size = _so_far_in_cluster(correct, clusters), _so_far_in_cluster(attempted, clusters)
    # Sums over the clusters, which each answer changes by way of its own cluster alone.
    right_squared = np.cumsum(right**2 - (right - correct) ** 2)
    products = np.cumsum(right * size - (right - correct) * (size - attempted))
    size_squared = np.cumsum(size**2 - (size - attempted) ** 2)
    total = np.cumsum(attempted)
    precision = np.cumsum(correct) / total
    count = np.maximum(total**2 / size_squared, 2)  # Unequal clusters are worth fewer (Kish, 1965).
    between = (right_squared - 2 * precision * products + precision**2 * size_squared) * count / (count - 1)
    binomial = total * precision * (1 - precision)
    # With no error yet, the answers of a cluster might all stand or fall together.
    effects = np.divide(between, binomial, out=size_squared / total, where=binomial > 1e-9)
    freedom, place = np.unique(np.minimum(np.floor(count - 1), 1000), return_inverse=True)
    widened: Floats = effects * ((stdtrit(freedom, 0.95) / ndtri(0.95)) ** 2)[place]
    # No answers are worth less than one for each cluster, so single instances keep the exact binomial test.
    return np.clip(widened, 1, np.maximum(size_squared / total, 1))


def _so_far_in_cluster(values: Floats, clusters: Hashes) -> Floats:
    order = np.argsort(clusters, kind="stable")
    running = np.cumsum(values[order])
    before_cluster = np.maximum.accumulate(np.where(run_starts(clusters[order]), running - values[order], 0))
    sums = np.empty(len(values))
    sums[order] = running - before_cluster
    return sums
