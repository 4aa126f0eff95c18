"""Seeded splits. They depend on the instances and the seed, never on the order of the file."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from senseval.tasks.corpus.columns import item_hashes
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Column, Flags, Hashes, Ints, groups, mix, text_hashes

HELD_OUT_FOLDS = 5
"""With no official split and no --folds, one fold of five is the test set."""

SHARD_ROWS = 60_000
_HALF = np.uint64(32)


@dataclass(frozen=True, eq=False)
class Split:
    """Everything that a system may use, and the instances that it answers."""

    labelled: Examples
    """The training data as given, with the tags that training ignores."""
    instances: Instances

    @cached_property
    def train(self) -> Examples:
        return self.labelled.for_training()

    @cached_property
    def test(self) -> Instances:
        return replace(self.instances, candidates=self.train.candidates)

    @cached_property
    def shards(self) -> dict[int, Ints]:
        """The places of the instances in each shard of the training corpus."""
        return shards(self.instances.items, shard_count(len(self.labelled.source.corpus)))

    def asking(self, places: Ints) -> "Split":
        """The same training data, with only some of the instances."""
        narrowed = Split(self.labelled, self.instances.take(places))
        vars(narrowed)["train"] = self.train  # Fills the cached property, which is slow to make.
        return narrowed


def shard_count(rows: int, most: int | None = None) -> int:
    return math.ceil(rows / (most or SHARD_ROWS))


def shards(items: Column[Item], count: int) -> dict[int, Ints]:
    """The places in each shard. Items are learnt apart, so they are dealt to shards that fit in memory."""
    if count < 2:
        return groups(np.zeros(len(items), np.int8))
    return groups((item_hashes(items) % np.uint64(count)).astype(np.int32))


def shuffled(hashes: Hashes, seed: int) -> Hashes:
    """Sort keys that give a seeded random order."""
    return mix(mix(hashes, text_hashes([f"seed {seed}"])[0]), np.uint64(1))


def sampled(hashes: Hashes, size: int | None, seed: int) -> Flags:
    """A seeded sample, which holds every smaller one. With no size, all."""
    is_chosen = np.zeros(len(hashes), bool)
    # Not the order that deals the folds, or `random`'s draws.
    is_chosen[np.argsort(shuffled(mix(hashes, text_hashes(["sample"])[0]), seed), kind="stable")[:size]] = True
    return is_chosen


def order_for_systems(rows: Examples | Instances, seed: int) -> Ints:
    """Lexical samples are often sorted by sense, so systems get them shuffled. Running text keeps its order."""
    if rows.source.corpus.running_text:
        return np.argsort(rows.rows, kind="stable")
    # Not the order that deals the folds, or `random`'s draws.
    return np.argsort(shuffled(shuffled(rows.id_hashes, seed), seed), kind="stable")


def places_within_items(examples: Examples, seed: int) -> Ints:
    """Each example's place among its item's examples, in a seeded order."""
    items = examples.items.codes
    order = np.lexsort((shuffled(examples.id_hashes, seed), items))
    first_of_item = np.searchsorted(items[order], items[order])
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - first_of_item
    return places


def thinned(examples: Examples, share: float, seed: int) -> Examples:
    """A seeded share of the examples, which holds every smaller share. Lexical samples keep each item."""
    if examples.source.corpus.running_text:
        uniform_draws = shuffled(examples.id_hashes, seed) / 2.0**64
        return examples.take(uniform_draws <= share)
    item_sizes = np.bincount(examples.items.codes)[examples.items.codes]
    return examples.take(places_within_items(examples, seed) < share * item_sizes)


def assign_folds(examples: Examples, folds: int, seed: int) -> Ints:
    """A fold for each example. Groups that belong together are dealt to the folds in turn, like cards.

    With fewer groups than folds, there are fewer folds. A lexical sample's groups are first sorted by item and
    sense, so that each fold gets its share of every sense.
    """
    names, group_of = np.unique(_groups(examples), return_inverse=True)
    item, sense = _strata(examples, group_of, len(names))
    order = np.lexsort((shuffled(names, seed), shuffled(sense, seed), item))  # The last key sorts first.
    fold_of_group = np.empty(len(names), np.int64)
    fold_of_group[order] = np.arange(len(names)) % folds
    return fold_of_group[group_of]


def _groups(examples: Examples) -> Hashes:
    """A name for each example's group: its document and, in a lexical sample, all copies of its sentence too."""
    documents = examples.documents.compact()
    by_document = text_hashes(documents.values)[documents.codes]
    if examples.source.corpus.running_text:
        return by_document
    has_document = documents.array(bool)
    if not has_document.any():
        return examples.text_keys
    return _merged(np.where(has_document, by_document, examples.text_keys), examples.text_keys)


def _merged(names: Hashes, texts: Hashes) -> Hashes:
    """Groups that share a text become one, under the greatest of their names."""
    while True:
        spread = _greatest_among_equal(names, _greatest_among_equal(texts, names))
        if np.array_equal(spread, names):
            return names
        names = spread


def _greatest_among_equal(keys: Hashes, values: Hashes) -> Hashes:
    """For each row, the greatest value of any row with the same key."""
    distinct_keys, key_of_row = np.unique(keys, return_inverse=True)
    greatest = np.zeros(len(distinct_keys), np.uint64)
    np.maximum.at(greatest, key_of_row, values)
    return greatest[key_of_row]


def _strata(examples: Examples, group_of: Ints, group_count: int) -> tuple[Hashes, Hashes]:
    """A hash of each group's item, and one of its sense. A group with several takes its greatest pair."""
    item, sense = np.zeros(group_count, np.uint64), np.zeros(group_count, np.uint64)
    if examples.source.corpus.running_text:
        return item, sense
    items = item_hashes(examples.items) >> _HALF
    senses = text_hashes(map(" ".join, examples.labels.values))[examples.labels.codes] >> _HALF
    np.maximum.at(item, group_of, items)
    np.maximum.at(sense, group_of, np.where(items == item[group_of], senses, 0))
    return item, sense
