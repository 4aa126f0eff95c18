"""Ridge regression for one item, solved in the dual, where its size is the number of examples.

scikit-learn's Ridge gives the same answers, and a test holds this to it. But its import and its cost per call, paid
for each of thousands of small items, make a run of `linear` over half as long again.
"""

from typing import NamedTuple

import numpy as np

from senseval.systems.features.sparse import Matrix, over_columns, row_of_entries, with_entries
from senseval.tasks.util.arrays import Floats, distinct

LARGEST_DIRECT = 1000
"""Above this many examples, an iterative solver keeps time and memory linear."""
_TOLERANCE = 1e-3
_MOST_STEPS = 300
_SENSES_AT_ONCE = 32


class Vectors(NamedTuple):
    """Rows that are part sparse, part dense."""

    sparse: Matrix
    dense: Floats


def solve(train: Vectors, targets: Floats, penalty: float) -> Floats:
    """Examples by sense: the dual coefficients. A feature's weight is their sum over the examples that have it."""
    if len(targets) > LARGEST_DIRECT:
        return _solve_iteratively(train, targets, penalty)
    kernel = (train.sparse @ train.sparse.T).toarray() + train.dense @ train.dense.T
    kernel.flat[:: len(kernel) + 1] += penalty
    return np.linalg.solve(kernel, targets)


def _solve_iteratively(train: Vectors, targets: Floats, penalty: float) -> Floats:
    """Conjugate gradients on several senses at once, without forming the kernel."""
    # A feature of one example only adds to that example's diagonal.
    single = (np.bincount(train.sparse.indices) == 1)[train.sparse.indices]
    diagonal = penalty + np.bincount(row_of_entries(train.sparse)[single], train.sparse.data[single] ** 2, len(targets))
    shared = with_entries(train.sparse, ~single)
    shared = over_columns(shared, distinct(shared.indices)).astype(np.float32)
    dense, extra = train.dense.astype(np.float32), diagonal.astype(np.float32)[:, None]
    transposed = shared.T.tocsr()
    solutions = []
    for first in range(0, targets.shape[1], _SENSES_AT_ONCE):
        residual = targets[:, first : first + _SENSES_AT_ONCE].astype(np.float32)
        solution, direction = np.zeros_like(residual), residual.copy()
        error = start = np.einsum("ij,ij->j", residual, residual)
        for _ in range(_MOST_STEPS):
            if (error <= _TOLERANCE**2 * start).all():
                break
            moved = shared @ (transposed @ direction) + dense @ (dense.T @ direction) + extra * direction
            step = error / np.maximum(np.einsum("ij,ij->j", direction, moved), 1e-30)
            solution += step * direction
            residual -= step * moved
            error, before = np.einsum("ij,ij->j", residual, residual), error
            direction = residual + error / np.maximum(before, 1e-30) * direction
        solutions.append(solution)
    return np.hstack(solutions)
