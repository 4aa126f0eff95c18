"""From boards to the columns of the paper's table, each with its own paired tests."""

import statistics
from collections.abc import Sequence

import numpy as np

from senseval.reports.cells import percent
from senseval.reports.leaderboard import caveats
from senseval.reports.paper.grid import WHOLE, Cell, Grid, Heading, Metric, Row
from senseval.reports.slices import slice_rows
from senseval.runs.board import Board, Standing
from senseval.scorers.statistics.comparison import Comparison
from senseval.scorers.statistics.macro import MacroComparison
from senseval.tasks.definition import Task
from senseval.tasks.util.arrays import Ints
from senseval.tasks.util.errors import UsageError

MOST_COLUMNS = 200
_PLURALS = {"noun": "nouns", "verb": "verbs", "adjective": "adjectives", "adverb": "adverbs"}
_ROUNDING = 1e-12
_NEARLY_ALL = 0.999
"""A coverage above this would be printed as 100.0."""


def columns_of(board: Board, task: Task, by: Sequence[str]) -> dict[Heading, Ints | None]:
    """Each column's instances; None for all. With no slices given, the task's own layout is used."""
    columns: dict[Heading, Ints | None] = {}
    for name in by or task.table_by:
        rows = slice_rows(board, name)
        if len(rows) > MOST_COLUMNS:
            raise UsageError(
                f"{board.task} has {len(rows):,} slices by {name}, and a table at most {MOST_COLUMNS} columns"
            )
        titles = {"source": task.source_names, "pos": _PLURALS}.get(name, {})
        for value in dict.fromkeys([*(value for value in titles if value in rows), *rows]):
            title = titles.get(value) or (f"{name} {value}" if name in ("senses", "training", "fold") else value)
            is_development = name == "source" and task.development.endswith(f"-{value}")
            columns[Heading(board.task, title, name, is_development)] = rows[value]
    return columns | {Heading(board.task, WHOLE): None}


def add_board(grid: Grid, board: Board, columns: dict[Heading, Ints | None]) -> None:
    """Fill those of its columns that the grid shows."""
    for standing in board.standings:
        _describe(grid.row(standing.entry.system), standing, board.task)
    for heading in filter(columns.__contains__, grid.headings):
        for standing, cell in zip(board.standings, _cells(grid, board, columns[heading]), strict=True):
            grid.row(standing.entry.system).cells[heading] = cell
    for reported in board.reported:
        if (value := reported.figures._asdict().get(grid.metric)) is not None:
            row = grid.row(reported.system, is_reported=True)
            row.kind, row.reference = reported.kind, reported.source.reference
            row.cells[Heading(board.task, WHOLE)] = Cell(value)
    grid.notes += [f"{board.task}: {note}" for note in caveats(board)]
    grid.signatures[board.task] = board.signature


def _describe(row: Row, standing: Standing, task: str) -> None:
    entry = standing.entry
    row.kind, row.is_published = row.kind or entry.kind, entry.published
    if entry.source:
        row.reference = entry.source.reference
        row.provenances.add(entry.source.provenance)
    if entry.official and percent(entry.official.f1) != percent(standing.f1):
        row.paper_f1[task] = entry.official.f1
    if standing.coverage < 1 - 1e-9:
        row.partial_coverage[task] = min(standing.coverage, _NEARLY_ALL)


def _cells(grid: Grid, board: Board, rows: Ints | None) -> list[Cell]:
    cells = [_cell(standing, rows, grid.metric) for standing in board.standings]
    values = np.array([-1.0 if cell.figure is None else cell.figure for cell in cells])
    if values.max(initial=-1) < 0:
        return cells
    is_best = values >= values.max() - _ROUNDING
    cells = [cell._replace(is_best=best) for cell, best in zip(cells, is_best.tolist(), strict=True)]
    names = [standing.entry.system for standing in board.standings]
    if len(cells) == 1 or (grid.against and grid.against not in names):
        return cells
    comparison = _comparison(board, rows, grid.metric)
    grid.units.append(comparison.resampled_unit)
    if grid.against:
        p_values = comparison.against(names.index(grid.against))
        return [cell._replace(p=p_values.get(place)) for place, cell in enumerate(cells)]
    is_tied = ~is_best & ~comparison.beats[is_best].any(axis=0) & (values >= 0)
    return [cell._replace(is_tied=tied) for cell, tied in zip(cells, is_tied.tolist(), strict=True)]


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
