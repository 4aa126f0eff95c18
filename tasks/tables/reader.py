"""Rows with named columns, from CSV, TSV, JSON Lines or a pandas frame."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import MAX_LINE_LENGTH, StrPath, decode

if TYPE_CHECKING:
    import pandas

Record = tuple[int, dict[str, str]]
"""A line number, and that row's cells by column."""

_HEADER_SEARCH_LINES = 30
_FORMULA_GUARD = re.compile(r"^'(?='*[-=+@])")


@dataclass(frozen=True)
class Schema:
    """The columns that a kind of table may have, each with the headers that users give it."""

    headers: Mapping[str, str]
    is_complete: Callable[[Collection[str]], bool]
    needs: str

    def columns(self, header: Collection[str], path: StrPath, line: int | None) -> list[str] | None:
        """The column of each header cell ("" if it is none of ours), or None if this is not the header."""
        known = {name: column for column, names in self.headers.items() for name in names.split()}
        columns = [known.get(re.sub(r"[\W_]+", "", cell.lower()), "") for cell in header]
        if not self.is_complete(columns):
            return None
        for column in filter(None, columns):
            if columns.count(column) > 1:
                names = " and ".join(repr(cell) for cell, its in zip(header, columns, strict=True) if its == column)
                raise bad_file(path, line, f"the columns {names} both give the {column}; rename one")
        return columns


def find_header(text: str, path: StrPath, schema: Schema) -> tuple[int, str, list[str]] | None:
    """The header's line number, the delimiter and the columns. Titles may stand above the header."""
    for number, line in enumerate(text[:MAX_LINE_LENGTH].split("\n")[:_HEADER_SEARCH_LINES], 1):
        for delimiter in "\t,;|":
            header = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            if columns := schema.columns(header, path, number):
                return number, delimiter, columns
    return None


def starts_as_table(data: bytes, path: StrPath, schema: Schema) -> bool:
    start = decode(data[:MAX_LINE_LENGTH], path, errors="replace").lstrip()
    if start.startswith("{"):
        return schema.columns(set(re.findall(r'"([^"]*)"\s*:', start.partition("\n")[0])), path, 1) is not None
    return find_header(start, path, schema) is not None


def text_records(text: str, path: StrPath, schema: Schema) -> tuple[str, Iterator[Record]]:
    """The name of a text's format, and its rows."""
    if text.lstrip()[:1] == "{":
        return "jsonl", _json_records(text, path, schema)
    if re.match(r"\s*\[\s*\{", text):
        raise bad_file(path, 1, "this is a JSON array; write one object per line, with no brackets or commas between")
    header = find_header(text, path, schema)
    if header is None:
        raise bad_file(path, 1, f"no header row was found; a table needs {schema.needs}")
    return "tsv" if header[1] == "\t" else "csv", _delimited_records(text, path, *header)


def _delimited_records(text: str, path: StrPath, first: int, delimiter: str, columns: list[str]) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    lines = list(islice(io.StringIO(text), first - 1, None))
    # Spreadsheets quote cells in TSV, and scripts do not: there, a stray quote is part of the text.
    whole_rows = (line for line in lines if '"' in line and line.count("\t") == len(columns) - 1)
    quoted = delimiter != "\t" or all(_is_quoted_well(line) for line in whole_rows)
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        strict=True,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = first
    try:
        header = next(reader)
        line += 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(columns) :]):
                cause = (
                    f"the row has {len(cells)} cells, the header {len(columns)}; quote text that holds {delimiter!r}"
                )
                raise bad_file(path, line, cause)
            if cells != header and any(cell.strip() for cell in cells):
                pairs = zip(columns, cells, strict=False)
                yield line, {column: _FORMULA_GUARD.sub("", cell) for column, cell in pairs if column}
            line = first + reader.line_num
    except csv.Error as error:
        raise bad_file(path, line, f"a quoted cell is not closed properly ({error})") from None


def _is_quoted_well(line: str) -> bool:
    """The last cell may go on in the next line."""
    *cells, last = line.rstrip("\n").split("\t")
    closed = all(re.fullmatch(r'"(?:[^"]|"")*+"', cell) for cell in cells if cell.startswith('"'))
    return closed and (not last.startswith('"') or bool(re.fullmatch(r'"(?:[^"]|"")*+"?', last)))


def _json_records(text: str, path: StrPath, schema: Schema) -> Iterator[Record]:
    layouts: dict[tuple[str, ...], list[str] | None] = {}
    for number, line in enumerate(io.StringIO(text), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line, parse_int=str, parse_float=str)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it nests too deeply")
            raise bad_file(path, number, f"this is not one whole JSON object per line ({cause})") from None
        header = tuple(row) if isinstance(row, dict) else ()
        if header not in layouts:
            layouts[header] = schema.columns(header, path, number)
        if not (columns := layouts[header]):
            raise bad_file(path, number, f"each object needs {schema.needs}")
        yield number, _cells(columns, row.values())


def frame_records(frame: "pandas.DataFrame", name: str, schema: Schema) -> Iterator[Record]:
    columns = schema.columns([str(column) for column in frame.columns], name, None)
    if columns is None:
        raise bad_file(name, None, f"the frame needs {schema.needs}")
    cells = frame.astype(object).where(frame.notna(), None)
    for number, row in enumerate(cells.itertuples(index=False), 1):
        if any(cell is not None for cell in row):
            yield number, _cells(columns, row)


def _cells(columns: list[str], values: Collection[object]) -> dict[str, str]:
    def text(value: object, separator: str) -> str:
        if isinstance(value, list | tuple):
            return separator.join(map(str, value))
        # One empty cell turns a frame's whole numbers into floats.
        return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)

    pairs = zip(columns, values, strict=True)
    return {column: text(value, "|" if column == "sense" else " ") for column, value in pairs if column}
