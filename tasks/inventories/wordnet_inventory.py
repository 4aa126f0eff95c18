"""Inventories whose senses are WordNet's synsets, and WordNet 3.0 itself as one."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from senseval.tasks.corpus.columns import Labels, Senses
from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.inventory import Gloss, Inventory
from senseval.tasks.inventories.sense_keys import SENSEVAL_TAGS, SYNSET_KEYS, is_synset, respell
from senseval.tasks.inventories.synsets import meanings
from senseval.tasks.inventories.wordnet import Synset, SynsetId, WordNet
from senseval.tasks.util.errors import DataError
from senseval.tasks.util.files import digest


class SynsetInventory(Inventory):
    """A synset is the same under every word, in every language. It gives a sense its gloss and its relations."""

    has_glosses = True
    wordnet: WordNet

    def synset_id(self, sense: str) -> SynsetId | None:
        raise NotImplementedError

    def adopt(self, sense: str) -> str | None:
        """This inventory's name for a WordNet 3.0 key; None if it has no such sense."""
        raise NotImplementedError

    def keys_of_synset(self, synset: str) -> list[list[str]]:
        """For each synset that a name or an offset may stand for, its words' keys. Today's NLTK means the first."""
        try:
            pos, offsets = meanings(self.wordnet, synset)
            found = [self.wordnet.synset(pos, offset) for offset in offsets]
        except DataError:
            return []
        return [[sense.key for sense in self.wordnet.senses_in(one)] for one in found]

    def sense_meant(self, answer: str, candidates: Senses, is_from_file: bool = False) -> str:
        """An answer that is a synset, as the candidate that is in it. Any other answer stays as it is.

        Raises ValueError for a file's name of a synset that changed its meaning between versions of NLTK.
        """
        if answer in candidates or not is_synset(answer):
            return answer
        name, _, keys = answer.partition(SYNSET_KEYS)
        meant = []
        for own in [keys.split(SYNSET_KEYS)] if keys else self.keys_of_synset(name):
            names = {*own, *map(self.adopt, own)}
            meant += [sense for sense in candidates if sense in names][:1]
        if is_from_file and len(meant) > 1:
            raise ValueError(f"{name} is {meant[0]} since NLTK 3.9.2, and was {meant[1]}; write keys or offsets")
        return meant[0] if meant else name

    def synset_of(self, sense: str) -> Synset | None:
        found = self.synset_id(sense)
        return self.wordnet.synset(*found) if found else None

    def gloss(self, item: Item, sense: str) -> Gloss | None:
        synset = self.synset_of(sense)
        return synset.gloss if synset else None

    def related_glosses(self, item: Item, sense: str) -> list[Gloss]:
        synset = self.synset_of(sense)
        return [related.gloss for related in self.wordnet.related(synset)] if synset else []

    def synonyms(self, item: Item, sense: str) -> list[str]:
        synset = self.synset_of(sense)
        return [lemma.replace("_", " ") for lemma in synset.lemmas if lemma.lower() != item.lemma] if synset else []


class WordNetInventory(SynsetInventory):
    """`other_items` are labelled with senses of another kind. WordNet's senses are no candidates for those."""

    name = WordNet.name

    def __init__(self, wordnet: WordNet, other_items: Iterable[Item] = ()) -> None:
        self.wordnet, self.other_items = wordnet, frozenset(other_items)
        left_out = sorted((item.lemma, item.pos) for item in self.other_items)
        self.fingerprint = digest(wordnet.fingerprint, left_out)

    def senses(self, item: Item) -> tuple[str, ...]:
        return self.wordnet.senses(item) if self.is_meant_for(item) else ()

    def is_meant_for(self, item: Item) -> bool:
        return item not in self.other_items

    def knows(self, item: Item, sense: str) -> bool:
        return self.wordnet.find(sense) is not None

    def synset_id(self, sense: str) -> SynsetId | None:
        found = self.wordnet.find(sense)
        return (found.pos, found.offset) if found else None

    def adopt(self, sense: str) -> str | None:
        found = self.wordnet.find(sense)
        return found.key if found else None


def map_labels(labels: Labels, inventory: SynsetInventory, keep_lost: bool) -> tuple[Labels, str]:
    """Labels in the inventory's own spelling, and a line that counts what became of them."""
    fates: Counter[str] = Counter()
    mapped: list[Senses] = []
    counts = np.bincount(labels.codes, minlength=len(labels.values)).tolist()
    for senses, count in zip(labels.values, counts, strict=True):
        kept = []
        for sense in senses:
            new = sense if sense in SENSEVAL_TAGS else inventory.adopt(sense)
            fates[_fate(sense, new)] += count
            if new or keep_lost:
                kept.append(new or sense)
        mapped.append(tuple(kept))
    ending = "kept" if keep_lost else "dropped"
    summary = (
        f"{fates['same']:,} unchanged, {fates['respelt']:,} respelt, "
        f"{fates['moved']:,} mapped to another key, {fates['lost']:,} not found and {ending}"
    )
    return Labels.of(mapped).take(labels.codes), summary


def _fate(old: str, new: str | None) -> str:
    if new is None:
        return "lost"
    if new == old:
        return "same"
    return "respelt" if respell(new) == respell(old) else "moved"
