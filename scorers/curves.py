"""Precision against coverage, as a cut-off on confidence falls. The dial and the reports share it."""

from dataclasses import dataclass

import numpy as np

from senseval.scorers.metrics import Score
from senseval.scorers.statistics.clusters import Sums, design_effects
from senseval.tasks.util.arrays import Floats, Hashes


@dataclass(frozen=True, eq=False)
class Curve:
    """A point for each distinct confidence, from the highest down."""

    cutoffs: Floats
    correct: Floats
    attempted: Floats
    total: int
    design_effect: Floats | float = 1.0
    """How many of its answers are worth one independent answer."""

    @staticmethod
    def of(confidence: Floats, credit: Floats, attempted: Floats, clusters: Hashes | None = None) -> Curve:
        """Answers with equal confidence pass or fail together; those with none never pass."""
        usable = np.flatnonzero(~np.isnan(confidence) & (attempted > 0))
        order = usable[np.argsort(-confidence[usable], kind="stable")]
        falling = confidence[order]
        last_of_tie = np.flatnonzero(np.diff(falling, append=-np.inf))
        correct_so_far, attempted_so_far = np.cumsum(credit[order]), np.cumsum(attempted[order])
        effect = (
            1.0 if clusters is None else design_effects(credit[order], attempted[order], clusters[order])[last_of_tie]
        )
        return Curve(
            falling[last_of_tie], correct_so_far[last_of_tie], attempted_so_far[last_of_tie], len(confidence), effect
        )

    @staticmethod
    def of_score(score: Score) -> Curve:
        """The curve of scored answers, from the confidences that their file holds."""
        confidence_of = score.answers.confidence_by_id()
        sums = Sums.of(score)
        return Curve.of(np.array([confidence_of.get(id, np.nan) for id in score.ids]), sums.correct, sums.attempted)

    @property
    def precision(self) -> Floats:
        return self.correct / self.attempted

    @property
    def coverage(self) -> Floats:
        return self.attempted / self.total

    @property
    def area(self) -> float:
        """The area under the steps of the curve; coverage that is never reached adds nothing."""
        return float(self.precision @ np.diff(self.coverage, prepend=0))

    def thinned(self, points: int) -> Curve:
        kept = np.unique(np.searchsorted(self.attempted, np.linspace(0, self.attempted[-1], points)))
        return Curve(self.cutoffs[kept], self.correct[kept], self.attempted[kept], self.total)
