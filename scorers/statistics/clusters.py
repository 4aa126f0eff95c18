"""Per-instance credit as arrays, and its sums over clusters. Every aggregate derives from these."""

from dataclasses import dataclass

import numpy as np

from senseval.scorers.metrics import Score, Totals
from senseval.tasks.util.arrays import Floats, Ints, sums_by


@dataclass(frozen=True, eq=False)
class Sums:
    """Additive statistics of one system, by instance or by cluster."""

    correct: Floats
    attempted: Floats
    total: Floats
    stray: float = 0.0
    """Attempts on instances outside the key, which belong to no cluster."""

    @staticmethod
    def of(score: Score) -> "Sums":
        codes = np.array(score.codes, np.intp)
        credit = np.array([outcome.credit for outcome in score.outcomes])
        attempted = np.array([outcome.attempted for outcome in score.outcomes])
        return Sums(credit[codes], attempted[codes], np.ones(len(codes)), score.stray)

    def by(self, clusters: Ints) -> "Sums":
        correct, attempted, total = (sums_by(clusters, part) for part in (self.correct, self.attempted, self.total))
        return Sums(correct, attempted, total, self.stray)

    @staticmethod
    def mean(seeds: "list[Sums]") -> "Sums":
        """One system's average credit over its seeds."""
        correct, attempted = np.mean([(sums.correct, sums.attempted) for sums in seeds], axis=0)
        return Sums(correct, attempted, seeds[0].total, sum(sums.stray for sums in seeds) / len(seeds))

    def take(self, rows: Ints) -> "Sums":
        return Sums(self.correct[rows], self.attempted[rows], self.total[rows])

    @property
    def overall(self) -> Totals:
        return Totals(float(self.correct.sum()), float(self.attempted.sum()) + self.stray, int(self.total.sum()))

    def totals(self) -> list[Totals]:
        return list(map(Totals, self.correct.tolist(), self.attempted.tolist(), self.total.astype(int).tolist()))

    @property
    def size(self) -> Floats:
        """F1 is twice the correct answers over this."""
        return self.attempted + self.total


def distinct_rows(table: Floats) -> tuple[Floats, Ints]:
    """Clusters with the same statistics are interchangeable, so resampling needs only their number."""
    ordered = table[np.lexsort(table.T)]
    starts = np.flatnonzero(np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1)))
    return ordered[starts], np.diff(np.append(starts, len(table)))
