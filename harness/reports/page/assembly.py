"""Putting the page together, from each task's tables and plots."""

import json
import re
from dataclasses import replace
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup

from senseval.reports.page import analyses
from senseval.reports.page.explorer import explorer_data, glosses_of
from senseval.reports.page.views import View
from senseval.reports.page.wording import SLICE_TERMS, summary
from senseval.reports.plots.coverage import point_names
from senseval.reports.slices import slice_table
from senseval.reports.tables import Table
from senseval.reports.templating import template
from senseval.runs.board import Board, Failure
from senseval.tasks.catalogue.references import references
from senseval.version import __version__


class Section(NamedTuple):
    board: Board
    leaderboard: Table
    plots: list[str]
    """The leaderboard and the curves, as SVG; empty if nothing was scored."""


def render_page(sections: list[Section], failures: list[Failure], command: str) -> str:
    tasks = [_task(section, f"task{number}") for number, section in enumerate(sections, 1)]
    return template("report.html").render(tasks=tasks, failures=failures, command=command, version=__version__)


def _task(section: Section, id: str) -> dict[str, Any]:
    board, leaderboard = section.board, View.of("leaderboard", _scores_first(section.leaderboard))
    parts: dict[str, Any] = {"id": id, "board": board, "leaderboard": leaderboard, "references": _references(board)}
    views, data = [leaderboard], {}
    if section.plots:
        glosses = glosses_of(board)
        data = explorer_data(board, glosses)
        varied = [by for by in SLICE_TERMS if by in board.all_columns and len(board.all_columns[by].values) > 1]
        parts |= {
            "summary": summary(board),
            "plots": [Markup(section.plots[0]), _with_titles(section.plots[1], point_names(board))],
            "curves": analyses.curve_view(board),
            "significance": analyses.significance_view(board, id),
            "heat": analyses.heat_view(board, id),
            "slices": {SLICE_TERMS[by]: View.of(f"by-{by}", slice_table(board, by), "plain") for by in varied},
            "confusions": analyses.confusion_views(board, id, glosses),
            "item_count": len(board.columns["item"].values),
            "shown_instances": len(data["ids"]),
            "without_context": data["contexts"].count(None),
        }
        views += [parts["curves"], parts["significance"], parts["heat"], *parts["slices"].values()]
        views += [view for *_, view in parts["confusions"]]
    files = {name: text for view in views for name, text in view.downloads.items()}
    return parts | {"data": _as_script({"task": board.task, "files": files, "instances": data})}


def _scores_first(table: Table) -> Table:
    """On a phone, only the first few columns are in view."""
    return replace(table, fields=sorted(table.fields, key=lambda column: column.name in ("marks", "basis")))


def _references(board: Board) -> list[str]:
    sources = [entry.source for entry in board.entries if entry.source] + [row.source for row in board.reported]
    keys = dict.fromkeys(filter(None, [*board.references, *(source.reference for source in sources)]))
    return [references()[key].long if key in references() else key for key in keys]


def _with_titles(svg: str, names: dict[str, str]) -> Markup:
    """A browser shows an element's <title> on hover."""

    def titled(start: re.Match[str]) -> str:
        return f'<g class="point" tabindex="0"><title>{escape(names[start[1]])}</title>'

    return Markup(re.sub(r'<g id="(point-\d+)">', titled, svg))


def _as_script(data: dict[str, Any]) -> Markup:
    """JSON with no `<`, so that no text in it can end its element."""
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def render_public_page(board: Board, table: Table, plot: str) -> str:
    view = View.of("leaderboard", table)
    return template("public.html").render(
        task=board.task,
        summary=summary(board) if board.entries else "",
        credit=board.credit,
        leaderboard=view,
        plot=Markup(plot),
        data=_as_script({"task": board.task, "files": view.downloads}),
        version=__version__,
    )
