"""The paper's table as a LaTeX float that needs only booktabs, and fits the text width of a two-column paper."""

from itertools import groupby

from senseval.reports.cells import percent, plain
from senseval.reports.paper.caption import DAGGER, caption
from senseval.reports.paper.grid import Cell, Grid, Heading, Row
from senseval.reports.tables import as_latex_text

# In points. The ACL's style has a text width of 455 and a column of 219; font sizes are those of an 11 pt paper.
_TEXT_WIDTH, _COLUMN_WIDTH = 450, 215
_SIZES = {r"\small": 10, r"\footnotesize": 9, r"\scriptsize": 8}
_PADDING = 3.5
# In ems: a little more than the letters of Computer Modern, which is wider than Times.
_CAPITAL, _LETTER, _FIGURE, _DEVIATION = 0.8, 0.54, 2.15, 2.1
_LONGEST_NAME, _LONGEST_HEADING = 15.0, 7.0


def as_latex(grid: Grid) -> str:
    """The largest font that fits is taken. If none does, the columns go on in further blocks."""
    size = next((size for size in _SIZES if _width(grid, grid.headings, size) <= _TEXT_WIDTH), r"\footnotesize")
    float_name = "table" if _width(grid, grid.headings, size) <= _COLUMN_WIDTH else "table*"
    tabulars = ["\n".join(_tabular(grid, block)) for block in _blocks(grid, size)]
    lines = [
        rf"\begin{{{float_name}}}[t]",
        rf"\centering{size}\setlength{{\tabcolsep}}{{{_PADDING}pt}}",
        "\n\\par\\medskip\n".join(tabulars),
        rf"\caption{{{_text(' '.join(caption(grid, 'Bold', 'Underlined')))}}}",
        rf"\end{{{float_name}}}",
    ]
    return "\n".join(lines) + "\n"


def _blocks(grid: Grid, size: str) -> list[list[Heading]]:
    blocks: list[list[Heading]] = [[]]
    for heading in grid.headings:
        if blocks[-1] and _width(grid, [*blocks[-1], heading], size) > _TEXT_WIDTH:
            blocks.append([])
        blocks[-1].append(heading)
    return blocks


def _ems(text: str) -> float:
    return sum(_CAPITAL if letter.isupper() or letter in "mw" else _LETTER for letter in text)


def _name_width(grid: Grid) -> float:
    names = [row.system + DAGGER for row in grid.rows] + list(grid.groups())
    return min(_LONGEST_NAME, max(map(_ems, names), default=0))


def _width(grid: Grid, headings: list[Heading], size: str) -> float:
    ems = _name_width(grid)
    for heading in headings:
        has_deviation = any(row.cells[heading].sd is not None for row in grid.rows if heading in row.cells)
        ems += max(_FIGURE + (_DEVIATION if has_deviation else 0), *map(_ems, _heading_lines(grid, heading)))
    return ems * _SIZES[size] + 2 * _PADDING * (len(headings) + 1)


def _heading_lines(grid: Grid, heading: Heading) -> list[str]:
    """A long heading breaks after its hyphens."""
    lines = [""]
    for part in (heading.task if grid.is_alone(heading) else heading.name).replace("-", "-\n").split("\n"):
        if lines[-1] and _ems(lines[-1] + part) > _LONGEST_HEADING:
            lines.append("")
        lines[-1] += part
    return lines + (["(dev)"] if heading.is_development else [])


def _tabular(grid: Grid, headings: list[Heading]) -> list[str]:
    is_wrapped = _name_width(grid) == _LONGEST_NAME
    first = f"p{{{_LONGEST_NAME}em}}" if is_wrapped else "l"
    lines = [rf"\begin{{tabular}}{{{first}{'r' * len(headings)}}}", r"\toprule", *_header(grid, headings)]
    groups = grid.groups()
    for name, rows in groups.items():
        if name != next(iter(groups)):
            lines.append(r"\midrule")
        if len(groups) > 1:
            lines.append(rf"\multicolumn{{{len(headings) + 1}}}{{l}}{{\textit{{{_text(name)}}}}} \\")
        lines += [_row(row, headings, is_wrapped) for row in rows]
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _header(grid: Grid, headings: list[Heading]) -> list[str]:
    lines = []
    if grid.has_several_tasks and not all(map(grid.is_alone, headings)):
        spans = []
        for task, own in groupby(headings, lambda heading: heading.task):
            columns = list(own)
            spans.append(rf"\multicolumn{{{len(columns)}}}{{c}}{{{'' if grid.is_alone(columns[0]) else _text(task)}}}")
        lines.append(" & ".join(["", *spans]) + r" \\")
    names = [list(map(_text, _heading_lines(grid, heading))) for heading in headings]
    stacked = [name[0] if len(name) == 1 else r"\shortstack[r]{" + r"\\".join(name) + "}" for name in names]
    lines.append(" & ".join(["system", *stacked]) + r" \\")
    # A rule under each slice's columns parts them, as the field's vertical lines do.
    rules, start = [r"\cmidrule(r){1-1}"], 2
    for _, own in groupby(headings, lambda heading: (heading.task, heading.slice)):
        width = len(list(own))
        rules.append(rf"\cmidrule(l){{{start}-{start + width - 1}}}")
        start += width
    return [*lines, " ".join(rules)]


def _row(row: Row, headings: list[Heading], is_wrapped: bool) -> str:
    name = _text(row.system + (DAGGER if row.is_reported else ""))
    if is_wrapped:
        name = r"\raggedright " + name.replace("=", r"=\allowbreak{}").replace(r"\_", r"\_\allowbreak{}")
    return " & ".join([name, *(_cell(row.cells.get(heading)) for heading in headings)]) + r" \\"


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return ""
    if cell.value is None or cell.is_unanswered:
        return "--"
    figure = percent(cell.value)
    if cell.is_best or cell.is_tied:
        figure = rf"\{'textbf' if cell.is_best else 'underline'}{{{figure}}}"
    return figure if cell.sd is None else rf"{figure}$_{{\pm{percent(cell.sd)}}}$"


def _text(text: str) -> str:
    return as_latex_text(plain(text)).replace(DAGGER, r"$^\dagger$")
