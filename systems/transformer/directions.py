"""From an encoder's raw vectors to directions whose cosines mean something."""

from dataclasses import dataclass

import numpy as np

from senseval.systems.base import State
from senseval.tasks.util.arrays import Floats

_FEWEST_EXAMPLES = 20
_SHRINKAGE = 0.5
"""How far each direction's variance is drawn towards the mean before whitening, so that noise is not blown up."""


def unit_length(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return scaled


@dataclass(frozen=True, eq=False)
class Standardiser:
    """Encoders have a few huge dimensions, which would drown the others unless standardised."""

    centre: Floats
    spread: Floats
    whitening: Floats | None = None
    """In a multilingual encoder many dimensions also vary together. This matrix turns such directions down."""

    @staticmethod
    def of(sample: Floats, whiten: bool) -> Standardiser:
        sample, width = sample.astype(np.float32), sample.shape[1]
        if len(sample) < _FEWEST_EXAMPLES:
            return Standardiser(np.zeros(width, np.float32), np.ones(width, np.float32))
        plain = Standardiser(sample.mean(axis=0), sample.std(axis=0) + 1e-3)
        if not whiten or len(sample) < width:  # So few cannot show how the dimensions vary together.
            return plain
        directions = plain.directions(sample).astype(float)
        variances, axes = np.linalg.eigh(directions.T @ directions / len(sample))
        variances = (1 - _SHRINKAGE) * variances + _SHRINKAGE * variances.mean()
        return Standardiser(plain.centre, plain.spread, (axes / np.sqrt(variances) @ axes.T).astype(np.float32))

    def directions(self, vectors: Floats) -> Floats:
        standard = (vectors.astype(np.float32) - self.centre) / self.spread
        return unit_length(standard if self.whitening is None else standard @ self.whitening)

    def state(self) -> State:
        return {name: array for name, array in vars(self).items() if array is not None}

    @staticmethod
    def restored(state: State) -> Standardiser:
        return Standardiser(state["centre"], state["spread"], state.get("whitening"))
