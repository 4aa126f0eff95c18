"""Paired tests between all systems at once, and Holm's correction."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from senseval.scorers.statistics.clusters import Sums, distinct_rows
from senseval.tasks.util.arrays import Flags, Floats, Ints

ALPHA = 0.05
_FEWEST_TRIALS = 10_000
_TRIALS_PER_PAIR = 50
_CELLS_AT_ONCE = 1_000_000
_FEW_COPIES = 16
_TIE = 1e-12


def trials_for(systems: int) -> int:
    """Holm's correction multiplies the smallest p-value by the number of pairs, so more pairs need more trials."""
    return max(_FEWEST_TRIALS, _TRIALS_PER_PAIR * systems * (systems - 1) // 2)


def at_limit(p_values: Floats) -> Flags:
    """Where no trial was as extreme as the data. The test then shows only that p is below its value."""
    return p_values <= 1 / (trials_for(len(p_values)) + 1)


def randomisation_test(systems: Sequence[Sums], seed: int) -> Floats:
    """Two-sided p-values for each pair's difference in F1. A trial swaps two systems' answers in random clusters.

    Trials that tie with the observed difference count against it, so identical systems get p = 1.
    """
    count = len(systems)
    p_values = np.ones((count, count))
    if count < 2:
        return p_values
    first, second = np.triu_indices(count, 1)
    correct = np.column_stack([sums.correct for sums in systems])
    size = np.column_stack([sums.size for sums in systems])
    total_correct, total_size = correct.sum(axis=0), size.sum(axis=0) + [sums.stray for sums in systems]

    def differences(moved_correct: Floats | float, moved_size: Floats | float) -> Floats:
        """Half of each pair's difference in F1, once that much has moved from its second system to its first."""
        one = (total_correct[first] + moved_correct) / (total_size[first] + moved_size)
        other = (total_correct[second] - moved_correct) / (total_size[second] - moved_size)
        return np.asarray(np.abs(one - other))

    observed = differences(0.0, 0.0) - _TIE
    trials, as_large = trials_for(count), np.zeros(len(first))
    # Only differences between systems matter, and taking them makes many clusters alike.
    clusters = np.hstack([correct - correct[:, :1], size - size[:, :1]])
    for swapped in _sums_of_random_halves(clusters, trials, len(first), seed):
        swapped_correct, swapped_size = swapped[:, :count], swapped[:, count:]
        moved_correct = swapped_correct[:, second] - swapped_correct[:, first]
        moved_size = swapped_size[:, second] - swapped_size[:, first]
        as_large += (differences(moved_correct, moved_size) >= observed).sum(axis=0)
    p_values[first, second] = p_values[second, first] = (as_large + 1) / (trials + 1)
    return p_values


def _sums_of_random_halves(clusters: Floats, trials: int, pairs: int, seed: int) -> Iterator[Floats]:
    """Blocks of trials. In each trial a coin is tossed for every cluster, and the chosen ones are summed."""
    generator = np.random.default_rng(abs(seed))
    kinds, copies = distinct_rows(clusters)
    is_common = copies > _FEW_COPIES
    singles = np.repeat(kinds[~is_common], copies[~is_common], axis=0)
    block = max(1, _CELLS_AT_ONCE // max(len(singles), pairs, len(kinds)))
    for done in range(0, trials, block):
        times = min(block, trials - done)
        chosen = _coin_tosses(generator, times, len(singles)) @ singles
        # Of a common kind, it is enough to draw how many copies are chosen.
        yield chosen + generator.binomial(copies[is_common], 0.5, (times, int(is_common.sum()))) @ kinds[is_common]


def _coin_tosses(generator: np.random.Generator, rows: int, columns: int) -> Floats:
    """Each random byte gives eight tosses. Drawing them singly would take most of the test's time."""
    random_bytes = generator.integers(0, 256, (rows, math.ceil(columns / 8)), np.uint8)
    return np.unpackbits(random_bytes, axis=1, count=columns).astype(float)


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


def corrected_at_limit(p_values: Floats) -> Flags:
    """Which of a randomisation test's corrected p-values are only bounds, being set by one that is at the limit."""
    corrected, limited = holm(p_values), at_limit(p_values)
    return corrected <= float(corrected[limited].max(initial=0))
