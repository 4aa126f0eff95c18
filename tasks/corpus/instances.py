"""What systems see: instances to answer, and examples to learn from. Instances hold no gold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, overload

import numpy as np
lazy import pandas

from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.columns import Labels, Senses
from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.util.arrays import Column, Flags, Hashes, Ints, offsets
from senseval.tasks.util.files import bulk_allocation

_NO_MEANING: tuple[Gloss, list[str]] = Gloss(""), []


class Instance:
    """One occurrence of a word to disambiguate: a light view into its corpus."""

    _meanings: dict[str, tuple[Gloss, list[str]]] | None = None
    """Once it has been pickled, each candidate's gloss and synonyms."""

    def __init__(self, source: AnnotatedCorpus, row: int, candidates: Candidates) -> None:
        self._source, self._row, self._candidates = source, row, candidates

    @property
    def _item(self) -> Item:
        return self._source.corpus.items[self._row]

    @property
    def _bounds(self) -> tuple[int, int]:
        starts, stops = self._source.contexts
        return int(starts[self._row]), int(stops[self._row])

    @property
    def _sentence_bounds(self) -> tuple[int, int]:
        starts, stops = self._source.corpus.context_bounds(np.array([self._row]), reach=0)
        return int(starts[0]), int(stops[0])

    @cached_property
    def id(self) -> str:
        return self._source.corpus.ids[self._row]

    @cached_property
    def item(self) -> str:
        """Lemma and part of speech, as in `bass.n`."""
        return Item.of(self.lemma, self.pos).name

    @cached_property
    def lemma(self) -> str:
        return self._item.lemma

    @cached_property
    def pos(self) -> str:
        """`n`, `v`, `a`, `r` or `unknown`."""
        return self._item.pos

    @cached_property
    def document(self) -> str:
        return self._source.corpus.documents[self._row]

    @cached_property
    def words(self) -> list[str]:
        """The context's tokens, as written."""
        return self._source.corpus.text.slice(*self._bounds)

    @cached_property
    def lemmas(self) -> list[str]:
        return self._source.annotation.words("lemma", *self._bounds)

    @cached_property
    def tags(self) -> list[str]:
        return self._source.annotation.words("tag", *self._bounds)

    @cached_property
    def position(self) -> int:
        """The index of the target's first token in `words`."""
        return int(self._source.corpus.heads[self._row]) - self._bounds[0]

    @cached_property
    def length(self) -> int:
        """The number of the target's tokens."""
        corpus = self._source.corpus
        return int(corpus.head_ends[self._row] - corpus.heads[self._row])

    @cached_property
    def satellites(self) -> list[int]:
        """The indexes of the other parts of a phrasal verb or multiword, where the corpus marks them."""
        return [position - self._bounds[0] for position in self._source.corpus.satellites.get(self._row, ())]

    @cached_property
    def target(self) -> str:
        corpus = self._source.corpus
        return " ".join(corpus.text.slice(corpus.heads[self._row], corpus.head_ends[self._row]))

    @cached_property
    def text(self) -> str:
        return " ".join(self.words)

    @cached_property
    def sentence(self) -> str:
        """The target's sentence; in a lexical sample, its whole passage."""
        return " ".join(self._source.corpus.text.slice(*self._sentence_bounds))

    @cached_property
    def start(self) -> int:
        """Where the target starts in `sentence`, in characters."""
        corpus = self._source.corpus
        return sum(len(word) + 1 for word in corpus.text.slice(self._sentence_bounds[0], corpus.heads[self._row]))

    @cached_property
    def end(self) -> int:
        return self.start + len(self.target)

    @cached_property
    def candidates(self) -> Senses:
        """The item's senses, then those of a WordNet multiword that the target is part of."""
        return _with_multiword(self._candidates, self._item, self._source.multiwords.get(self._row))

    def window(self, sentences: int) -> tuple[list[str], int]:
        """The tokens of its sentence and of so many on either side, and the target's index among them."""
        corpus = self._source.corpus
        (start,), (stop,) = corpus.window(np.array([self._row]), sentences)
        return corpus.text.slice(start, stop), int(corpus.heads[self._row] - start)

    def gloss(self, sense: str) -> str:
        """The sense's definition and examples; empty if the inventory has none."""
        return self._gloss(sense).text

    def definition(self, sense: str) -> str:
        return self._gloss(sense).definition

    def examples(self, sense: str) -> list[str]:
        """The dictionary's examples of the sense."""
        return list(self._gloss(sense).examples)

    def synonyms(self, sense: str) -> list[str]:
        """Other words with this sense. Those that come from WordNet are English, whatever the task's language."""
        if self._meanings is not None:
            return self._meanings.get(sense, _NO_MEANING)[1]
        return self._source.inventory.synonyms(self._item, sense)

    def _gloss(self, sense: str) -> Gloss:
        if self._meanings is not None:
            return self._meanings.get(sense, _NO_MEANING)[0]
        return self._source.inventory.gloss(self._item, sense) or Gloss("")

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds the instance's own values and its candidates' meanings, and nothing else of its corpus."""
        names = [name for name, member in vars(Instance).items() if isinstance(member, cached_property)]
        values = {name: getattr(self, name) for name in (*names, *vars(self)) if not name.startswith("_")}
        return values | {"_meanings": {sense: (self._gloss(sense), self.synonyms(sense)) for sense in self.candidates}}

    def __repr__(self) -> str:
        return f"{type(self).__name__}(id={self.id!r}, item={self.item!r}, target={self.target!r})"


class Example(Instance):
    """An instance with its senses."""

    def __init__(self, source: AnnotatedCorpus, row: int, candidates: Candidates, senses: Senses) -> None:
        super().__init__(source, row, candidates)
        self.senses = senses

    @property
    def sense(self) -> str:
        return self.senses[0]


def _with_multiword(candidates: Candidates, item: Item, multiword: Item | None) -> Senses:
    if multiword is None:
        return candidates[item]
    return tuple(dict.fromkeys(candidates[item] + candidates.inventory.senses(multiword)))


@dataclass(frozen=True, eq=False, repr=False)
class Rows[View: Instance](Sequence[View]):
    """Some of a corpus's targets: a sequence of views for plug-ins, and columns for fast code."""

    source: AnnotatedCorpus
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

    @property
    def id_hashes(self) -> Hashes:
        return self.source.id_hashes[self.rows]

    @property
    def sentence_keys(self) -> Hashes:
        return self.source.sentence_keys[self.rows]

    def copies_of(self, others: Examples | Instances) -> Flags:
        """Which of these have the same word in the same sentence as one of the others."""
        return np.asarray(np.isin(self.sentence_keys, others.sentence_keys).any(axis=1))

    def frame(self) -> pandas.DataFrame:
        """A row of plain values for each instance. `text[start:end]` is the target."""
        corpus, words = self.source.corpus, self.source.corpus.text.words
        whole, places = " ".join(words.tolist()), offsets(words.array(len, int) + 1)
        low, high = (places[bound] for bound in corpus.context_bounds(self.rows, reach=0))
        sentences = Column.of(zip(low.tolist(), high.tolist(), strict=True))
        with bulk_allocation():
            columns = {
                "id": self.ids,
                "item": self.items.map(lambda item: Item.of(item.lemma, item.pos).name).tolist(),
                "lemma": self.items.map(lambda item: item.lemma).tolist(),
                "pos": self.items.map(lambda item: item.pos).tolist(),
                "document": self.documents.tolist(),
                "text": sentences.map(lambda span: whole[span[0] : span[1] - 1]).tolist(),
                "start": places[corpus.heads[self.rows]] - low,
                "end": places[corpus.head_ends[self.rows]] - 1 - low,
                "candidates": [list(senses) for _, senses in self.choices().tolist()],
            }
        return pandas.DataFrame(columns)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self):,} of {len(self.items.values):,} items)"

    def choices(self) -> Column[tuple[Item, Senses]]:
        """Each instance's item and candidates."""
        items = self.items.map(lambda item: (item, self.candidates[item]))
        if not (multiwords := self.source.multiwords):
            return items
        pairs = Column.of(zip(self.items.tolist(), map(multiwords.get, self.rows.tolist()), strict=True))
        return pairs.map(lambda pair: (pair[0], _with_multiword(self.candidates, *pair)))


