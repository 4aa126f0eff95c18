"""What systems see: instances to answer, and examples to learn from. Instances hold no gold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Self, TypeVar, overload

import numpy as np

from senseval.tasks.arrays import Column, Flags, Hashes, Ints, text_hashes
from senseval.tasks.cache import cached
from senseval.tasks.corpus import Corpus, Labels, Senses
from senseval.tasks.files import digest
from senseval.tasks.inventories.inventory import Gloss, Inventory
from senseval.tasks.items import Item
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.languages.annotation import Annotation, annotate
from senseval.tasks.languages.multiwords import find_multiwords
from senseval.tasks.sense_keys import NOT_SENSES


@dataclass(frozen=True, eq=False)
class Source:
    """A corpus with its analyser and inventory. What derives from them is made on first use."""

    corpus: Corpus
    analyser: Analyser
    inventory: Inventory

    @cached_property
    def fingerprint(self) -> str:
        tagged = self.corpus.text.tags is not None
        return digest(self.corpus.fingerprint, tagged, self.analyser.fingerprint, self.inventory.fingerprint)

    @cached_property
    def annotation(self) -> Annotation:
        return annotate(self.corpus.text, self.analyser, self.corpus.fingerprint)

    @cached_property
    def multiwords(self) -> dict[int, Item]:
        if self.corpus.running_text or not self.inventory.is_wordnet:
            return {}
        return cached("multiwords", (self.fingerprint,), lambda: find_multiwords(self.corpus, self.annotation))

    @cached_property
    def text_keys(self) -> Hashes:
        return cached("texts", (self.fingerprint,), self.corpus.text_keys)

    @cached_property
    def id_hashes(self) -> Hashes:
        return cached("ids", (self.corpus.fingerprint,), lambda: text_hashes(self.corpus.ids))

    @cached_property
    def contexts(self) -> tuple[Ints, Ints]:
        return self.corpus.context_bounds(np.arange(len(self.corpus)))


class Candidates:
    """An item's senses: the inventory's in its order, then the others of the training data by name."""

    def __init__(self, inventory: Inventory, examples: "Examples | None" = None) -> None:
        self.inventory = inventory
        self._trained: dict[Item, Counter[str]] = {}
        self._senses: dict[Item, Senses] = {}
        if examples is not None:
            items, labels = examples.items, examples.labels
            pairs = items.codes.astype(np.int64) * len(labels.values) + labels.codes
            per_item: list[Counter[str]] = [Counter() for _ in items.values]
            for pair, count in zip(*(part.tolist() for part in np.unique(pairs, return_counts=True)), strict=True):
                item, label = divmod(pair, len(labels.values))
                for sense in labels.values[label]:
                    per_item[item][sense] = per_item[item].get(sense, 0) + count
            self._trained = dict(zip(items.values, per_item, strict=True))

    def listed(self, item: Item) -> Senses:
        """The inventory's senses. Keys may spell a word otherwise than its item does: `colorless`, `colourless`."""
        lemmas = {sense.partition("%")[0] for sense in self._trained.get(item, ()) if "%" in sense}
        spellings = sorted(lemma for lemma in lemmas if "_" not in lemma)
        respelt = len(spellings) == 1 and item.lemma not in lemmas and "_" not in item.lemma
        return self.inventory.senses(Item.of(spellings[0], item.pos) if respelt else item)

    def trained(self, item: Item) -> Counter[str]:
        """How many training examples each of the item's senses has."""
        return self._trained.get(item) or Counter()

    def __getitem__(self, item: Item) -> Senses:
        if item not in self._senses:
            listed = self.listed(item)
            self._senses[item] = listed + tuple(sorted(self.trained(item).keys() - set(listed)))
        return self._senses[item]


