"""Cells as text, from the containers that give them types: JSON, workbooks and pandas frames."""

import datetime
import io
import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, unzipped_limit

if TYPE_CHECKING:
    import pandas

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NEVER_DATES = ("id", "item", "sense")


def cell_text(value: object, role: str) -> str:
    """Raises ValueError for a cell whose text is lost."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, list | tuple):
        separator = "|" if role in ("sense", "examples") else " "
        return separator.join(cell_text(part, role) for part in value)
    if isinstance(value, dict):
        raise ValueError(f"the {role} must be text or a list of texts, not an object")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta) and role in _NEVER_DATES:
        raise ValueError(f"the {role} has become a date or time ({value}); format the column as text, and retype it")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # One empty cell turns a column's whole numbers into floats.
    return str(value)


def frame_rows(frame: "pandas.DataFrame") -> list[list[object]]:
    """The cells of a frame, with None for the missing ones."""
    return [list(row) for row in frame.astype(object).where(frame.notna(), None).itertuples(index=False)]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def workbook_sheets(data: bytes, path: StrPath) -> dict[str, list[list[object]]]:
    """The rows of each sheet of an Excel or OpenDocument workbook."""
    import zipfile

    import pandas

    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(part.file_size for part in archive.infolist()) > unzipped_limit(data):
                    raise ValueError(f"it unzips to over its limit of {unzipped_limit(data) >> 20:,} MiB")
        # With na_filter on, pandas would take the senses `NA` and `null` for empty cells.
        sheets = pandas.read_excel(
            io.BytesIO(data), None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except Exception as error:  # The engine has error types of its own.
        raise bad_file(path, None, f"this is an archive, or a workbook that cannot be read ({error})") from None
    return {str(name): frame_rows(sheet) for name, sheet in sheets.items()}


def is_json(text: str) -> bool:
    start = "".join(text[:1000].split())
    return start.startswith(('{"', "[{", "[]"))


def json_objects(
    text: str, path: StrPath, number: Callable[[str], object] | None = str
) -> Iterator[tuple[int, dict[str, object]]]:
    """Each object with its line, from a JSON array or from JSON Lines. By default numbers stay text."""
    decoder = json.JSONDecoder(parse_int=number, parse_float=number)
    body = text.rstrip()
    at = body.index("[") + 1 if body.lstrip().startswith("[") else 0
    if at and not body.endswith("]"):
        raise bad_file(path, body.count("\n") + 1, "the JSON array is never closed; the file is cut off")
    end, line, counted_to = len(body) - 1 if at else len(body), 1, 0
    while True:
        while at < end and body[at] in ", \t\n":
            at += 1
        if at >= end:
            return
        line, counted_to = line + body.count("\n", counted_to, at), at
        try:
            value, at = decoder.raw_decode(body, at)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it nests too deeply")
            raise bad_file(path, line, f"this is not one whole JSON object ({cause})") from None
        if not isinstance(value, dict):
            raise bad_file(path, line, "each row must be a JSON object")
        yield line, value
