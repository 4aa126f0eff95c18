"""The base of the systems that learn from a feature set."""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from senseval.systems.base import BuiltIn
from senseval.systems.features import sets
from senseval.systems.features.batches import Asked, Batch, Selection
from senseval.systems.features.matrix import (
    SHARD_ROWS,
    Features,
    features,
    features_of_rows,
    shard_of,
    shards_for,
    type_of,
)
from senseval.systems.features.sparse import with_entries
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Ints, groups
from senseval.tasks.util.errors import UsageError, one_of

# Naive Bayes and both decision lists count the same examples in turn.
_last_selected: WeakKeyDictionary[Features, tuple[object, Selection]] = WeakKeyDictionary()


class FeatureSystem(BuiltIn):
    """`only` and `without` name feature types, joined by `+`."""

    features: str

    def __init__(self, features: str = "paper", only: str | None = None, without: str | None = None) -> None:
        self.features = one_of("feature set", features, sets.NAMES)
        self.only, self.without = only, without
        self._shards = 1

    def check(self, examples: Examples) -> None:
        self.feature_types(examples)

    def feature_types(self, instances: Instances | Examples) -> dict[str, bool]:
        """The types of the feature set, and whether each is in use."""
        names = list(sets.FEATURE_SETS[sets.resolve(self.features, instances.source.analyser)])
        only, without = _types_named(self.only, names), _types_named(self.without, names)
        return {name: (name in only or not only) and name not in without for name in names}

    def portions(self, examples: Examples, instances: Instances) -> list[Ints]:
        return list(groups(shard_of(instances.items, shards_for(len(examples.source.corpus)))).values())

    def batches(self, examples: Examples, items: Sequence[Item] | None = None) -> Iterator[Batch]:
        """A batch for each shard of the items that have examples."""
        self._shards = shards_for(len(examples.source.corpus))
        if items is not None:
            examples = examples.take(examples.items.array(set(items).__contains__))
        for shard, places in _by_shard_and_item(examples, self._shards):
            yield self._batch(examples.take(places), shard)

    def only_batch(self, examples: Examples, item: Item) -> Batch:
        for batch in self.batches(examples, [item]):
            return batch
        raise UsageError(f"{item.name} has no training examples")

    def _batch(self, examples: Examples, shard: int) -> Batch:
        feature_set = sets.resolve(self.features, examples.source.analyser)
        of_shard = features(examples, feature_set, shard, self._shards)
        in_use = tuple(self.feature_types(examples).values())
        wanted = examples.rows.tobytes(), in_use
        last = _last_selected.get(of_shard)
        if last is None or last[0] != wanted:
            last = _last_selected[of_shard] = wanted, _select(of_shard, examples.rows, in_use)
        return Batch(examples, examples.items.values, examples.items.codes, last[1], feature_set)

    def asked(self, instances: Instances) -> Iterator[tuple[Ints, Asked]]:
        """The instances' features, a shard at a time, with the places of that shard's instances."""
        source = instances.source
        feature_set = sets.resolve(self.features, source.analyser)
        # A large corpus is sharded as the training data is, so that a run's portion needs only one shard of each.
        shards = self._shards if len(source.corpus) > SHARD_ROWS else 1
        if source.is_streaming:
            shards = shards_for(len(instances), is_streaming=True)
        for shard, places in _by_shard_and_item(instances, shards):
            own = instances.take(places)
            if source.is_streaming:
                found = features_of_rows(source, feature_set, np.sort(own.rows))
            else:
                found = features(own, feature_set, shard, shards)
            yield places, Asked(own, found.of_rows(own.rows), found.keys)


def _select(of_shard: Features, rows: Ints, types_in_use: Sequence[bool]) -> Selection:
    train = of_shard.of_rows(rows)
    is_kept = np.zeros(len(of_shard.keys), bool)
    is_kept[train.indices] = True
    is_kept &= np.array(types_in_use)[type_of(of_shard.keys)]
    if is_kept.all():
        return Selection(train, of_shard.keys)
    columns = np.where(is_kept, np.cumsum(is_kept, dtype=np.int32) - 1, -1)[train.indices]
    keys = of_shard.keys.compress(is_kept)
    return Selection(with_entries(train, columns >= 0, columns, len(keys)), keys)


def _by_shard_and_item(rows: Examples | Instances, shards: int) -> Iterator[tuple[int, Ints]]:
    for shard, places in groups(shard_of(rows.items, shards)).items():
        yield shard, places[np.argsort(rows.items.codes[places], kind="stable")]


def _types_named(given: str | None, known: list[str]) -> list[str]:
    return [one_of("feature type", name, known) for name in (given or "").split("+") if name]
