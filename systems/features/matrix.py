"""Feature matrices. A column is one feature of one item, so all items are counted in one product."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from senseval.systems.features.sets import FEATURE_SETS
from senseval.systems.features.sparse import Matrix
from senseval.systems.features.templates import FeatureBlock, Targets
from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import item_hashes
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Column, Hashes, Ints, in_hash_order, mix, run_starts
from senseval.tasks.util.cache import cached, source_version

SHARD_ROWS = 60_000
_MOST_OF_A_SHARD = 0.6
_STREAMING_SHARD_ROWS = 5_000
"""Text that is only being tagged stores no features, and smaller shards stay in the CPU's cache."""
# A key holds its type in its top seven bits, so that sorting the keys groups the columns by type.
_TYPE_SHIFT = np.uint64(57)
_HASH_SHIFT = np.uint64(8)  # Two hashes of 56 bits add up to less than 57.


@dataclass(frozen=True, eq=False)
class Features:
    """The features of one shard of a corpus. Items are dealt to shards so that memory stays bounded."""

    rows: Ints
    starts: Ints
    """Where each row's columns start."""
    columns: Ints
    keys: Hashes
    """Sorted. A column's key is its type, then a hash of its words plus one of its item; so corpora share keys."""

    def of_rows(self, rows: Ints) -> Matrix:
        parts = np.ones(len(self.columns), bool), self.columns, self.starts
        return sparse.csr_array(parts, shape=(len(self.rows), len(self.keys)))[np.searchsorted(self.rows, rows)]


# Systems and folds ask for the same features in turn, and reading them from disk each time would be slow.
_last_used: WeakKeyDictionary[AnnotatedCorpus, tuple[object, Features]] = WeakKeyDictionary()
_times_wanted: Counter[object] = Counter()


def type_of(keys: Hashes) -> Ints:
    return (keys >> _TYPE_SHIFT).astype(np.int8)


def item_terms(items: Column[Item]) -> Hashes:
    """What each item adds to its features' keys. Less this, a key is the same for all items, and keeps its order."""
    return item_hashes(items) >> _HASH_SHIFT


def shards_for(rows: int, is_streaming: bool = False) -> int:
    return math.ceil(rows / (_STREAMING_SHARD_ROWS if is_streaming else SHARD_ROWS))


def shard_of(items: Column[Item], shards: int) -> Ints:
    return (item_hashes(items) % np.uint64(shards)).astype(np.int32) if shards > 1 else np.zeros(len(items), np.int32)


def features(asked: Examples | Instances, feature_set: str, shard: int, shards: int) -> Features:
    """Those of a shard; or at least of the rows that are asked for, which all lie in it."""
    source = asked.source
    inputs = source.fingerprint, source_version(Path(__file__).parent), feature_set, shard, shards
    if source in _last_used and _last_used[source][0] == inputs:
        return _last_used[source][1]
    _last_used.pop(source, None)
    # A large corpus's rich features would fill 360 MB, to save a few seconds. Only folds and sweeps need that.
    # A single run asks once for its examples and once for its instances, so the two are counted apart.
    request = inputs, type(asked)
    _times_wanted[request] += 1
    is_worth_keeping = feature_set != "rich" or shards == 1 or _times_wanted[request] > 1
    rows = np.flatnonzero(shard_of(source.corpus.items, shards) == shard)
    if not is_worth_keeping and len(asked) < _MOST_OF_A_SHARD * len(rows):
        return features_of_rows(source, feature_set, np.sort(asked.rows))
    found = cached("features", inputs, lambda: features_of_rows(source, feature_set, rows), keep=is_worth_keeping)
    _last_used[source] = inputs, found
    return found


def describe(source: AnnotatedCorpus, feature_set: str, rows: Ints) -> dict[int, str]:
    """The words behind each key of these targets."""
    words: dict[int, str] = {}
    for block, keys in _extract(source, feature_set, rows):
        distinct_keys, features = np.unique(keys, return_index=True)
        words.update(zip(distinct_keys.tolist(), block.texts(features), strict=True))
    return words


def _extract(source: AnnotatedCorpus, feature_set: str, rows: Ints) -> Iterator[tuple[FeatureBlock, Hashes]]:
    targets = Targets(source, rows)
    items = item_terms(source.corpus.items.take(rows).compact())
    for number, template in enumerate(FEATURE_SETS[feature_set].values()):
        block = template(targets)
        words = block.hashes[block.parts[0]]
        for part in block.parts[1:]:
            words = mix(words, block.hashes[part])
        yield block, (words >> _HASH_SHIFT) + (items + (np.uint64(number) << _TYPE_SHIFT))[block.rows]


def features_of_rows(source: AnnotatedCorpus, feature_set: str, rows: Ints) -> Features:
    """Sorted by key, the occurrences of features are already a matrix in compressed-column form."""
    members, firsts, distinct_keys = [], [], []
    for block, keys in _extract(source, feature_set, rows):
        order, keys = in_hash_order(keys)
        members.append(block.rows[order].astype(np.int32, copy=False))
        firsts.append(run_starts(keys))
        distinct_keys.append(keys.compress(firsts[-1]))
    starts = np.flatnonzero(np.concatenate([*firsts, [True]])).astype(np.int32)
    by_column = sparse.csc_array(
        (np.ones(starts[-1], bool), np.concatenate(members), starts), shape=(len(rows), len(starts) - 1)
    )
    matrix = by_column.tocsr()
    matrix.sum_duplicates()
    return Features(rows, matrix.indptr, matrix.indices, np.concatenate(distinct_keys))
