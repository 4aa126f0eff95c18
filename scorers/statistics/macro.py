"""A paired test of macro F1, which is no sum over instances."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np
from scipy import sparse

from senseval.scorers.metrics import Score
from senseval.scorers.statistics.clusters import Sums
from senseval.scorers.statistics.comparison import Comparison, Unit
from senseval.scorers.statistics.significance import randomisation_test
from senseval.tasks.util.arrays import Floats, Ints, sums_by


@dataclass(frozen=True, eq=False)
class MacroComparison(Comparison):
    """Each cluster gets the change in macro F1 that swapping its answers makes, with the others halfway swapped.

    These changes add up to about the difference in macro F1, and exactly so for a sense within one cluster. A swap
    only turns its own change round, so the randomisation test of their sum is exact.
    """

    scores: list[list[Score]] = field(default_factory=list)
    """For each system and each of its seeds."""

    def within(self, rows: Ints) -> Self:
        return replace(super().within(rows), scores=[[one.take(rows.tolist()) for one in own] for own in self.scores])

    @cached_property
    def by_seed(self) -> list[list[float]]:
        return [[score.macro_f1 for score in own] for own in self.scores]

    @cached_property
    def _counts(self) -> list[tuple[sparse.csr_array, sparse.csr_array]]:
        """For each system, clusters by gold sense: its mean true positives, and its false ones of both kinds."""
        first = self.scores[0][0]
        words, unit = first.words, self.resampled_unit
        clusters = np.arange(len(words)) if unit is Unit.INSTANCE else self.clusters[unit].codes
        gold = {
            (word, sense) for word, code in zip(words, first.codes, strict=True) for sense in first.outcomes[code].gold
        }
        column_of = {sense: column for column, sense in enumerate(sorted(gold))}
        counts = []
        for seeds in self.scores:
            cells = [
                (cluster, column_of[word, sense], hit or 0.0, fault)
                for score in seeds
                for cluster, word, code in zip(clusters.tolist(), words, score.codes, strict=True)
                for sense, hit, fault in score.outcomes[code].by_sense()
                if (word, sense) in column_of
            ]
            rows, columns, hits, faults = map(np.array, zip(*cells, strict=True))
            shape = int(clusters.max()) + 1, len(column_of)
            hit_table, fault_table = (
                sparse.csr_array((own / len(seeds), (rows, columns)), shape) for own in (hits, faults)
            )
            counts.append((hit_table, fault_table))
        return counts

    def _changes(self, first: int, second: int) -> Floats:
        (hits, faults), (other_hits, other_faults) = self._counts[first], self._counts[second]
        rows, senses = (abs(hits - other_hits) + abs(faults - other_faults)).nonzero()
        if not len(rows):
            return np.zeros(hits.shape[0])
        middle_hits, middle_faults = (
            (one + other).sum(axis=0)[senses] / 2 for one, other in ((hits, other_hits), (faults, other_faults))
        )
        more_hits, more_faults = (hits - other_hits)[rows, senses] / 2, (faults - other_faults)[rows, senses] / 2

        def f1(sign: int) -> Floats:
            own_hits = 2 * (middle_hits + sign * more_hits)
            return np.asarray(own_hits / (own_hits + middle_faults + sign * more_faults))

        return np.asarray(sums_by(rows, f1(1) - f1(-1), hits.shape[0]) / hits.shape[1])

    def _pulls(self, first: int, second: int) -> Floats:
        changes = self._changes(first, second)
        return changes - changes.mean()

    def _p_by_clusters(self) -> Floats:
        p_values = np.ones((len(self.scores), len(self.scores)))
        for first, second in combinations(range(len(self.scores)), 2):
            changes = self._changes(first, second)
            ones = np.ones(len(changes))
            pair = Sums(changes * len(changes), ones, ones), Sums(0 * ones, ones, ones)
            p_values[first, second] = p_values[second, first] = randomisation_test(pair, self.seed, len(self.scores))[
                0, 1
            ]
        return p_values
