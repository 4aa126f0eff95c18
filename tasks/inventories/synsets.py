"""Between WordNet's sense keys and its synsets."""

from senseval.tasks.inventories.sense_keys import SYNSET_BY_NAME, SYNSET_BY_OFFSET
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.util.errors import DataError


def synset_of_key(wordnet: WordNet, key: str) -> str:
    if not (sense := wordnet.find(key) or wordnet.find_in_synsets(key)):
        raise DataError(f"{key!r} is not a sense key of {wordnet.name}")
    return f"{sense.offset:08d}-{sense.pos}"


def key_of_synset(wordnet: WordNet, synset: str, lemma: str) -> str:
    """The lemma's key in a synset written as `06771159-n` or `deal.n.01`."""
    if "%" in synset:
        return synset
    pos, offsets = meanings(wordnet, synset)
    keys = {sense.offset: sense.key for sense in wordnet.entries(lemma) if sense.pos == pos and sense.offset in offsets}
    if not keys:
        words = ", ".join(wordnet.synset(pos, offsets[0]).lemmas)
        raise DataError(f"the lemma {lemma!r} is not in the synset {synset} ({words})")
    if len(keys) > 1:
        new, old = (f"{keys[offset]} ({offset:08d}-a)" for offset in offsets)
        raise DataError(f"{synset} is {old} in NLTK before 3.9.2, and {new} since; write the one that is meant")
    return next(iter(keys.values()))


def meanings(wordnet: WordNet, synset: str) -> tuple[str, list[int]]:
    """A synset's part of speech, and the offsets that it may stand for, today's meaning first."""
    if match := SYNSET_BY_OFFSET.fullmatch(synset):
        return match[2].replace("s", "a"), [int(match[1])]
    if not (match := SYNSET_BY_NAME.fullmatch(synset)):
        raise DataError(f"{synset!r} is not a synset; write 06771159-n or deal.n.01")
    pos, number = match[2].replace("s", "a"), int(match[3])
    senses = [sense for sense in wordnet.entries(match[1].lower()) if sense.pos == pos]
    named = [sense for sense in senses if sense.number == number]
    if match[2] == "s":
        # NLTK numbered a satellite among all the adjective's senses, and since 3.9.2 among its satellites alone.
        satellites = [sense for sense in senses if "%5" in sense.key]
        named = list(dict.fromkeys(satellites[number - 1 : number] + [one for one in named if one in satellites]))
    if not named:
        raise DataError(f"{wordnet.name} has no synset {synset}")
    return pos, [sense.offset for sense in named]
