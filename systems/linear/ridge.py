"""Ridge regression for one item, solved in the dual, where its size is the number of examples.

scikit-learn's Ridge gives the same answers, and a test holds this to it. But its import and its cost per call, paid
for each of thousands of small items, make a run of `linear` over half as long again.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import cast

import numpy as np
lazy from scipy.linalg import cho_factor, cho_solve
lazy from scipy.sparse.linalg import LinearOperator, cg
lazy from threadpoolctl import ThreadpoolController

from senseval.systems.features.sparse import Matrix, in_single_precision, over_columns, row_of_entries, with_entries
from senseval.tasks.util.arrays import Floats, distinct
from senseval.tasks.util.errors import SystemFailure
from senseval.tasks.util.progress import progress

LARGEST_DIRECT = 1000
"""Above this many examples, an iterative solver keeps time and memory linear."""
TOLERANCE = 1e-3
"""The largest residual that a solution may leave, as a share of the targets."""
# The iterative solver's time grows with the senses too. With many, the whole kernel is quicker, if it fits in 1 GB.
_MANY_SENSES = 100
_EXAMPLES_PER_SENSE = 80
_LARGEST_KERNEL = 16_000
_COMMON_FEATURE = 0.02
_ROWS_AT_ONCE = 1000
_MOST_STEPS = 3000
_HEAVIEST_FEATURES = 100
_SENSES_AT_ONCE = 16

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
    if not np.isfinite(train.dense).all():
        raise SystemFailure("some of its examples' vectors are not finite numbers")
    examples, senses = targets.shape
    if examples <= LARGEST_DIRECT:
        with on_one_thread():
            return solve_kernel((train.sparse @ train.by_feature).toarray(), train.dense, targets, penalty)
    if examples <= _LARGEST_KERNEL and senses >= max(_MANY_SENSES, examples / _EXAMPLES_PER_SENSE):
        with suppress(np.linalg.LinAlgError):  # A tiny penalty may be lost in the rounding, or spoil the solution.
            solution = _solve_large_kernel(train, targets, penalty)
            if _is_solved(train, targets, penalty, solution):
                return solution
    with on_one_thread():
        solution = _solve_iteratively(train, targets, penalty)
    if not _is_solved(train, targets, penalty, solution):
        raise SystemFailure(f"the solver did not converge on a word with {examples:,} examples; try a larger penalty=")
    return solution


def solve_kernel(of_sparse: Floats, dense: Floats, targets: Floats, penalty: float) -> Floats:
    """The same, given the products of the examples' sparse parts."""
    kernel = of_sparse + dense @ dense.T
    kernel.flat[:: len(kernel) + 1] += penalty
    return np.linalg.solve(kernel, targets)


def on_one_thread() -> AbstractContextManager[object]:
    """On a busy machine, threads that wait for each other make small products up to forty times as slow."""
    return cast(AbstractContextManager[object], _thread_pools().limit(limits=1, user_api="blas"))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _is_solved(train: Vectors, targets: Floats, penalty: float, solution: Floats) -> bool:
    """A few random mixtures of the senses show the residual's size, at a fraction of the cost of all of them."""
    mixtures = np.random.default_rng(0).normal(size=(targets.shape[1], 4))
    wanted, mixed = targets @ mixtures, solution @ mixtures
    found = train.sparse @ (train.by_feature @ mixed) + train.dense @ (train.dense.T @ mixed) + penalty * mixed
    return bool(np.linalg.norm(found - wanted) <= TOLERANCE * np.linalg.norm(wanted))


def _solve_large_kernel(train: Vectors, targets: Floats, penalty: float) -> Floats:
    """In single precision, and in place. Common features are multiplied as dense columns, which is far quicker."""
    matrix = in_single_precision(train.sparse)
    is_common = np.bincount(matrix.indices, minlength=matrix.shape[1]) > _COMMON_FEATURE * len(targets)
    dense = np.hstack([matrix[:, is_common].toarray(), train.dense.astype(np.float32)])
    rare = with_entries(matrix, ~is_common[matrix.indices])
    kernel, transposed = dense @ dense.T, rare.T.tocsr()
    for start in range(0, len(kernel), _ROWS_AT_ONCE):
        kernel[start : start + _ROWS_AT_ONCE] += (rare[start : start + _ROWS_AT_ONCE] @ transposed).toarray()
    kernel.flat[:: len(kernel) + 1] += penalty
    # The transpose is the same matrix, in the order that LAPACK can overwrite.
    factor = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    solution: Floats = cho_solve(factor, targets.astype(np.float32), check_finite=False)
    return solution


def _solve_iteratively(train: Vectors, targets: Floats, penalty: float) -> Floats:
    """Without forming the kernel. It needs double precision: a word's vectors may all point nearly one way."""
    # A feature of one example only adds to that example's diagonal.
    single = (np.bincount(train.sparse.indices) == 1)[train.sparse.indices]
    diagonal = penalty + np.bincount(row_of_entries(train.sparse)[single], train.sparse.data[single] ** 2, len(targets))
    shared = with_entries(train.sparse, ~single)
    # Both products run through the features in order, since the examples are few enough to stay in the CPU's cache.
    by_feature, dense = over_columns(shared, distinct(shared.indices)).T.tocsr(), train.dense.astype(float, copy=False)

    def times_kernel(vectors: Floats) -> Floats:
        product: Floats = by_feature.T @ (by_feature @ vectors) + dense @ (dense.T @ vectors)
        return product + diagonal[:, None] * vectors

    rough_inverse = _rough_inverse(by_feature, dense, diagonal)
    firsts = progress(range(0, targets.shape[1], _SENSES_AT_ONCE), "solving", "blocks of senses")
    blocks = (targets[:, first : first + _SENSES_AT_ONCE] for first in firsts)
    return np.hstack([_conjugate_gradients(times_kernel, rough_inverse, block) for block in blocks])


def _rough_inverse(by_feature: Matrix, dense: Floats, diagonal: Floats) -> Operator:
    """The inverse of a simpler kernel, in which all but the heaviest features count only on the diagonal.

    The heaviest ones are what makes the solver slow; with this, it takes a third of the steps.
    """
    squares: Matrix = by_feature.power(2)
    heaviest = np.argsort(-squares.sum(axis=1), kind="stable")[:_HEAVIEST_FEATURES]
    columns = np.hstack([by_feature[heaviest].T.toarray(), dense])
    rest = (diagonal + squares.sum(axis=0) - squares[heaviest].sum(axis=0))[:, None]
    scaled = columns / rest
    core = np.linalg.inv(np.eye(columns.shape[1]) + columns.T @ scaled)
    return lambda vectors: vectors / rest - scaled @ (core @ (scaled.T @ vectors))  # Woodbury's identity.


def _conjugate_gradients(times_kernel: Operator, rough_inverse: Operator, targets: Floats) -> Floats:
    """SciPy's solver takes one vector, so the senses' columns are laid out as one. They share each product."""

    def on_flat_vectors(operator: Operator) -> LinearOperator:
        shape = targets.size, targets.size
        return LinearOperator(shape, lambda flat: operator(flat.reshape(targets.shape)).ravel(), dtype=np.float64)

    kernel, inverse = on_flat_vectors(times_kernel), on_flat_vectors(rough_inverse)
    solution, _ = cg(kernel, targets.ravel(), rtol=TOLERANCE / 4, maxiter=_MOST_STEPS, M=inverse)
    return solution.reshape(targets.shape)
