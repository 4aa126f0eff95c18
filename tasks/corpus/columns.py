"""The columnar corpus: interned tokens, with targets that point into them. It holds no senses."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from senseval.tasks.corpus.items import Item
from senseval.tasks.file_format import FileFormat
from senseval.tasks.tables.senses import SenseColumn
from senseval.tasks.util.arrays import Column, Flags, Hashes, Ints, segment_of, text_hashes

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
    is_semcor: bool = False
    """Whether it has SemCor's documents, on which WordNet's order of senses was counted."""

    def __len__(self) -> int:
        return len(self.ids)

    def context_bounds(self, rows: Ints, reach: int = CONTEXT_SENTENCES) -> tuple[Ints, Ints]:
        """A lexical sample's whole context; in running text, `reach` sentences on either side."""
        return self.window(rows, reach if self.running_text else len(self.text.sentence_starts))

    def window(self, rows: Ints, reach: int) -> tuple[Ints, Ints]:
        """Each target's sentence, and `reach` more on either side as far as its passage goes."""
        heads, starts = self.heads[rows], self.text.sentence_starts
        passages = segment_of(self.text.passage_starts, heads)
        low, high = self.text.passage_starts[passages], self.text.passage_starts[passages + 1]
        if reach < len(starts):
            first = segment_of(starts, heads) - reach
            last = segment_of(starts, self.head_ends[rows] - 1) + reach + 1
            low = np.maximum(low, starts[np.maximum(first, 0)])
            high = np.minimum(high, starts[np.minimum(last, len(starts) - 1)])
        return low, high


@dataclass(frozen=True, eq=False)
class Reading:
    """What a corpus's files held."""

    corpus: Corpus
    labels: Labels
    """Each target's senses; empty where the file gives none."""
    format: FileFormat
    encoding: str
    header: list[str]
    """The headers of the files that are tables."""
    sense_columns: list[SenseColumn]
    id_prefixes: list[str]
    """For each file, what was put before its ids to keep them apart from the other files'."""
    warnings: list[str]
    spellings: dict[str, str]
    """By name, the senses that the files write otherwise: `river_bank` may be `river bank`."""
    repairs: Counter[str]
    """How many faults of each kind were mended in the markup."""

    @property
    def labelled(self) -> Flags:
        return self.labels.array(bool)


def item_hashes(items: Column[Item]) -> Hashes:
    return text_hashes(f"{item.lemma} {item.pos}" for item in items.values)[items.codes]
