"""Writing rows as CSV or TSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator, Sequence


class _Echo:
    """A file that gives back what is written to it, so that `writerow` returns the row's text."""

    def write(self, line: str) -> str:
        return line


def delimited(rows: Iterable[Sequence[object]], delimiter: str, verbatim: Sequence[int] = ()) -> Iterator[str]:
    """The text, a row at a time. Cells are made safe for a spreadsheet, except in the `verbatim` columns."""
    writer = csv.writer(_Echo(), delimiter=delimiter, lineterminator="\n")
    for row in rows:
        yield writer.writerow([cell if place in verbatim else _safe(cell) for place, cell in enumerate(row)])


def _safe(cell: object) -> object:
    if isinstance(cell, list):
        cell = "; ".join(map(str, cell))
    # A spreadsheet would run such text as a formula. Our reader takes the apostrophe off again.
    if isinstance(cell, str) and cell.lstrip("' \t\r\n").startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
