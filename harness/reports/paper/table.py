"""What `senseval.table` returns, and its six formats."""

from collections.abc import Callable
from dataclasses import dataclass

lazy import pandas

from senseval.reports.cells import mean_and_sd, plain
from senseval.reports.latex_text import ENGINE_ADVICE, needs_unicode_engine
from senseval.reports.paper.caption import caption, notes, row_name
from senseval.reports.paper.grid import Cell, Grid, Heading, Row
from senseval.reports.paper.latex import as_latex
from senseval.reports.tables import Field, Record, Table, as_markdown_text, markdown_rows
from senseval.runs.board import Failure
from senseval.tasks.file_format import REPORT_FORMATS, FileFormat
from senseval.tasks.util.errors import log, one_of
lazy from senseval.reports.templating import template


@dataclass(frozen=True, repr=False)
class PaperTable:
    grid: Grid
    failures: list[Failure]
    """The answer files that could not be scored."""

    @property
    def records(self) -> list[Record]:
        """One for each cell."""
        return [
            _record(row, heading, row.cells[heading]) | {"metric": self.grid.metric}
            for rows in self.grid.groups().values()
            for row in rows
            for heading in self.grid.headings
            if heading in row.cells
        ]

    def frame(self) -> pandas.DataFrame:
        return Table("", self.records, []).frame()

    def render(self, format: str = "table") -> str:
        if one_of("format", format, [*REPORT_FORMATS, FileFormat.HTML]) is FileFormat.HTML:
            return self._html(is_page=True)
        if FileFormat(format).is_for_programs:
            return Table("", self.records, []).render(format)
        if format == FileFormat.LATEX:
            if needs_unicode_engine(latex := as_latex(self.grid)):
                log.warning(ENGINE_ADVICE)
            return latex
        return self._markdown() if format == FileFormat.MARKDOWN else self._text()

    def _text(self) -> str:
        def marked(cell: Cell) -> str:
            return _figure(cell) + ("*" if cell.is_bold else "~" if cell.is_tied else " ")

        header, *rows = self._lines(str, marked, lambda group: f"[{group}]")
        fields = [Field(str(place), str if place else None, name) for place, name in enumerate(header)]
        records = [{str(place): cell for place, cell in enumerate(row)} for row in rows]
        return Table("", records, fields, self._sentences("*", "~")).render()

    def _markdown(self) -> str:
        def marked(cell: Cell) -> str:
            mark = "**" if cell.is_bold else "_" if cell.is_tied else ""
            return mark + as_markdown_text(_figure(cell)) + mark

        lines = self._lines(as_markdown_text, marked, lambda group: f"_{as_markdown_text(group)}_")
        body = markdown_rows(lines, [place > 0 for place in range(len(lines[0]))])
        return "\n".join([*body, "", as_markdown_text(" ".join(self._sentences("Bold", "Italic"))), ""])

    def _sentences(self, best: str, tied: str) -> list[str]:
        signatures = [f"Signature of {task}: {own.replace('|', ' | ')}." for task, own in self.grid.signatures.items()]
        return [*caption(self.grid, best, tied), *notes(self.grid), *signatures]

    def _lines(
        self, escape: Callable[[str], str], marked: Callable[[Cell], str], as_group: Callable[[str], str]
    ) -> list[list[str]]:
        grid, groups = self.grid, self.grid.groups()
        lines = [["system", *(escape(self._name(heading)) for heading in grid.headings)]]
        for group, rows in groups.items():
            if len(groups) > 1:
                lines.append([as_group(group)] + [""] * len(grid.headings))
            for row in rows:
                cells = [marked(row.cells[heading]) if heading in row.cells else "" for heading in grid.headings]
                lines.append([escape(row_name(row)), *cells])
        return lines

    def _name(self, heading: Heading) -> str:
        return plain(self.grid.full_name(heading)) + (" (dev)" if heading.is_development else "")

    def _html(self, is_page: bool) -> str:
        return template("paper.html").render(
            grid=self.grid,
            names=list(map(self._name, self.grid.headings)),
            name_of=row_name,
            figure=_figure,
            caption=" ".join(self._sentences("Bold", "Underlined")),
            is_page=is_page,
        )

    def __repr__(self) -> str:
        return "\n".join([self.render().rstrip(), *map(str, self.failures)])

    def _repr_html_(self) -> str:
        return self._html(is_page=False)


def _figure(cell: Cell) -> str:
    if cell.figure is None:
        return "-"
    return mean_and_sd(cell.figure, cell.sd) + (f" ({cell.change})" if cell.change else "")


def _record(row: Row, heading: Heading, cell: Cell) -> Record:
    return {
        "system": row.system,
        "task": heading.task,
        "column": heading.name,
        "value": cell.value,
        "best": cell.is_best,
        "tied_with_best": cell.is_tied,
        "reported": row.is_reported,
        "invalid": cell.invalid,
        "sd": cell.sd,
        "seeds": cell.seeds,
        "slice": heading.slice,
        "development": heading.is_development,
        "kind": row.kind,
        "source": row.source,
        "provenance": ", ".join(sorted(row.provenances)) or None,
        "paper_f1": row.paper_f1.get(heading.task),
        **({"difference": cell.difference, "p": cell.p} if cell.is_compared else {}),
    }
