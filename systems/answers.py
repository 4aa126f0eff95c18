"""Answers: the forms that a system may give, and the columns that they are kept in."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from types import NoneType
from typing import Any, NamedTuple
lazy import reprlib

import numpy as np

from senseval.tasks.corpus.instances import Instances
from senseval.tasks.inventories.sense_keys import as_text, is_synset, sense_name
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.util.arrays import Column, Flags, Floats, Ints
from senseval.tasks.util.errors import SystemFailure

Choice = tuple[tuple[str, float], ...]
"""Senses with their weights; empty for an abstention."""


class Answer(NamedTuple):
    """A sense, several senses or weighted senses, and how sure the system is. Higher is surer."""

    senses: str | Sequence[str] | Mapping[str, float] | None
    confidence: float | None = None


@dataclass(frozen=True, eq=False)
class Answers:
    choices: Column[Choice]
    confidence: Floats
    """NaN where the system gave none."""
    backed_off: Flags

    @staticmethod
    def of(choices: Column[Choice], confidence: Floats | None = None) -> Answers:
        unknown = np.full(len(choices), np.nan)
        return Answers(choices, unknown if confidence is None else confidence, np.zeros(len(choices), bool))

    @staticmethod
    def ranked(options: Column[tuple[str, ...]], ranks: Ints, confidence: Floats) -> Answers:
        """For each instance, the option at that rank; -1 abstains."""
        rank_column = Column(list(range(-1, int(ranks.max(initial=0)) + 1)), ranks + 1)
        picks = Column.paired(options, rank_column)
        choices = [evenly([senses[rank]]) if 0 <= rank < len(senses) else () for senses, rank in picks.values]
        return Answers.of(Column(choices, picks.codes), confidence)

    @staticmethod
    def joined(parts: Sequence[Answers]) -> Answers:
        return Answers(
            Column.joined([part.choices for part in parts]),
            np.concatenate([part.confidence for part in parts]),
            np.concatenate([part.backed_off for part in parts]),
        )

    @staticmethod
    def scattered(size: int, parts: Iterable[tuple[Ints, Answers]]) -> Answers:
        """Answers for `size` instances, from answers for some of them. Later parts win."""
        values: list[Choice] = [()]
        codes, confidence, backed_off = np.zeros(size, np.int32), np.full(size, np.nan), np.zeros(size, bool)
        for places, part in parts:
            codes[places] = part.choices.codes + len(values)
            confidence[places], backed_off[places] = part.confidence, part.backed_off
            values += part.choices.values
        return Answers(Column(values, codes), confidence, backed_off)

    @property
    def answered(self) -> Flags:
        return self.choices.array(bool)

    def without_synsets(self, instances: Instances) -> Answers:
        """Each synset gives way to the instance's own sense in it."""
        if not any(is_synset(sense) for choice in self.choices.values for sense, _ in choice):
            return self
        meant = instances.source.inventory.sense_meant
        pairs = Column.paired(self.choices, instances.choices())
        choices = pairs.map(lambda pair: tuple((meant(sense, pair[1][1]), weight) for sense, weight in pair[0]))
        return Answers(choices, self.confidence, self.backed_off)

    def at_most(self, confidence: Floats) -> Answers:
        return Answers(self.choices, np.minimum(self.confidence, confidence), self.backed_off)

    def take(self, places: Ints) -> Answers:
        return Answers(self.choices.take(places), self.confidence[places], self.backed_off[places])

    def keeping(self, kept: Flags) -> Answers:
        places = np.flatnonzero(kept)
        return Answers.scattered(len(self), [(places, self.take(places))])

    def __len__(self) -> int:
        return len(self.choices)

    def __getitem__(self, index: int) -> Answer | None:
        choice, confidence = self.choices[index], float(self.confidence[index])
        senses = choice[0][0] if len(choice) == 1 and choice[0][1] == 1 else dict(choice)
        return Answer(senses, None if math.isnan(confidence) else confidence) if choice else None

    def __iter__(self) -> Iterator[Answer | None]:
        return map(self.__getitem__, range(len(self)))

    def fields(self, format: KeyFormat) -> list[str]:
        """Each answer as the senses of a line in an answer file."""
        return self.choices.map(lambda choice: _write(choice, format)).tolist()


