"""Tables as the page shows them: cells that sort, carry a colour, and lead to their instances."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote, urlencode

from senseval.reports.page.wording import TERMS
from senseval.reports.tables import Table
from senseval.tasks.file_format import FileFormat


class PageCell(NamedTuple):
    text: str
    order: float | None = None
    link: str = ""
    style: str = ""
    hint: str = ""


@dataclass(frozen=True)
class View:
    name: str
    """What its downloads are called."""
    table: Table
    rows: list[list[PageCell]]
    style: str = ""

    @staticmethod
    def of(name: str, table: Table, style: str = "") -> View:
        rows = []
        for record, texts in zip(table.rows, table.cells, strict=True):
            values = [record.get(column.order or column.name) for column in table.fields]
            rows.append(
                [
                    PageCell(text, value if isinstance(value, int | float) and text != "-" else None)
                    for text, value in zip(texts, values, strict=True)
                ]
            )
        return View(name, table, rows, style)

    @property
    def name_column(self) -> int:
        """The column that stays in view as the table scrolls."""
        return self.table.is_number.index(False) if False in self.table.is_number else 0

    @property
    def terms(self) -> dict[str, str]:
        return {heading: TERMS[heading] for heading in self.table.header if heading in TERMS and not self.style}

    @property
    def downloads(self) -> dict[str, str]:
        return {
            f"{self.name}.csv": self.table.render(FileFormat.CSV),
            f"{self.name}.tex": self.table.render(FileFormat.LATEX),
        }


def link_to_instances(section: str, **filters: str) -> str:
    """The address of a view of the explorer. explorer.js reads the same names."""
    return f"#{section}-instances?{urlencode(filters, quote_via=quote, errors='replace')}"
