"""Lexical items, and the many ways that files spell their parts of speech."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from senseval.tasks.util.files import normalised

UNKNOWN_POS = "unknown"
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb", UNKNOWN_POS: UNKNOWN_POS}
UNIVERSAL_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}

_SPELLINGS = {
    "n": "n noun ize propn nn nns nnp nnps np nps",
    "v": "v verb adi vb vbd vbg vbn vbp vbz",
    "a": "a j s adj adjective jj jjr jjs",
    "r": "r adv adverb adb rb rbr rbs",
}
_POS = {spelling: pos for pos, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SUFFIXED = re.compile(r"(.+)(?:\.([A-Za-z]+)|[-#]([nvajr]))")


@lru_cache(maxsize=1000)
def part_of_speech(tag: str) -> str:
    return _POS.get(tag.strip().lower(), UNKNOWN_POS)


@dataclass(frozen=True, slots=True)
class Item:
    """A lemma and a part of speech. `art.n` and `art-n` are one item under two names."""

    lemma: str
    pos: str
    name: str = field(compare=False)

    @staticmethod
    def of(lemma: str, pos: str) -> Item:
        lemma = "_".join(normalised(lemma).lower().split())
        return Item(lemma, pos, lemma if pos == UNKNOWN_POS else f"{lemma}.{pos}")

    @staticmethod
    @lru_cache(maxsize=100_000)
    def named(name: str, tag: str = "") -> Item:
        """The item that a file calls `name`; `tag` is a part of speech given apart from it."""
        name = "_".join(normalised(name).split())
        match = _SUFFIXED.fullmatch(name)
        if match and (pos := part_of_speech(match[2] or match[3])) != UNKNOWN_POS:
            return Item(match[1].lower(), pos, name)
        plain = Item.of(name, part_of_speech(tag))
        return Item(plain.lemma, plain.pos, name) if plain.pos == UNKNOWN_POS else plain


def as_lists(items: Iterable[Item]) -> list[list[str]]:
    """Items as JSON can hold them."""
    return [[item.lemma, item.pos, item.name] for item in items]


def from_lists(stored: Iterable[list[str]]) -> list[Item]:
    return [Item(*fields) for fields in stored]


UNRESOLVED = Item("", "", "")
"""The item of a head whose file gives no lemma; it is worked out once the text is tagged."""
