"""Intervals and paired tests for some systems on some instances: a whole task, or one slice of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np

from senseval.scorers.statistics.clusters import Sums
from senseval.scorers.statistics.intervals import f1_interval
from senseval.scorers.statistics.seeds import Variance, over_seeds, p_with_seeds, widened
from senseval.scorers.statistics.significance import (
    ALPHA,
    corrected_at_limit,
    holm,
    holm_of_family,
    mcnemar_test,
    randomisation_test,
)
from senseval.tasks.util.arrays import Column, Flags, Floats, Ints
from senseval.tasks.util.errors import counted

FEWEST_CLUSTERS = 12


class Unit(StrEnum):
    """What intervals and tests resample, from the coarsest down."""

    DOCUMENT = "document"
    ITEM = "item"
    INSTANCE = "instance"


class PairedTest(StrEnum):
    RANDOMISATION = "randomisation"
    MCNEMAR = "mcnemar"

    @property
    def description(self) -> str:
        if self is PairedTest.MCNEMAR:
            return "exact McNemar tests of recall by instance"
        return "paired randomisation tests of F1"


@dataclass(frozen=True, eq=False)
class Comparison:
    seeds: list[list[Sums]]
    """For each system and each of its seeds, by instance."""
    clusters: dict[Unit, Column[str]]
    """Each instance's document, and its item."""
    own_unit: Unit
    unit: Unit | None
    """The unit that the user asked for, if any."""
    test: PairedTest
    seed: int
    other_splits: Mapping[int, list[float]] = field(default_factory=dict)
    """By a system's place: its figures under further seeds that had other test sets."""

    def within(self, rows: Ints) -> Self:
        clusters = {unit: column.take(rows).compact() for unit, column in self.clusters.items()}
        seeds = [[sums.take(rows) for sums in own] for own in self.seeds]
        return replace(self, seeds=seeds, clusters=clusters, other_splits={})

    @cached_property
    def sums(self) -> list[Sums]:
        """Each system's mean credit over its seeds."""
        return list(map(Sums.mean, self.seeds))

    @cached_property
    def by_seed(self) -> list[list[float]]:
        return [[sums.f1 for sums in own] + self.other_splits.get(place, []) for place, own in enumerate(self.seeds)]

    @cached_property
    def resampled_unit(self) -> Unit:
        """The unit asked for; or else the task's own, or the next finer one if there are too few of those."""
        if self.unit:
            return self.unit
        for unit in (self.own_unit, Unit.ITEM):
            if len(self.clusters[unit].values) >= FEWEST_CLUSTERS:
                return unit
        return Unit.INSTANCE

    @property
    def why_that_unit(self) -> str:
        if self.unit or self.resampled_unit is self.own_unit:
            return ""
        return f", since the task has only {counted(len(self.clusters[self.own_unit].values), self.own_unit)}"

    @property
    def scope(self) -> list[str]:
        """Resampling speaks of other words, or other documents, only if it draws whole ones."""
        if self.resampled_unit in (self.own_unit, Unit.DOCUMENT):
            return []
        things = "documents" if self.own_unit is Unit.DOCUMENT else "words"
        return [f"The intervals and tests hold for these {things} only."]

    @cached_property
    def _clustered(self) -> list[Sums]:
        if self.resampled_unit is Unit.INSTANCE:
            return self.sums
        return [sums.by(self.clusters[self.resampled_unit].codes) for sums in self.sums]

    @cached_property
    def f1(self) -> Floats:
        return np.array([math.fsum(own) / len(own) for own in self.by_seed])

    @cached_property
    def intervals(self) -> list[tuple[float, float]]:
        intervals = []
        for sums, figures, mean in zip(self._clustered, self.by_seed, self.f1.tolist(), strict=True):
            low, high = f1_interval(sums, self.seed)
            if (seeds := over_seeds(figures)).value:
                below, above = (widened(reach, len(sums.total), seeds) for reach in (sums.f1 - low, high - sums.f1))
                low, high = max(0.0, mean - below), min(1.0, mean + above)
            intervals.append((low, high))
        return intervals

    @cached_property
    def randomisation(self) -> Floats:
        return np.maximum(self._p_by_clusters(), self._p_by_seeds)

    def _p_by_clusters(self) -> Floats:
        return randomisation_test(self._clustered, self.seed)

    def _pulls(self, first: int, second: int) -> Floats:
        """Each cluster's pull on the difference of two systems. They sum to about 0."""
        return self._clustered[first].influences - self._clustered[second].influences

    @cached_property
    def _p_by_seeds(self) -> Floats:
        """Two methods differ only if they do so beyond the spread of their seeds. 0 where neither has any."""
        spreads = list(map(over_seeds, self.by_seed))
        p_values = np.zeros((len(spreads), len(spreads)))
        for first, second in combinations(range(len(spreads)), 2):
            if spreads[first].value or spreads[second].value:
                pulls = self._pulls(first, second)
                freedom = max(1, len(pulls) - 1)
                parts = Variance(float(pulls @ pulls) * len(pulls) / freedom, freedom), spreads[first], spreads[second]
                p_values[first, second] = p_values[second, first] = p_with_seeds(
                    self.f1[first] - self.f1[second], parts
                )
        return p_values

    @cached_property
    def mcnemar(self) -> tuple[Ints, Floats]:
        wins, p_values = mcnemar_test(self.sums)
        return wins, np.maximum(p_values, self._p_by_seeds)

    @cached_property
    def p_values(self) -> Floats:
        """Of the chosen test, with Holm's correction."""
        return holm(self.mcnemar[1] if self.test is PairedTest.MCNEMAR else self.randomisation)

    def against(self, place: int) -> dict[int, float]:
        """Each other system's p-value against this one, corrected for only these pairs."""
        others = [other for other in range(len(self.seeds)) if other != place]
        return dict(zip(others, holm_of_family(self.randomisation[place, others]).tolist(), strict=True))

    @cached_property
    def p_is_bound(self) -> Flags:
        if self.test is PairedTest.MCNEMAR:
            return np.zeros(self.p_values.shape, bool)
        return corrected_at_limit(self.randomisation)

    @cached_property
    def beats(self) -> Flags:
        """Whether each system is significantly better than each other."""
        ahead = self.mcnemar[0] > self.mcnemar[0].T if self.test is PairedTest.MCNEMAR else self.f1[:, None] > self.f1
        return ahead & (self.p_values < ALPHA)
