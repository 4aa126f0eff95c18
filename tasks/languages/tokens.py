"""Splitting raw text into tokens and sentences. The regular expression runs once per distinct chunk."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
import regex

from senseval.tasks.corpus.columns import Text
from senseval.tasks.util.arrays import Column, Ints, distinct, offsets

# Unlike the standard library, `regex` counts combining marks as letters, as most scripts need.
_TOKEN = regex.compile(
    r"""
      &\w{1,32};                                            # an entity that only a DTD defines
    | (?:[^\W\d_]\.){2,}                                    # U.S.
    | (?:Mrs?|Ms|Dr|Prof|St|Jr|Sra?|Inc|Corp|Co|Ltd|Gen|Gov|Sen|Rep|Rev|Calif|vs|[A-HJ-Z])\.
    | \d+(?:[.,:/]\d+)+(?!\w)
    | \w+(?=(?i:n't)\b) | (?i:n't|'(?:s|re|ve|ll|d|m))\b    # English clitics, as the Penn Treebank splits them
    | \w+(?:(?:[-&]|'(?!(?i:s|re|ve|ll|d|m)\b))\w+)*
    | \.{2,} | --+ | `` | '' | \S
    """,
    regex.VERBOSE,
)
_PLAIN = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "--", "—": "--", "…": "...", "\xad": None, "\ufeff": None}
    | dict.fromkeys(map(chr, range(32)), " ")
)
_LETTER = regex.compile(r"\X")
_LONGEST_SENTENCE = 200
_STOPS = {".", "!", "?"}
_CLOSERS = {'"', "'", "''", ")"}


def split_chunk(chunk: str) -> list[str]:
    """The tokens of a stretch of text with no white space in it."""
    if chunk.isalpha() and chunk.isascii():
        return [chunk]
    return _TOKEN.findall(unicodedata.normalize("NFC", chunk).translate(_PLAIN))


def located_tokens(chunk: str) -> list[tuple[str, int, int]]:
    """The tokens of `split_chunk`, each with its start and end in the chunk as it is written."""
    if chunk.isalpha() and chunk.isascii():
        return [(chunk, 0, len(chunk))]
    # Making text plain may add or drop characters, so each remembers the letter that it came from.
    plain, sources = "", []
    for letter in _LETTER.finditer(chunk):
        piece = unicodedata.normalize("NFC", letter[0]).translate(_PLAIN)
        plain += piece
        sources += [letter.span()] * len(piece)
    return [(token[0], sources[token.start()][0], sources[token.end() - 1][1]) for token in _TOKEN.finditer(plain)]


def tokenise(texts: Iterable[str], split: Callable[[str], Sequence[str]] = split_chunk) -> tuple[Column[str], Ints]:
    """The tokens of all the texts in a row, and how many each text has."""
    sizes: list[int] = []

    def chunked() -> Iterator[list[str]]:
        for text in texts:
            chunks = text.split()
            sizes.append(len(chunks))
            yield chunks

    words, lengths = Column.of(chain.from_iterable(chunked())).flat_map(split)
    return words, np.diff(offsets(lengths)[offsets(sizes)])


def sentence_starts(words: Column[str], known_starts: Ints, is_cased: bool = False) -> Ints:
    """Add a start after each stop (and its closing quote), unless a lower-case word follows in cased text."""
    stops = np.flatnonzero(words.array(_STOPS.__contains__)[:-1]) + 1
    following = words.take(stops)
    starts = stops + following.array(_CLOSERS.__contains__)
    starts = starts[(starts < len(words)) & ~following.array(_STOPS.__contains__)]
    if is_cased or any(word[0].isupper() and not word.isupper() for word in words.values):
        starts = starts[~words.take(starts).array(lambda word: word[0].islower() or word == ",")]
    return distinct(np.concatenate([starts, known_starts, [0, len(words)]]))


def tokenise_passages(passages: Iterable[str], is_cased: bool = False) -> tuple[Text, Ints]:
    """A text, and where each passage starts in it, the empty ones too."""
    words, lengths = tokenise(passages)
    starts = offsets(lengths)
    return Text(words, sentence_starts(words, starts, is_cased), distinct(starts)), starts


def with_long_sentences_cut(starts: Ints) -> Ints:
    """Text with no punctuation would otherwise be one sentence."""
    long = np.flatnonzero(np.diff(starts) > _LONGEST_SENTENCE)
    cuts = [np.arange(starts[sentence], starts[sentence + 1], _LONGEST_SENTENCE) for sentence in long]
    return distinct(np.concatenate([starts, *cuts]))
