"""Training and test matrices in one column space, a batch of items at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.base import BuiltIn, one_of
from senseval.systems.features import sets
from senseval.systems.features.matrix import SHARD_ROWS, describe, features, shard_of, type_of
from senseval.systems.features.sparse import Matrix, count_together, with_entries
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Column, Hashes, Ints, find, offsets, segment_of
from senseval.tasks.util.errors import UsageError


@dataclass(frozen=True, eq=False)
class Batch:
    """Examples and instances, both sorted by item. Senses are numbered by their rank within their item."""

    examples: Examples
    instances: Instances
    items: list[Item]
    train_items: Ints
    test_items: Ints
    train: Matrix
    test: Matrix
    keys: Hashes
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
        labels = self.examples.labels
        pairs, codes = np.unique(
            self.train_items.astype(np.int64) * len(labels.values) + labels.codes, return_inverse=True
        )
        rank_of = [{sense: rank for rank, sense in enumerate(senses)} for senses in self.senses]

        def ranks(pair: int) -> list[int]:
            item, label = divmod(pair, len(labels.values))
            return sorted(rank_of[item][sense] for sense in labels.values[label])

        flat, sizes = Column(pairs.tolist(), codes).flat_map(ranks)
        shape = len(labels), max(map(len, self.senses), default=0) or 1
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

    def __init__(self, features: str = "paper", only: str = "", without: str = "") -> None:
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
        only, without = (
            [one_of("feature type", name, names) for name in given.split("+") if name]
            for given in (self.only, self.without)
        )
        return {name: (name in only or not only) and name not in without for name in names}

    def batches(self, instances: Instances) -> Iterator[tuple[Ints, Batch]]:
        examples = self.examples
        feature_set = sets.resolve(self.features, instances.source.analyser)
        used = np.array(list(self.feature_types(instances).values()))
        code_of = {item: code for code, item in enumerate(instances.items.values)}
        test_codes, train_codes = (instances.items.codes, examples.items.array(lambda item: code_of.get(item, -1), int))
        shards = -(-len(examples.source.corpus) // SHARD_ROWS)
        shard_of_item = shard_of(Column(instances.items.values, np.arange(len(code_of))), shards)
        if not self.answers_unseen_items:
            shard_of_item[np.bincount(train_codes + 1, minlength=len(code_of) + 1)[1:] == 0] = -1
        for shard in np.unique(shard_of_item[shard_of_item >= 0]).tolist():
            codes = np.flatnonzero(shard_of_item == shard)
            places, train_places = (_sorted_by_item(own, codes) for own in (test_codes, train_codes))
            seen = features(examples.source, feature_set, shard, shards)
            asked = features(instances.source, feature_set, shard, shards)
            train, test = seen.of_rows(examples.rows[train_places]), asked.of_rows(instances.rows[places])
            present = np.zeros(len(seen.keys), bool)
            present[train.indices] = True
            present &= used[type_of(seen.keys)]
            keys = seen.keys[present]
            renumbered = np.where(present, np.cumsum(present, dtype=np.int32) - 1, -1)
            train_columns = renumbered[train.indices]
            test_columns = (renumbered if asked is seen else find(keys, asked.keys))[test.indices]
            yield (
                places,
                Batch(
                    examples.take(train_places),
                    instances.take(places),
                    [instances.items.values[code] for code in codes.tolist()],
                    segment_of(codes, train_codes[train_places]),
                    segment_of(codes, test_codes[places]),
                    with_entries(train, train_columns >= 0, train_columns, len(keys)),
                    with_entries(test, test_columns >= 0, test_columns, len(keys)),
                    keys,
                    feature_set,
                    test,
                    asked.keys,
                ),
            )

    def only_batch(self, instances: Instances) -> Batch:
        for _, batch in self.batches(instances):
            return batch
        raise UsageError(f"{instances[0].item} has no training examples")


def _sorted_by_item(codes: Ints, wanted: Ints) -> Ints:
    places = np.flatnonzero(np.isin(codes, wanted, kind="table"))
    return places[np.argsort(codes[places], kind="stable")]
