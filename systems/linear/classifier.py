"""`linear`: one ridge classifier per item over length-normalised feature types, drawn towards the inventory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.base import Need, State, within
from senseval.systems.features.batches import Batch, matching
from senseval.systems.features.matrix import type_of
from senseval.systems.features.sparse import Matrix, over_columns, row_of_entries, rows_between
from senseval.systems.features.system import FeatureSystem
from senseval.systems.lesk.variants import Lesk
from senseval.systems.linear import ridge
from senseval.systems.linear.item_models import ItemModel, PackedModels, feature_values, packed
from senseval.systems.linear.settings import LEXICAL_SAMPLE, NEW_MULTIWORD, RUNNING_TEXT, Settings
from senseval.systems.ranking import logistic, require_finite, winners
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Column, Floats, Hashes, Ints, distinct, groups

_PRIOR_DECAY = 1.2
_CONFIDENCE_SLOPE, _EVEN_ODDS = 2.0, 0.5

Choices = Column[tuple[Item, Senses]]


@dataclass(frozen=True, eq=False)
class Design:
    """What the classifiers learn from. Its rows are sorted by item."""

    train: ridge.Vectors
    items: Ints
    labels: Matrix
    scales: Floats
    """The square root of each row's weight. Its vectors are already multiplied by this."""

    def joined(self, other: Design) -> Design:
        items = np.concatenate([self.items, other.items])
        order = np.argsort(items, kind="stable")
        features = sparse.vstack([self.train.sparse, other.train.sparse], format="csr")[order]
        train = ridge.Vectors(features, np.vstack([self.train.dense, other.train.dense])[order])
        labels = sparse.vstack([self.labels, other.labels], format="csr")[order]
        return Design(train, items[order], labels, np.concatenate([self.scales, other.scales])[order])


class Problem(NamedTuple):
    """One item's regression, over only the features of its examples."""

    keys: Hashes
    train: ridge.Vectors
    targets: Floats


class Question(NamedTuple):
    """One item's instances, over only the features that its model knows."""

    model: ItemModel
    places: Ints
    test: ridge.Vectors
    columns: Ints
    """The place of each of those features in the model."""


