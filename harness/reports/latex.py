"""Tables as LaTeX floats that need only booktabs, and fit the page of a two-column paper.

TeX cannot tell us how large a table is, so sizes are estimated, a little too high.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import batched, groupby
from typing import NamedTuple

from senseval.reports.cells import plain
from senseval.reports.latex_text import (
    ENGINE_ADVICE,
    NARROWEST_COLUMN,
    Text,
    ems_of,
    escaped,
    needs_unicode_engine,
    with_breaks,
)

# In points: the width of the ACL's text and of its column, and the height of the text in LaTeX's own article.
_TEXT_WIDTH, _COLUMN_WIDTH, _TEXT_HEIGHT = 450, 215, 530
_PADDING, _RULE_HEIGHT = 3.5, 5.5
# In ems: the widths at which text and headings may be wrapped.
_TEXT_COLUMNS, _LONGEST_HEADING = (32, 28, 24, 21, 18, 15, NARROWEST_COLUMN), 5
_LINE_EMS = _COLUMN_WIDTH / 11
_FLOATS_HELD = 16
"""LaTeX stops with an error if many floats wait for a page."""


class _Font(NamedTuple):
    """With its sizes in an 11 pt paper."""

    command: str
    em: float
    line: float
    stretch: float = 1


_CAPTION_FONT = _Font("", 11, 13.6)
_FONTS = (
    _Font(r"\small", 10, 12),
    _Font(r"\footnotesize", 9, 11),
    _Font(r"\scriptsize", 8, 9.5),
    _Font(r"\scriptsize\renewcommand{\arraystretch}{0.88}", 8, 9.5, 0.88),
)


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    cells: list[Text]
    is_number: bool = True
    over: str = ""
    """A heading that it shares with its neighbours."""
    part: str = ""
    """Neighbours of one part share a rule under their headings."""

    @cached_property
    def heading_lines(self) -> list[Text]:
        """A long heading breaks after its spaces and hyphens, and within a very long word."""
        lines = [""]
        for piece in re.findall(r"[^ -]{1,14}[ -]?|.", self.heading):
            if lines[-1] and ems_of(lines[-1] + piece.rstrip()) > _LONGEST_HEADING:
                lines.append("")
            lines[-1] += piece
        return [Text.of(line.strip()) for line in lines]

    @cached_property
    def ems(self) -> float:
        return max(text.ems for text in (*self.heading_lines, *self.cells))

    @cached_property
    def has_citations(self) -> bool:
        return any(r"\cite{" in cell.latex for cell in self.cells)


@dataclass(frozen=True)
class LatexTable:
    label: str
    caption: str
    columns: list[Column]
    names: int = 1
    """The number of columns that name a row, and so are repeated if the table is continued."""
    groups: dict[int, str] = field(default_factory=dict)
    """By the row that it stands above, the title of each group of rows."""
    notes: Sequence[str] = ()
    comments: Sequence[str] = ()

    @cached_property
    def layout(self) -> _Layout:
        """The fewest floats and blocks of columns; then the least wrapping, and the largest font."""
        layouts = [_Layout(self, font, widest) for widest in _TEXT_COLUMNS for font in _FONTS]
        return min(layouts, key=lambda layout: (layout.is_too_wide, len(layout.floats), len(layout.blocks)))

    @property
    def fits_one_page(self) -> bool:
        return len(self.layout.floats) == 1

    def render(self) -> str:
        body = "".join(f"{line}\n" for line in self.layout.lines())
        comments = [r"Needs \usepackage{booktabs}.", *self.comments]
        if needs_unicode_engine(body):
            comments.append(f"{ENGINE_ADVICE[0].upper()}{ENGINE_ADVICE[1:]}.")
        return "".join(f"% {plain(comment)}\n" for comment in comments) + body


class _Piece(NamedTuple):
    """One tabular."""

    columns: list[Column]
    rows: Sequence[int]


@dataclass(frozen=True)
class _Layout:
    """Columns that do not fit go on in a further block, and rows in a further float."""

    table: LatexTable
    font: _Font
    widest_text: float

    def is_wrapped(self, column: Column) -> bool:
        """How wide a citation is depends on the paper's style."""
        return not column.is_number and (column.ems > self.widest_text or column.has_citations)

    def ems(self, column: Column) -> float:
        return min(math.ceil(column.ems), self.widest_text) if self.is_wrapped(column) else column.ems

    def width(self, columns: list[Column]) -> float:
        ems = 0.0
        for over, own in groupby(columns, lambda column: column.over):
            ems += max(ems_of(over), sum(map(self.ems, own)))
        return ems * self.font.em + 2 * _PADDING * len(columns)

    @cached_property
    def blocks(self) -> list[list[Column]]:
        names = self.table.columns[: self.table.names]
        blocks = [list(names)]
        for column in self.table.columns[len(names) :]:
            if len(blocks[-1]) > len(names) and self.width([*blocks[-1], column]) > _TEXT_WIDTH:
                blocks.append(list(names))
            blocks[-1].append(column)
        return blocks

    @property
    def is_too_wide(self) -> bool:
        return max(map(self.width, self.blocks)) > _TEXT_WIDTH

    @cached_property
    def floats(self) -> list[list[_Piece]]:
        """A table takes one column of the page if it can. Its caption and notes are then twice as deep."""
        floats = self._paged(_COLUMN_WIDTH) if self.is_narrow else []
        return floats or self._paged(_TEXT_WIDTH)

    @cached_property
    def is_narrow(self) -> bool:
        return self.width(self.table.columns) <= _COLUMN_WIDTH and len(self._paged(_COLUMN_WIDTH)) == 1

    def _paged(self, width: float) -> list[list[_Piece]]:
        caption = _depth(f"Table 10: {self.table.caption}", _CAPTION_FONT, width) + _CAPTION_FONT.line
        room = max(_TEXT_HEIGHT / 4, _TEXT_HEIGHT - caption - _depth(" ".join(self.table.notes), _FONTS[-1], width))
        floats: list[list[_Piece]] = []
        left = 0.0
        for columns in self.blocks:
            lines = max(len(column.heading_lines) for column in columns) + any(column.over for column in columns)
            lines += bool(self.table.groups)  # A group that is continued has its title again.
            header = lines * self.font.line + 4 * _RULE_HEIGHT
            heights = self._row_heights(columns)
            for rows in _even_runs(heights, room - header):
                height = header + sum(heights[row] for row in rows)
                if height > left:
                    floats.append([])
                    left = room
                floats[-1].append(_Piece(columns, rows))
                left -= height
        return floats

    def _row_heights(self, columns: list[Column]) -> list[float]:
        lines = [1] * len(columns[0].cells)
        for column in filter(self.is_wrapped, columns):
            own = [cell.lines_in(self.ems(column)) for cell in column.cells]
            lines = list(map(max, lines, own, strict=True))
        heights = []
        for row, count in enumerate(lines):
            is_low = count == 1 and not any("$" in column.cells[row].latex for column in columns)  # No raised mark.
            title = self.font.line + _RULE_HEIGHT if row in self.table.groups else 0
            heights.append(title + self.font.line * (self.font.stretch if is_low else count))
        return heights

    def lines(self) -> Iterator[str]:
        table, name = self.table, "table" if self.is_narrow else "table*"
        label = "tab:" + (re.sub("[^a-z0-9]+", "-", table.label.lower()).strip("-") or "results")
        for number, pieces in enumerate(self.floats, 1):
            yield rf"\begin{{{name}}}[tp]"
            yield rf"\centering{self.font.command}\setlength{{\tabcolsep}}{{{_PADDING}pt}}"
            yield "\n\\par\\medskip\n".join("\n".join(self._tabular(*piece)) for piece in pieces)
            if table.notes and number == len(self.floats):
                notes = with_breaks(" ".join(table.notes), _LINE_EMS)
                yield rf"\par\smallskip\parbox{{\linewidth}}{{\scriptsize\raggedright {notes}}}"
            caption = with_breaks(table.caption, _LINE_EMS) if number == 1 else rf"Table~\ref{{{label}}}, continued."
            yield rf"\caption{{\sloppy {caption}}}"
            yield rf"\label{{{label if number == 1 else f'{label}-{number}'}}}"
            yield rf"\end{{{name}}}"
            if number % _FLOATS_HELD == 0:
                yield r"\clearpage"

    def _tabular(self, columns: list[Column], rows: Sequence[int]) -> Iterator[str]:
        wrapped = list(map(self.is_wrapped, columns))
        kinds = [
            f"p{{{self.ems(column) * self.font.em}pt}}" if wraps else "r" if column.is_number else "l"
            for column, wraps in zip(columns, wrapped, strict=True)
        ]
        yield rf"\begin{{tabular}}{{{''.join(kinds)}}}"
        yield r"\toprule"
        yield from _header(columns)
        for row in rows:
            if self.table.groups and (row in self.table.groups or row == rows[0]):
                title = self.table.groups[max(start for start in self.table.groups if start <= row)]
                if row != rows[0]:
                    yield r"\midrule"
                yield rf"\multicolumn{{{len(columns)}}}{{l}}{{\textit{{{escaped(title)}}}}} \\"
            cells = [
                rf"\raggedright {column.cells[row].breakable}" if wraps else column.cells[row].latex
                for column, wraps in zip(columns, wrapped, strict=True)
            ]
            # \raggedright in the last cell takes over the usual end of a row.
            yield " & ".join(cells) + (r" \tabularnewline" if wrapped[-1] else r" \\")
        yield r"\bottomrule"
        yield r"\end{tabular}"


