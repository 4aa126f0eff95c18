"""`linear`: one ridge classifier per item over length-normalised feature types, drawn towards the inventory."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.base import Need, within
from senseval.systems.features.batches import Batch, FeatureSystem
from senseval.systems.features.matrix import type_of
from senseval.systems.features.sparse import Matrix, row_of_entries
from senseval.systems.lesk.variants import Lesk
from senseval.systems.linear import ridge
from senseval.systems.linear.settings import LINEAR, NEW_MULTIWORD, Settings
from senseval.systems.ranking import logistic, winners
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Column, Floats, Ints

_PRIOR_DECAY = 1.2
_CONFIDENCE_SLOPE, _EVEN_ODDS = 2.0, 0.5


@dataclass(frozen=True, eq=False)
class Design:
    """What the classifiers learn from and are asked about. Training rows are sorted by item."""

    train: ridge.Vectors
    items: Ints
    labels: Matrix
    test: ridge.Vectors
    bonus: Floats
    """Test rows by sense rank: evidence that does not come from training."""


class Linear(FeatureSystem):
    """A regularised linear classifier per item, on a rich feature set."""

    uses = (Need.TRAINING, Need.INVENTORY)
    answers_unseen_items = True
    settings = LINEAR

    def __init__(
        self, penalty: float = 1.0, features: str = "rich", only: str | None = None, without: str | None = None
    ) -> None:
        super().__init__(features, only, without)
        self.penalty = within("penalty", penalty, 1e-3, 1e9)

    def answer(self, batch: Batch) -> Answers:
        is_running_text = batch.instances.source.corpus.running_text
        settings = self.settings.running_text if is_running_text else self.settings.lexical_sample
        choices = batch.instances.choices()
        design = self.design(batch, choices, settings)
        scores = design.bonus
        codes = np.arange(len(batch.items) + 1)
        train_starts = np.searchsorted(design.items, codes).tolist()
        test_starts = np.searchsorted(batch.test_items, codes).tolist()
        labels = design.labels.astype(bool).toarray()
        for code, (item, senses) in enumerate(zip(batch.items, batch.senses, strict=True)):
            train = slice(train_starts[code], train_starts[code + 1])
            test = slice(test_starts[code], test_starts[code + 1])
            prior = prior_scores(len(batch.examples.candidates.listed(item)), len(senses), settings)
            scores[test, : len(senses)] += prior
            if len(senses) > 1 and train.stop > train.start:
                # The classifier learns what the prior gets wrong, so with few examples it stays near it.
                targets = labels[train, : len(senses)] - prior
                fitted = ridge.predict(design.train.rows(train), design.test.rows(test), targets, self.penalty)
                scores[test, : len(senses)] += fitted
        options = choices.map(lambda pair: pair[1])
        scores[np.arange(scores.shape[1]) >= options.array(len, int)[:, None]] = -np.inf
        ranks, margins = winners(scores)
        # The winner's own score adds to its margin: both are low where the context is unfamiliar.
        strength = margins + np.where(ranks >= 0, scores.max(axis=1), 0)
        return Answers.ranked(options, ranks, logistic(_CONFIDENCE_SLOPE * (strength - _EVEN_ODDS)))

    def design(self, batch: Batch, choices: Column[tuple[Item, Senses]], settings: Settings) -> Design:
        weights = np.array([settings.type_weight(name) for name in batch.type_names])

        def vectors(matrix: Matrix, whole: Matrix, whole_types: Ints) -> ridge.Vectors:
            # Each type's features get the same length together, counting those that training never saw.
            sizes = np.bincount(row_of_entries(whole) * len(weights) + whole_types[whole.indices])
            types = batch.types[matrix.indices]
            values = np.sqrt(weights[types] / sizes[row_of_entries(matrix) * len(weights) + types])
            scaled = sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
            return ridge.Vectors(scaled, np.full((matrix.shape[0], 1), settings.intercept**0.5))

        train = vectors(batch.train, batch.train, batch.types)
        test = vectors(batch.test, batch.whole_test, type_of(batch.whole_test_keys))
        return Design(train, batch.train_items, batch.labels, test, _bonus(batch, choices, settings))


def prior_scores(listed: int, senses: int, settings: Settings) -> Floats:
    """Shares that fall with the inventory's order; senses that it does not list get none."""
    shares = np.zeros(senses)
    shares[:listed] = np.arange(1, listed + 1) ** -_PRIOR_DECAY
    return shares / shares.sum() * settings.prior if listed else shares


def _bonus(batch: Batch, choices: Column[tuple[Item, Senses]], settings: Settings) -> Floats:
    source = batch.instances.source
    bonus = np.zeros((len(choices), max(len(senses) for _, senses in choices.values) or 1))
    if source.inventory.has_glosses:
        for variant, weight in settings.overlaps:
            bonus += weight * np.log1p(np.maximum(Lesk(variant).scores(batch.instances, choices), 0))
    if source.multiwords:
        trained = batch.examples.source.multiwords
        seen = {trained[row] for row in batch.examples.rows.tolist() if row in trained}
        for place, row in enumerate(batch.instances.rows.tolist()):
            multiword = source.multiwords.get(row)
            if multiword and multiword not in seen and (senses := source.inventory.senses(multiword)):
                _, candidates = choices[place]
                bonus[place, candidates.index(senses[0])] += NEW_MULTIWORD
    return bonus
