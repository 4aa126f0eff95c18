"""The report: one HTML file that loads nothing from anywhere."""

from typing import NamedTuple

from senseval.reports.cells import decimal, percent
from senseval.reports.mistakes import mistakes
from senseval.reports.slices import slice_table, sliced
from senseval.reports.tables import Field, Record, Table
from senseval.reports.templating import template
from senseval.runs.board import Board, Failure
from senseval.version import __version__

_HEAT_MAP_ITEMS = 100
_PAGE_SLICES = ("pos", "source", "senses", "training", "first-sense", "seen")


class Section(NamedTuple):
    board: Board
    leaderboard: Table
    plots: list[str]
    """As SVG; empty if nothing was scored."""


def render_page(sections: list[Section], failures: list[Failure]) -> str:
    contents = [section._asdict() | (_analysis(section.board) if section.plots else {}) for section in sections]
    return template("report.html").render(sections=contents, failures=failures, version=__version__)


def _analysis(board: Board) -> dict[str, object]:
    items = sorted(sliced(board, "item").items(), key=lambda pair: -pair[1][0].total)
    varied = [by for by in _PAGE_SLICES if by in board.columns and len(board.columns[by].values) > 1]
    return {
        "areas": _curve_table(board),
        "items": items[:_HEAT_MAP_ITEMS],
        "item_count": len(items),
        "slices": [slice_table(board, by) for by in varied],
        "mistakes": [mistakes(board, standing) for standing in board.standings],
    }


def _curve_table(board: Board) -> Table:
    records = []
    for standing, curve in zip(board.standings, board.curves, strict=True):
        if curve:
            record: Record = {"system": standing.entry.system, "area": curve.area, "coverage": curve.coverage[-1]}
            if dial := standing.entry.dial:
                record |= {"target": dial.target, "cutoff": dial.cutoff, "reached": standing.score.precision}
            records.append(record)
    fields = [
        Field("system"),
        Field("area", percent, "area under the curve"),
        Field("coverage", percent, "greatest coverage"),
    ]
    if any(entry.dial for entry in board.entries):
        fields += [
            Field("target", percent, "target precision"),
            Field("reached", percent, "precision reached"),
            Field("cutoff", decimal, "cut-off"),
        ]
    return Table("", records, fields)
