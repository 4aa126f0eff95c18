"""Plain text in blocks of bounded size, whose lines know where they stand in the original."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from senseval.tasks.util.arrays import Ints, segment_of

BLOCK_CHARACTERS = 4_000_000
"""Each block unpacks its items' classifiers anew, so smaller blocks are slower, and larger ones need more memory."""
_WORTH_HALVING = 500_000
LINE_END = re.compile(r"\r\n|\r|\n")
PARAGRAPH_END = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*(?:\r\n?+|\n)")


@dataclass(frozen=True, eq=False)
class TextBlock:
    text: str
    line_starts: list[int]
    """Where each of its lines starts in `text`."""
    lines: list[int]
    """Their numbers in the original."""
    origins: list[int]
    """Where they start in the original."""
    files: list[str]
    """The file of each, if the texts come from a folder."""

    def places(self, starts: Ints) -> tuple[Ints, Ints]:
        """For positions in `text`: their lines' places in this block, and their offsets in the original."""
        line_starts = np.array(self.line_starts)
        lines = segment_of(line_starts, starts)
        return lines, starts - line_starts[lines] + np.array(self.origins)[lines]


def blocks_of_stream(pieces: Iterable[str], file: str = "") -> Iterator[TextBlock]:
    """The pieces are parts of one text, cut anywhere, with its line ends as they are."""
    offset, line = 0, 1
    for text in _regrouped(pieces):
        starts = [0, *ends_of(LINE_END, text)]
        lines, origins = list(range(line, line + len(starts))), [offset + start for start in starts]
        yield TextBlock(text, starts, lines, origins, [file] * len(starts) if file else [])
        offset, line = offset + len(text), lines[-1]


def _regrouped(pieces: Iterable[str]) -> Iterator[str]:
    waiting: list[str] = []
    size = 0
    for piece in pieces:
        waiting.append(piece)
        size += len(piece)
        while size > 2 * BLOCK_CHARACTERS:
            text = "".join(waiting)
            cut = _last_break(text[:BLOCK_CHARACTERS])
            yield text[:cut]
            waiting, size = [text[cut:]], size - cut
    text = "".join(waiting)
    if size > _WORTH_HALVING:  # So that two cores finish together.
        cut = _last_break(text[: size // 2])
        yield text[:cut]
        text = text[cut:]
    yield text


def blocks_of_strings(strings: Iterable[str]) -> Iterator[TextBlock]:
    """Each string counts as a line, and is its own original."""

    def blocks() -> Iterator[TextBlock]:
        for line, string in enumerate(strings, 1):
            offset = 0
            for text in _regrouped([string]):
                yield TextBlock(text, [0], [line], [offset], [])
                offset += len(text)

    return joined(blocks())


def joined(blocks: Iterable[TextBlock]) -> Iterator[TextBlock]:
    """Short texts share a block, with a blank line between them."""
    waiting: list[TextBlock] = []
    size = 0
    for block in blocks:
        if waiting and size + len(block.text) > BLOCK_CHARACTERS:
            yield _as_one(waiting)
            waiting, size = [], 0
        waiting.append(block)
        size += len(block.text)
    yield _as_one(waiting)


def _as_one(blocks: list[TextBlock]) -> TextBlock:
    whole, offset = TextBlock("".join(f"{block.text}\n\n\n" for block in blocks), [], [], [], []), 0
    for block in blocks:
        whole.line_starts.extend(offset + start for start in block.line_starts)
        whole.lines.extend(block.lines)
        whole.origins.extend(block.origins)
        whole.files.extend(block.files)
        offset += len(block.text) + len("\n\n\n")
    return whole


def ends_of(pattern: re.Pattern[str], text: str) -> list[int]:
    return list(map(re.Match.end, pattern.finditer(text)))


def _last_break(text: str) -> int:
    """In the text's second half: between paragraphs if it can be; failing that, between lines, sentences or words."""
    half = len(text) // 2
    for pattern in (PARAGRAPH_END, LINE_END, re.compile(r"[.!?] "), re.compile(" ")):
        if ends := ends_of(pattern, text[half:].removesuffix("\r")):  # That may be half of a line's end.
            return half + ends[-1]
    return len(text)
