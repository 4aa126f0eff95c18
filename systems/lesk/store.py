"""The bags of words that Lesk has made for each item's senses, kept so that none is made twice."""

from collections.abc import Sequence

import numpy as np

from senseval.systems.base import State
from senseval.systems.lesk.overlap import Bags
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Hashes, Ints, narrowed, offsets, owners, ranges

Group = tuple[Item, Senses]
"""An item, with the senses that it is to choose among."""


class BagStore:
    """A slot holds the bag of one sense of one group. A group's slots follow each other."""

    def __init__(self) -> None:
        self._first_slot: dict[str, int] = {}
        self._starts: Ints = np.zeros(1, np.int64)
        self._words: Hashes = np.zeros(0, np.uint64)

    def lacking(self, groups: Sequence[Group]) -> list[Group]:
        return [group for group in groups if _name(group) not in self._first_slot]

    def add(self, groups: Sequence[Group], bags: Bags) -> None:
        """`bags` has a bag for each sense of each group, in their order."""
        firsts = offsets([len(senses) for _, senses in groups])
        self._first_slot |= dict(zip(map(_name, groups), (len(self._starts) - 1 + firsts).tolist(), strict=False))
        sizes = np.bincount(bags.owners, minlength=firsts[-1])
        self._starts = np.concatenate([self._starts, self._starts[-1] + np.cumsum(sizes)])
        self._words = np.concatenate([self._words, bags.words[np.argsort(bags.owners, kind="stable")]])

    def bags(self, groups: Sequence[Group]) -> Bags:
        firsts = np.array([self._first_slot[_name(group)] for group in groups], int)
        slots = ranges(firsts, np.array([len(senses) for _, senses in groups], int))
        sizes = self._starts[slots + 1] - self._starts[slots]
        return Bags(owners(sizes), self._words[ranges(self._starts[slots], sizes)])

    def state(self) -> State:
        vocabulary, words = np.unique(self._words, return_inverse=True)
        sizes = narrowed(np.diff(self._starts))
        return {"first_slots": self._first_slot, "sizes": sizes, "vocabulary": vocabulary, "words": narrowed(words)}

    def restore(self, state: State) -> None:
        self._first_slot, self._starts = state["first_slots"], offsets(state["sizes"])
        self._words = state["vocabulary"][state["words"]]


def _name(group: Group) -> str:
    item, senses = group
    return " ".join([item.lemma, item.pos, *senses])
