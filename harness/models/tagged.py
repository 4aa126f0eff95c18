"""Tagged rows, and writing them out. Rows of plain text are written as they come."""

import io
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

lazy import pandas
lazy from openpyxl import Workbook

from senseval.reports.cells import decimal
from senseval.reports.csv_text import delimited
from senseval.reports.tables import Field, Table
from senseval.tasks.file_format import FileFormat, formats
from senseval.tasks.formats.repair import FORBIDDEN_IN_XML
from senseval.tasks.util.errors import UsageError

ADDED = ("predicted", "confidence")
_LONGEST_CELL = 32_767

OUTPUT_FORMATS = formats("csv tsv json jsonl xlsx table markdown latex answers")
_OTHER_SUFFIXES = {"md": "markdown", "tex": "latex", "txt": "answers", "key": "answers"}


def format_by_suffix(path: Path) -> FileFormat | None:
    suffix = path.suffix.lower().lstrip(".")
    name = _OTHER_SUFFIXES.get(suffix, suffix)
    return FileFormat(name) if name in OUTPUT_FORMATS else None


@dataclass(frozen=True, eq=False)
class Tagged:
    header: list[str]
    rows: Iterator[Sequence[object]]
    """None stands for a blank."""
    format: FileFormat = FileFormat.CSV
    """The one nearest to the input's."""
    delimiter: str = ""
    """If the rows are a user's CSV or TSV, its delimiter. Their cells then go back exactly as they came."""
    answers: str | None = None
    """The same as an answer file. Plain text has no ids, and so none."""
    has_mark: bool = False
    """Whether the input began with a byte-order mark, which Excel needs."""
    users_columns: int = 0
    """How many of the first columns are the user's own."""

    def frame(self) -> pandas.DataFrame:
        return pandas.DataFrame(list(self.rows), columns=self.header).astype({"confidence": float})

    def write(self, stream: IO[bytes], format: FileFormat) -> None:
        is_by_name = format not in (FileFormat.CSV, FileFormat.TSV, FileFormat.XLSX, FileFormat.ANSWERS)
        if is_by_name and (repeated := [name for name, count in Counter(self.header).items() if count > 1]):
            cause = f"several columns have the header {repeated[0]!r}, and {format} could keep only one"
            raise UsageError(f"{cause}; rename them, or write CSV")
        if format is FileFormat.XLSX:
            self._write_workbook(stream)
            return
        encoding = "utf-8-sig" if self.has_mark and format in (FileFormat.CSV, FileFormat.TSV) else "utf-8"
        text = io.TextIOWrapper(stream, encoding, errors="backslashreplace", newline="")
        try:
            self._write_text(text, format)
        finally:
            text.detach()

    def _write_text(self, stream: IO[str], format: FileFormat) -> None:
        records = (dict(zip(self.header, row, strict=True)) for row in self.rows)
        lines = (json.dumps(record, ensure_ascii=False, default=str) for record in records)
        if format in (FileFormat.CSV, FileFormat.TSV):
            self._write_delimited(stream, format)
        elif format is FileFormat.JSON_LINES:
            stream.writelines(f"{line}\n" for line in lines)
        elif format is FileFormat.JSON:
            stream.write("[")
            stream.writelines(f"{',' if number else ''}\n{line}" for number, line in enumerate(lines))
            stream.write("\n]\n")
        elif format is not FileFormat.ANSWERS:
            fields = [Field(name, decimal if name == "confidence" else None, name) for name in self.header]
            stream.write(Table("", list(records), fields).render(format))
        elif self.answers is None:
            raise UsageError("plain text has no ids, so it cannot give an answer file; write a .csv")
        else:
            stream.write(self.answers)

    def _write_delimited(self, stream: IO[str], format: FileFormat) -> None:
        usual = "," if format is FileFormat.CSV else "\t"
        delimiter = self.delimiter if self.delimiter and format is self.format else usual
        users_own = list(range(self.users_columns if self.delimiter else 0))
        stream.writelines(delimited(chain([self.header], self.rows), delimiter, verbatim=users_own))

    def _write_workbook(self, stream: IO[bytes]) -> None:
        workbook = Workbook()
        sheet = workbook.worksheets[0]
        for line, row in enumerate(chain([self.header], self.rows), 1):
            for column, value in enumerate(row, 1):
                if isinstance(value, str | list | dict):
                    if len(text := str(value)) > _LONGEST_CELL or FORBIDDEN_IN_XML.search(text):
                        cause = f"it has a control character, or over {_LONGEST_CELL:,} characters"
                        raise UsageError(
                            f"a workbook cannot hold the cell in row {line}, column {column}: {cause}; write CSV"
                        )
                    sheet.cell(line, column, text).data_type = "s"  # Text that starts with = is no formula.
                else:
                    sheet.cell(line, column, value)
        # On a full disk, openpyxl would leave its archive open, and complain of that later.
        workbook.save(buffer := io.BytesIO())
        stream.write(buffer.getbuffer())
