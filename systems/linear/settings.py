"""The settings of `linear`, all chosen on training data; docs/systems.md tells how."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

TYPE_WEIGHTS = tomllib.loads(Path(__file__).with_name("type_weights.toml").read_text(encoding="utf-8"))
# For the types of the other feature sets.
_OTHER_TYPES = {"window-lemma": 1.2, "context-lemma": 4.0}
_OTHER_NGRAMS = 0.2


@dataclass(frozen=True)
class Settings:
    type_weights: dict[str, float]
    intercept: float
    prior: float
    """The score that an item's senses share out, by their order in the inventory, before any training."""
    overlaps: tuple[tuple[str, float], ...]
    """Variants of Lesk, with the weight of the log of each one's overlap."""
    features: float = 1.0
    """The weight of all sparse features together."""

    def type_weight(self, name: str) -> float:
        return self.features * self.type_weights.get(name, _OTHER_TYPES.get(name, _OTHER_NGRAMS))


NEW_MULTIWORD = 0.6
"""Added to the first sense of a WordNet multiword that no training example of the item shows."""


LEXICAL_SAMPLE = Settings(TYPE_WEIGHTS["lexical_sample"], intercept=0.1, prior=0.1, overlaps=(("simplified", 0.13),))
RUNNING_TEXT = Settings(
    TYPE_WEIGHTS["running_text"], intercept=0.1, prior=0.9, overlaps=(("simplified", 0.15), ("extended", 0.18))
)
