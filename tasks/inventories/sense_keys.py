"""The spelling of WordNet's sense keys."""

import re

POS_OF_TYPE = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
SENSE_KEY = re.compile(r"[^%\s]+%[1-5]:\d\d:\d\d:[^:\s]*:\d*")
NOT_SENSES = frozenset({"P", "U"})
"""Senseval's tags for a proper name and for an unassignable instance."""

_MARKER = re.compile(r"\((?:a|p|ip)\)")
_SATELLITE_AS_HEAD = re.compile(r"%3(?=:\d\d:\d\d:[^:])")


def respell(key: str) -> str:
    """A key as WordNet 3.0's index spells it: lower case, no adjective markers, satellites as type 5."""
    key = without_marker(key.lower())
    return _SATELLITE_AS_HEAD.sub("%5", key) if "%3" in key else key


def without_marker(word: str) -> str:
    return _MARKER.sub("", word) if "(" in word else word
