"""The report: one HTML file that loads nothing from anywhere."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from senseval.reports.tables import Field, Table, decimal, percent, plain
from senseval.version import __version__

if TYPE_CHECKING:
    from senseval.runs.board import Board
    from senseval.runs.run_folder import Failure

_HEAT_MAP_ITEMS = 100
_PAGE_SLICES = ("pos", "source", "senses", "training", "first-sense", "seen")


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"percent": percent, "decimal": decimal, "plain": plain}
    return environment


def table_html(table: Table) -> str:
    macros: Any = _environment().get_template("table.html").module
    return str(macros.table(table, titled=True))


def render_page(sections: "list[tuple[Board, Table, list[str]]]", failures: "list[Failure]") -> str:
    boards = [
        {"board": board, "leaderboard": table, "plots": plots} | (_analysis(board) if plots else {})
        for board, table, plots in sections
    ]
    return _environment().get_template("report.html").render(sections=boards, failures=failures, version=__version__)


def _analysis(board: "Board") -> dict[str, object]:
    from senseval.reports.mistakes import mistakes
    from senseval.reports.slices import slice_table, sliced

    items = sorted(sliced(board, "item").items(), key=lambda pair: -pair[1][0].total)
    columns = board.facts.columns
    areas = [
        {"system": standing.entry.system, "area": curve.area, "coverage": curve.coverage[-1]}
        | ({"target": dial.target, "cutoff": dial.cutoff} if (dial := standing.entry.dial) else {})
        | ({"reached": standing.score.precision} if dial else {})
        for standing, curve in zip(board.standings, board.curves, strict=True)
        if curve
    ]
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
    return {
        "areas": Table("", areas, fields),
        "items": items[:_HEAT_MAP_ITEMS],
        "item_count": len(items),
        "slices": [slice_table(board, by) for by in _PAGE_SLICES if by in columns and len(columns[by].values) > 1],
        "mistakes": [mistakes(board, standing) for standing in board.standings],
    }
