"""The two layouts of a line in a key or answer file, and the names of the ways to score them."""

from enum import StrEnum


class KeyFormat(StrEnum):
    SENSEVAL = "senseval"
    UNIFIED = "unified"

    @property
    def has_headings(self) -> bool:
        return self is KeyFormat.SENSEVAL

    @property
    def description(self) -> str:
        return "Senseval format (ITEM INSTANCE SENSE)" if self.has_headings else "unified format (INSTANCE SENSE)"

    @property
    def default_rule(self) -> RuleName:
        return RuleName.SCORER2 if self.has_headings else RuleName.UNIFIED


class RuleName(StrEnum):
    """The scoring rules that a task can name. `senseval.scorers.rules` says what each one does."""

    SCORER2 = "scorer2"
    SENSEVAL2 = "senseval2"
    UNIFIED = "unified"

    @property
    def key_format(self) -> KeyFormat:
        """The format that the rule's own scorer reads."""
        return KeyFormat.UNIFIED if self is RuleName.UNIFIED else KeyFormat.SENSEVAL


class Granularity(StrEnum):
    FINE = "fine"
    COARSE = "coarse"
    MIXED = "mixed"


NAMED_MAPS = ("supersenses", "csi")
"""The coarse senses that any task with WordNet's keys can be scored by."""
