"""Feature matrices. A column is one feature of one item, so all items are counted in one product."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
from scipy import sparse

from senseval.systems.features.sets import FEATURE_SETS
from senseval.systems.features.sparse import Matrix
from senseval.systems.features.templates import FeatureBlock, Targets
from senseval.tasks.corpus.columns import item_hashes
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.splits import shard_count, shards
from senseval.tasks.util.arrays import Column, Hashes, Ints, in_hash_order, mix, run_starts
from senseval.tasks.util.cache import cached, source_version

_MOST_OF_A_SHARD = 0.6
# A key holds its type in its top seven bits, so that sorting the keys groups the columns by type.
_TYPE_SHIFT = np.uint64(57)
_HASH_SHIFT = np.uint64(8)  # Two hashes of 56 bits add up to less than 57.


@dataclass(frozen=True, eq=False)
class Features:
    """The features of some rows of a corpus."""

    rows: Ints
    starts: Ints
    """Where each row's columns start."""
    columns: Ints
    keys: Hashes
    """Sorted. A column's key is its type, then a hash of its words plus one of its item; so corpora share keys."""

    def of_rows(self, rows: Ints) -> Matrix:
        parts = np.ones(len(self.columns), bool), self.columns, self.starts
        return sparse.csr_array(parts, shape=(len(self.rows), len(self.keys)))[np.searchsorted(self.rows, rows)]


def type_of(keys: Hashes) -> Ints:
    return (keys >> _TYPE_SHIFT).astype(np.int8)


def item_terms(items: Column[Item]) -> Hashes:
    """What each item adds to its features' keys. Less this, a key is the same for all items, and keeps its order."""
    return item_hashes(items) >> _HASH_SHIFT


def features(rows: Examples | Instances, feature_set: str) -> Iterator[tuple[Ints, Features]]:
    """The rows' places, sorted by item, with their features. A large corpus comes a shard at a time."""
    source = rows.source
    count = 1 if source.is_streaming else shard_count(len(source.corpus))
    for shard, places in shards(rows.items, count).items():
        places = places[np.argsort(rows.items.codes[places], kind="stable")]
        yield places, _of_shard(targets_of(rows.take(places), feature_set), feature_set, shard, count)


def targets_of(rows: Examples | Instances, feature_set: str) -> Targets:
    # Only the rich features look at a word's first sense.
    return Targets(rows.source, np.sort(rows.rows), feature_set == "rich" and rows.candidates.recounts)


def _of_shard(wanted: Targets, feature_set: str, shard: int, count: int) -> Features:
    """Those of a whole shard, which systems and folds share; or at least of the wanted targets."""
    source, key = wanted.source, (feature_set, wanted.recounts, shard, count)
    if source.is_streaming:
        return _made(wanted, feature_set)
    if (found := source.memo.get(Features, {}).get(key)) is not None:
        return cast(Features, found)
    source.memo.pop(Features, None)  # Only one shard is held.
    whole = Targets(source, shards(source.corpus.items, count)[shard], wanted.recounts)
    if feature_set != "rich" or count == 1:
        inputs = source.fingerprint, source_version(Path(__file__).parent), key
        made = cached("features", inputs, lambda: _made(whole, feature_set))
    elif len(wanted.rows) < _MOST_OF_A_SHARD * len(whole.rows):
        return _made(wanted, feature_set)
    else:  # A large corpus's rich features would fill 360 MB of disk, to save a few seconds.
        made = _made(whole, feature_set)
    source.memo[Features] = {key: made}
    return made


def describe(targets: Targets, feature_set: str) -> dict[int, str]:
    """The words behind each key of these targets."""
    words: dict[int, str] = {}
    for block, keys in _extract(targets, feature_set):
        distinct_keys, features = np.unique(keys, return_index=True)
        words.update(zip(distinct_keys.tolist(), block.texts(features), strict=True))
    return words


def _extract(targets: Targets, feature_set: str) -> Iterator[tuple[FeatureBlock, Hashes]]:
    items = item_terms(targets.source.corpus.items.take(targets.rows).compact())
    for number, template in enumerate(FEATURE_SETS[feature_set].values()):
        block = template(targets)
        words = block.hashes[block.parts[0]]
        for part in block.parts[1:]:
            words = mix(words, block.hashes[part])
        yield block, (words >> _HASH_SHIFT) + (items + (np.uint64(number) << _TYPE_SHIFT))[block.rows]


def _made(targets: Targets, feature_set: str) -> Features:
    """Sorted by key, the occurrences of features are already a matrix in compressed-column form."""
    rows = targets.rows
    members, firsts, distinct_keys = [], [], []
    for block, keys in _extract(targets, feature_set):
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
