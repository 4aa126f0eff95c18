"""Naive Bayes over the features that are present."""

import numpy as np

from senseval.systems.answers import Answers
from senseval.systems.base import Row, within
from senseval.systems.features.batches import Batch
from senseval.systems.features.counting import CountingSystem, Counts, Evidence
from senseval.systems.features.sparse import row_of_entries
from senseval.systems.ranking import logistic, winners
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Floats, Ints
from senseval.tasks.util.errors import one_of

DEFAULT_K = {"multinomial": 0.4, "textbook": 0.001}
_SENSES_EXPLAINED = 4
_COUNT = "A count is how many of the sense's examples have the feature."
_DENOMINATORS = {
    "multinomial": _COUNT
    + " The denominator is the sum of the sense's counts, plus {k} for each of the word's features.",
    "textbook": _COUNT + " The denominator is the sense's number of examples, plus 2 x {k}.",
}
_SUM = (
    "A sense's log sum adds the natural logarithms of its prior and of each feature that the instance has, and the "
    f"highest wins. Features that training never saw are left out. At most {_SENSES_EXPLAINED} senses are shown."
)
_ALMOST_ZERO = 1e-200


class NaiveBayes(CountingSystem):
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
        vocabulary = np.maximum(np.bincount(batch.item_of_features, minlength=shape[0]), 1)
        features = np.bincount(cells, np.diff(batch.train.indptr)[rows], shape[0] * shape[1]).reshape(shape)
        return priors, features + self.k * vocabulary[:, None]

    def learn(self, batch: Batch) -> Counts:
        priors, denominators = self._estimates(batch)
        with np.errstate(divide="ignore"):
            by_sense = {"log_priors": np.log(priors), "log_unseen": np.log(self.k / denominators)}
        return Counts(batch.items, batch.keys, batch.counts, by_sense)

    def log_joint(self, evidence: Evidence) -> Floats:
        """Instances by sense rank. Features that training never saw for the item are left out."""
        # Every feature starts at the probability of an unseen one, and its counts add a sparse gain to that.
        gains = evidence.counts.astype(float)
        gains.data = np.log1p(gains.data / self.k)
        scores: Floats = (evidence.present @ gains).toarray()
        scores += evidence.by_sense["log_priors"]
        scores += np.diff(evidence.present.indptr)[:, None] * evidence.by_sense["log_unseen"]
        return scores

    def answer(self, evidence: Evidence) -> Answers:
        ranks, margins = winners(self.log_joint(evidence))
        # The posterior is nearly always 1, since features are far from independent; the scaled margin is not.
        feature_counts = np.maximum(np.diff(evidence.present.indptr), 1)
        return Answers.ranked(evidence.options, ranks, logistic(margins / feature_counts**0.5))

    def explain_item(self, examples: Examples, item: Item) -> list[Row]:
        """The priors of the commonest senses, then every feature, those that best tell one sense apart first."""
        batch = self.only_batch(examples, item)
        (priors,), _ = self._estimates(batch)
        ranks = [rank for rank in np.argsort(-priors, kind="stable").tolist() if priors[rank]][:_SENSES_EXPLAINED]
        prior, *features = self._working(batch, np.arange(len(batch.keys)), ranks)
        return [prior, *sorted(features, key=lambda row: -_lead(row))]

    def explain_instance(self, examples: Examples, instance: Instances) -> list[Row]:
        """Each feature's probability under the likeliest senses, the most telling first."""
        batch = self.only_batch(examples, instance.items[0])
        _, evidence = self.evidence_for(batch, instance)
        joint = self.log_joint(evidence)[0]
        ranks = [rank for rank in np.argsort(-joint, kind="stable").tolist() if joint[rank] > -np.inf]
        ranks, posteriors = ranks[:_SENSES_EXPLAINED], np.exp(joint - joint.max())
        posterior: Row = {"type": "posterior", "feature": ""}
        for rank in ranks:
            sense = batch.senses[0][rank]
            posterior |= {
                f"P({sense})": float(posteriors[rank] / posteriors.sum()),
                f"log sum({sense})": float(joint[rank]),
            }
        prior, *features = self._working(batch, evidence.features, ranks)
        winner, runner_up = (f"P({batch.senses[0][rank]})" for rank in (ranks[0], ranks[:2][-1]))
        return [posterior, prior, *sorted(features, key=lambda row: row[runner_up] / row[winner])]

    def _working(self, batch: Batch, columns: Ints, ranks: list[int]) -> list[Row]:
        """The prior's row, then a row for each feature, with each probability's count and denominator."""
        _, (denominators,) = self._estimates(batch)
        names, examples = batch.feature_names(), batch.labels.sum(axis=0)

        def row(type: str, feature: str, counts: Ints, added: float, totals: Floats) -> Row:
            made: Row = {"type": type, "feature": feature}
            for rank in ranks:
                sense, count, total = batch.senses[0][rank], int(counts[rank]), float(totals[rank])
                made |= {
                    f"P({sense})": (count + added) / total,
                    f"count({sense})": count,
                    f"denominator({sense})": total,
                }
            return made

        prior = row("prior", "", examples, 0, np.full(len(examples), float(examples.sum())))
        counted = zip(columns.tolist(), batch.counts[columns].toarray(), strict=True)
        return [prior, *(row(*names[column], counts, self.k, denominators) for column, counts in counted)]

    def for_people(self, rows: list[Row]) -> tuple[list[Row], list[str]]:
        """Each probability is written out as its fraction, so that it can be redone by hand."""
        k = 0 if self.k == _ALMOST_ZERO else self.k

        def cell(row: Row, name: str) -> str:
            of_sense = name.removeprefix("P")
            if row["type"] == "posterior":
                return f"{row[name]:.3g} (log sum {row[f'log sum{of_sense}']:.2f})"
            count = row[f"count{of_sense}"]
            top = f"({count} + {k:g})" if k and row["type"] != "prior" else count
            return f"{top} / {row[f'denominator{of_sense}']:.10g} = {row[name] if count or k else 0:.3g}"

        shown = [
            {"type": row["type"], "feature": row["feature"]}
            | {name: cell(row, name) for name in row if name.startswith("P(")}
            for row in rows
        ]
        return shown, [_DENOMINATORS[self.event].format(k=f"{k:g}"), _SUM]


def _lead(row: Row) -> float:
    """How much likelier a feature is under one sense than under any other."""
    first, *others = sorted((value for name, value in row.items() if name.startswith("P(")), reverse=True)
    return float(first / others[0] if others else first)
