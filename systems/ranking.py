"""From a table of scores, instances by sense rank, to winners and margins."""

import numpy as np

from senseval.tasks.util.arrays import Floats, Ints
from senseval.tasks.util.errors import SystemFailure

_DECIMALS = 9


def require_finite(scores: Floats) -> None:
    """Arithmetic that has failed must not pass for an abstention, or for a choice."""
    if not np.isfinite(scores).all():
        raise SystemFailure("its arithmetic failed: some senses' scores are not finite numbers")


def winners(scores: Floats) -> tuple[Ints, Floats]:
    """The best rank in each row (-1 if all are -inf), and its lead over the next. Ties go to inventory order."""
    scores = np.round(scores, _DECIMALS)  # Sums that are equal on paper may differ in their last bits.
    require_finite(scores[scores != -np.inf])
    rows, ranks = np.arange(len(scores)), scores.argmax(axis=1)
    best = scores[rows, ranks]
    scores[rows, ranks] = -np.inf
    answered = np.isfinite(best)
    return np.where(answered, ranks, -1), np.where(answered, best, 0) - scores.max(axis=1)


def logistic(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)
