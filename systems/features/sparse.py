"""Operations on sparse matrices that SciPy lacks, or does in time that grows with the number of columns."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from senseval.tasks.util.arrays import Flags, Ints, offsets, owners

if TYPE_CHECKING:
    Matrix = sparse.csr_array[Any, tuple[int, int]]
else:
    Matrix = sparse.csr_array


def count_together(features: Matrix, labels: Matrix) -> Matrix:
    return sparse.csr_array((labels.T.tocsr() @ features).T)


def row_of_entries(matrix: Matrix) -> Ints:
    return owners(np.diff(matrix.indptr))


def with_entries(matrix: Matrix, kept: Flags, columns: Ints | None = None, width: int | None = None) -> Matrix:
    """The matrix with only some of its entries, which may move to other columns."""
    indices = (matrix.indices if columns is None else columns)[kept].astype(np.int32, copy=False)
    parts = matrix.data[kept], indices, offsets(kept)[matrix.indptr].astype(np.int32)
    return sparse.csr_array(parts, shape=(matrix.shape[0], matrix.shape[1] if width is None else width))


def over_columns(matrix: Matrix, columns: Ints) -> Matrix:
    """The matrix with only these columns, which hold all its entries."""
    places = np.empty(matrix.shape[1], np.int32)
    places[columns] = np.arange(len(columns))
    return sparse.csr_array((matrix.data, places[matrix.indices], matrix.indptr), shape=(matrix.shape[0], len(columns)))


def rows_between(matrix: Matrix, start: int, stop: int) -> Matrix:
    """Some rows that follow each other. SciPy's own slicing copies them, and checks each column."""
    entries = slice(matrix.indptr[start], matrix.indptr[stop])
    parts = matrix.data[entries], matrix.indices[entries], matrix.indptr[start : stop + 1] - entries.start
    return sparse.csr_array(parts, shape=(stop - start, matrix.shape[1]))
