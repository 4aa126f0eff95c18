"""Seeded splits. They depend on the instances and the seed, never on the order of the file."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from senseval.tasks.corpus.columns import item_hashes
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.util.arrays import Flags, Hashes, Ints, mix, text_hashes

HELD_OUT_FOLDS = 5
"""With no official split and no --folds, one fold of five is the test set."""


@dataclass(frozen=True, eq=False)
class Split:
    """Everything that a system may use, and the instances that it answers."""

    labelled: Examples
    """The training data as given, with P and U."""
    instances: Instances

    @cached_property
    def train(self) -> Examples:
        return self.labelled.for_training()

    @cached_property
    def test(self) -> Instances:
        return replace(self.instances, candidates=self.train.candidates)

    @staticmethod
    def holding_out(examples: Examples, held_out: Flags) -> "Split":
        return Split(examples.take(~held_out), examples.take(held_out).unlabelled())


def shuffled(hashes: Hashes, seed: int) -> Hashes:
    """Sort keys that give a seeded random order."""
    return mix(mix(hashes, text_hashes([f"seed {seed}"])[0]), np.uint64(1))


def places_within_items(examples: Examples, seed: int) -> Ints:
    """Each example's place among its item's examples, in a seeded order."""
    items = examples.items.codes
    order = np.lexsort((shuffled(examples.source.id_hashes[examples.rows], seed), items))
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.searchsorted(items[order], items[order])
    return places


def thinned(examples: Examples, share: float, seed: int) -> Examples:
    """A seeded share of the examples, which holds every smaller share. Lexical samples keep each item."""
    if examples.source.corpus.running_text:
        return examples.take(shuffled(examples.source.id_hashes[examples.rows], seed) / 2.0**64 <= share)
    sizes = np.bincount(examples.items.codes)[examples.items.codes]
    return examples.take(places_within_items(examples, seed) < share * sizes)


def assign_folds(examples: Examples, folds: int, seed: int) -> Ints:
    """A fold for each example. A document stays in one fold, and so do copies of one sentence.

    Lexical samples are stratified by item and sense.
    """
    groups = _groups(examples, folds)
    names, group_of = np.unique(groups, return_inverse=True)
    strata = np.zeros(len(names), np.uint64)
    if not examples.source.corpus.running_text:
        items = item_hashes(examples.items)
        senses = text_hashes(map(" ".join, examples.labels.values))[examples.labels.codes]
        np.maximum.at(strata, group_of, (items >> np.uint64(32) << np.uint64(32)) | (senses >> np.uint64(32)))
    order = np.lexsort((shuffled(names, seed), shuffled(strata & np.uint64(0xFFFFFFFF), seed), strata >> np.uint64(32)))
    fold_of = np.empty(len(names), np.int64)
    fold_of[order] = np.arange(len(names)) % folds
    return fold_of[group_of]


def _groups(examples: Examples, folds: int) -> Hashes:
    documents = examples.documents.compact()
    by_document = text_hashes(documents.values)[documents.codes]
    running_text = examples.source.corpus.running_text
    if running_text and len(documents.values) >= folds:
        return by_document
    texts = examples.source.text_keys[examples.rows]
    if len(documents.values) < folds:
        return texts
    groups = np.where(documents.array(bool), by_document, texts)
    distinct_texts, text_of = np.unique(texts, return_inverse=True)
    shared = np.zeros(len(distinct_texts), np.uint64)
    np.maximum.at(shared, text_of, groups)
    return shared[text_of]
