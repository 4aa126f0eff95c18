"""Key and answer files. This module stays free of NumPy, so that `senseval score` starts at once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.inventories.sense_keys import POS_OF_TYPE, SENSE_KEY
from senseval.tasks.util.errors import DataError, bad_file
from senseval.tasks.util.files import StrPath, bulk_allocation, line_at, read_lines, sha256

_LINE_START = {True: re.compile(r"\n+([^ \n]+) ?"), False: re.compile(r"\n+([^ \n]+(?: [^ \n]+)?) ?")}
_UNDECODED = re.compile(r"\\x[89a-f][0-9a-f]")
_WEIGHTED = re.compile(r"/\d*\.\d+$")
_TOKEN_ID = re.compile(r"\.s\d+\.t\d+$")
_ITEM, _ID = "item|lexelt|lemma|word", "instance[ _]?id|instance|id"
_SENSE = "sense[ _]?id|senses?|label|gold|answer|prediction"
_HEADER = re.compile(
    rf'\s*((?:"?(?:{_ITEM}|{_ID}|{_SENSE}|context|confidence)"?(?:[\t;, ]+|(?=\n))){{2,8}})\n', re.IGNORECASE
)
_COLUMN_ORDER = re.compile(f"(?:{_ITEM})?(?:{_ID})(?:{_SENSE})", re.IGNORECASE)
_SAMPLE_LINES = 400


@dataclass(frozen=True)
class KeyFile:
    """Lines of `ITEM INSTANCE SENSE...` (Senseval) or `INSTANCE SENSE...` (unified), one space apart."""

    name: str
    text: str

    @staticmethod
    def read(path: StrPath) -> "KeyFile":
        # Ids are opaque to the official scorers, and some archived entries are not UTF-8.
        text = read_lines(path, errors="backslashreplace")
        if "\0" in text:
            raise bad_file(path, line_at(text, text.index("\0")), "this is a binary file, not a key or answers")
        if text[:200].lstrip().startswith(("<?xml", "<corpus", "<!", "<contextfile", '{"')):
            raise bad_file(path, 1, "this is a corpus, not a key or answers; `senseval convert --to key` extracts one")
        return KeyFile(str(path), _normalise(_without_header(text, path)))

    @staticmethod
    def of(name: str, entries: Iterable[tuple[str, str]]) -> "KeyFile":
        return KeyFile(name, "".join([f"{id} {senses}\n" if senses else f"{id}\n" for id, senses in entries]))

    @cached_property
    def fingerprint(self) -> str:
        return sha256(self.text.strip("\n"))

    def columns(self, unified: bool) -> tuple[list[str], list[str]]:
        """Each line's id (with its item, in Senseval's format), and the rest of each line."""
        parts = _LINE_START[unified].split("\n" + self.text.rstrip("\n"))
        return parts[1::2], parts[2::2]

    def entries(self, unified: bool) -> list[tuple[str, str]]:
        with bulk_allocation():
            return list(zip(*self.columns(unified), strict=True))

    def line_numbers(self) -> list[int]:
        """The line of each entry."""
        return [number for number, line in enumerate(self.text.split("\n"), 1) if line]

    def error(self, cause: str, id: str, rest: str) -> DataError:
        """An error at the first line with this entry."""
        return bad_file(self.name, self.text.split("\n").index(f"{id} {rest}" if rest else id) + 1, cause)

    @cached_property
    def sample(self) -> list[list[str]]:
        return [match[0].split(" ") for match in islice(re.finditer(".+", self.text), _SAMPLE_LINES)]

    @cached_property
    def has_weights(self) -> bool:
        return "/" in self.text and any(_WEIGHTED.search(field) for row in self.sample for field in row[2:])

    @property
    def undecoded_line(self) -> int | None:
        found = _UNDECODED.search(self.text) if "\\" in self.text else None
        return line_at(self.text, found.start()) if found else None

    def looks_unified(self) -> bool | None:
        """The format as far as this file alone shows it; None where both fit."""
        rows = self.sample
        long = [row for row in rows if len(row) > 1]
        if 2 * sum("%" in row[1] and ":" in row[1] for row in long) > len(long) or 2 * len(long) < len(rows):
            return True
        if self.has_weights or 2 * sum(row[1].startswith((f"{row[0]}.", f"{row[0]}-")) for row in long) > len(long):
            return False
        if all(len(row) < 3 for row in rows):
            return None
        firsts = len({row[0] for row in rows})
        if firsts < len(rows) and len({tuple(row[:2]) for row in rows}) > firsts and 3 * firsts <= 2 * len(rows):
            return False
        return None


def _without_header(text: str, path: StrPath) -> str:
    """A key kept in a spreadsheet has a header, which must not count as an instance."""
    header = _HEADER.match(text)
    if not header:
        return text
    if not _COLUMN_ORDER.fullmatch(re.sub(r"[\W_]+", "", header[1])):
        raise bad_file(path, line_at(text, header.start(1)), "the columns must be `item` (or none), `id` and `sense`")
    import csv

    delimiter = next(mark for mark in "\t;, " if mark in header[1])
    rows = csv.reader(text[header.end() :].split("\n"), delimiter=delimiter)
    try:
        return "\n" * header[0].count("\n") + "\n".join(" ".join(row).replace("|", " ") for row in rows)
    except csv.Error as error:
        raise bad_file(path, rows.line_num + header[0].count("\n"), f"a quoted cell is not closed ({error})") from None


def _normalise(text: str) -> str:
    """Plain spaces and no comments. Lines keep their numbers."""
    for blank in "\t\f\v\xa0":
        text = text.replace(blank, " ")
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    if "!!" in text:
        text = re.sub("!!.*", "", text)
    if "  " in text:
        text = re.sub("  +", " ", text)
    return text.replace(" \n", "\n").replace("\n ", "\n").strip(" ")


def item_named_by(id: str, sense: str) -> Item:
    """A key line's item. Lexical samples name it; all-words keys show it only in a WordNet sense."""
    if not names_a_document(id):
        return Item.named(id.partition(" ")[0])
    lemma, _, rest = sense.partition("%")
    return Item.of(lemma, POS_OF_TYPE[rest[0]]) if SENSE_KEY.match(sense) else Item.of("unknown", UNKNOWN_POS)


def names_a_document(id: str) -> bool:
    """Whether a line's id is that of running text: unified, or like `d00 d00.s03.t07`."""
    return " " not in id or bool(_TOKEN_ID.search(id))


def escape_id(id: str) -> str:
    """An instance id as one field of a line. NLTK's `senseval` corpus has ids with spaces."""
    return re.sub(r"\s", "%20", id).replace("!!", "%21%21") if " " in id or "!" in id or not id.isprintable() else id
