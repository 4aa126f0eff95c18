"""Training and test matrices in one column space, a batch of items at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.base import BuiltIn
from senseval.systems.features import sets
from senseval.systems.features.matrix import SHARD_ROWS, describe, features, shard_of, type_of
from senseval.systems.features.sparse import Matrix, count_together, with_entries
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Column, Hashes, Ints, find, offsets
from senseval.tasks.util.errors import UsageError, one_of


@dataclass(frozen=True, eq=False)
class Batch:
    """Examples and instances, both sorted by item. Senses are numbered by their rank within their item."""

    examples: Examples
    instances: Instances
    items: list[Item]
    train_items: Ints
    """For each example, its item's place in `items`."""
    test_items: Ints
    train: Matrix
    test: Matrix
    keys: Hashes
    """For each column of `train` and `test`, its feature."""
    feature_set: str
    whole_test: Matrix
    """The instances' features, with those that no example has. Its columns are `whole_test_keys`."""
    whole_test_keys: Hashes

    @cached_property
    def types(self) -> Ints:
        return type_of(self.keys)

    @property
    def type_names(self) -> list[str]:
        return list(sets.FEATURE_SETS[self.feature_set])

    @cached_property
    def senses(self) -> list[Senses]:
        return [self.examples.candidates[item] for item in self.items]

    @property
    def options(self) -> Column[Senses]:
        return Column(self.senses, self.test_items)

    @cached_property
    def labels(self) -> Matrix:
        """Examples by sense rank."""
        rank_of = [{sense: rank for rank, sense in enumerate(senses)} for senses in self.senses]
        item_codes = Column(list(range(len(self.items))), self.train_items)

        def ranks(pair: tuple[int, Senses]) -> list[int]:
            item, senses = pair
            return sorted(rank_of[item][sense] for sense in senses)

        flat, sizes = Column.paired(item_codes, self.examples.labels).flat_map(ranks)
        shape = len(self.examples), max(map(len, self.senses), default=0) or 1
        parts = np.ones(len(flat), np.int32), flat.array(int, np.int32), offsets(sizes).astype(np.int32)
        return sparse.csr_array(parts, shape=shape)

    @cached_property
    def counts(self) -> Matrix:
        """Features by sense rank: how many examples have both."""
        return count_together(self.train, self.labels)

    def feature_names(self) -> dict[int, tuple[str, str]]:
        """The type and the words of each column that the examples use."""
        words, names = describe(self.examples.source, self.feature_set, self.examples.rows), self.type_names
        columns = np.unique(self.train.indices).tolist()
        return {column: (names[self.types[column]], words[int(self.keys[column])]) for column in columns}


class FeatureSystem(BuiltIn):
    """A system that learns from a feature set. `only` and `without` name feature types, joined by `+`."""

    answers_unseen_items = False

    def __init__(self, features: str = "paper", only: str | None = None, without: str | None = None) -> None:
        self.features = one_of("feature set", features, sets.NAMES)
        self.only, self.without = only, without

    def answer(self, batch: Batch) -> Answers:
        raise NotImplementedError

    def predict(self, instances: Instances) -> Answers:
        return Answers.scattered(
            len(instances), ((places, self.answer(batch)) for places, batch in self.batches(instances))
        )

    def check(self, examples: Examples) -> None:
        self.feature_types(examples)

    def feature_types(self, instances: Instances | Examples) -> dict[str, bool]:
        """The types of the feature set, and whether each is in use."""
        names = list(sets.FEATURE_SETS[sets.resolve(self.features, instances.source.analyser)])
        only, without = _types_named(self.only, names), _types_named(self.without, names)
        return {name: (name in only or not only) and name not in without for name in names}

    def batches(self, instances: Instances) -> Iterator[tuple[Ints, Batch]]:
        """A batch for each shard of the items asked about, with the places of its instances."""
        items = instances.items.values
        code_of = {item: code for code, item in enumerate(items)}
        train_codes = self.examples.items.array(lambda item: code_of.get(item, -1), int)
        shards = math.ceil(len(self.examples.source.corpus) / SHARD_ROWS)
        shard_of_item = shard_of(Column(items, np.arange(len(items))), shards)
        is_answered = np.isin(np.arange(len(items)), train_codes) | self.answers_unseen_items
        for shard in np.unique(shard_of_item[is_answered]).tolist():
            codes = np.flatnonzero(is_answered & (shard_of_item == shard))
            train_places = _sorted_by_item(train_codes, codes)
            test_places = _sorted_by_item(instances.items.codes, codes)
            examples, asked = self.examples.take(train_places), instances.take(test_places)
            yield test_places, self._batch(examples, asked, [items[code] for code in codes.tolist()], shard, shards)

    def _batch(self, examples: Examples, instances: Instances, items: list[Item], shard: int, shards: int) -> Batch:
        feature_set = sets.resolve(self.features, instances.source.analyser)
        of_training = features(examples.source, feature_set, shard, shards)
        of_test = features(instances.source, feature_set, shard, shards)
        train, test = of_training.of_rows(examples.rows), of_test.of_rows(instances.rows)
        # The batch's columns are the features that its examples have, of the types in use.
        is_kept = np.zeros(len(of_training.keys), bool)
        is_kept[train.indices] = True
        is_kept &= np.array(list(self.feature_types(instances).values()))[type_of(of_training.keys)]
        keys = of_training.keys[is_kept]
        new_columns = np.where(is_kept, np.cumsum(is_kept, dtype=np.int32) - 1, -1)
        train_columns = new_columns[train.indices]
        test_columns = (new_columns if of_test is of_training else find(keys, of_test.keys))[test.indices]
        place_of = {item: place for place, item in enumerate(items)}
        return Batch(
            examples=examples,
            instances=instances,
            items=items,
            train_items=examples.items.array(place_of.__getitem__, int),
            test_items=instances.items.array(place_of.__getitem__, int),
            train=with_entries(train, train_columns >= 0, train_columns, len(keys)),
            test=with_entries(test, test_columns >= 0, test_columns, len(keys)),
            keys=keys,
            feature_set=feature_set,
            whole_test=test,
            whole_test_keys=of_test.keys,
        )

    def only_batch(self, instances: Instances) -> Batch:
        """The batch of instances that all have one item."""
        found = list(self.batches(instances))
        if not found:
            raise UsageError(f"{instances[0].item} has no training examples")
        return found[0][1]


def _types_named(given: str | None, known: list[str]) -> list[str]:
    return [one_of("feature type", name, known) for name in (given or "").split("+") if name]


def _sorted_by_item(codes: Ints, wanted: Ints) -> Ints:
    """The places of the wanted items' rows."""
    places = np.flatnonzero(np.isin(codes, wanted, kind="table"))
    return places[np.argsort(codes[places], kind="stable")]
