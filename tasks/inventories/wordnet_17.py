"""WordNet 1.7, which the all-words task of 2001 uses, as an inventory."""

from functools import cached_property

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.inventories.sense_keys import POS_OF_TYPE, respell
from senseval.tasks.inventories.wordnet import SynsetId, WordNet
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.util.files import digest, sha256


class WordNet17(WordNetInventory):
    """WordNet 1.7, as far as its list of SemCor-tagged keys and WordNet 3.0 show it.

    A 3.0 key that the list holds is the same in 1.7. A key that it does not hold maps to a listed key of the
    same word that 3.0 has dropped: the one with its sense number, or else the only one in its lexicographer
    file. Other keys cannot be checked, since the list leaves out untagged senses. Candidates are the listed keys in
    1.7's order, then 3.0's others.
    """

    name = "WordNet 1.7 (mapped from 3.0)"

    def __init__(self, wordnet: WordNet, tagged_senses: str) -> None:
        """`tagged_senses` is the text of its cntlist.rev."""
        super().__init__(wordnet)
        self.tagged_senses = tagged_senses
        self.fingerprint = digest(sha256(self.tagged_senses), self.wordnet.fingerprint)
        self._mappings: dict[str, dict[str, str]] = {}

    @cached_property
    def _numbers(self) -> dict[str, dict[str, int]]:
        by_lemma: dict[str, dict[str, int]] = {}
        for key, number, _ in map(str.split, self.tagged_senses.splitlines()):
            by_lemma.setdefault(key.partition("%")[0], {})[respell(key)] = int(number)
        return by_lemma

    def _listed(self, lemma: str) -> dict[str, int]:
        return self._numbers.get(lemma, {})

    def _mapping(self, lemma: str) -> dict[str, str]:
        """From the lemma's 3.0 keys to listed keys."""
        if lemma not in self._mappings:
            listed, senses = self._listed(lemma), self.wordnet.entries(lemma)
            mapping = {sense.key: sense.key for sense in senses if sense.key in listed}
            dropped = [key for key in listed if key not in mapping]
            for sense in senses:
                if sense.key in listed or not sense.tag_count:
                    continue
                alike = [key for key in dropped if _pos(key) == sense.pos]
                matches = [key for key in alike if listed[key] == sense.number]
                matches = matches or [key for key in alike if _category(key) == _category(sense.key)]
                if len(matches) == 1:
                    mapping[sense.key] = matches[0]
                    dropped.remove(matches[0])
            self._mappings[lemma] = mapping
        return self._mappings[lemma]

    def _in_current_version(self, sense: str) -> str:
        key = respell(sense)
        return next((new for new, old in self._mapping(key.partition("%")[0]).items() if old == key), key)

    def adopt(self, sense: str) -> str | None:
        key = respell(sense)
        lemma = key.partition("%")[0]
        old = key if key in self._listed(lemma) else self._mapping(lemma).get(key)
        return _with_marker(old, self.wordnet) if old else None

    def senses(self, item: Item) -> tuple[str, ...]:
        listed = self._listed(item.lemma)
        keys = sorted((key for key in listed if item.pos in (_pos(key), UNKNOWN_POS)), key=listed.__getitem__)
        unchecked = [key for key in self.wordnet.senses(item) if key not in self._mapping(item.lemma)]
        return tuple(_with_marker(key, self.wordnet) for key in keys + unchecked)

    def knows(self, item: Item, sense: str) -> bool:
        return self.adopt(sense) is not None or super().knows(item, sense)

    def synset_id(self, sense: str) -> SynsetId | None:
        return super().synset_id(self._in_current_version(sense))


def _pos(key: str) -> str:
    return POS_OF_TYPE[key.partition("%")[2][0]]


def _category(key: str) -> str:
    return key.split(":")[1]


def _with_marker(key: str, wordnet: WordNet) -> str:
    """In 1.7 a satellite's key spells its head word with that word's marker: `succeeding(a)`."""
    if "%5" not in key or not (synset := wordnet.synset_of(key)):
        return key
    *start, head, number = key.split(":")
    words = [similar.words[0].lower() for similar in wordnet.related(synset, ("&",))]
    return ":".join([*start, next((word for word in words if word.startswith(f"{head}(")), head), number])
