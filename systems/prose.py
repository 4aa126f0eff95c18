"""Tokens written out as ordinary prose, which is what pretrained models have read."""

import re
from itertools import accumulate
from typing import NamedTuple

_ATTACHES_LEFT = re.compile(r"[.,;:!?)%]+|n't|'(?:s|re|ve|ll|d|m)", re.IGNORECASE)
_QUOTES = {"``": '"', "''": '"'}


class Prose(NamedTuple):
    text: str
    starts: list[int]
    """Where each token starts in the text."""
    ends: list[int]


def as_prose(words: list[str]) -> Prose:
    words = [_QUOTES.get(word, word) for word in words]
    spaced = [word if at == 0 or _ATTACHES_LEFT.fullmatch(word) else f" {word}" for at, word in enumerate(words)]
    ends = list(accumulate(map(len, spaced)))
    return Prose("".join(spaced), [end - len(word) for end, word in zip(ends, words, strict=True)], ends)
