"""A board: one task's key, and the answers of the systems on it. Everything reported derives from boards."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from senseval.runs.instance_facts import Facts
from senseval.scorers.curves import Curve
from senseval.scorers.metrics import Score, Totals
from senseval.scorers.rules import Granularity, Rule
from senseval.scorers.scorer import Scorer
from senseval.scorers.statistics.clusters import Sums
from senseval.scorers.statistics.dial import Dial
from senseval.scorers.statistics.intervals import f1_interval
from senseval.scorers.statistics.significance import ALPHA, holm, mcnemar_test, randomisation_test
from senseval.tasks.keys.hierarchy import SenseMap
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.arrays import Flags, Floats, Ints
from senseval.tasks.util.errors import UsageError, counted, unknown
from senseval.version import __version__

UNITS = ("document", "item", "instance")
TESTS = ("randomisation", "mcnemar")
FEWEST_CLUSTERS = 12


@dataclass(frozen=True, eq=False)
class Entry:
    system: str
    answers: KeyFile
    kind: str = ""
    published: bool = False
    from_file: bool = False
    """Whether its answers came from a file, whose path is then their name."""
    resources: str = ""
    notes: list[str] = field(default_factory=list)
    backed_off: int = 0
    outside_inventory: int = 0
    official: Totals | None = None
    """A published entry's fine or coarse figures in its organisers' tables."""
    dial: Dial | None = None
    uncut: KeyFile | None = None
    """With a dial, the answers before the cut-off."""
    confidence: Floats | None = None
    """For each line of the answers."""
    f1_by_seed: list[float] = field(default_factory=list)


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
    sense_map: SenseMap
    facts: Facts
    rule: Rule
    data: str
    """A hash of the corpora, the keys, the inventory and the split."""
    inventory: str = ""
    split: str = "official"
    seed: int = 0
    granularity: Granularity = "fine"
    unit: str | None = None
    """None for the task's own: documents in running text, items in lexical samples."""
    test: str = "randomisation"
    ceiling: float | None = None
    credit: str = ""
    notes: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.unit not in (None, *UNITS):
            raise unknown("unit", str(self.unit), UNITS)
        if self.test not in TESTS:
            raise unknown("test", self.test, TESTS)
        if self.unit == "document" and self.key and not all(self.facts.columns["document"].values):
            raise UsageError(f"not all instances of {self.task} name a document; use --unit item or instance")

    @cached_property
    def scorer(self) -> Scorer:
        if self.key is None:
            raise UsageError(f"the task {self.task} has no key to score against")
        return Scorer(self.key, self.rule, self.granularity, self.sense_map)

    @cached_property
    def standings(self) -> list[Standing]:
        """By F1, best first."""
        standings = [Standing(entry, self.scorer.score(entry.answers)) for entry in self.entries]
        return sorted(standings, key=lambda standing: -round(standing.score.f1, 12))

    @cached_property
    def resampling(self) -> tuple[str, str]:
        """The unit in use, and why it is not the task's own."""
        own = "document" if self.facts.running_text else "item"
        sizes = {unit: len(self.facts.columns[unit].values) for unit in UNITS[:2]}
        unit = self.unit or next(
            unit for unit in UNITS[UNITS.index(own) :] if sizes.get(unit, np.inf) >= FEWEST_CLUSTERS
        )
        return unit, "" if self.unit or unit == own else f", since the task has only {counted(sizes[own], own)}"

    @cached_property
    def _clustered(self) -> list[Sums]:
        unit = self.resampling[0]
        return [s.sums if unit == "instance" else s.sums.by(self.facts.columns[unit].codes) for s in self.standings]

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
        return holm(self.mcnemar[1] if self.test == "mcnemar" else self.randomisation)

    @cached_property
    def beats(self) -> Flags:
        """Whether each standing is significantly better than each other."""
        f1 = np.array([standing.score.f1 for standing in self.standings])
        ahead = self.mcnemar[0] > self.mcnemar[0].T if self.test == "mcnemar" else f1[:, None] > f1
        return ahead & (self.p_values < ALPHA)

    @cached_property
    def oracle(self) -> float:
        """The recall of picking, for each instance, the best of the systems' answers."""
        return float(np.minimum(np.max([standing.sums.correct for standing in self.standings], axis=0), 1).mean())

    @cached_property
    def curves(self) -> list[Curve | None]:
        return [self._curve(standing) for standing in self.standings]

    def _curve(self, standing: Standing) -> Curve | None:
        entry = standing.entry
        if entry.confidence is None:
            return None
        sums = Sums.of(self.scorer.score(entry.uncut)) if entry.uncut else standing.sums
        curve = Curve.of(np.append(entry.confidence, np.nan)[self.facts.lines], sums.correct, sums.attempted)
        return curve if len(curve.cutoffs) else None

    @property
    def signature(self) -> str:
        return (
            f"data:{self.data[:8]}|{self.scorer.signature}|inventory:{self.inventory or 'none'}|split:{self.split}"
            f"|unit:{self.resampling[0]}|seed:{self.seed}|version:{__version__}"
        )
