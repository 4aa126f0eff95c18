"""Operations on sparse matrices that SciPy lacks, or does in time that grows with the number of columns."""

from typing import Any

import numpy as np
from scipy import sparse

from senseval.tasks.util.arrays import Flags, Ints, offsets, owners, run_starts

type Matrix = sparse.csr_array[Any, tuple[int, int]]


def count_together(features: Matrix, labels: Matrix) -> Matrix:
    """Features by label: how many rows have both.

    Against SciPy's product, it saves a third of `dlist-best` on SemCor.
    """
    height, width = features.shape[1], labels.shape[1]
    rows = features[row_of_entries(labels)]
    cells = np.multiply(rows.indices, width, dtype=np.int64)
    cells += np.repeat(labels.indices, np.diff(rows.indptr))
    cells.sort()
    firsts = np.flatnonzero(run_starts(cells))
    counts = np.diff(firsts, append=len(cells))
    cell_features, cell_labels = np.divmod(cells[firsts], width)
    parts = counts, cell_labels, offsets(np.bincount(cell_features, minlength=height))
    return sparse.csr_array(tuple(part.astype(np.int32) for part in parts), (height, width))


def row_of_entries(matrix: Matrix) -> Ints:
    return owners(np.diff(matrix.indptr))


def with_entries(matrix: Matrix, kept: Flags, columns: Ints | None = None, width: int | None = None) -> Matrix:
    """The matrix with only some of its entries, which may move to other columns."""
    entries = np.flatnonzero(kept)
    indices = (matrix.indices if columns is None else columns)[entries].astype(np.int32, copy=False)
    parts = matrix.data[entries], indices, np.searchsorted(entries, matrix.indptr).astype(np.int32)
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


def in_single_precision(matrix: Matrix) -> Matrix:
    """SciPy's `astype` also copies the indexes, and looks for repeated entries."""
    return sparse.csr_array((matrix.data.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)
