"""A task made ready to run: its splits for one seed, and the key that judges them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from senseval.tasks.arrays import Ints
from senseval.tasks.errors import DataError, UsageError, counted
from senseval.tasks.files import digest
from senseval.tasks.keys import KeyFile
from senseval.tasks.labelling import key_of, line_ids
from senseval.tasks.loading import LoadedTask
from senseval.tasks.splits import HELD_OUT_FOLDS, Split, assign_folds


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
        examples = loaded.examples
        if folds is None and loaded.test is not None:
            return Evaluation(loaded, seed, [Split(examples, loaded.test)], loaded.test_ids, loaded.key, "official")
        if folds is not None and folds < 2:
            raise UsageError("cross-validation needs at least 2 folds")
        if not len(examples):
            raise UsageError(f"the task {loaded.task.name!r} has no training data to cross-validate on")
        # Catalogue corpora are large enough to spare a test set; users' data is cross-validated in full.
        held_out = folds is None and loaded.task.instances is not None
        fold_of = np.full(len(examples), -1)
        fold_of[loaded.testable] = assign_folds(examples.take(loaded.testable), folds or HELD_OUT_FOLDS, seed)
        tested = range(1 if held_out else int(fold_of.max()) + 1)
        if fold_of.max() < 1:
            raise DataError(f"the task {loaded.task.name!r} has too few distinct examples to split")
        order: Ints = np.concatenate([np.flatnonzero(fold_of == fold) for fold in tested])
        all_ids = line_ids(examples.source.corpus, loaded.rule == "unified")
        ids = list(map(all_ids.__getitem__, examples.rows[order].tolist()))
        splits = [Split.holding_out(examples, fold_of == fold) for fold in tested]
        key = key_of(f"the key of {loaded.task.name}", ids, examples.labels.take(order))
        return Evaluation(loaded, seed, splits, ids, key, "held-out" if held_out else f"{len(splits)}-fold")

    @staticmethod
    def within_training(loaded: LoadedTask, seed: int, folds: int) -> "Evaluation":
        """Cross-validation that never touches the test set, be it official or held out."""
        if loaded.test is None and loaded.task.instances is not None:
            kept = np.isin(loaded.examples.rows, Evaluation.of(loaded, seed).splits[0].labelled.rows)
            loaded = replace(
                loaded,
                examples=loaded.examples.take(kept),
                testable=loaded.testable[kept],
                fingerprint=digest(loaded.fingerprint, "without the held-out part"),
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
        if self.scheme != "official" and self.loaded.test is not None:
            notes.append("these scores come from cross-validation on the training data, not from the test set")
        if copied := self.overlap():
            notes.append(
                f"{counted(len(copied), 'test instance')} with the same sentence and target as a training "
                f"instance (first: {copied[0]})"
            )
        return notes
