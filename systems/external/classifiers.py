"""Any classifier of scikit-learn or NLTK, trained once per item on one of our feature sets."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from scipy import sparse
lazy from sklearn.base import clone
lazy from sklearn.utils import get_tags

from senseval.systems.answers import Answers
from senseval.systems.features.batches import matching
from senseval.systems.features.sparse import Matrix, over_columns, row_of_entries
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
                    self._fitted[item] = batch.keys[columns], self._train(over_columns(train, columns), labels.indices)

    def _train(self, features: Matrix, ranks: Ints) -> Any:
        model = clone(self.estimator)
        unseeded = [
            name for name, value in model.get_params().items() if name.endswith("random_state") and value is None
        ]
        model.set_params(**dict.fromkeys(unseeded, self.seed % 2**32)).fit(_as_input(features, model), ranks)
        return model

    def _classify(self, model: Any, features: Matrix) -> tuple[Ints, Floats | float]:
        return _classify(model, _as_input(features, model))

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
                    ranks[own], confidence[own] = self._classify(model, widened)
        return Answers.ranked(instances.items.map(instances.candidates.__getitem__), ranks, confidence)


class NltkClassifier(Classifier):
    """Its estimator is a function that trains one of NLTK's classifiers on pairs of features and label."""

    def _train(self, features: Matrix, ranks: Ints) -> Any:
        return deepcopy(self.estimator)(list(zip(_as_dicts(features), ranks.tolist(), strict=True)))

    def _classify(self, model: Any, features: Matrix) -> tuple[Ints, Floats | float]:
        rows = _as_dicts(features)
        try:
            distributions = model.prob_classify_many(rows)
        except NotImplementedError, AttributeError:  # Decision trees, and some wrapped estimators, have none.
            return np.array(model.classify_many(rows)), np.nan
        return np.array([own.max() for own in distributions]), np.array([own.prob(own.max()) for own in distributions])


def _as_dicts(features: Matrix) -> list[dict[str, bool]]:
    return [dict.fromkeys(map(str, row.tolist()), True) for row in np.split(features.indices, features.indptr[1:-1])]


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
