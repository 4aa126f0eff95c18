"""The settings of `transformer`, all chosen on English training and development data; docs/systems.md tells how."""

from dataclasses import dataclass

from senseval.systems.linear.settings import TYPE_WEIGHTS, Settings


@dataclass(frozen=True)
class EncoderSettings(Settings):
    vectors: float = 6.0
    """The weight of the encoder's vector."""
    definitions: float = 0.0
    """The weight of the cosine between the target's vector and a definition's."""
    shared: float = 0.0
    """What an example of the synset under another word counts for. The item's own examples count for 1."""
    neighbourhood: float = 0.0
    """The weight of the cosine between the target's vector and the examples in and around a synset."""
    whiten: bool = False


LEXICAL_SAMPLE = EncoderSettings(
    TYPE_WEIGHTS["lexical_sample"], intercept=0.3, prior=0.1, overlaps=(("simplified", 0.05),), features=0.25
)
RUNNING_TEXT = EncoderSettings(
    TYPE_WEIGHTS["running_text"],
    intercept=0.1,
    prior=0.35,
    overlaps=(("simplified", 0.05), ("extended", 0.1)),
    features=0.2,
    definitions=0.6,
    shared=0.2,
    neighbourhood=1.2,
)
# The text shares no words with the glosses or the examples, so only vectors count.
ACROSS_LANGUAGES = EncoderSettings(
    TYPE_WEIGHTS["running_text"],
    intercept=0.1,
    prior=0.35,
    overlaps=(),
    definitions=0.6,
    shared=0.05,
    neighbourhood=1.2,
    whiten=True,
)
