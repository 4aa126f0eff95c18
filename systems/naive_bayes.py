"""Naive Bayes over the features that are present."""

import numpy as np

from senseval.systems.answers import Answers
from senseval.systems.base import Row, within
from senseval.systems.features.batches import Batch, FeatureSystem
from senseval.systems.features.sparse import row_of_entries
from senseval.systems.ranking import logistic, winners
from senseval.tasks.corpus.instances import Instances
from senseval.tasks.util.arrays import Floats
from senseval.tasks.util.errors import one_of

DEFAULT_K = {"multinomial": 0.4, "textbook": 0.001}
_SENSES_EXPLAINED = 4
_ALMOST_ZERO = 1e-200


class NaiveBayes(FeatureSystem):
    """argmax of log P(sense) + the sum of log P(feature | sense), with add-k smoothing."""

    def __init__(
        self,
        k: float | None = None,
        event: str = "multinomial",
        features: str = "paper",
        only: str | None = None,
        without: str | None = None,
    ) -> None:
        super().__init__(features, only, without)
        self.event = one_of("event", event, list(DEFAULT_K))
        # With k = 0 every sense is often impossible; the limit prefers the one with the fewest zeros.
        self.k = max(_ALMOST_ZERO, DEFAULT_K[event] if k is None else within("k", k, 0, 1e9))

    def _estimates(self, batch: Batch) -> tuple[Floats, Floats]:
        """Items by sense rank: P(sense), and the denominator of P(feature | sense)."""
        labels = batch.labels
        shape = len(batch.items), labels.shape[1]
        rows = row_of_entries(labels)
        cells = batch.train_items[rows] * shape[1] + labels.indices
        examples = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        priors = examples / examples.sum(axis=1, keepdims=True)
        if self.event == "textbook":
            return priors, examples + 2 * self.k
        item_of_feature = np.zeros(batch.train.shape[1], np.int32)
        item_of_feature[batch.train.indices] = np.repeat(batch.train_items, np.diff(batch.train.indptr))
        vocabulary = np.maximum(np.bincount(item_of_feature, minlength=shape[0]), 1)
        features = np.bincount(cells, np.diff(batch.train.indptr)[rows], shape[0] * shape[1]).reshape(shape)
        return priors, features + self.k * vocabulary[:, None]

    def log_joint(self, batch: Batch) -> Floats:
        """Instances by sense rank. Features that training never saw for the item are left out."""
        priors, denominators = self._estimates(batch)
        # Every feature starts at the probability of an unseen one, and its counts add a sparse gain to that.
        gains = batch.counts.astype(float)
        gains.data = np.log1p(gains.data / self.k)
        with np.errstate(divide="ignore"):
            log_priors, unseen = np.log(priors), np.log(self.k / denominators)
        present = np.diff(batch.test.indptr)[:, None]
        scores: Floats = (batch.test @ gains).toarray()
        scores += log_priors[batch.test_items]
        scores += present * unseen[batch.test_items]
        return scores

    def answer(self, batch: Batch) -> Answers:
        ranks, margins = winners(self.log_joint(batch))
        # The posterior is nearly always 1, since features are far from independent; the scaled margin is not.
        feature_counts = np.maximum(np.diff(batch.test.indptr), 1)
        return Answers.ranked(batch.options, ranks, logistic(margins / feature_counts**0.5))

    def explain_instance(self, instance: Instances) -> list[Row]:
        """Each feature's probability under the likeliest senses, the most telling first."""
        batch = self.only_batch(instance)
        (priors,), (denominators,) = self._estimates(batch)
        joint = self.log_joint(batch)[0]
        ranks = [rank for rank in np.argsort(-joint, kind="stable").tolist() if priors[rank]][:_SENSES_EXPLAINED]
        posterior = np.exp(joint - joint.max())
        likelihoods = (batch.counts[batch.test.indices].toarray() + self.k) / denominators
        names = batch.feature_names()

        def row(type: str, feature: str, values: Floats) -> Row:
            return {"type": type, "feature": feature} | {
                f"P({batch.senses[0][rank]})": float(values[rank]) for rank in ranks
            }

        winner, runner_up = ranks[0], ranks[:2][-1]
        order = np.argsort(likelihoods[:, runner_up] / likelihoods[:, winner], kind="stable")
        evidence = [row(*names[batch.test.indices[at]], likelihoods[at]) for at in order]
        return [row("posterior", "", posterior / posterior.sum()), row("prior", "", priors), *evidence]
