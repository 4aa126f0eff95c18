"""Feature templates. Each turns a batch of targets into features, with array operations only."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import CONTEXT_SENTENCES
from senseval.tasks.languages.annotation import ABSENT, END, START
from senseval.tasks.util.arrays import Column, Flags, Hashes, Ints, owners, ranges, text_hashes


class FeatureBlock(NamedTuple):
    """Features of one type. Feature i belongs to target rows[i], and consists of parts[0][i], parts[1][i]..."""

    rows: Ints
    parts: Sequence[Ints]
    symbols: list[str]
    hashes: Hashes

    @staticmethod
    def of_words(rows: Ints, words: Column[str]) -> FeatureBlock:
        return FeatureBlock(rows, [words.codes], words.values, text_hashes(words.values))

    def texts(self, features: Ints) -> list[str]:
        columns = [Column(self.symbols, part[features]).tolist() for part in self.parts]
        return [" ".join(filter(None, words)) for words in zip(*columns, strict=True)]


@dataclass(frozen=True, eq=False)
class Targets:
    source: AnnotatedCorpus
    rows: Ints
    recounts: bool = False
    """True if WordNet's order of senses has seen the test documents, and so must not be used."""
    _last_around: dict[object, tuple[Ints, Ints]] = field(default_factory=dict)
    """Templates that follow each other often describe the same words in two ways."""

    @cached_property
    def heads(self) -> Ints:
        return self.source.corpus.heads[self.rows]

    @cached_property
    def ends(self) -> Ints:
        return self.source.corpus.head_ends[self.rows]

    @cached_property
    def sentences(self) -> tuple[Ints, Ints]:
        text = self.source.corpus.text
        return text.sentence_bounds(self.heads)[0], text.sentence_bounds(self.ends - 1)[1]

    def symbols(self, layer: str, offset: int) -> Ints:
        """What stands `offset` words from each target; a mark beyond the sentence."""
        positions = self.heads + offset if offset <= 0 else self.ends - 1 + offset
        low, high = self.sentences
        found = self.source.annotation.at(layer, np.clip(positions, low, high - 1))
        return np.where(positions < low, START, np.where(positions >= high, END, found))

    def around(self, words: int | None, sentences: int | None = None, content: bool = True) -> tuple[Ints, Ints]:
        """Targets and the positions near them: within the context, or that many sentences, and that many words."""
        reach = words, sentences, content
        if reach not in self._last_around:
            self._last_around.clear()
            self._last_around[reach] = self._around(*reach)
        return self._last_around[reach]

    def _around(self, words: int | None, sentences: int | None, content: bool) -> tuple[Ints, Ints]:
        corpus, annotation = self.source.corpus, self.source.annotation
        if sentences == 0:
            low, high = self.sentences
        else:
            low, high = corpus.context_bounds(self.rows, sentences or CONTEXT_SENTENCES)
        if words is not None:
            low, high = np.maximum(low, self.heads - words), np.minimum(high, self.ends + words)
        # Each target has two stretches, one on either side.
        starts, stops = np.column_stack([low, self.ends]).ravel(), np.column_stack([self.heads, high]).ravel()
        if not content:
            return _targets_of(stops - starts), ranges(starts, stops - starts)
        first, last = annotation.content_before[starts], annotation.content_before[stops]
        return _targets_of(last - first), annotation.content_positions[ranges(first, last - first)]

    def nearest(self, wanted: Flags, side: int, reach: int) -> tuple[Ints, Ints]:
        """Targets, and the nearest position on one side (-1 or 1) in their sentence whose analysis is wanted."""
        low, high = self.sentences
        found = np.full(len(self.rows), -1)
        for distance in range(reach, 0, -1):
            positions = self.heads - distance if side < 0 else self.ends - 1 + distance
            inside = (positions >= low) & (positions < high)
            hit = inside & wanted[self.source.annotation.tokens[np.where(inside, positions, 0)]]
            found[hit] = positions[hit]
        return np.flatnonzero(found >= 0), found[found >= 0]

    def block(self, parts: Sequence[Ints], rows: Ints | None = None) -> FeatureBlock:
        """Features whose parts are all absent are left out."""
        annotation = self.source.annotation
        rows = np.arange(len(self.rows), dtype=np.int32) if rows is None else rows
        present = np.logical_or.reduce([part > END for part in parts]) if len(parts) > 1 else parts[0] != ABSENT
        if not present.all():
            rows, parts = rows[present], [part[present] for part in parts]
        return FeatureBlock(rows, parts, annotation.symbols, annotation.hashes)


def _targets_of(lengths: Ints) -> Ints:
    """For each position in the stretches, its target. Stretches 2i and 2i + 1 are target i's."""
    return owners(lengths[::2] + lengths[1::2])


Template = Callable[[Targets], FeatureBlock]


def ngram(layer: str, *offsets: int) -> Template:
    return lambda targets: targets.block([targets.symbols(layer, offset) for offset in offsets])


def of_target(*layers: str) -> Template:
    return lambda targets: targets.block([targets.symbols(layer, 0) for layer in layers])


def bag(words: int | None = None, sentences: int | None = None, layer: str = "lemma", content: bool = True) -> Template:
    def extract(targets: Targets) -> FeatureBlock:
        rows, positions = targets.around(words, sentences, content)
        return targets.block([targets.source.annotation.at(layer, positions)], rows)

    return extract


def split_ngram(layer: str, *offsets: int) -> Template:
    """N-grams over the words at the offsets, where an elided noun and a case are tokens of their own.

    `elizaren arduradunei` gives the tag bigrams NOUN GENITIVE, GENITIVE NOUN and NOUN DATIVE.
    """

    def extract(targets: Targets) -> FeatureBlock:
        columns = []
        for offset in offsets:
            columns.append(targets.symbols(layer, offset))
            for mark in ("ellipsis", "case"):
                symbols = targets.symbols(mark, offset)
                columns.append(np.where(symbols > END, symbols, ABSENT))  # Beyond the sentence, one mark is enough.
        tokens = np.column_stack(columns)
        # Each row's tokens move to its front, and an n-gram starts wherever enough of them follow.
        tokens = np.take_along_axis(tokens, np.argsort(tokens == ABSENT, axis=1, kind="stable"), axis=1)
        rows, starts = np.nonzero(tokens[:, len(offsets) - 1 :] != ABSENT)
        return targets.block([tokens[rows, starts + step] for step in range(len(offsets))], rows)

    return extract
