"""What an inventory offers, and the plain one that holds a list of entries."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.inventories.sense_keys import SYNSET_KEYS
from senseval.tasks.util.files import digest


class Gloss(NamedTuple):
    definition: str
    examples: tuple[str, ...] = ()

    @staticmethod
    def with_quotes(text: str) -> Gloss:
        """From WordNet's form: a definition, then examples in double quotes."""
        return Gloss(text.partition('"')[0].strip(" ;:"), tuple(re.findall(r'"([^"]*)"', text)))

    @property
    def text(self) -> str:
        return " ; ".join((self.definition, *self.examples))


class Inventory:
    """Which senses each item has, and what they mean. To supply your own, override `senses`, and `gloss` if you can.

    As it stands it knows nothing, and candidate senses then come from the training data alone.
    """

    name = "training senses"
    fingerprint = ""
    """A hash of its content, for the cache and for signatures."""
    has_glosses = False
    is_wholly_hashed = True
    """False if the fingerprint covers only the task's items. What is made from other entries is then not cached."""

    def senses(self, item: Item) -> tuple[str, ...]:
        """The item's senses, in the inventory's order."""
        return ()

    def gloss(self, item: Item, sense: str) -> Gloss | None:
        return None

    def related_glosses(self, item: Item, sense: str) -> list[Gloss]:
        return []

    def synonyms(self, item: Item, sense: str) -> list[str]:
        """Other words that have this sense."""
        return []

    def knows(self, item: Item, sense: str) -> bool:
        return sense in self.senses(item)

    def sense_meant(self, answer: str, candidates: tuple[str, ...], is_from_file: bool = False) -> str:
        """An answer under the name that the inventory has for it."""
        name, *keys = answer.split(SYNSET_KEYS)
        return next((sense for sense in candidates if sense in keys), name)

    def is_meant_for(self, item: Item) -> bool:
        """False for an item that is labelled with senses of another kind."""
        return True

    @property
    def is_empty(self) -> bool:
        return not self.fingerprint


@dataclass(frozen=True)
class DictionaryEntry:
    item: Item
    sense: str
    gloss: Gloss
    written: str = field(default="", repr=False, compare=False)
    """The sense as its file writes it."""
    synonyms: tuple[str, ...] = field(default=(), repr=False, compare=False)


class Dictionary(Inventory):
    def __init__(self, name: str, entries: list[DictionaryEntry], header: Sequence[str] = ()) -> None:
        self.name, self.header = name, list(header)
        self._synonyms = {(entry.item.lemma, entry.sense): entry.synonyms for entry in entries if entry.synonyms}
        self.fingerprint = digest(entries, *self._synonyms.items())
        self.has_glosses = any(entry.gloss.text for entry in entries)
        self.entries = entries
        self._by_lemma: dict[str, dict[str, dict[str, Gloss]]] = {}
        for entry in entries:
            by_pos = self._by_lemma.setdefault(entry.item.lemma, {})
            by_pos.setdefault(entry.item.pos, {}).setdefault(entry.sense, entry.gloss)

    @property
    def items(self) -> list[Item]:
        return list(dict.fromkeys(entry.item for entry in self.entries))

    def _glosses(self, item: Item) -> dict[str, Gloss]:
        """An unknown part of speech, on either side, matches any."""
        by_pos = self._by_lemma.get(item.lemma, {})
        if item.pos != UNKNOWN_POS:
            return by_pos.get(item.pos) or by_pos.get(UNKNOWN_POS, {})
        if len(by_pos) == 1:
            return next(iter(by_pos.values()))
        return {sense: gloss for glosses in by_pos.values() for sense, gloss in glosses.items()}

    def senses(self, item: Item) -> tuple[str, ...]:
        return tuple(self._glosses(item))

    def gloss(self, item: Item, sense: str) -> Gloss | None:
        return self._glosses(item).get(sense)

    def synonyms(self, item: Item, sense: str) -> list[str]:
        return list(self._synonyms.get((item.lemma, sense), ()))

    def knows(self, item: Item, sense: str) -> bool:
        return sense in self._glosses(item)
