"""Writing rows as CSV or TSV, as RFC 4180 has them, but with plain line feeds.

The csv module takes twice as long on a tagged text, whose glosses repeat. With these line ends, that of
Python 3.11 also leaves a carriage return unquoted, which splits the row.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import NoneType

_ROWS_AT_ONCE = 10_000


def delimited(rows: Iterable[Sequence[object]], delimiter: str, verbatim: Sequence[int] = ()) -> Iterator[str]:
    """The text, in pieces. Cells are made safe for a spreadsheet, except in the `verbatim` columns."""
    remaining = iter(rows)
    while columns := list(zip(*islice(remaining, _ROWS_AT_ONCE), strict=True)):
        fields = [_fields(column, delimiter, place in verbatim) for place, column in enumerate(columns)]
        yield "\n".join(map(delimiter.join, zip(*fields, strict=True))) + "\n"


def _fields(column: Sequence[object], delimiter: str, is_verbatim: bool) -> Iterable[str]:
    def field(cell: object) -> str:
        if cell is None:
            return ""
        return _quoted(str(cell if is_verbatim else _safe(cell)), delimiter)

    kinds = set(map(type, column))
    if kinds <= {int, float}:
        return map(str, column)
    if kinds <= {str, NoneType}:
        field_of = {cell: field(cell) for cell in set(column)}
        return map(field_of.__getitem__, column)
    return map(field, column)


def _safe(cell: object) -> object:
    if isinstance(cell, list):
        cell = "; ".join(map(str, cell))
    # A spreadsheet would run such text as a formula. Our reader takes the apostrophe off again.
    if isinstance(cell, str) and cell.lstrip("' \t\r\n").startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell


def _quoted(text: str, delimiter: str) -> str:
    if delimiter in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