class Instance:
    """One occurrence of a word to disambiguate: a light view into its corpus."""

    __slots__ = ("_candidates", "_row", "_source")

    def __init__(self, source: Source, row: int, candidates: Candidates) -> None:
        self._source, self._row, self._candidates = source, row, candidates

    @property
    def _item(self) -> Item:
        return self._source.corpus.items[self._row]

    @property
    def _bounds(self) -> tuple[int, int]:
        starts, stops = self._source.contexts
        return int(starts[self._row]), int(stops[self._row])

    @property
    def id(self) -> str:
        return self._source.corpus.ids[self._row]

    @property
    def item(self) -> str:
        """Lemma and part of speech, as in `bass.n`."""
        return Item.of(self.lemma, self.pos).name

    @property
    def lemma(self) -> str:
        return self._item.lemma

    @property
    def pos(self) -> str:
        """`n`, `v`, `a`, `r` or `unknown`."""
        return self._item.pos

    @property
    def document(self) -> str:
        return self._source.corpus.documents[self._row]

    @property
    def words(self) -> list[str]:
        """The context's tokens, as written."""
        return self._source.corpus.text.slice(*self._bounds)

    @property
    def lemmas(self) -> list[str]:
        return self._source.annotation.words("lemma", *self._bounds)

    @property
    def tags(self) -> list[str]:
        return self._source.annotation.words("tag", *self._bounds)

    @property
    def position(self) -> int:
        """The index of the target's first token in `words`."""
        return int(self._source.corpus.heads[self._row]) - self._bounds[0]

    @property
    def satellites(self) -> list[int]:
        """The indexes of the other parts of a phrasal verb or multiword, where the corpus marks them."""
        return [position - self._bounds[0] for position in self._source.corpus.satellites.get(self._row, ())]

    @property
    def target(self) -> str:
        corpus = self._source.corpus
        return " ".join(corpus.text.slice(corpus.heads[self._row], corpus.head_ends[self._row]))

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def candidates(self) -> Senses:
        """The item's senses, then those of a WordNet multiword that the target is part of."""
        return _with_multiword(self._candidates, self._item, self._source.multiwords.get(self._row))

    def gloss(self, sense: str) -> str:
        """The sense's definition and examples; empty if the inventory has none."""
        return (self._source.inventory.gloss(self._item, sense) or Gloss("")).text

    def __repr__(self) -> str:
        return f"{type(self).__name__}(id={self.id!r}, item={self.item!r}, target={self.target!r})"


class Example(Instance):
    """An instance with its senses."""

    __slots__ = ("senses",)

    def __init__(self, source: Source, row: int, candidates: Candidates, senses: Senses) -> None:
        super().__init__(source, row, candidates)
        self.senses = senses

    @property
    def sense(self) -> str:
        return self.senses[0]


def _with_multiword(candidates: Candidates, item: Item, multiword: Item | None) -> Senses:
    if multiword is None:
        return candidates[item]
    return tuple(dict.fromkeys(candidates[item] + candidates.inventory.senses(multiword)))


View = TypeVar("View", bound=Instance)


@dataclass(frozen=True, eq=False)
class Rows(Sequence[View], Generic[View]):
    """Some of a corpus's targets: a sequence of views for plug-ins, and columns for fast code."""

    source: Source
    rows: Ints
    candidates: Candidates

    def _view(self, index: int) -> View:
        raise NotImplementedError

    def take(self, places: Ints | Flags | slice) -> Self:
        return replace(self, rows=self.rows[places])

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> View: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> View | Self:
        return self.take(index) if isinstance(index, slice) else self._view(index)

    def __iter__(self) -> Iterator[View]:
        return map(self._view, range(len(self)))

    @cached_property
    def items(self) -> Column[Item]:
        return self.source.corpus.items.take(self.rows).compact()

    @property
    def ids(self) -> list[str]:
        return list(map(self.source.corpus.ids.__getitem__, self.rows.tolist()))

    @property
    def documents(self) -> Column[str]:
        return self.source.corpus.documents.take(self.rows)

    def choices(self) -> Column[tuple[Item, Senses]]:
        """Each instance's item and candidates."""
        items = self.items.map(lambda item: (item, self.candidates[item]))
        if not (multiwords := self.source.multiwords):
            return items
        pairs = Column.of(zip(self.items.tolist(), map(multiwords.get, self.rows.tolist()), strict=True))
        return pairs.map(lambda pair: (pair[0], _with_multiword(self.candidates, *pair)))


@dataclass(frozen=True, eq=False)
class Instances(Rows[Instance]):
    def _view(self, index: int) -> Instance:
        return Instance(self.source, int(self.rows[index]), self.candidates)


@dataclass(frozen=True, eq=False)
class Examples(Rows[Example]):
    labels: Labels
    """The senses of these rows, and of no others."""

    def _view(self, index: int) -> Example:
        return Example(self.source, int(self.rows[index]), self.candidates, self.labels[index])

    def take(self, places: Ints | Flags | slice) -> Self:
        return replace(self, rows=self.rows[places], labels=self.labels.take(places).compact())

    def unlabelled(self) -> Instances:
        return Instances(self.source, self.rows, self.candidates)

    def for_training(self) -> "Examples":
        """Without the tags P and U, and with the candidates that these examples give."""
        labels = self.labels.map(
            lambda senses: tuple(sense for sense in dict.fromkeys(senses) if sense not in NOT_SENSES)
        )
        usable = replace(self, labels=labels).take(labels.array(bool))
        return replace(usable, candidates=Candidates(self.source.inventory, usable))
