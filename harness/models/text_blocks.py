"""Plain text in blocks of bounded size, as tokens that know where they stand in the original."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from senseval.tasks.corpus.columns import Text
from senseval.tasks.languages.tokens import located_tokens, sentence_starts
from senseval.tasks.util.arrays import Column, Ints, distinct, offsets, segment_of

BLOCK_CHARACTERS = 4_000_000
"""Each block unpacks its items' classifiers anew, so smaller blocks are slower, and larger ones need more memory."""
_WORTH_HALVING = 500_000
_CHUNK = re.compile(r"\S+")
_LINE_END = re.compile(r"\r\n|\r|\n")
_PARAGRAPH_END = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*(?:\r\n?+|\n)")


@dataclass(frozen=True, eq=False)
class TextBlock:
    text: str
    line_starts: Ints
    """Where each of its lines starts in `text`."""
    first_line: int
    origins: Ints
    """Where each of its lines starts in the original."""

    def tokens(self, by_paragraph: bool) -> tuple[Text, Ints, Ints]:
        """The text, and each token's start and end. A context is a paragraph, or else a line."""
        chunks = Column.of(_CHUNK.findall(self.text))
        located, sizes = chunks.flat_map(located_tokens)
        chunk_starts = np.repeat(np.fromiter(map(re.Match.start, _CHUNK.finditer(self.text)), int), sizes)
        starts, ends = (chunk_starts + located.array(itemgetter(side), int) for side in (1, 2))
        breaks = _ends_of(_PARAGRAPH_END if by_paragraph else _LINE_END, self.text)
        passages = distinct(np.concatenate([[0], np.searchsorted(starts, breaks), [len(starts)]]))
        words = located.map(itemgetter(0))
        return Text(words, sentence_starts(words, passages), passages), starts, ends

    def places(self, starts: Ints) -> tuple[Ints, Ints]:
        """For positions in `text`: their lines' numbers, and their offsets in the original."""
        lines = segment_of(self.line_starts, starts)
        return self.first_line + lines, starts - self.line_starts[lines] + self.origins[lines]


def blocks_of_stream(pieces: Iterable[str], by_paragraph: bool) -> Iterator[TextBlock]:
    """The pieces are parts of one text, cut anywhere, with its line ends as they are."""
    offset, line = 0, 1
    for text in _regrouped(pieces, by_paragraph):
        line_starts = np.concatenate([[0], _ends_of(_LINE_END, text)])
        yield TextBlock(text, line_starts, line, offset + line_starts)
        offset, line = offset + len(text), line + len(line_starts) - 1


def _regrouped(pieces: Iterable[str], by_paragraph: bool) -> Iterator[str]:
    waiting: list[str] = []
    size = 0
    for piece in pieces:
        waiting.append(piece)
        size += len(piece)
        while size > 2 * BLOCK_CHARACTERS:
            text = "".join(waiting)
            cut = _last_break(text[:BLOCK_CHARACTERS], by_paragraph)
            yield text[:cut]
            waiting, size = [text[cut:]], size - cut
    # What is left is halved, so that two cores finish together.
    text = "".join(waiting)
    ends = _ends_of(_PARAGRAPH_END if by_paragraph else _LINE_END, text) if size > _WORTH_HALVING else np.zeros(0, int)
    if len(ends := ends[(ends >= size // 4) & (ends <= size // 2)]):
        yield text[: ends[-1]]
        text = text[ends[-1] :]
    elif size > BLOCK_CHARACTERS:
        cut = _last_break(text[:BLOCK_CHARACTERS], by_paragraph)
        yield text[:cut]
        text = text[cut:]
    yield text


def blocks_of_strings(strings: Iterable[str]) -> Iterator[TextBlock]:
    """Each string counts as a line, and is its own original."""
    waiting: list[str] = []
    size, line = 0, 1
    for string in strings:
        waiting.append(f"{string}\n\n")
        size += len(string)
        if size >= BLOCK_CHARACTERS:
            yield _block_of(waiting, line)
            waiting, size, line = [], 0, line + len(waiting)
    yield _block_of(waiting, line)


def _block_of(strings: list[str], first_line: int) -> TextBlock:
    starts = offsets(list(map(len, strings)))
    return TextBlock("".join(strings), starts, first_line, np.zeros_like(starts))


def _ends_of(pattern: re.Pattern[str], text: str) -> Ints:
    return np.fromiter(map(re.Match.end, pattern.finditer(text)), int)


def _last_break(text: str, by_paragraph: bool) -> int:
    """Between two contexts if it can be; failing that, between lines, sentences or words."""
    patterns = [_LINE_END, re.compile(r"[.!?] "), re.compile(" ")]
    for pattern in [_PARAGRAPH_END, *patterns] if by_paragraph else patterns:
        if len(ends := _ends_of(pattern, text.removesuffix("\r"))):  # That may be half of a line's end.
            return int(ends[-1])
    return len(text)