@dataclass(frozen=True, eq=False, repr=False)
class Instances(Rows[Instance]):
    def _view(self, index: int) -> Instance:
        return Instance(self.source, int(self.rows[index]), self.candidates)


@dataclass(frozen=True, eq=False, repr=False)
class Examples(Rows[Example]):
    labels: Labels
    """The senses of these rows, and of no others."""
    ignored_senses: frozenset[str] = frozenset()
    """Tags that are no senses to learn, such as Senseval's P and U."""
    foreign: Examples | None = None
    """Training data in another language than the task's. Its words are not the task's items, but its senses are."""

    def _view(self, index: int) -> Example:
        return Example(self.source, int(self.rows[index]), self.candidates, self.labels[index])

    def take(self, places: Ints | Flags | slice) -> Self:
        return replace(self, rows=self.rows[places], labels=self.labels.take(places).compact())

    @staticmethod
    def of(source: AnnotatedCorpus, labels: Labels) -> Examples:
        """All of a corpus's instances, labelled or not."""
        return Examples(source, np.arange(len(source.corpus)), Candidates(source.inventory), labels)

    def frame(self) -> pandas.DataFrame:
        with bulk_allocation():
            return super().frame().assign(senses=pandas.Series(map(list, self.labels.tolist()), dtype=object))

    def unlabelled(self) -> Instances:
        return Instances(self.source, self.rows, self.candidates)

    def for_training(self, recounts: bool = False) -> Examples:
        """Without the ignored senses, and with the candidates that these examples give."""

        def learnable(senses: Senses) -> Senses:
            return tuple(sense for sense in dict.fromkeys(senses) if sense not in self.ignored_senses)

        labels = self.labels.map(learnable)
        usable = replace(self, labels=labels).take(labels.array(bool))
        candidates = Candidates(self.source.inventory, usable.items, usable.labels, recounts)
        return replace(usable, candidates=candidates, foreign=self.foreign and self.foreign.for_training())
