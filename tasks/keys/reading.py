"""Reading a key or answers from any container: lines, a table, a workbook, JSON or <answer> tags."""

import re
from dataclasses import replace
from typing import Any

from senseval.tasks.keys.key_file import KeyLines
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.keys.key_tables import lines_of_answer_tags, lines_of_table
from senseval.tasks.read_settings import DEFAULTS, ReadSettings
from senseval.tasks.tables.cells import is_json, is_workbook
from senseval.tasks.tables.kinds import ANSWERS, KEY
from senseval.tasks.tables.reader import HEADER_SEARCH_LINES, HeaderNotFound, TableReader
from senseval.tasks.tables.schema import Schema, role_of
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import (
    StrPath,
    check_line_length,
    decode,
    is_utf8,
    line_at,
    normalised,
    read_bytes,
    stated_encoding,
)

_CORPUS_MARKUP = re.compile(r"<(?:context|instance|head|wf)\b", re.IGNORECASE)
_ID_ROLES, _SENSE_ROLES = (["id"], ["item", "id"], ["word", "id"]), ("sense", "gold", "predicted")
_SPAN_OF_TOKENS = re.compile(r"(d\d+\.s\d+\.t)\d+ \1\d+(?: |$)")
_START = 20_000


def read_key(path: StrPath, settings: ReadSettings = DEFAULTS) -> KeyLines:
    lines = _read(read_bytes(path), path, settings, KEY)
    if (column := lines.column) and column.role == "predicted":
        own = lines.parse(KeyFormat.UNIFIED).sense_set
        if rival := column.rival(own):
            cause = f"the column {column.name!r} holds predictions, so it is no key while {rival!r} holds senses too"
            raise bad_file(path, None, f"{cause}; name the key's, as in --column gold={rival}")
    return lines


def read_answers(path: StrPath, settings: ReadSettings = DEFAULTS, data: bytes | None = None) -> KeyLines:
    """Unlike a key, answers may have confidences, and never stand in a `gold` column. `data` is the file's content."""
    return _read(read_bytes(path) if data is None else data, path, settings, ANSWERS)


def read_answer_frame(frame: Any, name: StrPath, settings: ReadSettings) -> KeyLines:
    """An index with a name is a column like the others."""
    whole = frame.reset_index() if frame.index.name and frame.index.name not in frame.columns else frame
    rows = TableReader(ANSWERS, settings.columns, name, True, settings.own_senses).read_frame(whole)
    return lines_of_table(rows, name, settings)


def read_key_or_answers(path: StrPath, settings: ReadSettings = DEFAULTS) -> KeyLines:
    """For work that scores nothing, and takes either."""
    try:
        return read_answers(path, settings)
    except HeaderNotFound:
        return read_key(path, settings)


def read_plain_lines(path: StrPath, settings: ReadSettings = DEFAULTS) -> KeyLines:
    """A file of fields that is never a table, such as a sense map."""
    text, undecoded = _decode(read_bytes(path), path, settings)
    return KeyLines(str(path), _single_spaced(text), undecoded=undecoded)


def has_answer_tags(markup: str) -> bool:
    """Whether markup is a list of <answer> tags, and not a corpus that has some."""
    return "<answer" in markup.lower() and not _CORPUS_MARKUP.search(markup)


def _read(data: bytes, path: StrPath, settings: ReadSettings, schema: Schema) -> KeyLines:
    tables = TableReader(schema, settings.columns, path, True, settings.own_senses)
    if is_workbook(data):
        return lines_of_table(tables.read(data), path, settings)
    text, undecoded = _decode(data, path, settings)
    if text[:_START].lstrip().startswith("<"):
        if not has_answer_tags(text):
            raise bad_file(
                path, 1, "this markup is no key or answers; from a corpus, `senseval convert --to key` extracts one"
            )
        lines = lines_of_answer_tags(text, path)
    elif rows := (tables.read(text) if is_json(text) else tables.find(text)):
        lines = lines_of_table(rows, path, settings)
    else:
        lines = _lines_of_text(text, tables)
    return replace(lines, undecoded=undecoded)


def _decode(data: bytes, path: StrPath, settings: ReadSettings) -> tuple[str, tuple[int, int] | None]:
    """The encoding setting is for files that are not UTF-8, since the answers that we write always are."""
    undecoded = None
    if stated_encoding(data) != "utf-8" or is_utf8(data):
        text = decode(data, path)
    elif settings.encoding:
        text = decode(data, path, settings.encoding)
    else:
        # The official scorers compare bytes, and so can we, if the other file is in the same state.
        escaped = decode(data, path, errors="surrogateescape")
        at = next(re.finditer("[\udc80-\udcff]", escaped)).start()
        undecoded = line_at(escaped, at), ord(escaped[at]) - 0xDC00
        text = decode(data, path, "ascii", errors="backslashreplace")
    if "\0" in text:
        raise bad_file(path, line_at(text, text.index("\0")), "this is a binary file, not a key or answers")
    if not is_json(text):
        check_line_length(text, path)
    return normalised(text), undecoded


def _lines_of_text(text: str, tables: TableReader) -> KeyLines:
    name, spaced = str(tables.path), _single_spaced(text)
    first_lines = [line for line in spaced[:_START].split("\n")[:HEADER_SEARCH_LINES] if line]
    if not first_lines:
        return KeyLines(name, "")
    header = first_lines[0].split(" ")
    roles = [role_of(cell, tables.named) for cell in header]
    if roles[:-1] in _ID_ROLES and roles[-1] in _SENSE_ROLES:
        if roles[-1] not in tables.schema.sense_roles:
            raise tables.not_understood(header)
        format = KeyFormat.SENSEVAL if len(header) == 3 else KeyFormat.UNIFIED
        return KeyLines(name, spaced.replace(first_lines[0], "", 1), format, header)
    if _is_other_table(text[:_START], first_lines, tables):
        raise tables.not_understood(tables.likeliest_header(text))
    if all(map(_SPAN_OF_TOKENS.match, first_lines)):
        cause = "SemEval-2015's format (FIRST-TOKEN LAST-TOKEN SENSE) is not supported"
        raise bad_file(name, 1, f"{cause}; the task unified-semeval2015 has its English data in the unified format")
    return KeyLines(name, spaced)


def _is_other_table(start: str, lines: list[str], tables: TableReader) -> bool:
    """Whether a file is a table whose header is missing or not understood. Read as lines, it would score wrongly."""
    first_fields = [line.partition(" ")[0] for line in lines]
    if 2 * sum("," in field or ";" in field for field in first_fields) > len(lines):
        return True
    if "\t" not in start:
        return False
    if any(
        role_of(cell, tables.named) == "id" for line in lines for cell in line.split(" ")[:3] if not _has_digit(line)
    ):
        return True
    # Ids have digits and senses recur, so a first line with neither is a header.
    header, *rows = lines
    senses = {field for row in rows for field in row.split(" ")}
    is_foreign = not _has_digit(header) and senses.isdisjoint(header.split(" "))
    return is_foreign and len(rows) > 1 and all(map(_has_digit, rows))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _single_spaced(text: str) -> str:
    """Plain spaces and no comments. Lines keep their numbers."""
    for blank in "\t\f\v\xa0":
        text = text.replace(blank, " ")
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    if "!!" in text:
        text = re.sub("!!.*", "", text)
    if "  " in text:
        text = re.sub("  +", " ", text)
    return text.replace(" \n", "\n").replace("\n ", "\n").strip(" ")
