"""Between WordNet's sense keys and its synsets."""

import re

from senseval.tasks.inventories.sense_keys import without_marker
from senseval.tasks.inventories.wordnet import wordnet
from senseval.tasks.util.errors import DataError

_BY_OFFSET = re.compile(r"(?:wn:)?([0-9]{8})-?([nvasr])")
_BY_NAME = re.compile(r"(.+)\.([nvasr])\.([0-9]{1,3})")


def synset_of_key(key: str) -> str:
    if not (sense := wordnet().find(key)):
        raise DataError(f"{key!r} is not a sense key of {wordnet().name}")
    return f"{sense.offset:08d}-{sense.pos}"


def key_of_synset(synset: str, lemma: str) -> str:
    """The lemma's key in a synset written as `06771159-n` or `deal.n.01`."""
    known = wordnet()
    if "%" in synset:
        return synset
    if match := _BY_OFFSET.fullmatch(synset):
        pos, offset = match[2].replace("s", "a"), int(match[1])
    elif match := _BY_NAME.fullmatch(synset):
        pos = match[2].replace("s", "a")
        # As in NLTK, `a` numbers all of an adjective's senses, and `s` names a satellite among them.
        named = [
            sense for sense in known.entries(match[1].lower()) if (sense.pos, sense.number) == (pos, int(match[3]))
        ]
        if not named:
            raise DataError(f"{known.name} has no synset {synset}")
        offset = named[0].offset
    else:
        raise DataError(f"{synset!r} is not a synset; write 06771159-n or deal.n.01")
    for sense in known.entries(lemma):
        if (sense.pos, sense.offset) == (pos, offset):
            return sense.key
    words = ", ".join(map(without_marker, known.synset(pos, offset).words))
    raise DataError(f"the lemma {lemma!r} is not in the synset {synset} ({words})")
