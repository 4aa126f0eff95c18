"""Putting the page together, from each task's tables and plots."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from markupsafe import Markup

from senseval.reports.page import analyses
from senseval.reports.page.explorer import explorer_data, glosses_of
from senseval.reports.page.figures import PageFigure
from senseval.reports.page.views import View
from senseval.reports.page.wording import SLICE_TERMS, summary
from senseval.reports.slices import slice_table
from senseval.reports.tables import Table
from senseval.reports.templating import template
from senseval.runs.board import Board, Failure
from senseval.tasks.catalogue.references import references
from senseval.version import __version__

_ROW_FOR_EACH = "all scores, a row for each slice and system"
_FIRST_COLUMNS = ("place", "system", "f1", "ranks", "interval")


class Section(NamedTuple):
    board: Board
    leaderboard: Table
    plots: list[PageFigure]
    """The leaderboard and the curves; empty if nothing was scored."""


def render_page(sections: list[Section], failures: list[Failure], command: str) -> str:
    tasks = [_task(section, f"task{number}") for number, section in enumerate(sections, 1)]
    return template("report.html").render(tasks=tasks, failures=failures, command=command, version=__version__)


def _task(section: Section, id: str) -> dict[str, Any]:
    board, leaderboard = section.board, _leaderboard_view(section.leaderboard, "unrounded, with counts")
    cited = _references(board)
    files = {f"references-{use}.bib": bibtex for use, keys in cited.items() if (bibtex := _bibtex(keys))}
    in_words = {
        use: [references()[key].long if key in references() else key for key in keys] for use, keys in cited.items()
    }
    parts: dict[str, Any] = {"id": id, "board": board, "leaderboard": leaderboard, "references": in_words}
    views, data = [leaderboard], {}
    if section.plots:
        glosses = glosses_of(board)
        data = explorer_data(board, glosses)
        varied = [by for by in SLICE_TERMS if by in board.all_columns and len(board.all_columns[by].values) > 1]
        parts |= {
            "summary": summary(board),
            "plots": section.plots,
            "curves": analyses.curve_view(board),
            "significance": analyses.significance_view(board, id),
            "heat": analyses.heat_view(board, id),
            "slices": {
                SLICE_TERMS[by]: View.of(f"by-{by}", slice_table(board, by), "plain", _ROW_FOR_EACH) for by in varied
            },
            "confusions": analyses.confusion_views(board, id, glosses),
            "has_glosses": any(board.metadata.glosses.values()),
            "item_count": len(board.columns["item"].values),
            "shown_instances": len(data["ids"]),
            "without_context": data["contexts"].count(None),
        }
        views += [parts["curves"], parts["significance"], parts["heat"], *parts["slices"].values()]
        views += [view for *_, view in parts["confusions"]]
    files |= {name: text for view in views for name, text in view.downloads.items()}
    return parts | {"files": files, "data": _as_script({"task": board.task, "files": files, "instances": data})}


def _leaderboard_view(table: Table, csv_holds: str) -> View:
    """On a phone, only the first few columns are in view. LaTeX keeps the usual order."""
    first = [column for name in _FIRST_COLUMNS for column in table.fields if column.name == name]
    others = sorted((column for column in table.fields if column not in first), key=lambda one: not one.is_printed)
    view = View.of("leaderboard", replace(table, fields=first + others), csv_holds=csv_holds)
    return replace(view, for_latex=table)


def _references(board: Board) -> dict[str, list[str]]:
    """The keys to cite for the data, and those for the published systems."""
    sources = [entry.source for entry in board.entries if entry.source] + [row.source for row in board.reported]
    of_systems = dict.fromkeys(source.reference for source in sources if source.reference not in board.references)
    keys = {"data": board.references, "systems": list(filter(None, of_systems))}
    return {use: own for use, own in keys.items() if own}


def _bibtex(keys: list[str]) -> str:
    """A user's task may cite in plain words, of which there is no BibTeX."""
    return "\n".join(f"{references()[key].bibtex}\n" for key in keys if key in references())


def _as_script(data: dict[str, Any]) -> Markup:
    """JSON with no `<`, so that no text in it can end its element."""
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def render_public_page(board: Board, table: Table, plot: PageFigure | None) -> str:
    view = _leaderboard_view(table, "scores and ranks, as fractions")
    return template("public.html").render(
        task=board.task,
        summary=summary(board) if board.entries else "",
        credit=board.credit,
        leaderboard=view,
        plot=plot,
        data=_as_script({"task": board.task, "files": view.downloads}),
        version=__version__,
    )
