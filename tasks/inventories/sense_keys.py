"""The spelling of senses: WordNet's sense keys and synsets, and BabelNet's ids."""

import re
from functools import lru_cache
from typing import Any
from zlib import crc32

from senseval.tasks.util.files import normalised

POS_OF_TYPE = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
SENSE_KEY = re.compile(r"[^%\s]+%[1-5]:\d\d:\d\d:[^:\s]*:\d*")
SENSEVAL_TAGS = frozenset({"P", "U"})
"""Senseval's tags for a proper name and for an unassignable instance."""
SYNSET_BY_OFFSET = re.compile(r"(?:wn:)?([0-9]{8})-?([nvasr])")
SYNSET_BY_NAME = re.compile(r"(.+)\.([nvasr])\.([0-9]{1,3})")
BABELNET_ID = re.compile(r"bn:\d{8}[nvar]")
SYNSET_KEYS = "\x01"
"""NLTK's synset objects are written as a name and their words' keys, with this between, which suits any version."""

_MARKER = re.compile(r"\((?:a|p|ip)\)")
_SATELLITE_AS_HEAD = re.compile(r"%3(?=:\d\d:\d\d:[^:])")


@lru_cache(maxsize=100_000)
def respell(key: str) -> str:
    """A key as WordNet 3.0's index spells it: lower case, no adjective markers, satellites as type 5."""
    key = without_marker(key.lower())
    return _SATELLITE_AS_HEAD.sub("%5", key) if "%3" in key else key


def as_text(sense: Any) -> str:
    """NLTK's Synset, or that of its Lemma."""
    synset = sense.synset() if hasattr(sense, "synset") else sense
    return SYNSET_KEYS.join([synset.name(), *(lemma.key() for lemma in synset.lemmas())])


def is_synset(answer: str) -> bool:
    return SYNSET_KEYS in answer or bool(SYNSET_BY_NAME.fullmatch(answer) or SYNSET_BY_OFFSET.fullmatch(answer))


def without_marker(word: str) -> str:
    return _MARKER.sub("", word) if "(" in word else word


def sense_name(text: str) -> str:
    """A sense as one field of a line: `river bank` is `river_bank`."""
    return "_".join(normalised(text).split())


def uncounted_order(key: str) -> tuple[str, int]:
    """Sorts a word's senses by nothing that was counted on a corpus: the lexicographer's own number, then a hash."""
    return "".join(key.split(":")[2:3]), crc32(key.encode())
