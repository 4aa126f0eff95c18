"""When two sentences are the same: if their letters and digits are, whatever their case, marks and neighbours."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from senseval.tasks.corpus.columns import Corpus, Text
from senseval.tasks.util.arrays import Flags, Hashes, Ints, distinct, mix, offsets, segment_of, text_hashes

SHORTEST_QUOTATION = 15
"""With fewer letters than this, a sentence turns up inside others by chance."""

_FULL_STOPS = tuple(".!?…。！？")


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


class Letters:
    """A text's letters and digits as one string, so that how it was split into tokens plays no part."""

    def __init__(self, text: Text) -> None:
        words = text.words.map(letters)
        self.string = "".join(words.tolist())
        self.starts = offsets(words.array(len, int))
        """Where each token starts in the string."""

    def between(self, first_tokens: Ints, stop_tokens: Ints) -> Iterator[str]:
        bounds = zip(self.starts[first_tokens].tolist(), self.starts[stop_tokens].tolist(), strict=True)
        return (self.string[start:stop] for start, stop in bounds)


def sentence_spans(corpus: Corpus, rows: Ints) -> list[tuple[Ints, Ints]]:
    """The tokens of each target's sentence, under each way to tell where it ends.

    Our splitter goes by capitals and marks, which a copy may have lost. So in a lexical sample, the stretch between
    any two full stops counts as the sentence too, and so does the whole context.
    """
    text, heads = corpus.text, corpus.heads[rows]
    own = text.sentence_bounds(heads)
    if corpus.running_text:
        return [own]
    after_stops = np.flatnonzero(text.words.array(lambda word: word.endswith(_FULL_STOPS))) + 1
    starts = distinct(np.concatenate([text.sentence_starts, after_stops]))
    places = segment_of(starts, heads)
    return [own, (starts[places], starts[places + 1]), corpus.context_bounds(rows)]


def sentence_keys(corpus: Corpus) -> Hashes:
    """A row of hashes for each target. Two targets of one word in the same sentence share at least one."""
    if not len(corpus):
        return np.zeros((0, 1), np.uint64)
    firsts, stops = np.concatenate(sentence_spans(corpus, np.arange(len(corpus))), axis=1)
    _, chosen, span_of = np.unique(firsts * (len(corpus.text.words) + 1) + stops, True, True)
    hashes = text_hashes(Letters(corpus.text).between(firsts[chosen], stops[chosen]))[span_of]
    lemmas = text_hashes(item.lemma for item in corpus.items.values)[corpus.items.codes]
    return mix(hashes.reshape(-1, len(corpus)).T, lemmas[:, None])


def sentences_of(corpus: Corpus, rows: Ints) -> set[str]:
    """The letters of these targets' sentences."""
    text = Letters(corpus.text)
    return {sentence for span in sentence_spans(corpus, rows) for sentence in text.between(*span)}


class Quotations:
    """Finds some sentences, given as their letters, wherever they stand within another text."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._by_start: dict[str, list[str]] = {}
        for sentence in sentences:
            if len(sentence) >= SHORTEST_QUOTATION:
                self._by_start.setdefault(sentence[:SHORTEST_QUOTATION], []).append(sentence)

    def _found(self, string: str) -> Iterator[tuple[int, int]]:
        for start in range(len(string)):
            for sentence in self._by_start.get(string[start : start + SHORTEST_QUOTATION], ()):
                if string.startswith(sentence, start):
                    yield start, start + len(sentence)

    def are_in(self, text: str) -> bool:
        return any(self._found(letters(text)))

    def are_in_contexts(self, corpus: Corpus, rows: Ints) -> Flags:
        """Of a lexical sample, whose contexts do not overlap."""
        text = Letters(corpus.text)
        starts, stops = np.array(list(self._found(text.string)), int).reshape(-1, 2).T
        bounds = text.starts[corpus.text.passage_starts]
        passages = segment_of(bounds, starts)
        quoting = passages[stops <= bounds[passages + 1]]
        return np.isin(segment_of(corpus.text.passage_starts, corpus.heads[rows]), quoting)
