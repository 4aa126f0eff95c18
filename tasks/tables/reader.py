"""Rows with named columns, from CSV, TSV, a workbook, JSON or a pandas frame."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

lazy import pandas

from senseval.tasks.file_format import FileFormat
from senseval.tasks.tables.cells import cell_text, frame_rows, is_json, json_objects, workbook_sheets
from senseval.tasks.tables.delimited import DELIMITERS, delimited_rows, split_line
from senseval.tasks.tables.schema import Schema
from senseval.tasks.tables.senses import MISSING, SenseColumn
from senseval.tasks.util.errors import DataError, bad_file
from senseval.tasks.util.files import MAX_LINE_LENGTH, StrPath, check_line_length

Row = dict[str, str]
"""A row's cells by role."""

HEADER_SEARCH_LINES = 30
_FORMULA_GUARD = re.compile(r"^'(?='*[-=+@])")


class HeaderNotFound(DataError):
    """A file has no header that gives the columns of the kind of table wanted."""


@dataclass(frozen=True)
class TableRows:
    """A table's header, and each row below it with its line. The rows can be read once."""

    format: FileFormat
    header: list[str]
    numbered: Iterator[tuple[int, Row]]
    delimiter: str = ""
    cells: list[tuple[Sequence[object], bool]] = field(default_factory=list)
    """If the reader keeps them: all the cells of each row read so far, and whether it was among the numbered."""
    senses: SenseColumn | None = None


