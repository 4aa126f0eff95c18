"""Paired tests between all systems at once, and Holm's correction."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
lazy from scipy.special import bdtr

from senseval.scorers.statistics.clusters import Sums, distinct_rows
from senseval.scorers.statistics.tails import TIE, Pair, difference_after
from senseval.tasks.util.arrays import Flags, Floats, Ints
from senseval.tasks.util.progress import progress

ALPHA = 0.05
TRIALS = 10_000
_STEPS_PER_PAIR = 50
_ENOUGH_AS_LARGE = 100
_CELLS_AT_ONCE = 1_000_000
_FEW_COPIES = 16


def least_p(systems: int) -> float:
    """The least p-value that the test shows. Holm's correction multiplies it by the number of pairs, so it falls."""
    return 1 / (max(TRIALS, _STEPS_PER_PAIR * systems * (systems - 1) // 2) + 1)


def at_limit(p_values: Floats) -> Flags:
    """Where the test shows only that p is below its value."""
    return p_values <= least_p(len(p_values))


def randomisation_test(systems: Sequence[Sums], seed: int, rivals: int = 0) -> Floats:
    """Two-sided p-values for each pair's difference in F1. A trial swaps two systems' answers in random clusters.

    Trials that tie with the observed difference count against it, so identical systems get p = 1. `rivals` is the
    number of systems in the whole table, if these are only some.
    """
    count = len(systems)
    p_values = np.ones((count, count))
    if count < 2:
        return p_values
    first, second = np.triu_indices(count, 1)
    correct = np.column_stack([sums.correct for sums in systems])
    size = np.column_stack([sums.size for sums in systems])
    total_correct, total_size = correct.sum(axis=0), size.sum(axis=0) + [sums.stray for sums in systems]

    totals = total_correct[[first, second]], total_size[[first, second]]
    observed, as_large = difference_after(*totals, 0.0, 0.0) - TIE, np.zeros(len(first))
    # Only differences between systems matter, and taking them makes many clusters alike.
    clusters = np.hstack([correct - correct[:, :1], size - size[:, :1]])
    for swapped in _sums_of_random_halves(clusters, TRIALS, len(first), seed):
        swapped_correct, swapped_size = swapped[:, :count], swapped[:, count:]
        moved_correct = swapped_correct[:, second] - swapped_correct[:, first]
        moved_size = swapped_size[:, second] - swapped_size[:, first]
        as_large += (difference_after(*totals, moved_correct, moved_size) >= observed).sum(axis=0)
    found, least = (as_large + 1) / (TRIALS + 1), least_p(rivals or count)
    if least < 1 / (TRIALS + 1):
        # More trials for more pairs would take time that grows with the square of their number.
        generator = np.random.default_rng([abs(seed), 1])
        for place in progress(np.flatnonzero(as_large < _ENOUGH_AS_LARGE), "testing", "pairs"):
            pair = Pair.of(systems[int(first[place])], systems[int(second[place])])
            found[place] = least if pair.upper_bound() <= least else max(least, pair.estimate(generator))
    p_values[first, second] = p_values[second, first] = found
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

    credit = np.array([sums.correct for sums in systems])
    wins = np.array([(own > credit + TIE).sum(axis=1) for own in credit])
    discordant = wins + wins.T
    p_values = np.minimum(1.0, 2 * bdtr(np.minimum(wins, wins.T), np.maximum(discordant, 1), 0.5))
    return wins, np.where(discordant > 0, p_values, 1.0)


def holm(p_values: Floats) -> Floats:
    """A symmetric table of p-values, corrected for all its pairs."""
    first, second = np.triu_indices(len(p_values), 1)
    corrected = np.ones_like(p_values)
    corrected[first, second] = corrected[second, first] = holm_of_family(p_values[first, second])
    return corrected


def holm_of_family(p_values: Floats) -> Floats:
    order, corrected = np.argsort(p_values, kind="stable"), np.empty_like(p_values)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1.0)


def corrected_at_limit(p_values: Floats) -> Flags:
    """Which of a randomisation test's corrected p-values are only bounds, being set by one that is at the limit."""
    corrected, limited = holm(p_values), at_limit(p_values)
    return corrected <= float(corrected[limited].max(initial=0))
