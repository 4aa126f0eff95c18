"""The paper's table in LaTeX, with its marks and citations."""

from senseval.reports.cells import percent
from senseval.reports.latex import Column, LatexTable
from senseval.reports.latex_text import Text, ems_of
from senseval.reports.paper.caption import caption, notes, row_name
from senseval.reports.paper.grid import Cell, Grid, Heading, Row
from senseval.tasks.catalogue.references import references

_BOLD, _SUBSCRIPT = 1.15, 0.8


def as_latex(grid: Grid) -> str:
    rows: list[Row] = []
    titles = {}
    for title, own in grid.groups().items():
        titles[len(rows)] = title
        rows += own
    names = Column("system", list(map(_name, rows)), is_number=False)
    comments = [f"Signature of {task}: {signature}" for task, signature in grid.signatures.items()]
    if names.has_citations:
        comments.append(f"The BibTeX of the citations: senseval cite {' '.join(grid.tasks)}")
    return LatexTable(
        label="-".join([*grid.tasks, grid.metric, *(["against", grid.against] if grid.against else [])]),
        caption=" ".join(caption(grid, "Bold", "Underlined")),
        columns=[names, *(_column(grid, heading, rows) for heading in grid.headings)],
        groups=titles if len(titles) > 1 else {},
        notes=notes(grid),
        comments=comments,
    ).render()


def _name(row: Row) -> Text:
    name = Text.of(row_name(row))
    if row.reference not in references():
        return name
    citation, printed = rf" \cite{{{row.reference}}}", f"{name.printed} ({row.source})"
    return Text(name.latex + citation, ems_of(printed), name.breakable + citation, printed)


def _column(grid: Grid, heading: Heading, rows: list[Row]) -> Column:
    is_alone = grid.is_alone(heading)
    return Column(
        heading=(heading.task if is_alone else heading.name) + (" (dev)" if heading.is_development else ""),
        cells=[_cell(row.cells.get(heading)) for row in rows],
        over=heading.task if len(grid.tasks) > 1 and not is_alone else "",
        part=f"{heading.task} {heading.slice}",
    )


def _cell(cell: Cell | None) -> Text:
    if cell is None or cell.figure is None:
        return Text.of("" if cell is None else "–")
    latex, ems, *_ = Text.of(percent(cell.figure))
    if cell.is_bold or cell.is_tied:
        latex, ems = rf"\{'textbf' if cell.is_bold else 'underline'}{{{latex}}}", ems * _BOLD
    if cell.sd is not None:
        latex, ems = rf"{latex}$_{{\pm{percent(cell.sd)}}}$", ems + _SUBSCRIPT * ems_of(f"±{percent(cell.sd)}")
    if change := cell.change:
        latex, ems = f"{latex} (${change.replace('*', '^*')}$)", ems + ems_of(f" ({change})") + 0.3
    return Text(latex, ems)