def _header(columns: list[Column]) -> Iterator[str]:
    if any(column.over for column in columns):
        spans = [(over, len(list(own))) for over, own in groupby(columns, lambda column: column.over)]
        yield " & ".join(rf"\multicolumn{{{span}}}{{c}}{{{escaped(over)}}}" for over, span in spans) + r" \\"
    headings = [[line.latex for line in column.heading_lines] for column in columns]
    stacked = [lines[0] if len(lines) == 1 else r"\shortstack[r]{" + r"\\".join(lines) + "}" for lines in headings]
    yield " & ".join(stacked) + r" \\"
    # A rule under each part's columns sets them apart, as the field's vertical lines do.
    rules: list[str] = []
    start = 1
    for _, own in groupby(columns, lambda column: column.part):
        span = len(list(own))
        rules.append(rf"\cmidrule({'l' if rules else 'r'}){{{start}-{start + span - 1}}}")
        start += span
    yield " ".join(rules) if len(rules) > 1 else r"\midrule"


def _depth(text: str, font: _Font, width: float) -> float:
    """The height of a paragraph."""
    return Text.of(text).lines_in(width / font.em) * font.line


def _even_runs(heights: list[float], room: float) -> list[Sequence[int]]:
    """The rows, in the fewest runs of equal length that each fit the room."""
    length = math.ceil(len(heights) / max(1, math.ceil(sum(heights) / room))) or 1
    while length > 1 and max(map(sum, batched(heights, length, strict=False))) > room:
        length -= 1
    return list(batched(range(len(heights)), length, strict=False)) or [()]
