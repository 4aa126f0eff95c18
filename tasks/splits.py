"""Seeded splits. They depend on the instances and the seed, never on the order of the file."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from senseval.tasks.corpus.columns import item_hashes
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.util.arrays import Column, Flags, Hashes, Ints, groups, mix, text_hashes
from senseval.tasks.util.files import digest, sha256

HELD_OUT_FOLDS = 5
"""With no official split and no --folds, one fold of five is the test set."""

SHARD_ROWS = 60_000
_NEARLY_ALL = 0.9
_MUCH = 0.2
_HALF = np.uint64(32)


@dataclass(frozen=True, eq=False)
class Split:
    """Everything that a system may use, and the instances that it answers."""

    labelled: Examples
    """The training data as given, with the tags that training ignores."""
    instances: Instances

    @staticmethod
    def holding_out(examples: Examples, held_out: Examples) -> Split:
        """The training data is the other examples, less any that repeat a held-out sentence."""
        return Split(apart_from(examples, held_out), held_out.unlabelled())

    @property
    def recounts_senses(self) -> bool:
        """WordNet's order of senses was counted on SemCor, and so has seen any of its documents that are held out."""
        source = self.instances.source
        return len(self.instances) > 0 and source.corpus.is_semcor and isinstance(source.inventory, WordNetInventory)

    @cached_property
    def train(self) -> Examples:
        return self.labelled.for_training(self.recounts_senses)

    @cached_property
    def test(self) -> Instances:
        return replace(self.instances, candidates=self.train.candidates)

    @cached_property
    def training_hash(self) -> str:
        examples = self.labelled
        arrays = sha256(examples.rows.tobytes() + examples.labels.codes.tobytes())
        senses = examples.labels.values, sorted(examples.ignored_senses), self.recounts_senses
        return digest(examples.source.fingerprint, arrays, senses, examples.foreign is None)

    @cached_property
    def shards(self) -> dict[int, Ints]:
        """The places of the instances in each shard of the training corpus."""
        return shards(self.instances.items, shard_count(len(self.labelled.source.corpus)))

    def asking(self, places: Ints) -> Split:
        """The same training data, with only some of the instances."""
        return self.with_instances(self.instances.take(places))

    def with_instances(self, instances: Instances) -> Split:
        changed = Split(self.labelled, instances)
        vars(changed)["train"] = self.train  # Fills the cached property, which is slow to make.
        return changed


def apart_from(examples: Examples, held_out: Examples | Instances) -> Examples:
    """An instance is a copy of itself, so this takes out the held-out ones too."""
    return examples.take(~examples.copies_of(held_out))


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
    names, group_of = np.unique(split_groups(examples), return_inverse=True)
    item, sense = _strata(examples, group_of, len(names))
    order = np.lexsort((shuffled(names, seed), shuffled(sense, seed), item))  # The last key sorts first.
    fold_of_group = np.empty(len(names), np.int64)
    fold_of_group[order] = np.arange(len(names)) % folds
    return fold_of_group[group_of]


def keeps_documents(examples: Examples) -> bool:
    """Whether a split keeps documents whole.

    A lexical sample may name a source, such as `wsj`, in a document's place. Groups that would leave much of it
    with next to nothing to train on are no documents.
    """
    if examples.source.corpus.running_text:
        return True
    if not any(examples.documents.compact().values):
        return False
    items = item_hashes(examples.items)
    of_item = _sizes(items)
    has_others = _sizes(mix(items, examples.sentence_keys[:, 0])) < of_item
    is_starved = _sizes(mix(items, _document_hashes(examples))) > _NEARLY_ALL * of_item
    return bool((is_starved & has_others).mean() <= _MUCH)


def kept_together(examples: Examples) -> str:
    """What a split of these examples keeps together, as a sentence."""
    if examples.source.corpus.running_text:
        return "The split keeps each document whole, and trains on no copy of a test sentence."
    if keeps_documents(examples):
        return "The split keeps each document whole, and the copies of a sentence together."
    if any(examples.documents.compact().values):
        cause = "Its documents are divided, since whole ones would leave many words with nothing to train on"
        return f"The split keeps the copies of a sentence together. {cause}."
    return "The split keeps the copies of a sentence together."


def _sizes(keys: Hashes) -> Ints:
    """For each row, how many have its key."""
    _, key_of_row, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[key_of_row]


def _document_hashes(examples: Examples) -> Hashes:
    """In a lexical sample, an example that names no document stands for itself."""
    documents = examples.documents.compact()
    hashes = text_hashes(documents.values)[documents.codes]
    if examples.source.corpus.running_text:
        return hashes
    return np.where(documents.array(bool), hashes, examples.sentence_keys[:, 0])


def split_groups(examples: Examples) -> Hashes:
    """A name for each example's group: its document and, in a lexical sample, all copies of its sentence too."""
    if examples.source.corpus.running_text:
        return _document_hashes(examples)
    keys = examples.sentence_keys
    return _merged(_document_hashes(examples) if keeps_documents(examples) else keys[:, 0], keys)


def _merged(names: Hashes, keys: Hashes) -> Hashes:
    """Groups that share a sentence's key become one, under the greatest of their names."""
    while True:
        by_key = _greatest_among_equal(keys.ravel(), np.repeat(names, keys.shape[1])).reshape(keys.shape)
        spread = _greatest_among_equal(names, by_key.max(axis=1))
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
