"""Dividing a task's labelled instances into training, development and test sets."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from senseval.tasks.corpus.instances import Examples
from senseval.tasks.loading import LoadedTask
from senseval.tasks.splits import assign_folds
from senseval.tasks.util.arrays import Column, Flags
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
        train, development_size = _apart(train, test), development_size / (1 - test_size)
    train = _without_copies(train, test, "test")
    if not development_size:
        return Partition(train, None, test)
    development = train.take(_share(train, development_size, seed))
    return Partition(_without_copies(_apart(train, development), development, "development"), development, test)


def letters(text: str) -> str:
    """What two copies of a sentence share, however they are spaced, cased and punctuated."""
    return re.sub(r"[\W_]+", "", text.casefold())


def sentences(examples: Examples) -> list[str]:
    """The letters of each example's sentence."""
    text = examples.source.corpus.text
    starts, stops = text.sentence_bounds(examples.source.corpus.heads[examples.rows])
    bounds = Column.of(zip(starts.tolist(), stops.tolist(), strict=True))
    return bounds.map(lambda pair: letters("".join(text.slice(*pair)))).tolist()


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


def _apart(examples: Examples, others: Examples) -> Examples:
    return examples.take(~np.isin(examples.rows, others.rows)) if examples.source is others.source else examples


def _without_copies(train: Examples, held_out: Examples, name: str) -> Examples:
    """Less the examples that show a held-out sentence of their own word; in a lexical sample, anywhere in a context."""
    secret = set(zip((item.lemma for item in held_out.items.tolist()), sentences(held_out), strict=True))
    shown = ([one] for one in sentences(train)) if train.source.corpus.running_text else _contexts(train)
    pairs = zip(train.items.tolist(), shown, strict=True)
    is_copy = np.array([any((item.lemma, sentence) in secret for sentence in own) for item, own in pairs], bool)
    if is_copy.any():
        log.warning("%s left out, for repeating a %s sentence", counted(int(is_copy.sum()), "training example"), name)
    return train.take(~is_copy)


def _contexts(examples: Examples) -> Iterator[list[str]]:
    """The letters of each sentence in each example's context."""
    text = examples.source.corpus.text
    firsts, lasts = np.searchsorted(text.sentence_starts, examples.source.corpus.context_bounds(examples.rows))
    for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
        bounds = pairwise(text.sentence_starts[first : last + 1].tolist())
        yield [letters("".join(text.slice(start, stop))) for start, stop in bounds]
