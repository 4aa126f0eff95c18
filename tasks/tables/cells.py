"""Cells as text, from the containers that give them types: JSON, workbooks and pandas frames."""

import datetime
import io
import json
from collections.abc import Callable, Iterator
from typing import NamedTuple
lazy import zipfile

lazy import pandas
lazy from lxml import etree
lazy from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from senseval.tasks.inventories.sense_keys import as_text
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, unzipped_limit

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
TOKEN_SEPARATOR = "\x1f"
"""Stands between the tokens of a context that came as a list. It counts as a space."""
_NEVER_DATES = ("id", "item", "sense")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Range = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its first cell, and of its last, from 0."""


class Sheet(NamedTuple):
    rows: list[list[object]]
    merged: list[Range]

    def below(self, header_line: int) -> list[list[object]]:
        """The rows below the header, in which a merged cell fills its range."""
        for (top, left), (bottom, right) in self.merged:
            if header_line <= top < len(self.rows) and left < len(self.rows[top]):
                for row in self.rows[top : bottom + 1]:
                    row[left : right + 1] = [self.rows[top][left]] * len(row[left : right + 1])
        return self.rows[header_line:]


def cell_text(value: object, role: str) -> str:
    """Raises ValueError for a cell whose text is lost."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if hasattr(value, "synset") or hasattr(value, "lemmas"):
        return as_text(value)
    if hasattr(value, "tolist") and not isinstance(value, float):  # NumPy's arrays, which Parquet makes of lists.
        return cell_text(value.tolist(), role)
    if isinstance(value, list | tuple):
        separator = {"sense": "|", "examples": "|", "context": TOKEN_SEPARATOR}.get(role, " ")
        return separator.join(cell_text(part, role) for part in value)
    if isinstance(value, dict):
        raise ValueError(f"the {role} must be text or a list of texts, not an object")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta) and role in _NEVER_DATES:
        raise ValueError(f"the {role} has become a date or time ({value}); format the column as text, and retype it")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # One empty cell turns a column's whole numbers into floats.
    return str(value)


def frame_rows(frame: pandas.DataFrame) -> list[list[object]]:
    """The cells of a frame, with None for the missing ones."""
    return [list(row) for row in frame.astype(object).where(frame.notna(), None).itertuples(index=False)]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def workbook_sheets(data: bytes, path: StrPath) -> dict[str, Sheet]:
    """The rows of each visible sheet of an Excel or OpenDocument workbook, with its ranges of merged cells."""
    sheets, of_open_document = {}, {}
    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(part.file_size for part in archive.infolist()) > unzipped_limit(data):
                    raise ValueError(f"it unzips to over its limit of {unzipped_limit(data) >> 20:,} MiB")
                if "content.xml" in archive.namelist():
                    of_open_document = _merged_in_open_document(archive.read("content.xml"))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=not of_open_document)
                rows = [list(map(_whole, row)) for row in sheet.to_python(skip_empty_area=False)]
                merged = of_open_document[about.name] if of_open_document else sheet.merged_cell_ranges
                sheets[about.name] = Sheet(rows, merged or [])
    except Exception as error:  # The engine has error types of its own.
        raise bad_file(path, None, f"this is an archive, or a workbook that cannot be read ({error})") from None
    return sheets


def _whole(value: object) -> object:
    """A workbook stores every number as a float."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _merged_in_open_document(content: bytes) -> dict[str, list[Range]]:
    """By sheet. calamine gives them for Excel's formats only."""

    def number(element: etree._Element, name: str) -> int:
        return int(element.get(f"{_TABLE}number-{name}", "1"))

    merged: dict[str, list[Range]] = {}
    for sheet in etree.fromstring(content, etree.XMLParser(resolve_entities=False)).iter(f"{_TABLE}table"):
        ranges, top = merged.setdefault(sheet.get(f"{_TABLE}name", ""), []), 0
        for row in sheet.iter(f"{_TABLE}table-row"):
            left = 0
            for cell in row:
                height, width = number(cell, "rows-spanned"), number(cell, "columns-spanned")
                if height * width > 1:
                    ranges.append(((top, left), (top + height - 1, left + width - 1)))
                left += number(cell, "columns-repeated")
            top += number(row, "rows-repeated")
    return merged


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