class Linear(FeatureSystem):
    """A regularised linear classifier per item, on a rich feature set."""

    uses = (Need.TRAINING, Need.INVENTORY)

    def __init__(
        self, penalty: float = 1.0, features: str = "rich", only: str | None = None, without: str | None = None
    ) -> None:
        super().__init__(features, only, without)
        self.penalty = within("penalty", penalty, 1e-3, 1e9)

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        type_names = list(self.feature_types(examples))
        self.adopt_settings(examples.source.corpus.running_text, type_names, examples.foreign is not None)
        wanted = examples.items.values if items is None else items
        ambiguous = [item for item in wanted if len(examples.candidates[item]) > 1]
        for lesk, _ in self._overlaps_for(examples):
            lesk.fit(examples, ambiguous)
        multiwords = examples.source.multiwords
        pairs = zip(examples.items.tolist(), examples.rows.tolist(), strict=True) if multiwords else ()
        self._seen_multiwords = {_pair_name(item, multiwords[row]) for item, row in pairs if row in multiwords}
        self.models: dict[Item, ItemModel] | PackedModels = {}
        for batch in self.batches(examples, ambiguous):
            self.models.update(self.learn(batch))

    def settings_for(self, running_text: bool, foreign: bool) -> Settings:
        """They go by the kind of the training data."""
        return RUNNING_TEXT if running_text else LEXICAL_SAMPLE

    def adopt_settings(self, running_text: bool, type_names: list[str], foreign: bool = False) -> None:
        self._kind = {"running_text": running_text, "type_names": type_names, "foreign": foreign}
        self.settings = self.settings_for(running_text, foreign)
        self.type_weights: Floats = np.array([self.settings.type_weight(name) for name in type_names])
        self._overlaps = [(Lesk(variant), weight) for variant, weight in self.settings.overlaps]

    def _overlaps_for(self, rows: Examples | Instances) -> list[tuple[Lesk, float]]:
        return self._overlaps if rows.source.inventory.has_glosses else []

    def learn(self, batch: Batch) -> dict[Item, ItemModel]:
        return {
            item: ItemModel.of(keys, train, ridge.solve(train, targets, self.penalty))
            for item, (keys, train, targets) in self.problems(batch)
        }

    def problems(self, batch: Batch) -> Iterator[tuple[Item, Problem]]:
        design = self.design(batch)
        labels = design.labels.astype(bool).toarray()
        starts = np.searchsorted(design.items, np.arange(len(batch.items) + 1)).tolist()
        for item, senses, (start, stop) in zip(batch.items, batch.senses, pairwise(starts), strict=True):
            if start == stop:
                continue
            rows = rows_between(design.train.sparse, start, stop)
            columns = distinct(rows.indices)
            train = ridge.Vectors(over_columns(rows, columns), design.train.dense[start:stop])
            # The classifier learns what the prior gets wrong, so with few examples it stays near it.
            targets = labels[start:stop, : len(senses)] - self.prior(item, batch.examples.candidates)
            yield item, Problem(batch.keys[columns], train, targets * design.scales[start:stop, None])

    def design(self, batch: Batch) -> Design:
        train = ridge.Vectors(self.weighted(batch.train, batch.keys), self.dense(batch.examples))
        return Design(train, batch.train_items, batch.labels, np.ones(len(batch.examples)))

    def weighted(self, matrix: Matrix, keys: Hashes) -> Matrix:
        values = feature_values(row_of_entries(matrix), type_of(keys)[matrix.indices], self.type_weights)
        return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)

    def dense(self, rows: Examples | Instances) -> Floats:
        return np.full((len(rows), 1), self.settings.intercept**0.5)

    def prior(self, item: Item, candidates: Candidates) -> Floats:
        return prior_scores(len(candidates.listed(item)), len(candidates[item]), self.settings)

    def predict(self, instances: Instances) -> Answers:
        choices = instances.choices()
        scores = self.untrained_scores(instances, choices)
        for _, (model, places, test, columns) in self.questions(instances):
            fitted = test.sparse @ model.weights(columns) + test.dense @ model.dense_weights
            scores[places, : fitted.shape[1]] += fitted
        return answers_by(scores, instances, choices)

    def questions(self, instances: Instances) -> Iterator[tuple[Item, Question]]:
        known = np.flatnonzero(instances.items.array(self.models.__contains__))
        for places, asked in self.asked(instances.take(known)):
            # A type's weight is shared among all its features, counting those that training never saw.
            features = self.weighted(asked.matrix, asked.keys)
            dense, items = self.dense(asked.instances), asked.instances.items
            for code, rows in groups(items.codes).items():
                item = items.values[code]
                model = self.models[item]
                test, columns = matching(rows_between(features, rows[0], rows[-1] + 1), asked.keys, model.keys)
                yield item, Question(model, known[places[rows]], ridge.Vectors(test, dense[rows]), columns)

    def untrained_scores(self, instances: Instances, choices: Choices) -> Floats:
        """Instances by sense rank: the prior, and the evidence that does not come from the classifiers."""
        source = instances.source
        priors = np.zeros((len(choices.values), max(len(senses) for _, senses in choices.values) or 1))
        for row, (item, _) in zip(priors, choices.values, strict=True):
            row[: len(instances.candidates[item])] = self.prior(item, instances.candidates)
        scores: Floats = priors[choices.codes]
        has_choice = choices.array(lambda pair: len(pair[1]) > 1)
        if has_choice.any():
            ambiguous, their_choices = instances.take(has_choice), choices.take(has_choice).compact()
            for lesk, weight in self._overlaps_for(ambiguous):
                scores[has_choice] += weight * np.log1p(np.maximum(lesk.scores(ambiguous, their_choices), 0))
        for place, row in enumerate(instances.rows.tolist() if source.multiwords else ()):
            (item, candidates), multiword = choices[place], source.multiwords.get(row)
            is_new = multiword and _pair_name(item, multiword) not in self._seen_multiwords
            if multiword and is_new and (senses := source.inventory.senses(multiword)):
                scores[place, candidates.index(senses[0])] += NEW_MULTIWORD
        return scores

    def state(self) -> State:
        return {
            "kind": self._kind,
            "type_weights": self.type_weights,
            "overlaps": [lesk.state() for lesk, _ in self._overlaps],
            "multiwords": sorted(self._seen_multiwords),
            "models": packed(self.models),
        }

    def restore(self, state: State) -> None:
        self.adopt_settings(**state["kind"])
        self.type_weights, self._seen_multiwords = state["type_weights"], set(state["multiwords"])
        for (lesk, _), own in zip(self._overlaps, state["overlaps"], strict=True):
            lesk.restore(own)
        self.models = PackedModels(state["models"], self.type_weights)


def answers_by(scores: Floats, instances: Instances, choices: Choices) -> Answers:
    require_finite(scores)
    options = choices.map(lambda pair: pair[1])
    scores[np.arange(scores.shape[1]) >= options.array(len, int)[:, None]] = -np.inf
    ranks, margins = winners(scores)
    # The winner's own score adds to its margin: both are low where the context is unfamiliar.
    strength = margins + np.where(ranks >= 0, scores.max(axis=1), 0)
    # With no rival there is no margin, and only the number of examples tells how sure a sense is.
    only_sense = instances.items.array(instances.candidates.most_confidence, float)
    confidence = np.where(np.isinf(margins), only_sense, logistic(_CONFIDENCE_SLOPE * (strength - _EVEN_ODDS)))
    return Answers.ranked(options, ranks, confidence)


def prior_scores(listed: int, senses: int, settings: Settings) -> Floats:
    """Shares that fall with the inventory's order; senses that it does not list get none."""
    shares = np.zeros(senses)
    shares[:listed] = np.arange(1, listed + 1) ** -_PRIOR_DECAY
    return shares / shares.sum() * settings.prior if listed else shares


def _pair_name(item: Item, multiword: Item) -> str:
    return f"{item.lemma} {item.pos} {multiword.name}"
