"""Any scikit-learn classifier, trained once per item on one of our feature sets."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
lazy from sklearn.base import clone
lazy from sklearn.utils import get_tags

from senseval.systems.answers import Answers
from senseval.systems.features.batches import matching
from senseval.systems.features.sparse import over_columns, row_of_entries
from senseval.systems.features.system import FeatureSystem
from senseval.systems.ranking import logistic, require_finite, winners
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Floats, Hashes, Ints, distinct, groups


class Classifier(FeatureSystem):
    """Wraps a scikit-learn estimator. Items with one training sense get that sense."""

    def __init__(
        self,
        estimator: Any,
        features: str = "paper",
        only: str | None = None,
        without: str | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__(features, only, without)
        self.estimator, self.seed = estimator, seed

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        self._fitted: dict[Item, tuple[Hashes, Any]] = {}
        self._constant: dict[Item, tuple[int, float]] = {}
        for batch in self.batches(examples, items):
            for code, rows in groups(batch.train_items).items():
                item, labels = batch.items[code], batch.labels[rows]
                # An example with several senses is repeated, once for each.
                train = batch.train[rows[row_of_entries(labels)]]
                columns = distinct(train.indices)
                if len(distinct(labels.indices)) == 1 or not len(columns):
                    counts = np.bincount(labels.indices)
                    self._constant[item] = int(counts.argmax()), counts.max() / (counts.sum() + 1)
                else:
                    model = self._seeded_copy()
                    model.fit(_as_input(over_columns(train, columns), model), labels.indices)
                    self._fitted[item] = batch.keys[columns], model

    def _seeded_copy(self) -> Any:

        model = clone(self.estimator)
        unseeded = [
            name for name, value in model.get_params().items() if name.endswith("random_state") and value is None
        ]
        return model.set_params(**dict.fromkeys(unseeded, self.seed % 2**32))

    def predict(self, instances: Instances) -> Answers:
        ranks, confidence = np.full(len(instances), -1), np.full(len(instances), np.nan)
        for places, asked in self.asked(instances):
            for code, rows in groups(asked.instances.items.codes).items():
                item, own = asked.instances.items.values[code], places[rows]
                if item in self._constant:
                    ranks[own], confidence[own] = self._constant[item]
                elif item in self._fitted:
                    keys, model = self._fitted[item]
                    test, columns = matching(asked.matrix[rows], asked.keys, keys)
                    widened = sparse.csr_array((test.data, columns[test.indices], test.indptr), (len(rows), len(keys)))
                    ranks[own], confidence[own] = _classify(model, _as_input(widened, model))
        return Answers.ranked(instances.items.map(instances.candidates.__getitem__), ranks, confidence)


def _as_input(features: Any, model: Any) -> Any:
    """Many estimators take only 32-bit indexes, and some no sparse matrix at all."""

    parts = features.data, features.indices.astype(np.int32), features.indptr.astype(np.int32)
    matrix = sparse.csr_matrix(parts, features.shape, dtype=float)
    return matrix if get_tags(model).input_tags.sparse else matrix.toarray()


def _classify(model: Any, test: Any) -> tuple[Ints, Floats | float]:
    ranks = model.predict(test)
    if hasattr(model, "predict_proba"):
        probabilities = model.predict_proba(test)
        require_finite(probabilities)
        return ranks, probabilities.max(axis=1)
    if hasattr(model, "decision_function"):
        values = model.decision_function(test)
        # With two senses, scikit-learn gives only the second one's value.
        _, margins = winners(np.column_stack([-values, values]) if values.ndim == 1 else values)
        return ranks, logistic(margins)
    return ranks, np.nan
