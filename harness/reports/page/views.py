"""Tables as the page shows them: cells that sort, carry a colour, and lead to their instances."""

from dataclasses import dataclass
from functools import cached_property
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
    detail: str = ""
    """What the reader can ask to see beside its text."""


@dataclass(frozen=True)
class View:
    name: str
    """What its downloads are called."""
    table: Table
    rows: list[list[PageCell]]
    style: str = ""
    csv_holds: str = ""
    """What its CSV has that the page does not show."""
    for_latex: Table | None = None

    @staticmethod
    def of(name: str, table: Table, style: str = "", csv_holds: str = "unrounded") -> View:
        rows = []
        for record, texts in zip(table.rows, table.cells, strict=True):
            values = [record.get(column.order or column.name) for column in table.fields]
            rows.append(
                [
                    PageCell(text, value if isinstance(value, int | float) and text != "-" else None)
                    for text, value in zip(texts, values, strict=True)
                ]
            )
        return View(name, table, rows, style, csv_holds)

    @property
    def terms(self) -> dict[str, str]:
        return {heading: TERMS[heading] for heading in self.table.header if heading in TERMS and not self.style}

    @cached_property
    def downloads(self) -> dict[str, str]:
        """LaTeX is offered only if the table fits one page."""
        files = {f"{self.name}.csv": self.table.render(FileFormat.CSV)}
        if (latex := (self.for_latex or self.table).latex()).fits_one_page:
            files[f"{self.name}.tex"] = latex.render()
        return files

    @property
    def latex_lacks(self) -> list[str]:
        return [column.heading or column.name for column in self.table.fields if not column.is_printed]


def link_to_instances(section: str, **filters: str) -> str:
    """The address of a view of the explorer. explorer.js reads the same names."""
    return f"#{section}-instances?{urlencode(filters, quote_via=quote, errors='replace')}"
