"""What `linear` would answer with only some of its feature types, for many choices of them at once.

Each type is normalised alone, so the kernel of some types is the sum of theirs. Making those once, and not training
for each choice, saves three quarters of an ablation.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.features.matrix import type_of
from senseval.systems.features.sparse import Matrix, row_of_entries
from senseval.systems.linear import ridge
from senseval.systems.linear.classifier import Linear, Problem, Question, answers_by
from senseval.systems.linear.item_models import ItemModel
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.util.arrays import Flags, Floats, Ints

MOST_EXAMPLES = 500
"""For one item. Memory grows with the square, and is then about 300 MB."""


def ablated_answers(system: Linear, examples: Examples, instances: Instances, in_use: Flags) -> Iterator[Answers]:
    """Each row of `in_use` says which of the system's types to keep, and gets its own answers."""
    system.fit(examples, instances.items.values)
    batches = system.batches(examples, list(system.models))
    problems = {item: problem for batch in batches for item, problem in system.problems(batch)}
    with ridge.on_one_thread():
        fitted = [
            (question.places, _fitted(problems[item], question, in_use, system.penalty))
            for item, question in system.questions(instances)
        ]
    choices = instances.choices()
    untrained = system.untrained_scores(instances, choices)
    for row in range(len(in_use)):
        scores = untrained.copy()
        for places, own in fitted:
            scores[places, : own[row].shape[1]] += own[row]
        yield answers_by(scores, instances, choices)


def _fitted(problem: Problem, question: Question, in_use: Flags, penalty: float) -> list[Floats]:
    """For each choice of types, the classifier's scores for one item's instances."""
    (keys, train, targets), (whole, _, test, columns) = problem, question
    kernels = _products(train.sparse, train.by_feature, type_of(keys), in_use)
    similarities = _products(test.sparse, whole.by_feature[columns], type_of(keys[columns]), in_use)
    scores = []
    for kernel, similarity in zip(kernels, similarities, strict=True):
        model = ItemModel.of(keys, train, ridge.solve_kernel(kernel, train.dense, targets, penalty))
        scores.append(similarity @ model.coefficients + test.dense @ model.dense_weights)
    return scores


def _products(rows: Matrix, by_feature: Matrix, types: Ints, in_use: Flags) -> Floats:
    """Choices by rows by examples: their products over the features whose types are in use."""
    (height, width), count = rows.shape, in_use.shape[1]
    # With a row for each type of each row, one product keeps all the types apart.
    own_rows = types[rows.indices].astype(np.intp) * height + row_of_entries(rows)
    apart = sparse.csr_array((rows.data, (own_rows, rows.indices)), shape=(count * height, width))
    return np.tensordot(in_use, (apart @ by_feature).toarray().reshape(count, height, -1), axes=1)
