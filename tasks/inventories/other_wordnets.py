"""WordNet 3.1 and Open English WordNet as inventories, through NLTK's reader."""

import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import Any

lazy from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.util.files import digest, sha256


class OtherWordNet(WordNetInventory):
    """The senses, their order and their glosses are the other version's.

    With `in_old_keys`, for data that is labelled in WordNet 3.0, each sense goes by its key there: the same key if
    3.0 has it, or else that of the synset which NLTK maps to this one. A sense with neither keeps its own key.
    """

    def __init__(self, wordnet: WordNet, source: str, in_old_keys: bool = True) -> None:
        """`source` is NLTK's name for it, or the root of a reader."""
        super().__init__(wordnet)
        self.source, self.in_old_keys = source, in_old_keys
        self.name = nltk_corpora.OTHER_WORDNETS.get(source) or f"WordNet {self._reader.get_version()}"
        with self._reader.open("index.sense") as index:
            self.fingerprint = digest(sha256(index.read()), wordnet.fingerprint, in_old_keys)
        self._synsets: dict[str, dict[str, Any]] = {}

    def __getstate__(self) -> dict[str, object]:
        """Another process opens its own reader."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")} | {"_synsets": {}}

    def for_labels(self, senses: Iterable[str]) -> OtherWordNet:
        """Itself, or the same under its own keys if more of these are only its own than are only WordNet 3.0's."""
        own = self._reader.index_sense()
        if sum((sense in own) - (self.wordnet.find(sense) is not None) for sense in set(senses)) <= 0:
            return self
        return OtherWordNet(self.wordnet, self.source, in_old_keys=False)

    @cached_property
    def _reader(self) -> Any:
        nltk_corpora.show_to_nltk("wordnet")  # The reader makes its mapping from 3.0 as it opens.
        is_named = self.source in nltk_corpora.OTHER_WORDNETS
        with warnings.catch_warnings(action="ignore"):  # It warns that it has no other languages.
            return WordNetCorpusReader(str(nltk_corpora.show_to_nltk(self.source)) if is_named else self.source, None)

    def _synsets_of(self, lemma: str) -> dict[str, Any]:
        """By the name of the lemma's sense in each, in order."""
        if lemma not in self._synsets:
            found = self._synsets[lemma] = {}
            for synset in dict.fromkeys(self._reader.synsets(lemma)):
                if keys := [word.key() for word in synset.lemmas() if word.name().lower() == lemma]:
                    found.setdefault(self._old_key(lemma, synset, keys) if self.in_old_keys else keys[0], synset)
        return self._synsets[lemma]

    def _old_key(self, lemma: str, synset: Any, keys: list[str]) -> str:
        if same := next(filter(None, map(self.wordnet.find, keys)), None):
            return same.key
        own_keys = {word.key() for word in self._reader.lemmas(lemma)}
        for old in self.wordnet.entries(lemma):
            mapped = self._reader.map30.get(f"{old.offset:08d}-{old.pos}")
            if old.key not in own_keys and mapped == f"{synset.offset():08d}-{synset.pos()}":
                return old.key
        return keys[0]

    def _synset(self, sense: str) -> Any:
        return self._synsets_of(sense.partition("%")[0]).get(sense)

    def senses(self, item: Item) -> tuple[str, ...]:
        own = self._synsets_of(item.lemma).items()
        return tuple(sense for sense, synset in own if item.pos in (synset.pos().replace("s", "a"), UNKNOWN_POS))

    def knows(self, item: Item, sense: str) -> bool:
        return self._synset(sense) is not None

    def adopt(self, sense: str) -> str | None:
        key = super().adopt(sense) or sense
        if self._synset(key):
            return key
        own = self._synsets_of(sense.partition("%")[0]).items()
        return next((name for name, synset in own if sense in [word.key() for word in synset.lemmas()]), None)

    def keys_of_synset(self, synset: str) -> list[list[str]]:
        try:
            found = self._reader.of2ss(synset) if synset[:8].isdecimal() else self._reader.synset(synset)
        except WordNetError, ValueError:
            return []
        return [[word.key() for word in found.lemmas()]] if found else []

    def gloss(self, item: Item, sense: str) -> Gloss | None:
        return _gloss(synset) if (synset := self._synset(sense)) else None

    def related_glosses(self, item: Item, sense: str) -> list[Gloss]:
        synset = self._synset(sense)
        kinds = "hypernyms hyponyms part_meronyms part_holonyms member_meronyms member_holonyms similar_tos also_sees"
        related = {other for kind in kinds.split() for other in getattr(synset, kind)()} if synset else set()
        return list(map(_gloss, sorted(related)))

    def synonyms(self, item: Item, sense: str) -> list[str]:
        words = synset.lemma_names() if (synset := self._synset(sense)) else []
        return [word.replace("_", " ") for word in words if word.lower() != item.lemma]


def _gloss(synset: Any) -> Gloss:
    return Gloss(synset.definition(), tuple(synset.examples()))
