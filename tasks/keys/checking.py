"""What a key must be, and which files can be set beside each other."""

import re
from collections.abc import Iterable

from senseval.tasks.inventories.sense_keys import SENSE_KEY
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.tables.senses import twins
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import undecodable

SWAPPED = "are the two files swapped? ANSWERS comes first, then KEY"
WEIGHTS_IN_KEY = f"the key has weights, which only answers may have; {SWAPPED}"
WEIGHTED = re.compile(r"(.+)/(\d*\.?\d+)")


def check_key(key: KeyFile) -> None:
    """Each line has senses, with no weights. A sense that stands beside others has a letter or a digit."""
    if not key.ids:
        raise bad_file(key.name, None, "the key is empty")
    if "" in key.senses:
        cause = "the row has no sense, and every row of a key needs one"
        if key.lines.column and key.lines.column.blanks:
            cause += f" (in a table {min(key.lines.column.blanks)!r} is a blank, unless a dictionary has that sense)"
        raise key.error(
            key.senses.index(""), cause if key.lines.column else f"this line of the key has no sense; {SWAPPED}"
        )
    for sense in sorted(key.sense_set):
        # A sense of the user's own may be `24/7`. Only the answers can tell that from a weight.
        if (match := WEIGHTED.fullmatch(sense)) and ("." in match[2] or SENSE_KEY.fullmatch(match[1])):
            raise key.error(row_with(sense, key), WEIGHTS_IN_KEY)
        if not key.lines.column and not any(map(str.isalnum, sense)):
            row = row_with(sense, key)
            if key.senses[row] != sense:
                raise key.error(row, f"{sense!r} is no sense, so this format is not supported; a line runs ID SENSE...")


def row_with(sense: str, file: KeyFile) -> int:
    return next(row for row, senses in enumerate(file.senses) if sense in senses.split(" "))


def check_encodings(*files: KeyLines) -> None:
    """A file that is compared as bytes can be set only beside others that are, or that are pure ASCII."""
    decoded = [file for file in files if not file.undecoded and not file.text.isascii()]
    for file in files:
        if file.undecoded and decoded:
            raise undecodable(file.name, *file.undecoded, f"UTF-8, as {decoded[0].name} is")


def senses_by_word(key: KeyFile) -> dict[str, frozenset[str]]:
    """By the ids' heading, which in a lexical sample is the word. Running text has all its senses in one set."""
    if not key.ids or key.ids[0].in_running_text:
        return {"": frozenset(key.sense_set)}
    senses: dict[str, set[str]] = {}
    for heading, own in set(zip([id.heading for id in key.ids], key.senses, strict=True)):
        senses.setdefault(heading, set()).update(own.split(" "))
    return {heading: frozenset(own) for heading, own in senses.items()}


def twin_spellings(name: str, senses_of_words: Iterable[Iterable[str]]) -> list[str]:
    """For a table: a line for each sense of a word that it seems to spell in two ways."""
    groups = sorted({tuple(group) for senses in senses_of_words for group in twins(senses)})
    return [f"{name}: {' and '.join(map(repr, group))} are taken as different senses of one word" for group in groups]
