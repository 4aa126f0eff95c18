"""Paired tests between all systems at once, and Holm's correction."""

from collections.abc import Sequence

import numpy as np

from senseval.scorers.statistics.clusters import Sums, distinct_rows
from senseval.tasks.util.arrays import Floats, Ints

ALPHA = 0.05
_FEWEST_TRIALS = 10_000
_TRIALS_PER_PAIR = 50
_CELLS_AT_ONCE = 1_000_000
_FEW_COPIES = 16
_TIE = 1e-12


def randomisation_test(systems: Sequence[Sums], seed: int) -> Floats:
    """Two-sided p-values for each pair's difference in F1. A trial swaps two systems' answers in random clusters.

    Trials that tie with the observed difference count against it, so identical systems get p = 1.
    """
    count = len(systems)
    first, second = np.triu_indices(count, 1)
    p_values = np.ones((count, count))
    if count < 2:
        return p_values
    # Holm's correction multiplies the smallest p-value by the number of pairs, so more pairs need more trials.
    trials = max(_FEWEST_TRIALS, _TRIALS_PER_PAIR * len(first))
    correct, size = (
        np.column_stack(parts) for parts in zip(*((sums.correct, sums.size) for sums in systems), strict=True)
    )
    total_correct, total_size = correct.sum(axis=0), size.sum(axis=0) + [sums.stray for sums in systems]
    # Only differences between systems matter, which makes many clusters alike.
    kinds, copies = distinct_rows(np.hstack([correct - correct[:, :1], size - size[:, :1]]))
    many = copies > _FEW_COPIES
    singles = np.repeat(kinds[~many], copies[~many], axis=0)

    def differences(moved_correct: Floats | float, moved_size: Floats | float) -> Floats:
        one = (total_correct[first] + moved_correct) / (total_size[first] + moved_size)
        other = (total_correct[second] - moved_correct) / (total_size[second] - moved_size)
        return np.asarray(np.abs(one - other))

    observed = differences(0.0, 0.0) - _TIE
    generator = np.random.default_rng(abs(seed))
    as_large = np.zeros(len(first))
    step = max(1, _CELLS_AT_ONCE // max(len(singles), len(first), len(kinds)))
    for done in range(0, trials, step):
        rows = min(step, trials - done)
        bits = generator.integers(0, 256, (rows, -(-len(singles) // 8)), np.uint8)
        swapped = np.unpackbits(bits, axis=1, count=len(singles)).astype(float) @ singles
        swapped += generator.binomial(copies[many], 0.5, (rows, int(many.sum()))) @ kinds[many]
        moved = [swapped[:, offset + second] - swapped[:, offset + first] for offset in (0, count)]
        as_large += (differences(*moved) >= observed).sum(axis=0)
    p_values[first, second] = p_values[second, first] = (as_large + 1) / (trials + 1)
    return p_values


def mcnemar_test(systems: Sequence[Sums]) -> tuple[Ints, Floats]:
    """How many instances each system alone gets right against each other, and exact two-sided p-values.

    With partial credit an instance goes to the system that earned more, which is the sign test.
    """
    from scipy.special import bdtr

    credit = np.array([sums.correct for sums in systems])
    wins = np.array([(own > credit + _TIE).sum(axis=1) for own in credit])
    discordant = wins + wins.T
    p_values = np.minimum(1.0, 2 * bdtr(np.minimum(wins, wins.T), np.maximum(discordant, 1), 0.5))
    return wins, np.where(discordant > 0, p_values, 1.0)


def holm(p_values: Floats) -> Floats:
    """A symmetric table of p-values, corrected for all its pairs."""
    first, second = np.triu_indices(len(p_values), 1)
    order = np.argsort(p_values[first, second], kind="stable")
    first, second = first[order], second[order]
    stepped = np.maximum.accumulate(p_values[first, second] * np.arange(len(order), 0, -1))
    corrected = np.ones_like(p_values)
    corrected[first, second] = corrected[second, first] = np.minimum(stepped, 1.0)
    return corrected
