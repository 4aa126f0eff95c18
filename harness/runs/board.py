"""A board: one task's key, and the answers of the systems on it. Everything reported derives from boards."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from senseval.benchmark import Benchmark
from senseval.runs.metadata import InstanceMetadata, with_texts
from senseval.scorers.criteria import Criteria
from senseval.scorers.curves import Curve
from senseval.scorers.metrics import Score, Totals
from senseval.scorers.scorer import Scorer
from senseval.scorers.statistics.clusters import Sums
from senseval.scorers.statistics.comparison import Comparison, PairedTest, Unit
from senseval.scorers.statistics.dial import Dial
from senseval.tasks.evaluation import Scheme
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.published import Figures, Provenance
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import UsageError
from senseval.version import __version__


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
    has_public_name: bool = False
    """True of a label, and of a built-in system's spec. Any other name may tell whose answers they are."""
    resources: str = ""
    training: str = ""
    """A hash of the task that it ran on, training data included. Only entries that agree in it are seeds of one."""
    notes: list[str] = field(default_factory=list)
    accounts: list[dict[str, Any]] = field(default_factory=list)
    """What its spec does not tell, such as an encoder's device, or a language model's prompt and tokens."""
    replies: dict[InstanceId, str] = field(default_factory=dict)
    """A language model's own words, under the first seed."""
    backed_off: int = 0
    invalid: int = 0
    """The number of its answers with a sense that their instance cannot have."""
    source: Source | None = None
    official: Figures | None = None
    """A published entry's figures in its organisers' tables, or in its paper."""
    dial: Dial | None = None
    uncut: KeyFile | None = None
    """With a dial, the answers before the cut-off."""
    repeated_f1: list[float] = field(default_factory=list)
    """For each fold, if those were not the board's. Older runs have it for each seed."""
    other_seeds: list[KeyFile] = field(default_factory=list)
    """Its answers under further seeds, where those had the same test set."""
    other_splits: list[Totals] = field(default_factory=list)
    """Its totals under further seeds, where those held out other test sets."""

    @property
    def cost_per_thousand(self) -> float | None:
        costs = [account["cost_per_thousand"] for account in self.accounts if "cost_per_thousand" in account]
        return sum(costs) if costs else None

    def confidences(self, ids: list[InstanceId]) -> list[float]:
        """NaN where it gave none."""
        confidence_of = (self.uncut or self.answers).confidence_by_id()
        return [confidence_of.get(id, math.nan) for id in ids]

    def on_part(self, narrowed: Callable[[KeyFile], KeyFile]) -> Entry:
        """With some of its answers. What was said of them all no longer holds."""
        return replace(
            self,
            answers=narrowed(self.answers),
            uncut=self.uncut and narrowed(self.uncut),
            other_seeds=list(map(narrowed, self.other_seeds)),
            official=None,
            repeated_f1=[],
            other_splits=[],
            notes=[],
            backed_off=0,
            invalid=0,
        )

    @property
    def files(self) -> list[KeyFile]:
        return [self.answers, *self.other_seeds, *([self.uncut] if self.uncut else [])]


@dataclass(frozen=True)
class Failure:
    """A system that crashed, or an answer file that could not be scored."""

    task: str
    system: str
    cause: str
    misused: bool = False
    """Whether the fault lies in how the system was asked for."""
    is_absent: bool = False
    """True for a participant who sent no answers, which is no fault of the run."""

    def __str__(self) -> str:
        return f"{self.task}: {self.system} failed: {self.cause}"


@dataclass(frozen=True, eq=False)
class Standing:
    """An entry with its scores. Its figures are the means over its seeds."""

    entry: Entry
    scores: list[Score]

    @property
    def score(self) -> Score:
        """The first seed's, for what is shown of single instances."""
        return self.scores[0]

    @cached_property
    def seeds(self) -> list[Sums]:
        return list(map(Sums.of, self.scores))

    @cached_property
    def sums(self) -> Sums:
        return Sums.mean(self.seeds)

    @cached_property
    def totals(self) -> list[Totals]:
        return [score.totals for score in self.scores] + self.entry.other_splits

    def mean(self, metric: str) -> float | None:
        """None for the precision of no answers."""
        values = [value for totals in self.totals if (value := getattr(totals, metric)) is not None]
        return statistics.fmean(values) if values else None

    @property
    def f1(self) -> float:
        return self.mean("f1") or 0.0

    @property
    def coverage(self) -> float:
        return self.mean("coverage") or 0.0

    def figures(self) -> dict[str, object]:
        if len(self.totals) == 1:
            return self.score.totals.as_dict()
        counts = {name: round(self.mean(name) or 0, 6) for name in ("correct", "attempted")}
        metrics = {name: self.mean(name) for name in ("precision", "recall", "coverage", "f1")}
        return {**metrics, **counts, "total": round(self.mean("total") or 0)}


