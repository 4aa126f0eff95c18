"""Very small p-values of the randomisation test, which plain trials would take millions of draws to show.

A swap moves some correct answers, and some size, from one system to the other. The difference in F1 that results is

    total size * (first's correct - overall rate * first's size) / (first's size * second's size)

so it depends mostly on one sum over the swapped clusters. Each cluster's part in that sum is called its pull.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senseval.scorers.statistics.clusters import Sums, distinct_rows
from senseval.tasks.util.arrays import Floats

TIE = 1e-12
_TILTED_TRIALS = 1000
_NEWTON_STEPS = 8
_FEW_COPIES = 10
_CELLS_AT_ONCE = 1_000_000


def difference_after(
    correct: Floats, size: Floats, moved_correct: Floats | float, moved_size: Floats | float
) -> Floats:
    """Half the difference in F1 of two systems with these totals, once that much has moved from second to first."""
    one = (correct[0] + moved_correct) / (size[0] + moved_size)
    other = (correct[1] - moved_correct) / (size[1] - moved_size)
    return np.asarray(np.abs(one - other))


@dataclass(frozen=True, eq=False)
class Pair:
    correct: Floats
    """The totals of the first system and of the second."""
    size: Floats
    moves: Floats
    """For each cluster, the correct answers and the size that swapping it moves."""

    @staticmethod
    def of(first: Sums, second: Sums) -> Pair:
        correct = np.array([first.correct.sum(), second.correct.sum()])
        size = np.array([first.size.sum() + first.stray, second.size.sum() + second.stray])
        return Pair(correct, size, np.column_stack([second.correct - first.correct, second.size - first.size]))

    @cached_property
    def _observed(self) -> float:
        return float(difference_after(self.correct, self.size, 0.0, 0.0)) - TIE

    @cached_property
    def _rate(self) -> float:
        return float(self.correct.sum() / self.size.sum())

    def _pulls(self, moves: Floats) -> Floats:
        return moves[:, 0] - self._rate * moves[:, 1]

    def upper_bound(self) -> float:
        """Hoeffding's inequality. It costs next to nothing, and settles the pairs that are far apart."""
        pulls, sizes = self._pulls(self.moves), self.moves[:, 1]
        extremes = np.array([sizes[sizes < 0].sum(), sizes[sizes > 0].sum()])
        needed = self._observed * ((self.size[0] + extremes) * (self.size[1] - extremes)).min() / self.size.sum()
        centre = self.correct[0] - self._rate * self.size[0] + pulls.sum() / 2
        gap, spread = needed - abs(centre), pulls @ pulls
        return 2 * math.exp(-2 * gap**2 / spread) if gap > 0 and spread else 1.0

    def estimate(self, generator: np.random.Generator) -> float:
        """By importance sampling: the coins are loaded so that trials are about as extreme as the data.

        Each trial is then weighed by how much likelier fair coins make it, which leaves the estimate unbiased.
        """
        kinds, copies = distinct_rows(self.moves[self.moves.any(axis=1)])
        if copies.sum() < _FEW_COPIES * len(kinds):  # Tossing each coin is then quicker than drawing how many fall.
            kinds, copies = np.repeat(kinds, copies, axis=0), np.ones(copies.sum(), int)
        half_pulls = self._pulls(kinds) / 2
        tilt = _tilt(half_pulls, copies.astype(float))
        chances = (1 + np.tanh(tilt * half_pulls)) / 2
        log_scale = copies @ _log_cosh(tilt * half_pulls)
        total, block = 0.0, max(1, _CELLS_AT_ONCE // len(kinds))
        for done in range(0, _TILTED_TRIALS, block):
            shape = min(block, _TILTED_TRIALS - done), len(kinds)
            swapped = (
                generator.random(shape) < chances if copies.max() == 1 else generator.binomial(copies, chances, shape)
            )
            moved = swapped.astype(float) @ kinds
            weights = np.exp(log_scale - _log_cosh(tilt * (self._pulls(moved) - copies @ half_pulls)))
            # The test has two sides, so each trial is also taken the other way round.
            for side in (moved, copies @ kinds - moved):
                total += weights[difference_after(self.correct, self.size, *side.T) >= self._observed].sum()
        return total / (2 * _TILTED_TRIALS)


def _tilt(half_pulls: Floats, copies: Floats) -> float:
    """How far to load the coins, so that the expected sum is the observed one."""
    target, tilt = abs(copies @ half_pulls), 0.0
    for _ in range(_NEWTON_STEPS):
        leanings = np.tanh(tilt * half_pulls)
        if slope := copies @ (half_pulls**2 * (1 - leanings**2)):
            tilt += float((target - copies @ (half_pulls * leanings)) / slope)
    return tilt


def _log_cosh(values: Floats) -> Floats:
    logarithms: Floats = np.logaddexp(values, -values) - math.log(2)
    return logarithms
