"""From plain text to tokens, sentences and contexts of bounded length."""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from operator import itemgetter

import numpy as np

from senseval.models.text_blocks import LINE_END, PARAGRAPH_END, ends_of
from senseval.tasks.corpus.columns import Text
from senseval.tasks.languages.tokens import located_tokens, sentence_starts, with_long_sentences_cut
from senseval.tasks.util.arrays import Column, Ints, distinct, segment_of

_CHUNK = re.compile(r"\S+")
_ADDRESS = re.compile(
    r"(?:\b[a-z]{2,8}://|\bwww\.|(?<![\w.+-])[\w.+-]+@\w|(?<![\w.-])[\w.-]+\.(?:com|org|net|edu|gov)\b)\S*",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"""[.!?…。]["'”’)]*$""")
_PASSAGE_TOKENS = 200
_WRAPPED_WIDTHS = range(30, 161)
_FULL_LINE, _MOST_LINES = 0.85, 0.75


def tokenised(
    text: str, paragraphs: bool | None, is_one_word: Callable[[str], bool], running_text: bool
) -> tuple[Text, Ints, Ints]:
    """The text, and each token's start and end. With no choice of `paragraphs`, the layout decides."""
    chunks = Column.of(_CHUNK.findall(text))
    located, sizes = chunks.flat_map(partial(_tokens, is_one_word=is_one_word))
    chunk_starts = np.repeat(np.fromiter(map(re.Match.start, _CHUNK.finditer(text)), int), sizes)
    starts, ends = (chunk_starts + located.array(itemgetter(side), int) for side in (1, 2))
    breaks = _breaks(text) if paragraphs is None else ends_of(PARAGRAPH_END if paragraphs else LINE_END, text)
    passages = distinct(np.concatenate([[0], np.searchsorted(starts, breaks), [len(starts)]]))
    words = located.map(itemgetter(0))
    sentences = with_long_sentences_cut(sentence_starts(words, passages))
    # In running text a context is a few sentences. Otherwise it is the passage, whose cost grows with its square.
    return Text(words, sentences, passages if running_text else _shortened(passages, sentences)), starts, ends


def _tokens(chunk: str, is_one_word: Callable[[str], bool]) -> list[tuple[str, int, int]]:
    if ("." in chunk or "/" in chunk) and (address := _ADDRESS.search(chunk)):
        return [*located_tokens(chunk[: address.start()]), (address[0], *address.span())]
    tokens = []
    for word, start, end in located_tokens(chunk):
        if "-" in word and word[0] != "-" and not is_one_word(word):
            for part in re.finditer("[^-]+|-", chunk[start:end]):
                at = start + part.start()
                tokens += [(own, at + first, at + last) for own, first, last in located_tokens(part[0])]
        else:
            tokens.append((word, start, end))
    return tokens


def _breaks(text: str) -> list[int]:
    """The end of each paragraph of wrapped prose, and of every other line."""
    breaks = []
    for start, end in pairwise([0, *ends_of(PARAGRAPH_END, text), len(text)]):
        paragraph = text[start:end]
        if not _is_wrapped(LINE_END.split(paragraph.strip())):
            breaks += [start + own for own in ends_of(LINE_END, paragraph)]
        breaks.append(end)
    return breaks


def _is_wrapped(lines: list[str]) -> bool:
    """Most of its lines end within a sentence, and where the next word would not have fitted."""
    width = max(map(len, lines))
    if len(lines) < 2 or width not in _WRAPPED_WIDTHS:
        return False
    full = sum(
        len(line) + 1 + len(after.split()[0]) > _FULL_LINE * width for line, after in pairwise(lines) if after.split()
    )
    unfinished = sum(not _SENTENCE_END.search(line.rstrip()) for line in lines[:-1])
    return full >= _MOST_LINES * (len(lines) - 1) and 2 * unfinished >= len(lines) - 1


def _shortened(passages: Ints, sentences: Ints) -> Ints:
    """A long passage starts anew with its first sentence after every so many tokens."""
    stretches = (sentences - passages[segment_of(passages, sentences)]) // _PASSAGE_TOKENS
    return distinct(np.concatenate([passages, sentences[1:][np.diff(stretches) > 0]]))
