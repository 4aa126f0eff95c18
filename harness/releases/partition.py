"""Dividing a task's labelled instances into training, development and test sets."""

from typing import NamedTuple

import numpy as np

from senseval.tasks.corpus.instances import Examples
from senseval.tasks.corpus.sentences import Quotations, sentences_of
from senseval.tasks.loading import LoadedTask
from senseval.tasks.splits import assign_folds, kept_together
from senseval.tasks.util.arrays import Flags
from senseval.tasks.util.errors import DataError, UsageError, counted, log

DEFAULT_TEST_SIZE = 0.2


class Partition(NamedTuple):
    train: Examples
    development: Examples | None
    test: Examples


def divide(loaded: LoadedTask, seed: int, test_size: float | None, development_size: float) -> Partition:
    """The sizes are shares of the labelled data. With an official test set, that is the training data."""
    if not 0 < (DEFAULT_TEST_SIZE if test_size is None else test_size) < 1 - development_size or development_size < 0:
        raise UsageError("the sizes of the test and development sets are fractions, and must leave some for training")
    train = loaded.examples
    if loaded.test is not None:
        if test_size is not None:
            raise UsageError(f"{loaded.task.name} has a test set of its own, so --test-size does not apply")
        test = _official_test(loaded)
    else:
        test_size = test_size or DEFAULT_TEST_SIZE
        test = loaded.pool.take(_share(loaded.pool, test_size, seed))
        development_size /= 1 - test_size
        log.info("%s", kept_together(loaded.pool))
    train = _without_copies(train, test, "test")
    if not development_size:
        return Partition(train, None, test)
    development = train.take(_share(train, development_size, seed))
    return Partition(_without_copies(train, development, "development"), development, test)


def _official_test(loaded: LoadedTask) -> Examples:
    if loaded.test is None or loaded.test.key is None:
        raise UsageError(f"the test set of {loaded.task.name} has no key; give one with --key")
    instances, labels = loaded.test.instances, loaded.test.labels
    return Examples(instances.source, instances.rows, instances.candidates, labels).take(labels.array(bool))


def _share(examples: Examples, share: float, seed: int) -> Flags:
    """Groups are taken at even steps from the order that deals the folds, which is by item and sense."""
    places = assign_folds(examples, max(1, len(examples)), seed)
    chosen: Flags = np.floor((places + 1) * share + 0.5) > np.floor(places * share + 0.5)
    if chosen.all() or not chosen.any():
        raise DataError(f"there are too few documents or distinct sentences to set {share:.0%} of them apart")
    return chosen


def _without_copies(train: Examples, held_out: Examples, name: str) -> Examples:
    """Less the held-out examples, and those with a held-out sentence: in a lexical sample, anywhere in a context."""
    if train.source is held_out.source:
        train = train.take(~np.isin(train.rows, held_out.rows))
    is_copy = train.copies_of(held_out)
    if not train.source.corpus.running_text:
        secret = Quotations(sentences_of(held_out.source.corpus, held_out.rows))
        is_copy |= secret.are_in_contexts(train.source.corpus, train.rows)
    if is_copy.any():
        log.warning("%s left out, for repeating a %s sentence", counted(int(is_copy.sum()), "training example"), name)
    return train.take(~is_copy)
