"""The field's three scoring rules. Each says how an answer is weighed, what a sense is worth, and which lines count."""

import math
import re
from collections.abc import Container, Sequence

from senseval.tasks.keys.hierarchy import Ancestor, SenseMap
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.key_format import Granularity, RuleName
from senseval.tasks.util.errors import one_of

Weighted = list[tuple[str, float]]
"""An answer's senses, each with its weight. The weights' sum is how much of the instance was attempted."""

_NUMBER = re.compile(r"\+?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_NOT_FINITE = ("nan", "inf", "infinity")


class UnreadableWeight(ValueError):
    pass


class Rule:
    """`scorer2`: Melamed and Resnik's scheme, as in Senseval's C scorer. The other two rules depart from it."""

    name = RuleName.SCORER2
    has_weights = True
    reports_macro_f1 = False
    counts_unknown_instances = False
    repeated_answers = "the first line stands"

    def weigh(self, answer: str, known: Container[str] = ()) -> Weighted:
        """`known` holds the key's senses, in which a slash starts no weight."""
        parsed = [_split_weight(field, known) for field in _fields(answer)]
        weighted = [(sense, weight) for sense, weight in parsed if weight is not None]
        if len(weighted) < len(parsed):  # Weights count only if every sense has one.
            return _equal([sense for sense, _ in parsed])
        total = max(1.0, sum(weight for _, weight in weighted))
        return [(sense, weight / total) for sense, weight in weighted]

    def worth(self, sense: str, gold: Sequence[str], granularity: Granularity, senses: SenseMap) -> float:
        """What one answered sense earns against an instance's gold senses."""
        if granularity is Granularity.FINE:
            return float(sense in gold)
        if granularity is Granularity.COARSE:
            return float(any(senses.are_alike(sense, right) for right in gold))
        if sense in gold or any(ancestor.sense in gold for ancestor in senses.path(sense)):
            return 1.0
        return min(1.0, sum(_share_of(sense, senses.path(right)) for right in dict.fromkeys(gold)))

    def lines_that_count(self, answers: list[str]) -> list[str]:
        """Of an instance's several answer lines, those that are scored."""
        return answers[:1]

    def gold_rows(self, key: KeyFile) -> list[tuple[InstanceId, str]]:
        """The rows of a key that repeats an id. Answers meet the last row with their id."""
        gold: dict[InstanceId, str] = {}
        for row, (id, senses) in enumerate(zip(key.ids, key.senses, strict=True)):
            if gold.setdefault(id, senses) != senses:
                advice = "put its senses on one line, or score as in 2001, with --rule senseval2"
                raise key.error(row, f"the key gives {id!r} a second, different line; {advice}")
        return list(gold.items())


class Senseval2(Rule):
    """The script that made the official tables of 2001."""

    name = RuleName.SENSEVAL2
    counts_unknown_instances = True
    repeated_answers = "every line counts"

    def weigh(self, answer: str, known: Container[str] = ()) -> Weighted:
        try:
            parsed = [_split_weight(field, known) for field in _fields(answer)]
        except UnreadableWeight:
            return []
        weighted = [(sense, 1.0 if weight is None else _at_most_one(weight)) for sense, weight in parsed]
        if sum(weight for _, weight in weighted) >= 1.5:
            return _equal([sense for sense, _ in parsed])
        return weighted

    def worth(self, sense: str, gold: Sequence[str], granularity: Granularity, senses: SenseMap) -> float:
        if granularity is Granularity.FINE:
            return float(gold.count(sense))  # A gold sense that is listed twice pays twice.
        if granularity is Granularity.COARSE:
            return float(any(senses.lineage(sense) & senses.lineage(right) for right in gold))
        return super().worth(sense, gold, granularity, senses)

    def lines_that_count(self, answers: list[str]) -> list[str]:
        return answers

    def gold_rows(self, key: KeyFile) -> list[tuple[InstanceId, str]]:
        """Every line counts towards the total, though only an id's last one can be answered."""
        return list(zip(key.ids, key.senses, strict=True))


class Unified(Rule):
    """The scorer of Raganato and colleagues (2017): credit is the share of the answered senses that are gold."""

    name = RuleName.UNIFIED
    has_weights = False
    reports_macro_f1 = True
    repeated_answers = "lines merge"

    def weigh(self, answer: str, known: Container[str] = ()) -> Weighted:
        return _equal(list(dict.fromkeys(_fields(answer))))

    def lines_that_count(self, answers: list[str]) -> list[str]:
        return [" ".join(filter(None, answers))]

    def gold_rows(self, key: KeyFile) -> list[tuple[InstanceId, str]]:
        gold: dict[InstanceId, str] = {}
        for id, senses in zip(key.ids, key.senses, strict=True):
            if gold.setdefault(id, senses) != senses:
                gold[id] += f" {senses}"
        return list(gold.items())


_RULES = {rule.name: rule for rule in (Rule(), Senseval2(), Unified())}


def rule_named(name: str) -> Rule:
    return _RULES[one_of("rule", name, list(RuleName))]


def _fields(answer: str) -> list[str]:
    return answer.split(" ") if answer else []


def _equal(senses: list[str]) -> Weighted:
    return [(sense, 1 / len(senses)) for sense in senses]


def _at_most_one(weight: float) -> float:
    """The script of 2001 took a weight above 1 for a percentage."""
    while weight > 1:
        weight /= 100
    return weight


def _split_weight(field: str, known: Container[str]) -> tuple[str, float | None]:
    sense, slash, weight = field.rpartition("/")
    if not slash or field in known:
        return field, None
    if _NUMBER.fullmatch(weight) and math.isfinite(float(weight) * 1e6):  # The margin keeps sums finite too.
        return sense, float(weight)
    is_word = weight[:2].isalpha() and weight.lower() not in _NOT_FINITE
    if is_word or "%" in weight:  # Senses such as `and/or` and `km/h%1:28:00::` have a slash of their own.
        return field, None
    raise UnreadableWeight(f"the weight in {field!r} must be a number of 0 or more, written like 0.5")


def _share_of(sense: str, path: list[Ancestor]) -> float:
    """What an ancestor of a gold sense earns: the chance of reaching that sense, choosing evenly at each level."""
    share = 1.0
    for ancestor in path:
        share /= ancestor.children
        if ancestor.sense == sense:
            return share
    return 0.0
