"""What one answer line earns under each of the field's three rules."""

import math
import re
from collections.abc import Callable, Container, Sequence
from typing import Literal, get_args

from senseval.tasks.keys.hierarchy import SenseMap

Rule = Literal["scorer2", "senseval2", "unified"]
Granularity = Literal["fine", "coarse", "mixed"]
RULES: tuple[Rule, ...] = get_args(Rule)
GRANULARITIES: tuple[Granularity, ...] = get_args(Granularity)

Weighted = list[tuple[str, float]]
_NUMBER = re.compile(r"\+?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


class UnreadableWeight(ValueError):
    pass


def weigh(answer: str, rule: Rule, known: Container[str] = ()) -> Weighted:
    """The senses on a line, with the weight that the rule gives each. Their sum is how much was attempted.

    `known` holds senses of the key, in which a slash is no weight.
    """
    fields = answer.split(" ") if answer else []
    if rule == "unified":
        return _equal(list(dict.fromkeys(fields)))
    if "/" not in answer and rule == "scorer2":
        return _equal(fields)
    parsed = [_split_weight(field, known) for field in fields]
    senses = [sense for sense, _ in parsed]
    if rule == "senseval2":
        weighted = [(sense, 1.0 if weight is None else _below_one(weight)) for sense, weight in parsed]
        return _equal(senses) if sum(weight for _, weight in weighted) >= 1.5 else weighted
    weighted = [(sense, weight) for sense, weight in parsed if weight is not None]
    if len(weighted) < len(parsed):
        return _equal(senses)
    total = max(1.0, sum(weight for _, weight in weighted))
    return [(sense, weight / total) for sense, weight in weighted]


def _equal(senses: list[str]) -> Weighted:
    return [(sense, 1 / len(senses)) for sense in senses]


def _below_one(weight: float) -> float:
    while weight > 1:
        weight /= 100
    return weight


def _split_weight(field: str, known: Container[str]) -> tuple[str, float | None]:
    sense, slash, weight = field.rpartition("/")
    if not slash or "%" in weight or field in known:  # WordNet has keys such as km/h%1:28:00::.
        return field, None
    if not _NUMBER.fullmatch(weight) or not math.isfinite(float(weight) * 1e6):
        raise UnreadableWeight(f"the weight in {field!r} must be a number of 0 or more, written like 0.5")
    return sense, float(weight)


def worth(rule: Rule, granularity: Granularity, senses: SenseMap) -> Callable[[str, Sequence[str]], float]:
    """The function that tells what an answered sense is worth against an instance's gold senses."""

    def mixed(sense: str, gold: Sequence[str]) -> float:
        if sense in gold or any(parent in gold for _, parent in senses.path(sense)):
            return 1.0
        return min(1.0, sum(_share_of(sense, senses.path(right)) for right in dict.fromkeys(gold)))

    if granularity == "mixed":
        return mixed
    if granularity == "coarse" and rule == "senseval2":
        return lambda sense, gold: any(senses.lineage(sense) & senses.lineage(right) for right in gold)
    if granularity == "coarse":
        return lambda sense, gold: senses.top(sense) in map(senses.top, gold)
    if rule == "senseval2":
        return lambda sense, gold: gold.count(sense)
    return lambda sense, gold: sense in gold


def _share_of(ancestor: str, path: list[tuple[int, str]]) -> float:
    share = 1.0
    for children, parent in path:
        share /= children
        if parent == ancestor:
            return share
    return 0.0
