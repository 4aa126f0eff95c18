"""A task made ready to run: its splits for one seed, and the key that judges them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.matching import key_of, line_ids
from senseval.tasks.loading import LoadedTask
from senseval.tasks.splits import HELD_OUT_FOLDS, Split, assign_folds
from senseval.tasks.util.errors import DataError, UsageError, counted
from senseval.tasks.util.files import digest


@dataclass(frozen=True, eq=False)
class Evaluation:
    loaded: LoadedTask
    seed: int
    splits: list[Split]
    ids: list[str]
    """How each answer line starts, for the splits' test instances in a row."""
    key: KeyFile | None
    scheme: str
    """`official`, `held-out` or, for cross-validation, `5-fold`."""
    share: float = 1.0
    """How much of the training data the splits keep."""

    @staticmethod
    def of(loaded: LoadedTask, seed: int, folds: int | None = None) -> "Evaluation":
        """The official split. With `folds`, or with no test set, a split of the training data."""
        examples, pool = loaded.examples, loaded.pool
        if folds is None and loaded.test is not None:
            return Evaluation(loaded, seed, [Split(examples, loaded.test)], loaded.test_ids, loaded.key, "official")
        if folds is not None and folds < 2:
            raise UsageError("cross-validation needs at least 2 folds")
        if not len(examples):
            raise UsageError(f"the task {loaded.task.name!r} has no training data to cross-validate on")
        held_out = folds is None and loaded.task.held_out is not None
        pool = pool if held_out or pool.source is examples.source else examples
        fold_of = assign_folds(pool, folds or HELD_OUT_FOLDS, seed)
        if fold_of.max() < 1:
            raise DataError(f"the task {loaded.task.name!r} has too few distinct examples to split")
        tested = [np.flatnonzero(fold_of == fold) for fold in range(1 if held_out else int(fold_of.max()) + 1)]
        splits = [Split(_apart_from(examples, part), part.unlabelled()) for part in map(pool.take, tested)]
        order = np.concatenate(tested)
        ids = line_ids(pool.source.corpus, loaded.rule == "unified", rows=pool.rows[order])
        key = key_of(f"the key of {loaded.task.name}", ids, pool.labels.take(order))
        return Evaluation(loaded, seed, splits, ids, key, "held-out" if held_out else f"{len(splits)}-fold")

    @staticmethod
    def within_training(loaded: LoadedTask, seed: int, folds: int) -> "Evaluation":
        """Cross-validation that never touches the test set, be it official or held out."""
        if loaded.task.held_out is not None:
            tested = Evaluation.of(loaded, seed).splits[0].instances
            examples, pool = _apart_from(loaded.examples, tested), _apart_from(loaded.pool, tested)
            loaded = replace(
                loaded, examples=examples, pool=pool, fingerprint=digest(loaded.fingerprint, "training part")
            )
        return Evaluation.of(loaded, seed, folds)

    @cached_property
    def fingerprint(self) -> str:
        seeded = self.scheme != "official" or self.share < 1
        return digest(self.loaded.fingerprint, self.scheme, self.share, self.seed if seeded else None)

    def overlap(self) -> list[str]:
        """The test instances whose sentence and target also occur in their training data."""
        copied = []
        for split in (split for split in self.splits if len(split.labelled)):
            test, train = split.instances, split.labelled
            seen = np.isin(test.source.text_keys[test.rows], train.source.text_keys[train.rows])
            copied += test.take(seen).ids
        return copied

    def notes(self) -> list[str]:
        notes = list(self.loaded.notes)
        train, test = self.splits[0].labelled.items.values, self.splits[0].instances.items.values
        if train and set(train).isdisjoint(test):
            notes.append(f"no test item has training data: training has {train[0].name!r}, the test {test[0].name!r}")
        if self.scheme.endswith("fold") and self.loaded.task.test is not None:
            notes.append("these scores come from cross-validation on the training data, not from the test set")
        if copied := self.overlap():
            notes.append(
                f"{counted(len(copied), 'test instance')} with the same sentence and target as a training "
                f"instance (first: {copied[0]})"
            )
        return notes


def _apart_from(examples: Examples, tested: Examples | Instances) -> Examples:
    return examples.take(~np.isin(examples.rows, tested.rows)) if examples.source is tested.source else examples
