"""The settings of `linear` and `transformer`, all chosen on training data; docs/systems.md tells how."""

from dataclasses import dataclass

# How much each feature type weighs in the kernel: in lexical samples, and in running text.
_TYPE_WEIGHTS = {
    "multiword": (8.5, 0.65),
    "capitals": (0.23, 0.01),
    "target-form": (0.45, 0.04),
    "target-tag": (0.03, 0.03),
    "target-case": (0.08, 0.06),
    "form-left-1": (0.44, 0.22),
    "case-left-1": (0.55, 0.2),
    "lemma-left-1": (0.07, 0.09),
    "lemma-left-2": (0.05, 0.06),
    "tag-left-1": (0.25, 0.28),
    "tag-left-2": (0.02, 0.04),
    "lemma-pair-left": (0.02, 0.03),
    "tag-pair-left": (0.02, 0.03),
    "noun-left": (0.17, 0.1),
    "verb-left": (0.04, 0.07),
    "preposition-left": (0.23, 0.5),
    "auxiliary-left": (0.14, 0.12),
    "root-left": (0.23, 0.13),
    "noun-class-left": (0.16, 0.18),
    "form-right-1": (0.13, 0.19),
    "case-right-1": (0.04, 0.05),
    "lemma-right-1": (0.11, 0.15),
    "lemma-right-2": (0.06, 0.06),
    "tag-right-1": (0.34, 0.44),
    "tag-right-2": (0.03, 0.04),
    "lemma-pair-right": (0.07, 0.06),
    "tag-pair-right": (0.17, 0.15),
    "noun-right": (0.19, 0.26),
    "verb-right": (0.03, 0.04),
    "preposition-right": (0.68, 0.37),
    "auxiliary-right": (0.12, 0.08),
    "root-right": (0.81, 0.19),
    "noun-class-right": (1.0, 0.74),
    "tag-pair-around": (0.07, 0.05),
    "window-word": (0.76, 0.31),
    "window-case": (0.1, 0.07),
    "window-letters": (1.8, 0.94),
    "window-stem": (0.22, 0.39),
    "window-class": (1.4, 0.43),
    "sentence-stem": (0.39, 0.67),
    "context-stem": (2.3, 3.5),
    "context-root": (2.3, 2.1),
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
    Settings(False, intercept=0.3, prior=0.1, overlaps=(("simplified", 0.05),), features=0.25, vectors=6),
    Settings(
        True,
        intercept=0.1,
        prior=0.35,
        overlaps=(("simplified", 0.05), ("extended", 0.1)),
        features=0.2,
        vectors=6,
        definitions=0.6,
    ),
)
