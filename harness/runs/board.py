"""A board: one task's key, and the answers of the systems on it. Everything reported derives from boards."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from senseval.runs.instance_facts import Facts
from senseval.scorers.criteria import Criteria
from senseval.scorers.curves import Curve
from senseval.scorers.metrics import Score
from senseval.scorers.scorer import Scorer
from senseval.scorers.statistics.clusters import Sums
from senseval.scorers.statistics.dial import Dial
from senseval.scorers.statistics.intervals import f1_interval
from senseval.scorers.statistics.significance import ALPHA, corrected_at_limit, holm, mcnemar_test, randomisation_test
from senseval.tasks.evaluation import Scheme
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.published import Figures, Provenance
from senseval.tasks.util.arrays import Column, Flags, Floats, Ints
from senseval.tasks.util.errors import UsageError, counted
from senseval.version import __version__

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


class Source(NamedTuple):
    """Where a published system's answers or figures come from."""

    provenance: Provenance
    year: int | None = None
    reference: str = ""


@dataclass(frozen=True)
class Reported:
    """A row that is known only from a paper. With no answers, it has no interval and no test."""

    system: str
    figures: Figures
    source: Source
    kind: str = ""


@dataclass(frozen=True, eq=False)
class Entry:
    """One row of a leaderboard, before it is scored."""

    system: str
    answers: KeyFile
    kind: str = ""
    published: bool = False
    from_file: bool = False
    """Whether its answers came from a file, whose path is then their name."""
    resources: str = ""
    training: str = ""
    """A hash of the task that it ran on, training data included. Only entries that agree in it are seeds of one."""
    notes: list[str] = field(default_factory=list)
    backed_off: int = 0
    outside_inventory: int = 0
    source: Source | None = None
    official: Figures | None = None
    """A published entry's figures in its organisers' tables, or in its paper."""
    dial: Dial | None = None
    uncut: KeyFile | None = None
    """With a dial, the answers before the cut-off."""
    repeated_f1: list[float] = field(default_factory=list)
    """For each seed; or for each fold, if those were not the board's."""

    @property
    def files(self) -> list[KeyFile]:
        return [self.answers, *([self.uncut] if self.uncut else [])]


@dataclass(frozen=True)
class Failure:
    """A system that crashed, or an answer file that could not be scored."""

    task: str
    system: str
    cause: str
    misused: bool = False
    """Whether the fault lies in how the system was asked for."""

    def __str__(self) -> str:
        return f"{self.task}: {self.system} failed: {self.cause}"


@dataclass(frozen=True, eq=False)
class Standing:
    """An entry with its score."""

    entry: Entry
    score: Score

    @cached_property
    def sums(self) -> Sums:
        return Sums.of(self.score)


@dataclass(frozen=True, eq=False)
class Board:
    task: str
    key: KeyFile | None
    """None for a run that only writes answers for submission."""
    criteria: Criteria
    facts: Facts
    data: str
    """A hash of the corpora, the keys, the inventory and the split."""
    inventory: str = ""
    scheme: Scheme = field(default_factory=Scheme)
    seed: int = 0
    unit: Unit | None = None
    """None for the task's own."""
    test: PairedTest = PairedTest.RANDOMISATION
    ceiling: float | None = None
    credit: str = ""
    references: list[str] = field(default_factory=list)
    caveat: str = ""
    """What must be said beside any of its scores."""
    notes: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    reported: list[Reported] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.unit is Unit.DOCUMENT and self.key and not all(self.columns[Unit.DOCUMENT].values):
            raise UsageError(f"not all instances of {self.task} name a document; use --unit item or instance")

    @cached_property
    def scorer(self) -> Scorer:
        if self.key is None:
            raise UsageError(f"the task {self.task} has no key to score against")
        return Scorer(self.key, self.criteria)

    @cached_property
    def columns(self) -> dict[str, Column[str]]:
        """The facts of each instance that is scored."""
        return self.facts.columns_for(self.scorer.ids)

    @cached_property
    def standings(self) -> list[Standing]:
        """By F1, best first."""
        standings = [Standing(entry, self.scorer.score(entry.answers)) for entry in self.entries]
        return sorted(standings, key=lambda standing: -round(standing.score.f1, 12))

    @property
    def own_unit(self) -> Unit:
        return Unit.DOCUMENT if self.facts.running_text else Unit.ITEM

    @cached_property
    def resampled_unit(self) -> Unit:
        """The unit asked for; or else the task's own, or the next finer one if there are too few of those."""
        if self.unit:
            return self.unit
        for unit in (self.own_unit, Unit.ITEM):
            if len(self.columns[unit].values) >= FEWEST_CLUSTERS:
                return unit
        return Unit.INSTANCE

    @property
    def why_that_unit(self) -> str:
        if self.unit or self.resampled_unit is self.own_unit:
            return ""
        return f", since the task has only {counted(len(self.columns[self.own_unit].values), self.own_unit)}"

    @cached_property
    def _clustered(self) -> list[Sums]:
        if self.resampled_unit is Unit.INSTANCE:
            return [standing.sums for standing in self.standings]
        return [standing.sums.by(self.columns[self.resampled_unit].codes) for standing in self.standings]

    @cached_property
    def intervals(self) -> list[tuple[float, float]]:
        return [f1_interval(sums, self.seed) for sums in self._clustered]

    @cached_property
    def randomisation(self) -> Floats:
        return randomisation_test(self._clustered, self.seed)

    @cached_property
    def mcnemar(self) -> tuple[Ints, Floats]:
        return mcnemar_test([standing.sums for standing in self.standings])

    @cached_property
    def p_values(self) -> Floats:
        """Of the board's test, with Holm's correction."""
        return holm(self.mcnemar[1] if self.test is PairedTest.MCNEMAR else self.randomisation)

    @cached_property
    def p_is_bound(self) -> Flags:
        if self.test is PairedTest.MCNEMAR:
            return np.zeros(self.p_values.shape, bool)
        return corrected_at_limit(self.randomisation)

    @cached_property
    def beats(self) -> Flags:
        """Whether each standing is significantly better than each other."""
        f1 = np.array([standing.score.f1 for standing in self.standings])
        ahead = self.mcnemar[0] > self.mcnemar[0].T if self.test is PairedTest.MCNEMAR else f1[:, None] > f1
        return ahead & (self.p_values < ALPHA)

    @cached_property
    def oracle(self) -> float:
        """The recall of picking, for each instance, the best of the systems' answers."""
        best = np.max([standing.sums.correct for standing in self.standings], axis=0)
        return float(np.minimum(best, 1).mean())

    @cached_property
    def curves(self) -> list[Curve | None]:
        return [self._curve(standing) for standing in self.standings]

    def _curve(self, standing: Standing) -> Curve | None:
        entry = standing.entry
        if (entry.uncut or entry.answers).lines.confidences is None:
            return None
        curve = Curve.of_score(self.scorer.score(entry.uncut) if entry.uncut else standing.score)
        return curve if len(curve.cutoffs) else None

    def repeated_f1(self, standing: Standing) -> list[float]:
        """F1 for each seed, or else for each fold."""
        if standing.entry.repeated_f1 or not self.scheme.folds:
            return standing.entry.repeated_f1
        return [totals.f1 for totals in standing.sums.by(self.columns["fold"].codes).totals()]

    @property
    def signature(self) -> str:
        return (
            f"data:{self.data[:8]}|{self.scorer.signature}|inventory:{self.inventory or 'none'}|split:{self.scheme}"
            f"|unit:{self.resampled_unit}|seed:{self.seed}|version:{__version__}"
        )
