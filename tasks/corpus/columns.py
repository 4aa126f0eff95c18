"""The columnar corpus: interned tokens, with targets that point into them. It holds no senses."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import Column, Flags, Hashes, Ints, mix, offsets, owners, segment_of, text_hashes
from senseval.tasks.util.files import digest

Senses = tuple[str, ...]
Labels = Column[Senses]

CONTEXT_SENTENCES = 2


@dataclass(frozen=True, eq=False)
class Text:
    """Tokens in sentences in passages. A passage is a document, or one context of a lexical sample."""

    words: Column[str]
    sentence_starts: Ints
    passage_starts: Ints
    tags: Column[str] | None = None

    @staticmethod
    def joined(texts: "Sequence[Text]") -> "Text":
        shifts = offsets([len(text.words) for text in texts])

        def shifted(starts: list[Ints]) -> Ints:
            inner = [part[:-1] + shift for part, shift in zip(starts, shifts, strict=False)]
            return np.concatenate([*inner, shifts[-1:]])

        tags = [text.tags for text in texts if text.tags is not None]
        return Text(
            Column.joined([text.words for text in texts]),
            shifted([text.sentence_starts for text in texts]),
            shifted([text.passage_starts for text in texts]),
            Column.joined(tags) if len(tags) == len(texts) else None,
        )

    def sentence_bounds(self, positions: Ints) -> tuple[Ints, Ints]:
        sentences = segment_of(self.sentence_starts, positions)
        return self.sentence_starts[sentences], self.sentence_starts[sentences + 1]

    def slice(self, start: int, stop: int) -> list[str]:
        return self.words.take(slice(start, stop)).tolist()


@dataclass(frozen=True, eq=False)
class Corpus:
    """A text and its targets. Target i spans the tokens from heads[i] up to head_ends[i]."""

    text: Text
    ids: list[str]
    items: Column[Item]
    heads: Ints
    head_ends: Ints
    documents: Column[str]
    """Each target's source document; empty where it is not known."""
    running_text: bool
    """True for all-words corpora, False for lexical samples."""
    satellites: dict[int, tuple[int, ...]] = field(default_factory=dict)
    language: str = ""
    fingerprint: str = ""

    def __len__(self) -> int:
        return len(self.ids)

    @staticmethod
    def joined(corpora: "Sequence[Corpus]") -> "Corpus":
        if len(corpora) == 1:
            return corpora[0]
        shifts = offsets([len(corpus.text.words) for corpus in corpora]).tolist()
        rows = offsets([len(corpus) for corpus in corpora]).tolist()
        parts = list(zip(corpora, shifts, rows, strict=False))
        return replace(
            corpora[0],
            text=Text.joined([corpus.text for corpus in corpora]),
            ids=[id for corpus in corpora for id in corpus.ids],
            items=Column.joined([corpus.items for corpus in corpora]),
            heads=np.concatenate([corpus.heads + shift for corpus, shift, _ in parts]),
            head_ends=np.concatenate([corpus.head_ends + shift for corpus, shift, _ in parts]),
            documents=Column.joined([corpus.documents for corpus in corpora]),
            satellites={
                first + row: tuple(position + shift for position in positions)
                for corpus, shift, first in parts
                for row, positions in corpus.satellites.items()
            },
            fingerprint=digest([corpus.fingerprint for corpus in corpora]),
        )

    def context_bounds(self, rows: Ints, reach: int = CONTEXT_SENTENCES) -> tuple[Ints, Ints]:
        """A lexical sample's whole context; in running text, `reach` sentences on either side."""
        heads, starts = self.heads[rows], self.text.sentence_starts
        passages = segment_of(self.text.passage_starts, heads)
        low, high = self.text.passage_starts[passages], self.text.passage_starts[passages + 1]
        if self.running_text:
            first = segment_of(starts, heads) - reach
            last = segment_of(starts, self.head_ends[rows] - 1) + reach + 1
            low = np.maximum(low, starts[np.maximum(first, 0)])
            high = np.minimum(high, starts[np.minimum(last, len(starts) - 1)])
        return low, high

    def text_keys(self) -> Hashes:
        """Equal for two targets with the same item at the same place in the same sentence."""
        words, starts = self.text.words, self.text.sentence_starts
        if not len(self):
            return np.zeros(0, np.uint64)
        places = np.arange(len(words)) - starts[owners(np.diff(starts))]
        tokens = mix(text_hashes(word.lower() for word in words.values)[words.codes], places.view(np.uint64))
        sentences = np.add.reduceat(tokens, starts[:-1])[segment_of(starts, self.heads)]
        items = text_hashes(item.lemma for item in self.items.values)[self.items.codes]
        return mix(mix(sentences, places[self.heads].view(np.uint64)), items)


@dataclass(frozen=True, eq=False)
class Reading:
    """What a corpus file held."""

    corpus: Corpus
    labels: Labels
    """Each target's senses; empty where the file gives none."""
    format: str
    warnings: list[str] = field(default_factory=list)

    @property
    def labelled(self) -> Flags:
        return self.labels.array(bool)


def item_hashes(items: Column[Item]) -> Hashes:
    return text_hashes(f"{item.lemma} {item.pos}" for item in items.values)[items.codes]
