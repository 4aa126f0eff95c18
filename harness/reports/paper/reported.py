"""A user's table of figures copied from papers: a row for each system, and the paper's table's own columns."""

import re

from senseval.reports.paper.grid import Cell, Grid, Heading, headings_by_header
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.cells import is_workbook
from senseval.tasks.tables.reader import TableReader
from senseval.tasks.tables.schema import Schema, header_key
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, read_bytes

_ABOUT = ("system", "kind", "source")
_PERCENTAGE = re.compile(r"(\d{1,3}(?:[.,]\d+)?)\s*%?")
_BLANK = ("", "-", "–", "—", "na", "n/a")


def add_reported(grid: Grid, path: StrPath, settings: ReadSettings, possible: list[Heading]) -> None:
    """The file may have any of the `possible` columns, whether or not the grid shows them."""
    headings, whole = headings_by_header(possible), Grid(grid.metric, possible)
    named = {name: name for name in (*_ABOUT, *headings)}
    schema = Schema(
        roles=list(named),
        sense_roles=(),
        is_complete=lambda roles: "system" in roles,
        needs="a `system` column",
        example="",
    )
    data = read_bytes(path)
    table = TableReader(schema, named, path).find(data if is_workbook(data) else settings.decode(data, path))
    known = ", ".join(map(whole.full_name, possible))
    if table is None:
        raise bad_file(path, None, f"this needs a header row with `system`, and any of: {known}")
    for header in filter(str.strip, table.header):
        if header_key(header) not in named:
            raise bad_file(path, None, f"the table has no column {header!r}; it has {known}")
    values, systems = [], set()
    for line, cells in table.numbered:
        system = cells["system"].strip()
        if not system or system in systems:
            raise bad_file(path, line, "each row needs a system's name of its own")
        systems.add(system)
        row = grid.row(system, is_reported=True)
        row.kind, row.reference = cells.get("kind", "").strip().lower(), cells.get("source", "").strip()
        for name, heading in headings.items():
            if cells.get(name, "").strip().lower() not in _BLANK:
                values.append(_fraction(cells[name].strip(), path, line))
                row.cells[heading] = Cell(values[-1])
    if not values:
        raise bad_file(path, None, f"this holds no figure; its columns may be {known}")


def _fraction(text: str, path: StrPath, line: int) -> float:
    number = _PERCENTAGE.fullmatch(text)
    if not number or (value := float(number[1].replace(",", "."))) > 100:
        raise bad_file(path, line, f"{text!r} is not a percentage, such as 74.5")
    if 0 < value <= 1 and not text.endswith("%"):  # A spreadsheet stores a cell that shows 70.1% as 0.701.
        raise bad_file(path, line, f"{text!r} looks like a fraction; write percentages as plain numbers, as in 74.5")
    return round(value / 100, 10)
