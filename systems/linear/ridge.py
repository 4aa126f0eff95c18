"""Ridge regression for one item, solved in the dual, where its size is the number of examples.

scikit-learn's Ridge gives the same answers, and a test holds this to it. But its import and its cost per call, paid
for each of thousands of small items, make a run of `linear` over half as long again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senseval.systems.features.sparse import Matrix, in_single_precision, over_columns, row_of_entries, with_entries
from senseval.tasks.util.arrays import Floats, distinct
from senseval.tasks.util.progress import progress

LARGEST_DIRECT = 1000
"""Above this many examples, an iterative solver keeps time and memory linear."""
# But its time grows with the senses too. With very many, the whole kernel is quicker, as long as it fits in a gigabyte.
_MANY_SENSES = 100
_EXAMPLES_PER_SENSE = 80
_LARGEST_KERNEL = 16_000
_COMMON_FEATURE = 0.02
_ROWS_AT_ONCE = 1000
_TOLERANCE = 1e-3
_MOST_STEPS = 300
_HEAVIEST_FEATURES = 100
_SMALLEST_DIAGONAL = 1e-5
_SENSES_AT_ONCE = 32
_ALMOST_ZERO = 1e-30

Operator = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Vectors:
    """Rows that are part sparse, part dense."""

    sparse: Matrix
    dense: Floats

    @cached_property
    def by_feature(self) -> Matrix:
        return self.sparse.T.tocsr()


def solve(train: Vectors, targets: Floats, penalty: float) -> Floats:
    """Examples by sense: the dual coefficients. A feature's weight is their sum over the examples that have it."""
    examples, senses = targets.shape
    if LARGEST_DIRECT < examples <= _LARGEST_KERNEL and senses >= max(_MANY_SENSES, examples / _EXAMPLES_PER_SENSE):
        return _solve_large_kernel(train, targets, penalty)
    if examples > LARGEST_DIRECT:
        return _solve_iteratively(train, targets, penalty)
    kernel = (train.sparse @ train.by_feature).toarray() + train.dense @ train.dense.T
    kernel.flat[:: len(kernel) + 1] += penalty
    return np.linalg.solve(kernel, targets)


def _solve_large_kernel(train: Vectors, targets: Floats, penalty: float) -> Floats:
    """In single precision, and in place. Common features are multiplied as dense columns, which is far quicker."""
    from scipy.linalg import cho_factor, cho_solve

    matrix = in_single_precision(train.sparse)
    is_common = np.bincount(matrix.indices, minlength=matrix.shape[1]) > _COMMON_FEATURE * len(targets)
    dense = np.hstack([matrix[:, is_common].toarray(), train.dense.astype(np.float32)])
    rare = with_entries(matrix, ~is_common[matrix.indices])
    kernel, transposed = dense @ dense.T, rare.T.tocsr()
    for start in range(0, len(kernel), _ROWS_AT_ONCE):
        kernel[start : start + _ROWS_AT_ONCE] += (rare[start : start + _ROWS_AT_ONCE] @ transposed).toarray()
    kernel.flat[:: len(kernel) + 1] += penalty
    try:
        # The transpose is the same matrix, in the order that LAPACK can overwrite.
        factor = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    except np.linalg.LinAlgError:  # A tiny penalty is lost in the rounding.
        return _solve_iteratively(train, targets, penalty)
    solution: Floats = cho_solve(factor, targets.astype(np.float32), check_finite=False)
    return solution


def _solve_iteratively(train: Vectors, targets: Floats, penalty: float) -> Floats:
    """Preconditioned conjugate gradients on several senses at once, without forming the kernel."""
    # A feature of one example only adds to that example's diagonal.
    single = (np.bincount(train.sparse.indices) == 1)[train.sparse.indices]
    diagonal = penalty + np.bincount(row_of_entries(train.sparse)[single], train.sparse.data[single] ** 2, len(targets))
    shared = with_entries(train.sparse, ~single)
    shared = in_single_precision(over_columns(shared, distinct(shared.indices)))
    dense, extra = train.dense.astype(np.float32), diagonal.astype(np.float32)[:, None]
    # Both products run through the features in order, since the examples are few enough to stay in the CPU's cache.
    by_feature = shared.T.tocsr()

    def times_kernel(vectors: Floats) -> Floats:
        product: Floats = by_feature.T @ (by_feature @ vectors) + dense @ (dense.T @ vectors) + extra * vectors
        return product

    rough_inverse = _rough_inverse(by_feature, dense, diagonal)
    firsts = progress(range(0, targets.shape[1], _SENSES_AT_ONCE), "solving", "blocks of senses")
    blocks = (targets[:, first : first + _SENSES_AT_ONCE] for first in firsts)
    return np.hstack([_conjugate_gradients(times_kernel, rough_inverse, block) for block in blocks])


def _rough_inverse(by_feature: Matrix, dense: Floats, diagonal: Floats) -> Operator:
    """The inverse of a simpler kernel, in which all but the heaviest features count only on the diagonal.

    The heaviest ones are what makes the solver slow; with this, it takes a third of the steps.
    """
    squares = by_feature.power(2)
    heaviest = np.argsort(-squares.sum(axis=1), kind="stable")[:_HEAVIEST_FEATURES]
    columns = np.hstack([by_feature[heaviest].T.toarray(), dense])
    rest = diagonal + squares.sum(axis=0) - squares[heaviest].sum(axis=0)
    # Beside columns that are far heavier than the diagonal, single precision would lose the difference below.
    rest = np.maximum(rest, _SMALLEST_DIAGONAL * np.square(columns).sum()).astype(np.float32)[:, None]
    scaled = columns / rest
    core = np.linalg.inv(np.eye(columns.shape[1]) + columns.T @ scaled).astype(np.float32)
    return lambda vectors: vectors / rest - scaled @ (core @ (scaled.T @ vectors))  # Woodbury's identity.


def _conjugate_gradients(times_kernel: Operator, rough_inverse: Operator, targets: Floats) -> Floats:
    """Each column is solved on its own, until all are within the tolerance."""
    residual = targets.astype(np.float32)
    solution, direction = np.zeros_like(residual), rough_inverse(residual)
    error, small_enough = _dots(residual, direction), _TOLERANCE**2 * _dots(residual, residual)
    for _ in range(_MOST_STEPS):
        if (_dots(residual, residual) <= small_enough).all():
            break
        moved = times_kernel(direction)
        step = error / np.maximum(_dots(direction, moved), _ALMOST_ZERO)
        solution += step * direction
        residual -= step * moved
        guess = rough_inverse(residual)
        error, before = _dots(residual, guess), error
        direction = guess + error / np.maximum(before, _ALMOST_ZERO) * direction
    return solution


def _dots(first: Floats, second: Floats) -> Floats:
    """Column by column."""
    dots: Floats = np.einsum("ij,ij->j", first, second)
    return dots
