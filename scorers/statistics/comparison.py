"""Intervals and paired tests for some systems on some instances: a whole task, or one slice of it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from senseval.scorers.statistics.clusters import Sums
from senseval.scorers.statistics.intervals import f1_interval
from senseval.scorers.statistics.significance import ALPHA, corrected_at_limit, holm, mcnemar_test, randomisation_test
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
    sums: list[Sums]
    """For each system, by instance."""
    clusters: dict[Unit, Column[str]]
    """Each instance's document, and its item."""
    own_unit: Unit
    unit: Unit | None
    """The unit that the user asked for, if any."""
    test: PairedTest
    seed: int

    def within(self, rows: Ints) -> "Comparison":
        clusters = {unit: column.take(rows).compact() for unit, column in self.clusters.items()}
        return replace(self, sums=[sums.take(rows) for sums in self.sums], clusters=clusters)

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
        return np.array([2 * sums.correct.sum() / (sums.size.sum() + sums.stray) for sums in self.sums])

    @cached_property
    def intervals(self) -> list[tuple[float, float]]:
        return [f1_interval(sums, self.seed) for sums in self._clustered]

    @cached_property
    def randomisation(self) -> Floats:
        return randomisation_test(self._clustered, self.seed)

    @cached_property
    def mcnemar(self) -> tuple[Ints, Floats]:
        return mcnemar_test(self.sums)

    @cached_property
    def p_values(self) -> Floats:
        """Of the chosen test, with Holm's correction."""
        return holm(self.mcnemar[1] if self.test is PairedTest.MCNEMAR else self.randomisation)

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
