"""Tables, in five formats. Users' text stays text in each of them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
lazy import json

lazy import pandas

from senseval.reports.cells import amount, percent, plain
from senseval.reports.csv_text import delimited
from senseval.tasks.file_format import REPORT_FORMATS, FileFormat
from senseval.tasks.util.errors import one_of
lazy from senseval.reports.latex import Column, LatexTable
lazy from senseval.reports.latex_text import Text
lazy from senseval.reports.templating import template

Record = dict[str, Any]


class Field(NamedTuple):
    """A column that people see. Those with a `show` function are numbers."""

    name: str
    show: Callable[[Any], str] | None = None
    heading: str = ""
    order: str = ""
    """The value that a page sorts it by, if that is not its own."""
    is_printed: bool = True
    """False for a column that LaTeX leaves out, so that the others fit a page."""


METRICS = (
    Field("precision", percent),
    Field("recall", percent),
    Field("coverage", percent),
    Field("f1", percent, "F1"),
)
COUNTS = (Field("correct", amount), Field("attempted", amount), Field("total", amount))


@dataclass(frozen=True, repr=False)
class Table:
    """JSON, CSV and frames give the records in full. The other formats show the fields, rounded."""

    title: str
    records: list[Record]
    fields: Sequence[Field]
    notes: list[str] = field(default_factory=list)
    shown: list[Record] | None = None
    """Rows for people, where they are arranged otherwise than the records."""
    unscored: list[Record] = field(default_factory=list)
    """Rows that only CSV has, so that a sheet of marks leaves nobody out."""

    @property
    def header(self) -> list[str]:
        return [plain(column.heading or column.name.replace("_", " ")) for column in self.fields]

    @property
    def cells(self) -> list[list[str]]:
        def cell(value: object, column: Field) -> str:
            if value is None:
                return "-" if column.show else ""
            return plain(column.show(value) if column.show else str(value))

        return [[cell(row.get(column.name), column) for column in self.fields] for row in self.rows]

    @property
    def is_number(self) -> list[bool]:
        return [bool(column.show) for column in self.fields]

    @property
    def rows(self) -> list[Record]:
        return self.records if self.shown is None else self.shown

    @property
    def name_column(self) -> int:
        """The first that holds text."""
        return self.is_number.index(False) if False in self.is_number else 0

    def latex(self) -> LatexTable:
        rows, columns = self.cells, []
        for place, (column, heading) in enumerate(zip(self.fields, self.header, strict=True)):
            if column.is_printed:
                columns.append(Column(heading, [Text.of(row[place]) for row in rows], bool(column.show)))
        comments = [note for note in self.notes if note.startswith("Signature")]
        notes = [note for note in self.notes if note not in comments]
        return LatexTable(self.title, self.title, columns, self.name_column + 1, notes=notes, comments=comments)

    def frame(self) -> pandas.DataFrame:
        return pandas.DataFrame(self.records)

    def render(self, format: str = "table") -> str:
        return render([self], format)

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        macros: Any = template("table.html").module
        return str(macros.table(self))


def render(tables: Sequence[Table], format: str) -> str:
    chosen = one_of("format", format, REPORT_FORMATS)
    if chosen.is_for_programs:
        records = [record for table in tables for record in table.records]
        unscored = [record for table in tables for record in table.unscored]
        return as_json(records) if chosen is FileFormat.JSON else as_csv(records + unscored)
    write = {FileFormat.TABLE: _as_text, FileFormat.MARKDOWN: _as_markdown, FileFormat.LATEX: _as_latex}[chosen]
    return "\n".join(map(write, tables))


def as_json(value: object) -> str:
    return json.dumps(value, indent=1, allow_nan=False) + "\n"


def as_csv(records: Sequence[Record], delimiter: str = ",") -> str:
    names = list({name: None for record in records for name, value in record.items() if not isinstance(value, dict)})
    rows = [list(map(record.get, names)) for record in records]
    return "".join(delimited([names, *rows], delimiter))


def _padded(rows: list[list[str]], is_number: list[bool]) -> list[list[str]]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.rjust if number else str.ljust for number in is_number]
    return [[pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True)] for row in rows]


def _aligned(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    return _padded([list(map(escape, row)) for row in (table.header, *table.cells)], table.is_number)


def _lines(*parts: Iterable[str]) -> str:
    return "".join(f"{line.rstrip()}\n" for part in parts for line in part)


def _as_text(table: Table) -> str:
    header, *rows = _aligned(table, str)
    body = map("  ".join, [header, ["-" * len(cell) for cell in header], *rows])
    return _lines([plain(table.title)] if table.title else [], body, map(plain, table.notes))


def as_markdown_text(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", plain(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown_rows(escaped: list[list[str]], is_number: list[bool]) -> list[str]:
    """The first row is the header."""
    header, *rows = _padded(escaped, is_number)
    rule = [
        "-" * max(2, len(cell) - 1) + (":" if number else "-") for cell, number in zip(header, is_number, strict=True)
    ]
    return [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]


def _as_markdown(table: Table) -> str:
    body = markdown_rows(_aligned(table, as_markdown_text), table.is_number)
    notes = [line for note in table.notes for line in ("", as_markdown_text(note))]
    return _lines([f"**{as_markdown_text(table.title)}**", ""] if table.title else [], body, notes)


def _as_latex(table: Table) -> str:
    return table.latex().render()
