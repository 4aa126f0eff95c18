"""What a system learns from, and what it is asked about, as matrices of features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from senseval.systems.features import sets
from senseval.systems.features.matrix import describe, targets_of, type_of
from senseval.systems.features.sparse import Matrix, count_together, with_entries
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Column, Hashes, Ints, distinct, find, offsets


@dataclass(frozen=True, eq=False)
class Batch:
    """Some items' examples, sorted by item. Senses are numbered by their rank within their item."""

    examples: Examples
    items: list[Item]
    train_items: Ints
    """For each example, its item's place in `items`."""
    train: Matrix
    keys: Hashes
    """For each column of `train`, its feature."""
    feature_set: str

    @cached_property
    def types(self) -> Ints:
        return type_of(self.keys)

    @property
    def type_names(self) -> list[str]:
        return list(sets.FEATURE_SETS[self.feature_set])

    @cached_property
    def senses(self) -> list[Senses]:
        return [self.examples.candidates[item] for item in self.items]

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
        words, names = describe(targets_of(self.examples, self.feature_set), self.feature_set), self.type_names
        columns = np.unique(self.train.indices).tolist()
        return {column: (names[self.types[column]], words[int(self.keys[column])]) for column in columns}

    @cached_property
    def item_of_features(self) -> Ints:
        items = np.zeros(len(self.keys), np.int32)
        items[self.train.indices] = np.repeat(self.train_items, np.diff(self.train.indptr))
        return items


@dataclass(frozen=True, eq=False)
class Asked:
    """Instances sorted by item, with all their features."""

    instances: Instances
    matrix: Matrix
    keys: Hashes


def matching(matrix: Matrix, keys: Hashes, learnt: Hashes) -> tuple[Matrix, Ints]:
    """The matrix with only the features that are among the learnt ones, and the place of each of those there."""
    used = distinct(matrix.indices)
    places = find(learnt, keys[used])
    is_known = places >= 0
    new_columns = np.empty(len(keys), np.int32)
    new_columns[used] = np.where(is_known, np.cumsum(is_known) - 1, -1)
    columns = new_columns[matrix.indices]
    return with_entries(matrix, columns >= 0, columns, int(is_known.sum())), places.compress(is_known)
