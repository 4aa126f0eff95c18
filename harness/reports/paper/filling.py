"""From a board to its columns of the paper's table, each with its own paired tests."""

import statistics
from collections.abc import Sequence

import numpy as np

from senseval.reports.leaderboard import caveats
from senseval.reports.paper.grid import WHOLE, Cell, Grid, Heading, Metric
from senseval.reports.slices import slice_rows
from senseval.runs.board import Board, Standing
from senseval.scorers.statistics.comparison import Comparison
from senseval.scorers.statistics.macro import MacroComparison
from senseval.tasks.catalogue.references import short_citation
from senseval.tasks.definition import Task
from senseval.tasks.util.arrays import Ints
from senseval.tasks.util.errors import UsageError

MOST_COLUMNS = 200
_PLURALS = {"noun": "nouns", "verb": "verbs", "adjective": "adjectives", "adverb": "adverbs"}
_ROUNDING = 1e-12


def add_board(grid: Grid, board: Board, task: Task, by: Sequence[str]) -> None:
    """With no slices given, the task's own layout is used."""
    for standing in board.standings:
        row, entry = grid.row(standing.entry.system), standing.entry
        row.kind, row.is_published = row.kind or entry.kind, entry.published
        row.source = short_citation(entry.source.reference) if entry.source else ""
    for heading, rows in _columns(board, task, by or task.table_by):
        grid.headings.append(heading)
        for standing, cell in zip(board.standings, _cells(grid, board, rows), strict=True):
            grid.row(standing.entry.system).cells[heading] = cell
    for reported in board.reported:
        if (value := reported.figures._asdict().get(grid.metric)) is not None:
            row = grid.row(reported.system, is_reported=True)
            row.kind, row.source = reported.kind, short_citation(reported.source.reference)
            row.cells[Heading(board.task, WHOLE)] = Cell(value)
    grid.notes += [f"{board.task}: {note}" for note in caveats(board)]
    grid.notes.append(f"Signature of {board.task}: {board.signature.replace('|', ' | ')}.")


def _columns(board: Board, task: Task, slices: Sequence[str]) -> list[tuple[Heading, Ints | None]]:
    columns: list[tuple[Heading, Ints | None]] = []
    for by in dict.fromkeys(slices):
        rows = slice_rows(board, by)
        if len(rows) > MOST_COLUMNS:
            raise UsageError(
                f"{board.task} has {len(rows):,} slices by {by}, and a table at most {MOST_COLUMNS} columns"
            )
        names = {"source": task.source_names, "pos": _PLURALS}.get(by, {})
        for value in dict.fromkeys([*(value for value in names if value in rows), *rows]):
            name = names.get(value) or (f"{by} {value}" if by in ("senses", "training", "fold") else value)
            is_development = by == "source" and task.development.endswith(f"-{value}")
            columns.append((Heading(board.task, name, by, is_development), rows[value]))
    return [*columns, (Heading(board.task, WHOLE), None)]


def _cells(grid: Grid, board: Board, rows: Ints | None) -> list[Cell]:
    """`rows` are the column's instances; None for all."""
    cells = [_cell(standing, rows, grid.metric) for standing in board.standings]
    values = [-1.0 if cell.value is None or cell.is_unanswered else cell.value for cell in cells]
    if max(values, default=-1) < 0:
        return cells
    is_best = np.array(values) >= max(values) - _ROUNDING
    is_tied = np.zeros(len(cells), bool)
    if len(cells) > 1:
        comparison = _comparison(board, rows, grid.metric)
        is_tied = ~is_best & ~comparison.beats[is_best].any(axis=0) & (np.array(values) >= 0)
        grid.units.append(comparison.resampled_unit)
    flags = zip(is_best.tolist(), is_tied.tolist(), strict=True)
    return [cell._replace(is_best=best, is_tied=tied) for cell, (best, tied) in zip(cells, flags, strict=True)]


def _cell(standing: Standing, rows: Ints | None, metric: Metric) -> Cell:
    totals = standing.totals if rows is None else [sums.take(rows).overall for sums in standing.seeds]
    if metric is Metric.MACRO_F1:
        values = [(score if rows is None else score.take(rows.tolist())).macro_f1 for score in standing.scores]
    else:
        values = [value for own in totals if (value := getattr(own, metric)) is not None]
    return Cell(
        value=statistics.fmean(values) if values else None,
        sd=statistics.stdev(values) if len(values) > 1 else None,
        seeds=max(1, len(values)),
        invalid=standing.entry.invalid,
        is_unanswered=metric is not Metric.COVERAGE and not any(own.attempted for own in totals),
    )


def _comparison(board: Board, rows: Ints | None, metric: Metric) -> Comparison:
    comparison = board.comparison_of(Metric.F1 if metric is Metric.MACRO_F1 else metric)
    if metric is Metric.MACRO_F1:
        comparison = MacroComparison(**vars(comparison), scores=[standing.scores for standing in board.standings])
    return comparison if rows is None else comparison.within(rows)
