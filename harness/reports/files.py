"""The tables, plots and page of a run folder."""

from pathlib import Path

from senseval.reports.leaderboard import leaderboard_table
from senseval.reports.pairs import pairs_table
from senseval.reports.slices import item_table
from senseval.reports.tables import Table, render
from senseval.runs.board import Board, Failure
from senseval.runs.run_folder import TaskFiles
from senseval.tasks.file_format import FileFormat
from senseval.tasks.util.files import write_text
lazy from senseval.reports.page.assembly import Section, render_page
lazy from senseval.reports.page.figures import coverage_figure, leaderboard_figure

_SUFFIXES = {FileFormat.CSV: "csv", FileFormat.MARKDOWN: "md", FileFormat.LATEX: "tex"}
_MOST_ROWS_FOR_PEOPLE = 5000


def write_table(table: Table, path: Path, for_people: bool = True) -> None:
    for format, suffix in _SUFFIXES.items():
        if format.is_for_programs or (for_people and len(table.records) <= _MOST_ROWS_FOR_PEOPLE):
            write_text(path.with_name(f"{path.name}.{suffix}"), table.render(format))


def write_report(
    boards: list[Board], failures: list[Failure], command: str, folder: Path, layout: list[TaskFiles], page: bool
) -> None:
    """With `page` off, only the tables: the rest needs matplotlib, which takes seconds."""
    leaderboards = [
        leaderboard_table(board, files.answers, failures) for board, files in zip(boards, layout, strict=True)
    ]
    write_text(folder / "scores.json", render(leaderboards, FileFormat.JSON))
    sections = []
    for board, files, leaderboard in zip(boards, layout, leaderboards, strict=True):
        own_folder, plots = folder / files.folder, []
        if board.key and (board.entries or leaderboard.unscored):
            write_table(leaderboard, own_folder / "leaderboard")
        if board.key and board.entries:
            write_table(item_table(board), own_folder / "items", for_people=page)
            if page:
                write_table(pairs_table(board), own_folder / "pairs")
                plots = [leaderboard_figure(board, own_folder), coverage_figure(board, own_folder)]
        sections.append((board, leaderboard, plots))
    if page:
        write_text(folder / "report.html", render_page([Section(*section) for section in sections], failures, command))
