"""Scores by slice: part of speech, item, source, polysemy, training data, and how common the gold sense is."""

import re
import statistics

from senseval.reports.cells import amount, mean_and_sd
from senseval.reports.leaderboard import caveats
from senseval.reports.tables import COUNTS, METRICS, Field, Record, Table
from senseval.runs.board import Board, Standing
from senseval.runs.metadata import FREQUENCIES
from senseval.runs.slice_names import SLICES
from senseval.scorers.metrics import Totals
from senseval.tasks.util.arrays import Column, Ints, groups
from senseval.tasks.util.errors import UsageError, unknown

OUTSIDE = "(not in the key)"
_USUAL_ORDER = ("noun", "verb", "adjective", "adverb", *FREQUENCIES)


def slice_rows(board: Board, by: str) -> dict[str, Ints]:
    """The instances that have each value of a slice."""
    column = _column(board, by)
    rows = groups(column.codes)
    return {column.values[code] or "unknown": rows[code] for code in _in_order(column)}


def sliced(board: Board, by: str, standings: list[Standing] | None = None) -> dict[str, list[Totals]]:
    """For each value of the slice, each standing's totals. They add up to the leaderboard's."""
    column, totals = _column(board, by), [standing.sums for standing in standings or board.standings]
    per_system = [sums.by(column.codes).totals() for sums in totals]
    slices = {column.values[code] or "unknown": [own[code] for own in per_system] for code in _in_order(column)}
    if any(sums.stray for sums in totals):
        slices[OUTSIDE] = [Totals(0.0, sums.stray, 0) for sums in totals]
    return slices


def _column(board: Board, by: str) -> Column[str]:
    if by not in SLICES:
        raise unknown("slice", by, SLICES)
    columns = board.columns if by in board.columns else board.all_columns
    if by not in columns:
        raise UsageError(f"slicing by {by} needs the task's corpus, and only its key was given")
    return columns[by]


def _in_order(column: Column[str]) -> list[int]:
    return sorted(range(len(column.values)), key=lambda code: _natural(column.values[code]))


def _natural(value: str) -> tuple[int, str]:
    """Bins go by their numbers, and parts of speech and frequencies in their usual order."""
    if value in _USUAL_ORDER:
        return _USUAL_ORDER.index(value), value
    number = re.match(r"[0-9]{1,9}", value)
    return int(number[0]) if number else 10**9, value


def slice_table(board: Board, by: str) -> Table:
    """People see F1 in a grid, with its longer side down the page."""
    slices, names = sliced(board, by), [standing.entry.system for standing in board.standings]
    spreads = _spreads(board, by)

    def cell(name: str, value: str, place: int) -> Record:
        totals = slices[value][place]
        mean, sd = spreads.get((value, names[place]), (totals.f1, None))
        is_blank = not totals.total or not (totals.attempted or mean)
        return {name: None if is_blank else mean_and_sd(mean, sd), f"{name} order": mean}

    shown: list[Record] = []
    if len(slices) > len(names):
        fields = [Field("label", heading=by), Field("size", amount, "instances")]
        fields += [Field(str(place), str, name, f"{place} order") for place, name in enumerate(names)]
        for value, totals in slices.items():
            shown.append({"label": value, "size": totals[0].total})
            for place in range(len(names)):
                shown[-1] |= cell(str(place), value, place)
    else:
        fields = [Field("label", heading="system")]
        fields += [
            Field(f"_{value}", str, f"{value} ({own[0].total:,})", f"_{value} order") for value, own in slices.items()
        ]
        for place, name in enumerate(names):
            shown.append({"label": name})
            for value in slices:
                shown[-1] |= cell(f"_{value}", value, place)
    records = [record | {"slice": by} for record in _records(board, by, slices)]
    for record in records if spreads else ():
        record["f1_mean"], record["f1_sd"] = spreads.get((record[by], record["system"]), (None, None))
    notes = ["A dash means that nothing was answered."] if any(None in row.values() for row in shown) else []
    notes += [*caveats(board), f"Signature: {board.signature}"]
    return Table(f"{board.task}: F1 by {by}", records, fields, notes, shown)


def _spreads(board: Board, by: str) -> dict[tuple[str, str], tuple[float, float]]:
    """By value and system: the mean and standard deviation of F1, for the systems that have several seeds."""
    spreads = {}
    for standing in (standing for standing in board.standings if len(standing.scores) > 1):
        seeds = [Standing(standing.entry, [score]) for score in standing.scores]
        for value, totals in sliced(board, by, seeds).items():
            f1 = [own.f1 for own in totals]
            spreads[value, standing.entry.system] = statistics.fmean(f1), statistics.stdev(f1)
    return spreads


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
