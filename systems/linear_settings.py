"""The settings of `linear` and `transformer`, all chosen on training data; docs/systems.md tells how."""

from dataclasses import dataclass

# How much each feature type weighs in the kernel: in lexical samples, and in running text.
_TYPE_WEIGHTS = {
    "multiword": (8.9, 0.67),
    "capitals": (0.24, 0.01),
    "target-form": (0.51, 0.04),
    "target-tag": (0.04, 0.03),
    "target-case": (0.11, 0.07),
    "lemma-left-1": (0.15, 0.12),
    "lemma-left-2": (0.12, 0.09),
    "lemma-left-3": (0.01, 0.03),
    "tag-left-1": (0.21, 0.28),
    "tag-left-2": (0.02, 0.04),
    "tag-left-3": (0.01, 0.02),
    "form-left-1": (0.54, 0.2),
    "case-left-1": (0.57, 0.19),
    "lemma-pair-left": (0.03, 0.03),
    "tag-pair-left": (0.02, 0.03),
    "noun-left": (0.39, 0.14),
    "verb-left": (0.05, 0.09),
    "adjective-left": (0.03, 0.04),
    "preposition-left": (0.12, 0.44),
    "noun-class-left": (0.12, 0.15),
    "lemma-right-1": (0.13, 0.18),
    "lemma-right-2": (0.06, 0.06),
    "lemma-right-3": (0.01, 0.02),
    "tag-right-1": (0.33, 0.46),
    "tag-right-2": (0.02, 0.04),
    "tag-right-3": (0.02, 0.02),
    "form-right-1": (0.14, 0.17),
    "case-right-1": (0.04, 0.05),
    "lemma-pair-right": (0.11, 0.07),
    "tag-pair-right": (0.16, 0.15),
    "noun-right": (0.57, 0.35),
    "verb-right": (0.05, 0.05),
    "adjective-right": (0.92, 0.18),
    "preposition-right": (0.63, 0.37),
    "noun-class-right": (1.1, 0.77),
    "lemma-pair-around": (0.02, 0.03),
    "tag-pair-around": (0.06, 0.05),
    "window-word": (1.2, 0.4),
    "window-case": (0.08, 0.06),
    "window-stem": (1.2, 1.1),
    "window-class": (1.4, 0.4),
    "sentence-stem": (0.73, 0.81),
    "context-stem": (4.1, 5.9),
}
_OTHER_TYPES = {"window-lemma": 1.2, "context-lemma": 4.0}
_OTHER_NGRAMS = 0.2


@dataclass(frozen=True)
class Settings:
    running_text: bool
    intercept: float
    prior: float
    """The score that an item's senses share out, by their order in the inventory, before any training."""
    overlaps: tuple[tuple[str, float], ...]
    """Variants of Lesk, with the weight of the log of each one's overlap."""
    features: float = 1.0
    """The weight of all sparse features together."""
    vectors: float = 0.0
    """The weight of the encoder's vector."""
    definitions: float = 0.0
    """The weight of the cosine between the target's vector and a definition's."""

    def type_weight(self, name: str) -> float:
        known = _TYPE_WEIGHTS.get(name)
        return self.features * (known[self.running_text] if known else _OTHER_TYPES.get(name, _OTHER_NGRAMS))


NEW_MULTIWORD = 0.6
"""Added to the first sense of a WordNet multiword that no training example of the item shows."""

# Both are indexed by whether the test corpus is running text.
LINEAR = (
    Settings(False, intercept=0.1, prior=0.1, overlaps=(("simplified", 0.13),)),
    Settings(True, intercept=0.1, prior=0.9, overlaps=(("simplified", 0.15), ("extended", 0.18))),
)
TRANSFORMER = (
    Settings(False, intercept=0.3, prior=0.1, overlaps=(("simplified", 0.05),), features=0.25, vectors=10),
    Settings(
        True,
        intercept=0.1,
        prior=0.5,
        overlaps=(("simplified", 0.05), ("extended", 0.1)),
        features=0.2,
        vectors=4,
    ),
)