def evenly(senses: Sequence[str]) -> Choice:
    return tuple([(sense, 1 / len(senses)) for sense in senses])


def _write(choice: Choice, format: KeyFormat) -> str:
    if format is KeyFormat.UNIFIED:  # The format has no weights, so the heaviest senses stand for the answer.
        heaviest = max((weight for _, weight in choice), default=0)
        return " ".join(sense for sense, weight in choice if weight == heaviest)
    if all(weight == 1 / len(choice) and "/" not in sense for sense, weight in choice):
        return " ".join(sense for sense, _ in choice)
    return " ".join(f"{sense}/{weight!r}" for sense, weight in choice)


def collect(given: object, ids: Sequence[str]) -> Answers:
    """Check what a system's `predict` returned."""
    if isinstance(given, Answers) and len(given) == len(ids):
        return given
    if not isinstance(given, Iterable) or isinstance(given, str | bytes | Mapping | set):
        raise SystemFailure(f"predict must return a list with one answer per instance, not {_shown(given)}")
    answers = list(islice(given, len(ids) + 1))
    if len(answers) != len(ids):
        count = "more than that" if len(answers) > len(ids) else f"{len(answers):,}"
        raise SystemFailure(f"predict was given {len(ids):,} instances, and returned {count} answers")
    choices, confidence = [], []
    if set(map(type, answers)) <= {str, NoneType}:  # Each distinct answer is then checked only once.
        with suppress(ValueError):
            return Answers.of(Column.of(answers).map(_choice))
    for id, answer in zip(ids, answers, strict=True):
        try:
            paired = isinstance(answer, tuple) and len(answer) == 2 and not isinstance(answer[1], str)
            senses, sureness = answer if paired else (answer, None)
            choices.append(_choice(senses))
            confidence.append(np.nan if sureness is None else _number(sureness, "a confidence"))
        except ValueError as error:
            raise SystemFailure(f"its answer to {id} is {_shown(answer)}: {error}") from None
    return Answers.of(Column.of(choices), np.array(confidence, float))


def _choice(senses: object) -> Choice:
    if senses is None or isinstance(senses, str):
        return ((_sense(senses), 1.0),) if senses else ()
    if hasattr(senses, "lemmas") or hasattr(senses, "synset"):
        return ((_sense(senses), 1.0),)
    if isinstance(senses, Mapping):
        weighted = sorted((_sense(sense), _number(weight, "a weight")) for sense, weight in senses.items())
        if any(weight < 0 for _, weight in weighted):
            raise ValueError("a weight cannot be negative")
        total = max(1.0, math.fsum(weight for _, weight in weighted))
        return tuple((sense, weight / total) for sense, weight in weighted if weight)
    if isinstance(senses, list | tuple | set | frozenset):
        return evenly(sorted(set(map(_sense, senses))))
    raise ValueError(
        "an answer is a sense (a string, or NLTK's Synset or Lemma), a list of senses, a dict of weights, or None"
    )


def _sense(sense: Any) -> str:
    if hasattr(sense, "synset") or hasattr(sense, "lemmas"):
        return as_text(sense)
    if not isinstance(sense, str) or not sense.strip() or "!!" in sense or "\0" in sense:
        raise ValueError("a sense is a string that is not empty and holds no '!!'")
    return sense_name(sense)


def _number(value: object, role: str) -> float:
    if not isinstance(value, Real) or not abs(float(value)) < 1e300:
        raise ValueError(f"{role} must be a finite number")
    return float(value)


def _shown(value: object) -> str:
    return reprlib.repr(value)
