"""Precision against coverage, as a cut-off on confidence falls. Calibration and reports share it."""

from dataclasses import dataclass

import numpy as np

from senseval.tasks.util.arrays import Floats, run_starts


@dataclass(frozen=True, eq=False)
class Curve:
    """A point for each distinct confidence, from the highest down."""

    cutoffs: Floats
    correct: Floats
    attempted: Floats
    total: int

    @staticmethod
    def of(confidence: Floats, credit: Floats, attempted: Floats) -> "Curve":
        """Answers with equal confidence pass or fail together; those with none never pass."""
        usable = np.flatnonzero(~np.isnan(confidence) & (attempted > 0))
        order = usable[np.argsort(-confidence[usable], kind="stable")]
        last = np.flatnonzero(run_starts(confidence[order][::-1])[::-1])
        correct, attempted = (np.cumsum(part[order])[last] for part in (credit, attempted))
        return Curve(confidence[order][last], correct, attempted, len(confidence))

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

    def thinned(self, points: int) -> "Curve":
        kept = np.unique(np.searchsorted(self.attempted, np.linspace(0, self.attempted[-1], points)))
        return Curve(self.cutoffs[kept], self.correct[kept], self.attempted[kept], self.total)
