"""Any scikit-learn classifier, trained once per item on one of our feature sets."""

from typing import Any

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.features.batches import Batch, FeatureSystem
from senseval.systems.features.sparse import over_columns, row_of_entries
from senseval.systems.ranking import logistic, winners
from senseval.tasks.util.arrays import Floats, Ints, distinct, groups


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

    def answer(self, batch: Batch) -> Answers:
        ranks, confidence = np.full(len(batch.instances), -1), np.full(len(batch.instances), np.nan)
        examples = groups(batch.train_items)
        for code, rows in groups(batch.test_items).items():
            labels = batch.labels[examples[code]]
            # An example with several senses is repeated, once for each.
            train = batch.train[examples[code][row_of_entries(labels)]]
            columns = distinct(train.indices)
            if len(distinct(labels.indices)) == 1 or not len(columns):
                counts = np.bincount(labels.indices)
                ranks[rows], confidence[rows] = counts.argmax(), counts.max() / (counts.sum() + 1)
            else:
                ranks[rows], confidence[rows] = self._classify(
                    over_columns(train, columns), labels.indices, over_columns(batch.test[rows], columns)
                )
        return Answers.ranked(batch.options, ranks, confidence)

    def _classify(self, train: Any, senses: Ints, test: Any) -> tuple[Ints, Floats | float]:
        from sklearn.base import clone
        from sklearn.utils import get_tags

        model = clone(self.estimator)
        unseeded = [
            name for name, value in model.get_params().items() if name.endswith("random_state") and value is None
        ]
        model.set_params(**dict.fromkeys(unseeded, self.seed % 2**32))
        train, test = (sparse.csr_matrix(matrix, dtype=float) for matrix in (train, test))
        if not get_tags(model).input_tags.sparse:
            train, test = train.toarray(), test.toarray()
        ranks = model.fit(train, senses).predict(test)
        if hasattr(model, "predict_proba"):
            return ranks, model.predict_proba(test).max(axis=1)
        if hasattr(model, "decision_function"):
            values = model.decision_function(test)
            # With two senses, scikit-learn gives only the second one's value.
            _, margins = winners(np.column_stack([-values, values]) if values.ndim == 1 else values)
            return ranks, logistic(margins)
        return ranks, np.nan
