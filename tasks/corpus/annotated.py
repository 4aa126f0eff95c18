"""A corpus with its analyser and inventory, and what derives from the three."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from senseval.tasks.corpus.columns import Corpus
from senseval.tasks.corpus.items import Item
from senseval.tasks.corpus.sentences import sentence_keys
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.languages.multiwords import find_multiwords
from senseval.tasks.util.arrays import Hashes, Ints, text_hashes
from senseval.tasks.util.cache import cached
from senseval.tasks.util.files import digest


@dataclass(frozen=True, eq=False)
class AnnotatedCorpus:
    """A corpus with its analyser and inventory. What derives from them is made on first use."""

    corpus: Corpus
    analyser: Analyser
    inventory: Inventory
    is_streaming: bool = False
    """True for text that is only being tagged. Nothing of it is written to the cache."""

    def cached[T](self, kind: str, inputs: tuple[object, ...], build: Callable[[], T]) -> T:
        return build() if self.is_streaming else cached(kind, inputs, build)

    @cached_property
    def memo(self) -> dict[object, Any]:
        """What systems have derived from it, for those that run after them in this process."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "memo"}

    def with_targets(self, corpus: Corpus) -> AnnotatedCorpus:
        """The same text, which need not be analysed again, with other targets or items."""
        changed = replace(self, corpus=corpus)
        vars(changed)["annotation"] = self.annotation  # Fills the cached property.
        return changed

    @cached_property
    def fingerprint(self) -> str:
        tagged = self.corpus.text.tags is not None
        return digest(self.corpus.fingerprint, tagged, self.analyser.fingerprint, self.inventory.fingerprint)

    @cached_property
    def annotation(self) -> Annotation:
        text = self.corpus.text
        inputs = self.corpus.fingerprint, self.analyser.fingerprint, text.tags is None
        return self.cached("annotation", inputs, lambda: Annotation.of(text, self.analyser))

    @property
    def may_have_multiwords(self) -> bool:
        return not self.corpus.running_text and isinstance(self.inventory, WordNetInventory)

    @cached_property
    def multiwords(self) -> dict[int, Item]:
        """By row: the WordNet multiword that a lexical sample's target is part of."""
        corpus, inventory = self.corpus, self.inventory
        if corpus.running_text or not isinstance(inventory, WordNetInventory):
            return {}
        found = self.cached(
            "multiwords", (self.fingerprint,), lambda: find_multiwords(corpus, self.annotation, inventory.wordnet)
        )
        return {row: multiword for row, multiword in found.items() if inventory.is_meant_for(corpus.items[row])}

    @cached_property
    def sentence_keys(self) -> Hashes:
        return self.cached("sentences", (self.fingerprint,), lambda: sentence_keys(self.corpus))

    @cached_property
    def id_hashes(self) -> Hashes:
        return self.cached("ids", (self.corpus.fingerprint,), lambda: text_hashes(self.corpus.ids))

    @cached_property
    def contexts(self) -> tuple[Ints, Ints]:
        return self.corpus.context_bounds(np.arange(len(self.corpus)))
