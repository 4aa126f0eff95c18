"""Files that do not belong together. Their score would be a wrong number, so each case is an error."""

import re

from senseval.scorers.metrics import Score
from senseval.scorers.rules import Rule
from senseval.tasks.inventories.sense_keys import (
    BABELNET_ID,
    SENSE_KEY,
    SENSEVAL_TAGS,
    SYNSET_BY_NAME,
    SYNSET_BY_OFFSET,
)
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.util.errors import DataError, bad_file
from senseval.tasks.util.files import undecodable

ANY_SENSE = "?"
"""In a stand-in for a key, the gold of an instance that has no candidates."""
SWAPPED = "are the two files swapped? ANSWERS comes first, then KEY"
_WEIGHTS_IN_KEY = f"the key has weights, which only answers may have; {SWAPPED}"

_KINDS = {
    "WordNet sense keys": SENSE_KEY,
    "synsets": re.compile(f"{SYNSET_BY_OFFSET.pattern}|{SYNSET_BY_NAME.pattern}"),
    "BabelNet ids": BABELNET_ID,
    "numbers": re.compile(r"[-\d.]+"),
    "names": re.compile(".*"),
}
_WEIGHTED = re.compile(r"(.+)/(\d*\.?\d+)")
_SCORE = re.compile(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?")
_MUCH = 0.1
_ENOUGH_ANSWERS = 20


def check_key(key: KeyFile) -> None:
    if not key.ids:
        raise bad_file(key.name, None, "the key is empty")
    if "" in key.senses:
        raise key.error(key.senses.index(""), f"this line of the key has no sense; {SWAPPED}")
    if "/" in key.text:
        for row, senses in enumerate(key.senses):
            weighted = filter(None, map(_WEIGHTED.fullmatch, senses.split(" ")))
            # A sense of the user's own may be `24/7`; `check_senses` tells that from a weight.
            if any("." in match[2] or SENSE_KEY.fullmatch(match[1]) for match in weighted):
                raise key.error(row, _WEIGHTS_IN_KEY)


def check_encodings(*files: KeyLines) -> None:
    """A file that is compared as bytes can be set only beside others that are, or that are pure ASCII."""
    decoded = [file for file in files if not file.undecoded and not file.text.isascii()]
    for file in files:
        if file.undecoded and decoded:
            raise undecodable(file.name, *file.undecoded, f"UTF-8, as {decoded[0].name} is")


def check_shared_ids(score: Score, answers: KeyFile, key: KeyFile) -> None:
    if not answers.ids:
        raise bad_file(answers.name, None, "the answer file is empty")
    if not score.unknown:
        return
    answered = set(score.answers.ids)
    missing = [id for id in dict.fromkeys(key.ids) if id not in answered]
    if len(score.unknown) == len(answered):
        cause = f"no id in {answers.name} occurs in {key.name}"
    elif _are_renamed(len(score.unknown), len(missing), len(key.ids)):
        cause = f"{answers.name} lacks {len(missing):,} ids of {key.name}, and has {len(score.unknown):,} others"
    else:
        return
    examples = f"the answers have {score.unknown[0]!r}, the key has {missing[0]!r}"
    raise DataError(f"{cause}: {examples}. Are they for the same task, and in the same format?")


def _are_renamed(unknown: int, missing: int, total: int) -> bool:
    """Answers may cover a part of the key, or more than it. To lack many ids and have as many others is neither."""
    return min(unknown, missing) > max(1, _MUCH * total) and abs(unknown - missing) <= _MUCH * missing


def check_senses(score: Score, answers: KeyFile, key: KeyFile, gold: set[str]) -> None:
    """Refuse answers whose senses could not match the key's, whatever the system had chosen."""
    rule, sense_map = score.criteria.rule, score.criteria.sense_map
    given = {answer.sense for outcome in score.outcomes for answer in outcome.answered}
    if not rule.has_weights:
        _check_no_weights(answers, given, gold, rule)
    if any(map(SENSE_KEY.match, gold)):  # P and U are then Senseval's tags, which fit any kind of sense.
        given, gold = given - SENSEVAL_TAGS, gold - SENSEVAL_TAGS
        _check_no_scores(answers, given, gold)
    if not given or gold == {ANY_SENSE} or not set(map(sense_map.top, given)).isdisjoint(map(sense_map.top, gold)):
        return
    for sense in sorted(gold):
        if (match := _WEIGHTED.fullmatch(sense)) and match[1] in given:
            raise key.error(_row_with(sense, key), _WEIGHTS_IN_KEY)
    given_kinds, gold_kinds = set(map(_kind, given)), set(map(_kind, gold))
    # A few answers of the right kind can all be wrong; many cannot all miss every sense of the key.
    if given_kinds.isdisjoint(gold_kinds) or score.attempted >= _ENOUGH_ANSWERS:
        ours, theirs = min(given), min(gold)
        cause = f"the answers are {_kind(ours)}, such as {ours!r}, and the key has {_kind(theirs)}, such as {theirs!r}"
        if "synsets" in given_kinds and "WordNet sense keys" in gold_kinds:
            cause += "; `senseval convert --to sense-keys` turns synsets into keys"
        raise DataError(f"no sense in {answers.name} occurs in {key.name}: {cause}")


def _check_no_weights(answers: KeyFile, given: set[str], gold: set[str], rule: Rule) -> None:
    for sense in sorted(given - gold):
        if (match := _WEIGHTED.fullmatch(sense)) and ("." in match[2] or match[1] in gold):
            cause = f"{sense!r} has a weight, and the {rule.name} rule has none"
            raise answers.error(_row_with(sense, answers), f"{cause}; give just the senses, or use --rule scorer2")


def _check_no_scores(answers: KeyFile, given: set[str], gold: set[str]) -> None:
    """Beside a WordNet key, a number is its score. Taken for a sense, it would halve the credit."""
    if all("%" in sense for sense in gold) and any(map(_SCORE.fullmatch, given)):
        for row, senses in enumerate(answers.senses):
            fields = senses.split(" ")
            if SENSE_KEY.match(fields[0]) and any(map(_SCORE.fullmatch, fields)):
                advice = "If it is a ranked list, whose first sense is the answer, give it as 'FILE(ranked=true)'"
                raise answers.error(row, f"this line has numbers among its senses. {advice}")


def _kind(sense: str) -> str:
    return next(kind for kind, pattern in _KINDS.items() if pattern.fullmatch(sense))


def _row_with(sense: str, file: KeyFile) -> int:
    return next(row for row, senses in enumerate(file.senses) if sense in senses.split(" "))
