"""Agreement between annotators' keys."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import combinations

Label = frozenset[str]
Judgements = Sequence[Sequence[Label]]
"""For each instance, each annotator's senses. Several senses form one label of their own."""


def observed(judgements: Judgements) -> float:
    """The share of pairs of annotators that gave the same label."""
    pairs = [first == second for labels in judgements for first, second in combinations(labels, 2)]
    return sum(pairs) / len(pairs)


def overlapping(judgements: Judgements) -> float:
    """The share of pairs of annotators that have a sense in common."""
    pairs = [not first.isdisjoint(second) for labels in judgements for first, second in combinations(labels, 2)]
    return sum(pairs) / len(pairs)


def expected(judgements: Judgements) -> float:
    """Agreement by chance: Cohen's for two annotators, Fleiss's for more."""
    counts = [Counter(labels) for labels in zip(*judgements, strict=True)]
    if len(counts) == 2:
        return sum(count * counts[1][label] for label, count in counts[0].items()) / len(judgements) ** 2
    pooled = sum(counts, Counter())
    return sum(count**2 for count in pooled.values()) / pooled.total() ** 2


def expected_within(judgements: Judgements, items: Sequence[Hashable]) -> float:
    """Agreement by chance when annotators choose among one item's senses, as they do."""
    by_item: defaultdict[Hashable, list[Sequence[Label]]] = defaultdict(list)
    for item, labels in zip(items, judgements, strict=True):
        by_item[item].append(labels)
    return sum(len(own) * expected(own) for own in by_item.values()) / len(judgements)


def kappa(agreement: float, chance: float) -> float | None:
    """None where chance alone explains everything."""
    return (agreement - chance) / (1 - chance) if chance < 1 - 1e-12 else None