@dataclass(frozen=True)
class TableReader:
    """Reads one file as one kind of table. `named` holds the headers that the user gave for roles."""

    schema: Schema
    named: Mapping[str, str]
    path: StrPath
    keeps_cells: bool = False
    own_senses: Collection[str] = ()
    """Words such as `NA` that are senses of this task, and so no blanks."""

    def read(self, content: str | bytes) -> TableRows:
        """`content` is a file's text, or the bytes of a workbook."""
        rows = self.find(content)
        if rows is None:
            raise self.not_understood(self.likeliest_header(content))
        return rows

    def find(self, content: str | bytes) -> TableRows | None:
        """The table, or None if no header fits the schema. Titles may stand above the header."""
        if isinstance(content, bytes):
            return self._in_workbook(content)
        return self._in_json(content) if is_json(content) else self._in_delimited_text(content)

    def read_frame(self, frame: pandas.DataFrame) -> TableRows:
        header = [str(column) for column in frame.columns]
        if not self.schema.fits(header, self.named):
            raise self.not_understood(header)
        return self._rows(FileFormat.FRAME, header, 0, enumerate(frame_rows(frame), 1))

    def not_understood(self, header: Sequence[str]) -> HeaderNotFound:
        names = [cell.strip()[:40] for cell in header if cell.strip()]
        cause = f"no header row was found that gives {self.schema.needs}"
        if len(names) < 2:
            return HeaderNotFound(f"{self.path}: {cause}; this is no table, or its format is not supported")
        shown = ", ".join(map(repr, names[:12]))
        advice = f"If those are its headers, say what each holds, as in {self.schema.example}"
        advice += "; a table with no header, or without such columns, is not supported"
        return HeaderNotFound(f"{self.path}: {cause}. The table starts with {shown}. {advice}")

    def _in_delimited_text(self, text: str) -> TableRows | None:
        for index, line in enumerate(_first_lines(text)):
            for delimiter in DELIMITERS:
                header = split_line(line, delimiter) if delimiter in line else []
                if self.schema.fits(header, self.named):
                    check_line_length(text, self.path)
                    below = delimited_rows(text.split("\n")[index + 1 :], index + 2, delimiter, len(header), self.path)
                    format = FileFormat.TSV if delimiter == "\t" else FileFormat.CSV
                    return replace(self._rows(format, header, index + 1, below), delimiter=delimiter)
        return None

    def _in_workbook(self, data: bytes) -> TableRows | None:
        found: dict[str, TableRows] = {}
        for name, sheet in workbook_sheets(data, self.path).items():
            for line, cells in enumerate(sheet.rows[:HEADER_SEARCH_LINES], 1):
                header = [cell_text(cell, "header") for cell in cells]
                if self.schema.fits(header, self.named):
                    found[name] = self._rows(FileFormat.WORKBOOK, header, line, enumerate(sheet.below(line), line + 1))
                    break
        if len(found) > 1:
            cause = f"the sheets {' and '.join(map(repr, found))} could each be meant; save the one you want by itself"
            raise bad_file(self.path, None, cause)
        return next(iter(found.values()), None)

    def _in_json(self, text: str) -> TableRows | None:
        objects = list(json_objects(text, self.path))
        # An object may leave out an empty field, so the header is that of all objects together.
        header = list(dict.fromkeys(chain.from_iterable(fields for _, fields in objects)))
        if not self.schema.fits(header, self.named):
            return None
        format = FileFormat.JSON if text.lstrip().startswith("[") else FileFormat.JSON_LINES
        rows = ((line, [fields.get(name) for name in header]) for line, fields in objects)
        return self._rows(format, header, 1, rows)

    def _rows(
        self, format: FileFormat, header: list[str], header_line: int, rows: Iterable[tuple[int, Sequence[object]]]
    ) -> TableRows:
        columns = self.schema.columns(header, self.named, self.path, header_line)
        guarded = format in (FileFormat.CSV, FileFormat.TSV)
        kept: list[tuple[Sequence[object], bool]] = []
        senses = None
        if "sense" in columns:
            senses = SenseColumn(header, self.schema.sense_role(header, self.named), columns)
            senses.numeric_cells = set() if format in (FileFormat.WORKBOOK, FileFormat.FRAME) else None

        def by_role() -> Iterator[tuple[int, Row]]:
            for line, cells in rows:
                if cells == header:  # Files that were joined end to end repeat their header.
                    kept.append((cells, False))
                    continue
                row = {}
                for role, place in columns.items():
                    try:
                        text = cell_text(cells[place], role) if place < len(cells) else ""
                    except (ValueError, RecursionError) as error:
                        raise bad_file(self.path, line, str(error)) from None
                    # Our own CSV puts an apostrophe before text that a spreadsheet would run as a formula.
                    row[role] = _FORMULA_GUARD.sub("", text) if guarded and text.startswith("'") else text
                self._clear_missing(row, senses)
                is_filled = any(map(str.strip, row.values()))
                if senses and is_filled:
                    senses.add(row["sense"], cells, self.keeps_cells)
                if self.keeps_cells:
                    kept.append((cells, is_filled))
                if is_filled:
                    yield line, row

        return TableRows(format, header, by_role(), cells=kept, senses=senses)

    def _clear_missing(self, row: Row, senses: SenseColumn | None) -> None:
        for role in self.schema.may_be_blank:
            if (word := row.get(role, "").strip()) in MISSING and not (role == "sense" and word in self.own_senses):
                row[role] = ""
                if senses and role == "sense":
                    senses.blanks[word] += 1

    def likeliest_header(self, content: str | bytes) -> list[str]:
        """For a message: the first row that has as many cells as most rows."""
        if isinstance(content, bytes):
            sheet = max((sheet.rows for sheet in workbook_sheets(content, self.path).values()), key=len, default=[])
            rows = [[str(cell) for cell in cells if cell != ""] for cells in sheet[:HEADER_SEARCH_LINES]]
        elif is_json(content):
            return next((list(fields) for _, fields in json_objects(content, self.path)), [])
        else:
            lines = [line for line in _first_lines(content) if line.strip()]
            delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
            rows = [list(filter(None, split_line(line, delimiter))) for line in lines]
        widths = sorted(map(len, rows))
        return next((row for row in rows if len(row) >= max(2, widths[len(widths) // 2])), [])


def _first_lines(text: str) -> list[str]:
    return text[:MAX_LINE_LENGTH].split("\n", HEADER_SEARCH_LINES)[:HEADER_SEARCH_LINES]
