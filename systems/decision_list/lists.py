"""Martinez and Agirre's two decision lists (2001), after Yarowsky (1994)."""

import math

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers, evenly
from senseval.systems.base import Row, within
from senseval.systems.decision_list.arithmetic import Rules
from senseval.systems.features.batches import Batch
from senseval.systems.features.counting import CountingSystem, Counts, Evidence
from senseval.systems.features.sparse import count_together, row_of_entries, with_entries
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.splits import places_within_items
from senseval.tasks.util.arrays import Column, Flags, Floats, Ints, sums_by
from senseval.tasks.util.errors import one_of

FOLDS = 10


class DecisionList(CountingSystem):
    """The heaviest feature that is present decides; with none, the list abstains."""

    def __init__(
        self, ties: str = "first", features: str = "paper", only: str | None = None, without: str | None = None
    ) -> None:
        super().__init__(features, only, without)
        self.ties = one_of("ties", ties, ("first", "split"))

    def kept_types(self, batch: Batch) -> Flags:
        """Items by feature type: which types each item's list is made of."""
        return np.ones((len(batch.items), len(batch.type_names)), bool)

    def learn(self, batch: Batch) -> Counts:
        kept = self.kept_types(batch)[batch.item_of_features, batch.types]
        if kept.all():
            return Counts(batch.items, batch.keys, batch.counts)
        return Counts(batch.items, batch.keys[kept], batch.counts[kept])

    def answer(self, evidence: Evidence) -> Answers:
        rules, size = Rules.of(evidence.counts), len(evidence.options)
        present = row_of_entries(evidence.present), evidence.present.indices
        rows, fired = rules.decide(*present)
        ranks, confidence = np.full(size, -1), np.full(size, np.nan)
        ranks[rows], confidence[rows] = rules.senses[fired], rules.odds[fired] / (1 + rules.odds[fired])
        if self.ties == "first":
            return Answers.ranked(evidence.options, ranks, confidence)
        tied: list[set[int]] = [set() for _ in ranks]
        rows, fired = rules.heaviest(*present)
        for row, rank in zip(rows.tolist(), rules.senses[fired].tolist(), strict=True):
            tied[row].add(rank)
        pairs = zip(evidence.options.tolist(), tied, strict=True)
        return Answers.of(
            Column.of(evenly([senses[rank] for rank in sorted(its)]) for senses, its in pairs), confidence
        )

    def explain_item(self, examples: Examples, item: Item) -> list[Row]:
        batch = self.only_batch(examples, item)
        return self._listing(batch, np.isin(batch.keys, self.learn(batch).keys))

    def explain_instance(self, examples: Examples, instance: Instances) -> list[Row]:
        """The rules that match; the first is the one that fired."""
        batch = self.only_batch(examples, instance.items[0])
        counts, evidence = self.evidence_for(batch, instance)
        return self._listing(batch, np.isin(batch.keys, counts.keys[evidence.features]))

    def _listing(self, batch: Batch, shown: Flags) -> list[Row]:
        rules, names = Rules.of(batch.counts), batch.feature_names()
        order = rules.in_order()
        # A word that is its own lemma gives the same rule under two types; it is listed once.
        types: dict[tuple[str, str, float, int], list[str]] = {}
        for rule in order[shown[rules.features[order]]].tolist():
            type, words = names[rules.features[rule]]
            sense, weight = batch.senses[0][rules.senses[rule]], math.log(rules.odds[rule])
            types.setdefault((words, sense, weight, int(rules.support[rule])), []).append(type)
        return [
            {"rule": words, "sense": sense, "weight": weight, "support": support, "type": " ".join(own)}
            for (words, sense, weight, support), own in types.items()
        ]


class BestDecisionList(DecisionList):
    """Each item keeps the feature types whose precision alone, by 10-fold cross-validation, is above a threshold."""

    def __init__(
        self,
        threshold: float = 0.85,
        ties: str = "first",
        features: str = "paper",
        only: str | None = None,
        without: str | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__(ties, features, only, without)
        self.threshold, self.seed = within("threshold", threshold, 0, 1), seed

    def kept_types(self, batch: Batch) -> Flags:
        correct, attempted = cross_validate_types(batch, places_within_items(batch.examples, self.seed) % FOLDS)
        kept: Flags = correct / np.maximum(attempted, 1) > self.threshold
        return kept


def cross_validate_types(batch: Batch, folds: Ints) -> tuple[Floats, Floats]:
    """Items by feature type: right answers and attempts of a list of that type alone, pooled over the folds.

    Nothing is retrained: the counts without a fold are the totals minus that fold's counts.
    """
    # A feature of a single example is unknown whenever that example is held out.
    repeated = np.bincount(batch.train.indices, minlength=len(batch.keys)) > 1
    train = with_entries(batch.train, repeated[batch.train.indices])
    rows, type_count = row_of_entries(train), len(batch.type_names)
    columns, features = _columns_by_fold(train.indices, folds[rows], repeated)
    by_fold = sparse.csr_array((train.data, columns, train.indptr), shape=(train.shape[0], len(features)))
    rules = Rules.of(batch.counts[features] - count_together(by_fold, batch.labels))
    # A case is one example, judged by one type of feature.
    cases, fired = rules.decide(rows.astype(np.int64) * type_count + batch.types[train.indices], columns)
    examples, types = np.divmod(cases, type_count)
    right = batch.labels.astype(bool).toarray()[examples, rules.senses[fired]]
    cells, shape = batch.train_items[examples] * type_count + types, (len(batch.items), type_count)
    correct = sums_by(cells, right, shape[0] * shape[1])
    return correct.reshape(shape), np.bincount(cells, minlength=len(correct)).reshape(shape).astype(float)


def _columns_by_fold(features: Ints, folds: Ints, is_used: Flags) -> tuple[Ints, Ints]:
    """A new column for each pair of feature and fold: each entry's column, and each column's feature.

    np.unique would do the same, but would make a run of `dlist-best` a third slower.
    """
    pairs = (np.cumsum(is_used) - 1)[features] * FOLDS + folds
    occurs = np.zeros(int(is_used.sum()) * FOLDS, bool)
    occurs[pairs] = True
    columns = (np.cumsum(occurs, dtype=np.int32) - 1)[pairs]
    return columns, np.flatnonzero(is_used)[np.flatnonzero(occurs) // FOLDS]
