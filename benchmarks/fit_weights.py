"""Fits the weights of `linear`'s feature types on training data alone, and prints them as TOML.

Usage: python benchmarks/fit_weights.py > fitted.toml

For lexical samples, each example of the three Senseval-2 training sets is answered by a classifier trained on its
item's other examples; ridge regression gives those answers without retraining. For running text, a fifth of the
`semcor` task's training documents is answered from the rest. L-BFGS minimises the cross-entropy of those answers,
starting from equal weights. Standard error shows how the fitted weights compare with the ones in use.
"""

import sys
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp, softmax

from senseval.systems.features.batches import matching
from senseval.systems.features.sets import FEATURE_SETS
from senseval.systems.features.sparse import over_columns
from senseval.systems.linear.classifier import Linear
from senseval.systems.linear.settings import LEXICAL_SAMPLE, RUNNING_TEXT
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import load
from senseval.tasks.splits import shard_count, shards
from senseval.tasks.util.arrays import groups

TYPES = list(FEATURE_SETS["rich"])
LEXICAL_SAMPLES = [f"senseval2-{language}-lexical" for language in ("english", "basque", "spanish")]
START = 0.2
PULL = 1.0  # Towards the start. It keeps a type that the data says little about from drifting to an extreme.
MOST_EXAMPLES = 400  # The few items above this would take most of the time, and most of the say.
MOST_STEPS = 40


@dataclass
class ItemData:
    """One item's features, every type at weight 1. With no `test`, each example is left out in turn."""

    train: object
    test: object
    types: np.ndarray
    targets: np.ndarray
    """What the classifier learns: the examples' labels, less the prior."""
    offsets: np.ndarray
    """What is added to its scores: the prior and the overlap with glosses."""
    gold: np.ndarray
    intercept: float

    def scores(self, weights):
        """The scores of what is asked, and the function that carries a gradient in them back to the weights."""
        weighted = self.train.multiply(weights[self.types]).tocsr()
        kernel = (weighted @ self.train.T).toarray() + self.intercept + np.eye(len(self.targets))
        inverse = np.linalg.inv(kernel)
        dual = inverse @ self.targets
        if self.test is None:
            return self._left_out(inverse, dual)
        return self._held_out(inverse, dual, (self.test @ weighted.T).toarray() + self.intercept)

    def _left_out(self, inverse, dual):
        diagonal = np.diag(inverse)[:, None]

        def to_weights(gradient):
            of_inverse = -(gradient / diagonal) @ self.targets.T + np.diag((gradient * dual / diagonal**2).sum(axis=1))
            return self._by_type(self.train, -inverse @ of_inverse @ inverse)

        return self.targets - dual / diagonal + self.offsets, to_weights

    def _held_out(self, inverse, dual, test_kernel):
        def to_weights(gradient):
            of_test_kernel = gradient @ dual.T
            of_kernel = -inverse @ test_kernel.T @ of_test_kernel
            return self._by_type(self.test, of_test_kernel) + self._by_type(self.train, of_kernel)

        return test_kernel @ dual + self.offsets, to_weights

    def _by_type(self, rows, of_kernel):
        """A gradient in the kernel between `rows` and the examples, as one in the types' weights."""
        by_feature = rows.multiply(of_kernel @ self.train).sum(axis=0)
        return np.bincount(self.types, by_feature, len(TYPES))


