"""The tables, plots and page of a run folder."""

from pathlib import Path

from senseval.reports.leaderboard import leaderboard_table, pairs_table
from senseval.reports.slices import item_table
from senseval.reports.tables import Table, render
from senseval.runs.board import Board
from senseval.runs.run_folder import Failure, answer_paths, file_names
from senseval.tasks.util.files import write_text

_SUFFIXES = {"csv": "csv", "markdown": "md", "latex": "tex"}
_MOST_ROWS_FOR_PEOPLE = 5000


def write_table(table: Table, path: Path, for_people: bool = True) -> None:
    for format, suffix in _SUFFIXES.items():
        if format == "csv" or (for_people and len(table.records) <= _MOST_ROWS_FOR_PEOPLE):
            write_text(path.with_name(f"{path.name}.{suffix}"), table.render(format))


def write_report(boards: list[Board], failures: list[Failure], folder: Path, page: bool) -> None:
    """With `page` off, only the tables: the rest needs matplotlib, which takes seconds."""
    leaderboards = [leaderboard_table(*pair) for pair in zip(boards, answer_paths(boards), strict=True)]
    write_text(folder / "scores.json", render(leaderboards, "json"))
    sections = []
    for board, name, leaderboard in zip(boards, file_names(board.task for board in boards), leaderboards, strict=True):
        plots = []
        if board.key and board.entries:
            write_table(leaderboard, folder / name / "leaderboard")
            write_table(item_table(board), folder / name / "items", for_people=page)
            if page:
                write_table(pairs_table(board), folder / name / "pairs")
                plots = write_plots(board, folder / name)
        sections.append((board, leaderboard, plots))
    if page:
        from senseval.reports.html import render_page

        write_text(folder / "report.html", render_page(sections, failures))


def write_plots(board: Board, folder: Path) -> list[str]:
    from senseval.reports.plots.boards import coverage_plot, leaderboard_plot
    from senseval.reports.plots.canvas import save, styled

    with styled():
        return [
            save(leaderboard_plot(board), folder / "leaderboard"),
            save(coverage_plot(board), folder / "precision-coverage"),
        ]