@dataclass(frozen=True, eq=False)
class Board:
    task: str
    key: KeyFile | None
    """None for a run that only writes answers for submission."""
    criteria: Criteria
    metadata: InstanceMetadata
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
    spellings: dict[str, str] = field(default_factory=dict)
    """By name, the senses that the user writes otherwise."""
    caveat: str = ""
    """What must be said beside any of its scores."""
    notes: list[str] = field(default_factory=list)
    task_notes: list[str] | None = None
    """For a task of the catalogue, the notes that every run has. Only reports and `check` show them."""
    entries: list[Entry] = field(default_factory=list)
    reported: list[Reported] = field(default_factory=list)
    benchmark: Benchmark | None = None
    """What it was made from. A run folder does not keep that."""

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
        """The metadata of each instance that is scored."""
        return self.metadata.columns_for(self.scorer.ids)

    @cached_property
    def all_columns(self) -> dict[str, Column[str]]:
        """With those that need the training data, which is read now if it was not before."""
        return self.metadata.completed().columns_for(self.scorer.ids) if self.metadata.unread else self.columns

    def described(self, everything: bool = False) -> InstanceMetadata:
        """Its metadata with the gloss of every sense that was answered; and with `everything`, for all instances."""
        if not (self.key and self.benchmark and (evaluation := self.benchmark.evaluation)):
            return self.metadata
        files = [self.key, *(entry.answers for entry in self.entries)]
        return with_texts(self.metadata, evaluation, files, everything)

    @cached_property
    def standings(self) -> list[Standing]:
        """By F1, best first."""
        standings = []
        for entry in self.entries:
            first, *others = map(self.scorer.score, [entry.answers, *entry.other_seeds])
            standings.append(Standing(entry, [replace(first, invalid=entry.invalid), *others]))
        return sorted(standings, key=lambda standing: -round(standing.f1, 12))

    @cached_property
    def comparison(self) -> Comparison:
        """The standings' intervals and paired tests, in their order."""
        return self.comparison_of("f1")

    def comparison_of(self, metric: str) -> Comparison:
        return Comparison(
            seeds=[[sums.for_metric(metric) for sums in standing.seeds] for standing in self.standings],
            clusters={unit: self.columns[unit] for unit in (Unit.DOCUMENT, Unit.ITEM)},
            own_unit=Unit.DOCUMENT if self.metadata.running_text else Unit.ITEM,
            unit=self.unit,
            test=self.test,
            seed=self.seed,
            other_splits={
                place: [getattr(totals, metric) or 0.0 for totals in standing.entry.other_splits]
                for place, standing in enumerate(self.standings)
            },
        )

    @cached_property
    def shortfalls(self) -> list[str]:
        """A line for each dial whose precision on the test is significantly below its target."""
        lines = []
        for standing in self.standings if self.key else ():
            dial, precision = standing.entry.dial, standing.mean("precision")
            if dial and precision is not None and precision < dial.target:
                _, high = replace(self, entries=[standing.entry]).comparison_of("precision").intervals[0]
                if high < dial.target:
                    lines.append(
                        f"{standing.entry.system} has a precision of {precision:.1%}, significantly short of its "
                        f"target of {dial.target:.1%}; the test data is unlike the data that set its cut-off"
                    )
        return lines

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
        if len(standing.totals) > 1:
            return [totals.f1 for totals in standing.totals]
        if standing.entry.repeated_f1 or not self.scheme.folds:
            return standing.entry.repeated_f1
        return [totals.f1 for totals in standing.sums.by(self.columns["fold"].codes).totals()]

    @property
    def plot_title(self) -> str:
        """A plot travels without the table's notes, so it must say itself that it is of a sample."""
        return f"{self.task} (a sample of {self.scheme.limit:,})" if self.scheme.limit else self.task

    @property
    def signature(self) -> str:
        return (
            f"data:{self.data[:8]}|{self.scorer.signature}|inventory:{self.inventory or 'none'}|{self.scheme.signature}"
            f"|unit:{self.comparison.resampled_unit}|seed:{self.seed}|version:{__version__}"
        )