def items_of(examples, asked, settings):
    """`asked` are examples to answer; None leaves each training example out in turn."""
    system = Linear()
    labelled = examples if asked is None else replace(asked, candidates=examples.candidates)
    for portion in shards(labelled.items, shard_count(len(examples.source.corpus))).values():
        own = labelled.take(portion)
        system.fit(examples, own.items.values)
        system.type_weights = np.ones(len(TYPES))
        (batch,), ((places, tested),) = system.batches(examples, own.items.values), system.asked(own.unlabelled())
        design, weighted = system.design(batch), system.weighted(tested.matrix, tested.keys)
        offsets = system.untrained_scores(tested.instances, tested.instances.choices())
        rows_of = {
            tested.instances.items.values[code]: rows for code, rows in groups(tested.instances.items.codes).items()
        }
        for code, (item, senses) in enumerate(zip(batch.items, batch.senses, strict=True)):
            train, test = np.flatnonzero(batch.train_items == code), rows_of[item]
            if len(senses) < 2 or len(train) < 2 or (asked is not None and len(train) > MOST_EXAMPLES):
                continue
            features = design.train.sparse[train]
            # A feature that one example has, and nothing else, is kept too: it adds to the kernel's diagonal.
            columns = np.unique(features.indices)
            known, among = matching(weighted[test], tested.keys, batch.keys[columns])
            test_features = sparse.csr_array(
                (known.data, among[known.indices], known.indptr), (len(test), len(columns))
            )
            prior = system.prior(item, examples.candidates)
            yield ItemData(
                train=over_columns(features, columns),
                test=None if asked is None else test_features,
                types=batch.types[columns],
                targets=design.labels[train].toarray()[:, : len(senses)] - prior,
                offsets=offsets[test, : len(senses)],
                gold=np.array([[sense in own.labels[place] for sense in senses] for place in places[test]]),
                intercept=settings.intercept,
            )


def loss_and_gradient(parameters, items):
    """The parameters are the logarithms of the weights and, last, of the softmax's sharpness."""
    weights, sharpness = np.exp(parameters[:-1]), np.exp(parameters[-1])
    distance = np.append(parameters[:-1] - np.log(START), 0)
    loss, gradient = PULL * distance @ distance, 2 * PULL * distance
    for item in items:
        scores, to_weights = item.scores(weights)
        reachable = item.gold.any(axis=1)
        logs = log_softmax(sharpness * scores[reachable], axis=1)
        of_gold = np.where(item.gold[reachable], logs, -np.inf)
        loss -= logsumexp(of_gold, axis=1).sum()
        of_logits = np.zeros_like(scores)
        of_logits[reachable] = np.exp(logs) - softmax(of_gold, axis=1)
        gradient += np.append(weights * to_weights(sharpness * of_logits), sharpness * (of_logits * scores).sum())
    return loss, gradient


def accuracy(items, weights):
    right = [item.gold[np.arange(len(item.gold)), item.scores(weights)[0].argmax(axis=1)] for item in items]
    return np.concatenate(right).mean()


def fit(items):
    start = np.log([*[START] * len(TYPES), 5.0])
    found = minimize(loss_and_gradient, start, (items,), "L-BFGS-B", jac=True, options={"maxiter": MOST_STEPS})
    return np.exp(found.x[:-1])


def lexical_sample_items():
    for task in LEXICAL_SAMPLES:
        yield from items_of(load(find_task(task)).examples.for_training(), None, LEXICAL_SAMPLE)


def running_text_items():
    loaded = load(find_task("semcor"))
    split = Evaluation.within_training(loaded, seed=0, folds=5).splits[0]
    asked = loaded.examples.take(np.isin(loaded.examples.rows, split.instances.rows))
    return items_of(split.train, asked, RUNNING_TEXT)


def main():
    kinds = ("lexical_sample", lexical_sample_items, LEXICAL_SAMPLE), ("running_text", running_text_items, RUNNING_TEXT)
    for name, make_items, settings in kinds:
        items = list(make_items())
        fitted = fit(items)
        print(
            f"[{name}]", *(f"{type} = {weight:.2g}" for type, weight in zip(TYPES, fitted, strict=True)), "", sep="\n"
        )
        in_use = np.array([settings.type_weight(type) for type in TYPES])
        candidates = {"equal": np.full(len(TYPES), START), "fitted": fitted, "in use": in_use}
        accuracies = ", ".join(f"{kind} {accuracy(items, weights):.2%}" for kind, weights in candidates.items())
        likeness = np.corrcoef(np.log(fitted), np.log(in_use))[0, 1]
        print(f"{name}: accuracy with weights {accuracies}; correlation of logarithms {likeness:.3f}", file=sys.stderr)


if __name__ == "__main__":
    main()
