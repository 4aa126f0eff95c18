"""The array helpers that stand in for slower library calls give what those calls give."""

import numpy as np
from hypothesis import given, strategies
from scipy import sparse

from senseval.systems.features.sparse import count_together
from senseval.tasks.util.arrays import in_hash_order

# Hashes that are equal, that differ only in their lowest bits, and that share their highest.
_hashes = strategies.builds(
    lambda high, low: high + low, strategies.sampled_from([0, 2**40, 2**63, 2**64 - 16]), strategies.integers(0, 15)
)


@given(strategies.lists(_hashes | strategies.integers(0, 2**64 - 1), max_size=40))
def test_hash_order_is_that_of_a_stable_sort(numbers):
    order, ordered = in_hash_order(np.array(numbers, np.uint64))
    assert order.tolist() == sorted(range(len(numbers)), key=numbers.__getitem__)
    assert ordered.tolist() == sorted(numbers)


@given(strategies.integers(0, 12), strategies.integers(0, 9), strategies.integers(1, 9), strategies.integers(0, 99))
def test_counting_together_is_the_matrix_product(rows, features, labels, seed):
    generator = np.random.default_rng(seed)
    present, senses = generator.random((rows, features)) < 0.4, generator.random((rows, labels)) < 0.3
    counts = count_together(sparse.csr_array(present), sparse.csr_array(senses))
    assert np.array_equal(counts.toarray(), present.T.astype(int) @ senses)
