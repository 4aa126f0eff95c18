"""The base of the systems that learn from a feature set."""

from collections.abc import Iterator, Sequence

import numpy as np

from senseval.systems.base import BuiltIn
from senseval.systems.features import sets
from senseval.systems.features.batches import Asked, Batch
from senseval.systems.features.matrix import Features, features, type_of
from senseval.systems.features.sparse import Matrix, with_entries
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Hashes, Ints
from senseval.tasks.util.errors import UsageError, one_of


class FeatureSystem(BuiltIn):
    """`only` and `without` name feature types, joined by `+`."""

    features: str

    def __init__(self, features: str = "paper", only: str | None = None, without: str | None = None) -> None:
        self.features = one_of("feature set", features, sets.NAMES)
        self.only, self.without = only, without

    def check(self, examples: Examples) -> None:
        self.feature_types(examples)

    def feature_types(self, instances: Instances | Examples) -> dict[str, bool]:
        """The types of the feature set, and whether each is in use."""
        names = list(sets.FEATURE_SETS[sets.resolve(self.features, instances.source.analyser)])
        only, without = _types_named(self.only, names), _types_named(self.without, names)
        return {name: (name in only or not only) and name not in without for name in names}

    def batches(self, examples: Examples, items: Sequence[Item] | None = None) -> Iterator[Batch]:
        """Batches of the items that have examples."""
        if items is not None:
            examples = examples.take(examples.items.array(set(items).__contains__))
        feature_set = sets.resolve(self.features, examples.source.analyser)
        in_use = list(self.feature_types(examples).values())
        for places, found in features(examples, feature_set):
            own = examples.take(places)
            # Naive Bayes and both decision lists count the same examples. Sharing that saves a fifth of their run.
            wanted, memo = (found, own.rows.tobytes(), own.candidates, in_use), examples.source.memo
            last, batch = memo.get(Batch, (None, None))
            if last != wanted:
                batch = Batch(own, own.items.values, own.items.codes, *_select(found, own.rows, in_use), feature_set)
                memo[Batch] = wanted, batch
            yield batch

    def only_batch(self, examples: Examples, item: Item) -> Batch:
        for batch in self.batches(examples, [item]):
            return batch
        raise UsageError(f"{item.name} has no training examples")

    def asked(self, instances: Instances) -> Iterator[tuple[Ints, Asked]]:
        """The places of some of the instances, with their features, until all have had their turn."""
        for places, found in features(instances, sets.resolve(self.features, instances.source.analyser)):
            own = instances.take(places)
            yield places, Asked(own, found.of_rows(own.rows), found.keys)


def _select(found: Features, rows: Ints, types_in_use: Sequence[bool]) -> tuple[Matrix, Hashes]:
    """Some rows, over only the columns that they use; and those columns' keys."""
    train = found.of_rows(rows)
    is_kept = np.zeros(len(found.keys), bool)
    is_kept[train.indices] = True
    is_kept &= np.array(types_in_use)[type_of(found.keys)]
    if is_kept.all():
        return train, found.keys
    columns = np.where(is_kept, np.cumsum(is_kept, dtype=np.int32) - 1, -1)[train.indices]
    keys = found.keys.compress(is_kept)
    return with_entries(train, columns >= 0, columns, len(keys)), keys


def _types_named(given: str | None, known: list[str]) -> list[str]:
    return [one_of("feature type", name, known) for name in (given or "").split("+") if name]
