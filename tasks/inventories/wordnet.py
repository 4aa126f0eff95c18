"""WordNet 3.0, read on demand from its sorted index and its byte offsets.

NLTK's reader spends seconds on building its index, and a run needs only a few thousand entries.
"""

import re
from bisect import bisect_left
from functools import cache, cached_property
from typing import NamedTuple

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.inventories.inventory import Gloss, Inventory
from senseval.tasks.inventories.sense_keys import POS_OF_TYPE, respell
from senseval.tasks.util.errors import DataError

POS_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}

_SENSE_COUNT = 206_941
_HYPERNYMS = ("@", "@i")
_SUFFIX_RULES = {
    "n": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "a": "er> est> er>e est>e",
    "r": "",
}
_DETACHMENTS = {pos: [rule.split(">") for rule in rules.split()] for pos, rules in _SUFFIX_RULES.items()}
_SUFFIXES = {pos: tuple(suffix for suffix, _ in rules) for pos, rules in _DETACHMENTS.items()}


class Sense(NamedTuple):
    pos: str
    number: int
    key: str
    offset: int
    tag_count: int


class Synset(NamedTuple):
    pos: str
    offset: int
    category: int
    """The number of its lexicographer file, such as noun.animal."""
    words: tuple[str, ...]
    pointers: tuple[tuple[str, str, int], ...]
    gloss: Gloss


class WordNet(Inventory):
    name = "WordNet 3.0"
    has_glosses = True
    is_wordnet = True

    def __init__(self) -> None:
        self.fingerprint = nltk_corpora.fingerprint("wordnet")
        self._data: dict[str, bytes] = {}
        self._entries: dict[str, list[Sense]] = {}
        self._synsets: dict[tuple[str, int], Synset] = {}

    def __reduce__(self) -> tuple[type["WordNet"], tuple[()]]:
        return type(self), ()

    @cached_property
    def _index(self) -> list[str]:
        lines = nltk_corpora.read("wordnet", "index.sense").decode().splitlines()
        if len(lines) != _SENSE_COUNT:
            raise DataError(f"NLTK's wordnet has {len(lines):,} senses, where WordNet 3.0 has {_SENSE_COUNT:,}")
        lines.sort()
        return lines

    @cached_property
    def lemmas(self) -> dict[str, set[str]]:
        indexes = {pos: nltk_corpora.read("wordnet", f"index.{name}").decode() for pos, name in POS_FILES.items()}
        return {pos: set(re.findall(r"\n([^ \n]+)", text)) for pos, text in indexes.items()}

    @cached_property
    def _exceptions(self) -> dict[str, dict[str, list[str]]]:
        files = {pos: nltk_corpora.read("wordnet", f"{name}.exc").decode() for pos, name in POS_FILES.items()}
        return {pos: {row[0]: row[1:] for row in map(str.split, text.splitlines())} for pos, text in files.items()}

    def base_forms(self, word: str, pos: str) -> list[str]:
        """The lemmas that a lower-case word may be a form of, by WordNet's rules; the word itself comes last."""
        forms, known = self._exceptions[pos].get(word), self.lemmas[pos]
        if forms is None:
            if not word.endswith(_SUFFIXES[pos]) or word.endswith("ss"):
                return [word] if word in known else []
            forms = [word[: -len(suffix)] + ending for suffix, ending in _DETACHMENTS[pos] if word.endswith(suffix)]
        return [form for form in (*forms, word) if form in known]

    def entries(self, lemma: str) -> list[Sense]:
        """A lemma's senses in all parts of speech, each in order of sense number."""
        if lemma not in self._entries:
            lines = self._index[bisect_left(self._index, f"{lemma}%") : bisect_left(self._index, f"{lemma}&")]
            senses = [
                Sense(POS_OF_TYPE[key[len(lemma) + 1]], int(number), key, int(offset), int(count))
                for key, offset, number, count in map(str.split, lines)
                if key.index("%") == len(lemma)
            ]
            self._entries[lemma] = sorted(senses, key=lambda sense: ("nvar".index(sense.pos), sense.number))
        return self._entries[lemma]

    def senses(self, item: Item) -> tuple[str, ...]:
        return tuple(sense.key for sense in self.entries(item.lemma) if item.pos in (sense.pos, UNKNOWN_POS))

    def find(self, key: str) -> Sense | None:
        """The sense that a key means, even if the key is misspelt in one of the usual ways."""
        senses = self.entries(key.partition("%")[0].lower())
        exact = next((sense for sense in senses if sense.key == key), None)
        return exact or next((sense for sense in senses if sense.key == respell(key)), None)

    def knows(self, item: Item, sense: str) -> bool:
        return self.find(sense) is not None

    def adopt(self, sense: str) -> str | None:
        found = self.find(sense)
        return found.key if found else None

    def synset(self, pos: str, offset: int) -> Synset:
        if (pos, offset) not in self._synsets:
            if pos not in self._data:
                self._data[pos] = nltk_corpora.read("wordnet", f"data.{POS_FILES[pos]}")
            data = self._data[pos]
            if not data.startswith(b"%08d " % offset, offset):
                raise DataError(f"{self.name} has no synset {offset:08d}-{pos}")
            self._synsets[pos, offset] = _parse_synset(data[offset : data.index(b"\n", offset)].decode(), pos)
        return self._synsets[pos, offset]

    def synset_of(self, key: str) -> Synset | None:
        sense = self.find(key)
        return self.synset(sense.pos, sense.offset) if sense else None

    def related(self, synset: Synset, symbols: tuple[str, ...] | None = None) -> list[Synset]:
        pointers = [pointer for pointer in synset.pointers if symbols is None or pointer[0] in symbols]
        return [self.synset(pos, offset) for _, pos, offset in pointers]

    def ancestors(self, synset: Synset) -> list[Synset]:
        """The synset and its first line of hypernyms, nearest first."""
        line = [synset]
        while (parents := self.related(line[-1], _HYPERNYMS)) and parents[0] not in line:
            line.append(parents[0])
        return line

    def gloss(self, item: Item, sense: str) -> Gloss | None:
        synset = self.synset_of(sense)
        return synset.gloss if synset else None

    def related_glosses(self, item: Item, sense: str) -> list[Gloss]:
        synset = self.synset_of(sense)
        return [related.gloss for related in self.related(synset)] if synset else []


def wordnet() -> WordNet:
    return _shared(nltk_corpora.fingerprint("wordnet"))


@cache
def _shared(fingerprint: str) -> WordNet:
    return WordNet()


def _parse_synset(line: str, pos: str) -> Synset:
    head, _, gloss = line.partition("|")
    fields = head.split()
    pointers_at = 5 + 2 * int(fields[3], 16)
    pointers = tuple(
        (fields[at], fields[at + 2].replace("s", "a"), int(fields[at + 1]))
        for at in range(pointers_at, pointers_at + 4 * int(fields[pointers_at - 1]), 4)
    )
    definition, examples = gloss.partition('"')[0].strip(" ;:"), re.findall(r'"([^"]*)"', gloss)
    words = tuple(fields[4 : pointers_at - 1 : 2])
    return Synset(pos, int(fields[0]), int(fields[1]), words, pointers, Gloss(definition, tuple(examples)))
