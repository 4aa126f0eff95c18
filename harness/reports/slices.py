"""Scores by slice: part of speech, item, source, polysemy, training data, and how common the gold sense is."""

import re

from senseval.reports.cells import amount, percent
from senseval.reports.leaderboard import caveats
from senseval.reports.tables import COUNTS, METRICS, Field, Record, Table
from senseval.runs.board import Board
from senseval.runs.instance_facts import SLICES
from senseval.scorers.metrics import Totals
from senseval.tasks.util.errors import UsageError, unknown

_OUTSIDE = "(not in the key)"


def sliced(board: Board, by: str) -> dict[str, list[Totals]]:
    """For each value of the slice, each standing's totals. They add up to the leaderboard's."""
    if by not in SLICES:
        raise unknown("slice", by, SLICES)
    totals = [standing.sums for standing in board.standings]
    if by not in board.columns:
        raise UsageError(f"slicing by {by} needs the task's corpus, and only its key was given")
    column = board.columns[by]
    per_system = [sums.by(column.codes).totals() for sums in totals]
    order = sorted(range(len(column.values)), key=lambda code: _natural(column.values[code]))
    slices = {column.values[code] or "unknown": [own[code] for own in per_system] for code in order}
    if any(sums.stray for sums in totals):
        slices[_OUTSIDE] = [Totals(0.0, sums.stray, 0) for sums in totals]
    return slices


def _natural(value: str) -> tuple[int, str]:
    number = re.match(r"[0-9]{1,9}", value)
    return int(number[0]) if number else 10**9, value


def slice_table(board: Board, by: str) -> Table:
    """People see F1 in a grid, with its longer side down the page."""
    slices, names = sliced(board, by), [standing.entry.system for standing in board.standings]
    records = _records(board, by, slices)
    if len(slices) > len(names):
        fields = [Field("label", heading=by), Field("size", amount, "instances")]
        fields += [Field(str(place), percent, name) for place, name in enumerate(names)]
        shown: list[Record] = [
            {"label": value, "size": totals[0].total} | {str(place): own.f1 for place, own in enumerate(totals)}
            for value, totals in slices.items()
        ]
    else:
        fields = [Field("label", heading="system")]
        fields += [Field(f"_{value}", percent, f"{value} ({totals[0].total:,})") for value, totals in slices.items()]
        shown = [
            {"label": name} | {f"_{value}": totals[place].f1 for value, totals in slices.items()}
            for place, name in enumerate(names)
        ]
    return Table(
        f"{board.task}: F1 by {by}", records, fields, [*caveats(board), f"Signature: {board.signature}"], shown
    )


def item_table(board: Board) -> Table:
    """Precision and coverage for every item and system."""
    fields = [Field("item"), Field("system"), *METRICS, *COUNTS]
    return Table(f"{board.task}: by item", _records(board, "item", sliced(board, "item")), fields)


def _records(board: Board, by: str, slices: dict[str, list[Totals]]) -> list[Record]:
    return [
        {"task": board.task, "system": standing.entry.system, by: value, **own.as_dict()}
        for value, totals in slices.items()
        for standing, own in zip(board.standings, totals, strict=True)
    ]
