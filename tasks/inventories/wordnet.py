"""WordNet 3.0, read on demand from its sorted index and its byte offsets.

NLTK's reader spends seconds on building its index, and a run needs only a few thousand entries. The tests compare
the two over the whole lexicon. They differ on purpose in three ways:

- Our definition ends at the first example, while NLTK's keeps what stands between the examples, such as their authors.
- Our lemmatiser leaves a word in -ss alone, and lacks NLTK's added rule from -ves to -f.
- Where a synset has a word twice, as `Earth` and `earth`, we have only the key in WordNet's index.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.inventories.sense_keys import POS_OF_TYPE, SENSE_KEY, respell, without_marker
from senseval.tasks.util.cache import cache_root
from senseval.tasks.util.errors import DataError

POS_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}

_HYPERNYMS = ("@", "@i")
_SUFFIX_RULES = {
    "n": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "a": "er> est> er>e est>e",
    "r": "",
}
_DETACHMENTS = {pos: [rule.split(">") for rule in rules.split()] for pos, rules in _SUFFIX_RULES.items()}
_SUFFIXES = {pos: tuple(suffix for suffix, _ in rules) for pos, rules in _DETACHMENTS.items()}


SynsetId = tuple[str, int]
"""A part of speech and an offset."""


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

    @property
    def lemmas(self) -> list[str]:
        return list(map(without_marker, self.words))


class WordNet:
    """The database. `wordnet_inventory` makes inventories of it. Nothing is fetched or read until it is needed."""

    name = "WordNet 3.0"

    def __init__(self) -> None:
        self._data: dict[str, bytes] = {}
        self._entries: dict[str, list[Sense]] = {}
        self._by_key: dict[str, Sense] = {}
        self._synsets: dict[SynsetId, Synset] = {}
        self._parents: dict[SynsetId, Synset | None] = {}

    def __reduce__(self) -> tuple[Callable[[], WordNet], tuple[()]]:
        return open_wordnet, ()  # Another process reads its own copy.

    @cached_property
    def fingerprint(self) -> str:
        return nltk_corpora.fingerprint("wordnet")

    @cached_property
    def _index(self) -> list[str]:
        return sorted(nltk_corpora.read("wordnet", "index.sense").decode().splitlines())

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
            # `&` follows `%` in ASCII, so these are the keys that start with the lemma and a `%`.
            lines = self._index[bisect_left(self._index, f"{lemma}%") : bisect_left(self._index, f"{lemma}&")]
            senses = [
                Sense(POS_OF_TYPE[key[len(lemma) + 1]], int(number), key, int(offset), int(count))
                for key, offset, number, count in map(str.split, lines)
                if key.index("%") == len(lemma)
            ]
            self._by_key.update((sense.key, sense) for sense in senses)
            self._entries[lemma] = sorted(senses, key=lambda sense: ("nvar".index(sense.pos), sense.number))
        return self._entries[lemma]

    def senses(self, item: Item) -> tuple[str, ...]:
        return tuple(sense.key for sense in self.entries(item.lemma) if item.pos in (sense.pos, UNKNOWN_POS))

    def find(self, key: str) -> Sense | None:
        """The sense that a key means, even if the key is misspelt in one of the usual ways."""
        if key in self._by_key:
            return self._by_key[key]
        senses = self.entries(key.partition("%")[0].lower())
        return self._by_key.get(key) or next((sense for sense in senses if sense.key == respell(key)), None)

    def find_in_synsets(self, key: str) -> Sense | None:
        """A synset may hold a word twice, as `Earth` and `earth`. The index has one key for the two; NLTK has both."""
        lemma, _, rest = key.partition("%")
        for sense in self.entries(lemma) if SENSE_KEY.fullmatch(key) else ():
            fields = self._line(sense.pos, sense.offset).split()
            words = fields[4 : 4 + 2 * int(fields[3], 16)]
            type, category, _, *head = sense.key.partition("%")[2].split(":")
            for word, number in zip(words[::2], words[1::2], strict=True):
                if word.lower() == lemma and rest == ":".join([type, category, f"{int(number, 16):02d}", *head]):
                    return sense
        return None

    def _line(self, pos: str, offset: int) -> str:
        if pos not in self._data:
            self._data[pos] = nltk_corpora.read("wordnet", f"data.{POS_FILES[pos]}")
        data = self._data[pos]
        if not data.startswith(b"%08d " % offset, offset):
            raise DataError(f"{self.name} has no synset {offset:08d}-{pos}")
        return data[offset : data.index(b"\n", offset)].decode()

    def synset(self, pos: str, offset: int) -> Synset:
        if (pos, offset) not in self._synsets:
            self._synsets[pos, offset] = _parse_synset(self._line(pos, offset), pos)
        return self._synsets[pos, offset]

    def synset_of(self, key: str) -> Synset | None:
        sense = self.find(key)
        return self.synset(sense.pos, sense.offset) if sense else None

    def senses_in(self, synset: Synset) -> list[Sense]:
        """The sense that each of its words has in it."""
        senses = (sense for lemma in {lemma.lower() for lemma in synset.lemmas} for sense in self.entries(lemma))
        return [sense for sense in senses if (sense.pos, sense.offset) == (synset.pos, synset.offset)]

    def related(self, synset: Synset, symbols: tuple[str, ...] | None = None) -> list[Synset]:
        pointers = [pointer for pointer in synset.pointers if symbols is None or pointer[0] in symbols]
        return [self.synset(pos, offset) for _, pos, offset in pointers]

    def ancestors(self, synset: Synset) -> list[Synset]:
        """The synset and its first line of hypernyms, nearest first."""
        line = [synset]
        while (parent := self._parent(line[-1])) and parent not in line:
            line.append(parent)
        return line

    def _parent(self, synset: Synset) -> Synset | None:
        """It is remembered, since the synsets that most lines pass through have hundreds of pointers."""
        id = synset.pos, synset.offset
        if id not in self._parents:
            self._parents[id] = next(iter(self.related(synset, _HYPERNYMS)), None)
        return self._parents[id]


def open_wordnet() -> WordNet:
    """For the code that puts a task together; everything else is handed its WordNet."""
    return _in_cache(cache_root())


@cache
def _in_cache(root: Path) -> WordNet:
    return WordNet()


def _parse_synset(line: str, pos: str) -> Synset:
    """A line runs: offset, category, type, number of words, (word, id)..., number of pointers, pointer... | gloss."""
    head, _, gloss = line.partition("|")
    fields = head.split()
    words_end = 4 + 2 * int(fields[3], 16)
    first_pointer, pointer_count = words_end + 1, int(fields[words_end])
    pointers = []
    for at in range(first_pointer, first_pointer + 4 * pointer_count, 4):
        symbol, offset, its_pos = fields[at : at + 3]
        pointers.append((symbol, its_pos.replace("s", "a"), int(offset)))
    words = tuple(fields[4:words_end:2])
    return Synset(pos, int(fields[0]), int(fields[1]), words, tuple(pointers), Gloss.with_quotes(gloss))
