"""Writing rows as CSV or TSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator, Sequence


class _LineFeeds:
    """Python 3.11 quotes a cell's carriage return only if rows end in one. So they do, and lose it here."""

    def write(self, line: str) -> str:
        return line.removesuffix("\r\n") + "\n"


def delimited(rows: Iterable[Sequence[object]], delimiter: str, verbatim: Sequence[int] = ()) -> Iterator[str]:
    """The text, a row at a time. Cells are made safe for a spreadsheet, except in the `verbatim` columns."""
    writer = csv.writer(_LineFeeds(), delimiter=delimiter)
    for row in rows:
        yield writer.writerow([cell if place in verbatim else _safe(cell) for place, cell in enumerate(row)])


def _safe(cell: object) -> object:
    if isinstance(cell, list):
        cell = "; ".join(map(str, cell))
    # A spreadsheet would run such text as a formula. Our reader takes the apostrophe off again.
    if isinstance(cell, str) and cell.lstrip("' \t\r\n").startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
