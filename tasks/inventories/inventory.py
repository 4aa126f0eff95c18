"""What an inventory offers, and the plain one that holds a list of entries."""

from dataclasses import dataclass
from typing import NamedTuple

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.util.files import digest


class Gloss(NamedTuple):
    definition: str
    examples: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return " ; ".join((self.definition, *self.examples))


class Inventory:
    """An inventory that knows nothing: candidate senses then come from the training data alone."""

    name = "training senses"
    fingerprint = ""
    has_glosses = False
    is_wordnet = False

    def senses(self, item: Item) -> tuple[str, ...]:
        """The item's senses, in the inventory's order."""
        return ()

    def gloss(self, item: Item, sense: str) -> Gloss | None:
        return None

    def related_glosses(self, item: Item, sense: str) -> list[Gloss]:
        return []

    def knows(self, item: Item, sense: str) -> bool:
        return sense in self.senses(item)

    def adopt(self, sense: str) -> str | None:
        """This inventory's name for a WordNet 3.0 key; None if it has no such sense."""
        return sense


@dataclass(frozen=True)
class Entry:
    item: Item
    sense: str
    gloss: Gloss


class Dictionary(Inventory):
    def __init__(self, name: str, entries: list[Entry]) -> None:
        self.name = name
        self.fingerprint = digest(entries)
        self.has_glosses = any(entry.gloss.text for entry in entries)
        self.entries = entries
        self._by_lemma: dict[str, dict[str, dict[str, Gloss]]] = {}
        for entry in entries:
            by_pos = self._by_lemma.setdefault(entry.item.lemma, {})
            by_pos.setdefault(entry.item.pos, {}).setdefault(entry.sense, entry.gloss)

    def _glosses(self, item: Item) -> dict[str, Gloss]:
        """An unknown part of speech, on either side, matches any."""
        by_pos = self._by_lemma.get(item.lemma, {})
        if item.pos == UNKNOWN_POS and len(by_pos) > 1:
            return {sense: gloss for glosses in by_pos.values() for sense, gloss in glosses.items()}
        pos = next(iter(by_pos), "") if item.pos == UNKNOWN_POS else item.pos
        return by_pos.get(pos) or by_pos.get(UNKNOWN_POS, {})

    def senses(self, item: Item) -> tuple[str, ...]:
        return tuple(self._glosses(item))

    def gloss(self, item: Item, sense: str) -> Gloss | None:
        return self._glosses(item).get(sense)

    def knows(self, item: Item, sense: str) -> bool:
        return sense in self._glosses(item)
