"""The rows of CSV and TSV text."""

import csv
import re
from collections.abc import Iterator

from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import MAX_LINE_LENGTH, StrPath

DELIMITERS = "\t,;|"
_LONGEST_HEADER = 10_000
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')
_OPEN_CELL = re.compile(r'"(?:[^"]|"")*+"?')


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of a line that may be a header."""
    return next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True), [])


def delimited_rows(
    lines: list[str], first_line: int, delimiter: str, width: int, path: StrPath
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. `width` is the header's number of cells."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    # Spreadsheets quote cells in TSV, and scripts do not: there, a stray quote is part of the text.
    quoted = delimiter != "\t" or all(_is_quoted_well(line, width) for line in lines if '"' in line)
    reader = csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    start = 0
    try:
        for cells in reader:
            line, continued = first_line + start, lines[start + 1 : reader.line_num]
            if continued and any(_holds_rows(cell, delimiter, width) for cell in cells):
                cause = f"a quote opens here and closes on line {line + len(continued)}, so the rows between"
                raise bad_file(path, line, f'{cause} would be one cell; quote the whole cell, and write " as ""')
            if len(cells) > width and any(map(str.strip, cells[width:])):
                cause = f"the row has {len(cells)} cells, the header {width}"
                raise bad_file(path, line, f"{cause}; quote text that holds {delimiter!r}, and part senses by |")
            yield line, cells
            start = reader.line_num
    except csv.Error as error:
        raise bad_file(path, first_line + start, f"a quoted cell is not closed properly ({error})") from None


def _is_quoted_well(line: str, width: int) -> bool:
    """Whether a line of TSV could be a spreadsheet's. Its last cell may go on in the next line."""
    *cells, last = line.split("\t")
    if len(cells) + 1 != width:
        return True
    if last.startswith('"') and not _OPEN_CELL.fullmatch(last):
        return False
    return all(_QUOTED_CELL.fullmatch(cell) for cell in cells if cell.startswith('"'))


def _holds_rows(cell: str, delimiter: str, width: int) -> bool:
    """Whether each line break in a quoted cell has a row's worth of delimiters around it. In prose, a space follows."""
    separator = re.compile(re.escape(delimiter) + r"(?! )")
    lines = [line for line in cell.split("\n") if line.strip()]
    return len(lines) > 1 and len(separator.findall(cell)) >= (len(lines) - 1) * (width - 1) > 0
