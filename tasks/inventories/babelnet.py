"""Any language's words, with BabelNet's ids for senses. Glosses and the order of senses come from WordNet."""

from collections.abc import Mapping
from functools import cached_property

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.downloads.pinned import babelnet_map
from senseval.tasks.inventories.wordnet import SynsetId, WordNet
from senseval.tasks.inventories.wordnet_inventory import SynsetInventory
from senseval.tasks.util.files import digest, read_lines

BABELNET = "babelnet"
"""Its name as a task's `inventory`."""


class BabelNetInventory(SynsetInventory):
    def __init__(self, name: str, lists: Mapping[Item, list[str]], wordnet: WordNet, version: str) -> None:
        """`version` is a hash of the lists."""
        self.name, self.lists, self.wordnet, self.version = name, lists, wordnet, version
        self.fingerprint = digest(version, wordnet.fingerprint, babelnet_map().sha256)

    @property
    def items(self) -> list[Item]:
        return list(self.lists)

    def without_words(self) -> BabelNetInventory:
        """For text in another language, whose words these lists do not cover."""
        return BabelNetInventory(self.name, {}, self.wordnet, "")

    @cached_property
    def _synsets(self) -> dict[str, SynsetId]:
        """A line of the map runs `bn:00107892a wn:00919813s`, where `s` marks a satellite adjective."""
        pairs = map(str.split, read_lines(babelnet_map().fetch()).splitlines())
        return {sense: (synset[-1].replace("s", "a"), int(synset[3:-1])) for sense, synset in pairs}

    @cached_property
    def _ids(self) -> dict[SynsetId, str]:
        return {synset: sense for sense, synset in self._synsets.items()}

    def synset_id(self, sense: str) -> SynsetId | None:
        return self._synsets.get(sense)

    def adopt(self, sense: str) -> str | None:
        found = self.wordnet.find(sense)
        return self._ids.get((found.pos, found.offset)) if found else None

    def senses(self, item: Item) -> tuple[str, ...]:
        """The files' own order means nothing, so the synset that is tagged most often in English comes first."""
        kinds = "nvar" if item.pos == UNKNOWN_POS else [item.pos]
        listed = {sense for pos in kinds for sense in self.lists.get(Item(item.lemma, pos, ""), ())}
        return tuple(sorted(listed, key=self._rank))

    def _rank(self, sense: str) -> tuple[float, float, str]:
        """Of two synsets with one count, the one that is an earlier sense of an English word comes first."""
        synset = self.synset_of(sense)
        english = self.wordnet.senses_in(synset) if synset else []
        return -sum(one.tag_count for one in english), min((one.number for one in english), default=float("inf")), sense
