"""A score: one row of credit per instance of the key, and the metrics that follow from the rows."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

lazy import pandas

from senseval.scorers.criteria import Criteria
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.key_format import Granularity, RuleName


class AnsweredSense(NamedTuple):
    sense: str
    weight: float
    worth: float
    """What it would earn with a weight of 1."""


class Outcome(NamedTuple):
    """How one instance fared. Instances with the same gold and answer share one."""

    gold: tuple[str, ...]
    answered: tuple[AnsweredSense, ...]
    credit: float
    attempted: float

    def by_sense(self) -> list[tuple[str, float | None, float]]:
        """For macro F1: a sense, its true positives (None if it is not gold here), and its false ones of both kinds."""
        credit = min(1.0, self.credit)
        of_gold = [(sense, credit, 1 - credit) for sense in dict.fromkeys(self.gold)]
        return [*of_gold, *((sense, None, weight * (1 - min(1.0, worth))) for sense, weight, worth in self.answered)]


class Totals(NamedTuple):
    correct: float
    attempted: float
    total: int

    @property
    def precision(self) -> float | None:
        """None if nothing was attempted."""
        return self.correct / self.attempted if self.attempted else None

    @property
    def recall(self) -> float:
        return self.correct / self.total if self.total else 0.0

    @property
    def coverage(self) -> float:
        return self.attempted / self.total if self.total else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.attempted + self.total) if self.correct else 0.0

    def as_dict(self) -> dict[str, object]:
        metrics = {"precision": self.precision, "recall": self.recall, "coverage": self.coverage, "f1": self.f1}
        return metrics | {"correct": round(self.correct, 6), "attempted": round(self.attempted, 6), "total": self.total}


@dataclass(repr=False, eq=False)
class Score:
    criteria: Criteria
    ids: list[InstanceId]
    """The key's instances."""
    codes: list[int]
    """For each instance, its place in `outcomes`."""
    outcomes: list[Outcome]
    answers: KeyFile
    """What was scored, under the key's ids."""
    signature: str = ""
    stray: float = 0.0
    """Attempts on instances that the key lacks; only the senseval2 rule counts them."""
    unknown: list[InstanceId] = field(default_factory=list)
    repeated: list[InstanceId] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    invalid: int = 0
    """The number of answers with a sense that their instance cannot have. Such a sense is wrong."""

    @property
    def rule(self) -> RuleName:
        return self.criteria.rule.name

    @property
    def granularity(self) -> Granularity:
        return self.criteria.granularity

    def take(self, rows: list[int]) -> Score:
        """The score on some of the instances."""
        return replace(self, ids=[self.ids[row] for row in rows], codes=[self.codes[row] for row in rows], stray=0.0)

    @cached_property
    def tally(self) -> list[tuple[Outcome, int]]:
        """Each outcome, with its number of instances."""
        return [(self.outcomes[code], count) for code, count in Counter(self.codes).items()]

    @cached_property
    def totals(self) -> Totals:
        return Totals(
            math.fsum(outcome.credit * count for outcome, count in self.tally),
            math.fsum(outcome.attempted * count for outcome, count in self.tally) + self.stray,
            len(self.ids),
        )

    @property
    def correct(self) -> float:
        return self.totals.correct

    @property
    def attempted(self) -> float:
        return self.totals.attempted

    @property
    def total(self) -> int:
        return self.totals.total

    @property
    def precision(self) -> float | None:
        return self.totals.precision

    @property
    def recall(self) -> float:
        return self.totals.recall

    @property
    def coverage(self) -> float:
        return self.totals.coverage

    @property
    def f1(self) -> float:
        return self.totals.f1

    @property
    def unanswered(self) -> list[InstanceId]:
        return [id for id, code in zip(self.ids, self.codes, strict=True) if not self.outcomes[code].answered]

    def count_unanswered(self) -> int:
        return sum(count for outcome, count in self.tally if not outcome.answered)

    @cached_property
    def macro_f1(self) -> float:
        """The mean F1 over gold senses (Maru and colleagues, 2022)."""
        hits: defaultdict[tuple[str, str], float] = defaultdict(float)
        faults: defaultdict[tuple[str, str], float] = defaultdict(float)
        for (word, code), count in Counter(zip(self.words, self.codes, strict=True)).items():
            for sense, hit, fault in self.outcomes[code].by_sense():
                faults[word, sense] += count * fault
                if hit is not None:
                    hits[word, sense] += count * hit
        f1_by_sense = [2 * hit / (2 * hit + faults[sense]) for sense, hit in hits.items()]
        return math.fsum(f1_by_sense) / len(f1_by_sense) if f1_by_sense else 0.0

    @property
    def words(self) -> list[str]:
        """For each instance, the word within which its senses mean something. WordNet's keys need none."""
        has_wordnet_keys = any("%" in sense for outcome, _ in self.tally[:100] for sense in outcome.gold)
        if has_wordnet_keys or not self.ids or not self.ids[0].heading:
            return [""] * len(self.ids)
        return [id.heading for id in self.ids]

    def instances(self) -> pandas.DataFrame:
        """A row for each instance of the key."""
        outcomes = [
            (" ".join(gold), " ".join(sense for sense, _, _ in answered), credit, attempted)
            for gold, answered, credit, attempted in self.outcomes
        ]
        frame = pandas.DataFrame(outcomes, columns=["gold", "answer", "credit", "attempted"]).iloc[self.codes]
        frame.insert(0, "instance", list(map(str, self.ids)))
        return frame.reset_index(drop=True)

    def __repr__(self) -> str:
        precision = "undefined" if self.precision is None else f"{self.precision:.4f}"
        return (
            f"Score(precision={precision}, recall={self.recall:.4f}, coverage={self.coverage:.4f}, "
            f"f1={self.f1:.4f}, rule='{self.rule}', granularity='{self.granularity}')"
        )
