"""The table of paired tests, for a whole task or within each of its slices."""

from itertools import combinations

from senseval.reports.cells import amount, decimal, p_value, percent
from senseval.reports.leaderboard import caveats
from senseval.reports.slices import slice_rows
from senseval.reports.tables import Field, Record, Table
from senseval.runs.board import Board
from senseval.scorers.statistics.comparison import Comparison
from senseval.scorers.statistics.significance import at_limit, corrected_at_limit, holm
from senseval.tasks.util.arrays import Flags, Floats, Ints

_FIELDS = (
    Field("first"),
    Field("second"),
    Field("f1_difference", percent, "F1 difference"),
    Field("p_shown", str, "p", order="p"),
    Field("p_holm_shown", str, "Holm", order="p_holm"),
    Field("only_first", amount),
    Field("only_second", amount),
    Field("mcnemar_p", decimal, "McNemar p"),
    Field("mcnemar_p_holm", decimal, "Holm"),
)
_METHOD = "< marks the least that it can show. McNemar: exact test of recall by instance."


def pairs_table(board: Board, by: str | None = None) -> Table:
    comparison = board.comparison
    if by is None:
        records, fields = _records(board, comparison, {}), list(_FIELDS)
        notes = [f"p: paired randomisation test of F1 by {comparison.resampled_unit}; {_METHOD}", *comparison.scope]
    else:
        records, fields = [], [Field(by), Field("unit"), *_FIELDS]
        for value, rows in slice_rows(board, by).items():
            records += _records(board, comparison.within(rows), {"slice": by, by: value})
        notes = [
            f"p: paired randomisation test of F1 by the unit shown; {_METHOD}",
            "Holm's correction is over the pairs of one slice. A test by a finer unit holds for that slice only.",
        ]
    shown = [
        record | {f"{name}_shown": p_value(record[name], record[f"{name}_is_bound"]) for name in ("p", "p_holm")}
        for record in records
    ]
    title = f"{board.task}: paired tests" + (f" by {by}" if by else "")
    return Table(title, records, fields, [*notes, *caveats(board), f"Signature: {board.signature}"], shown)


def _records(board: Board, comparison: Comparison, place: Record) -> list[Record]:
    wins, mcnemar = comparison.mcnemar
    columns: dict[str, Floats | Ints | Flags] = {
        "f1_difference": comparison.f1[:, None] - comparison.f1,
        "only_first": wins,
        "only_second": wins.T,
        "p": comparison.randomisation,
        "mcnemar_p": mcnemar,
        "p_holm": holm(comparison.randomisation),
        "mcnemar_p_holm": holm(mcnemar),
        "p_is_bound": at_limit(comparison.randomisation),
        "p_holm_is_bound": corrected_at_limit(comparison.randomisation),
    }
    records = []
    for (first, one), (second, other) in combinations(enumerate(board.standings), 2):
        record = {"task": board.task, **place, "first": one.entry.system, "second": other.entry.system}
        record |= {name: table.item(first, second) for name, table in columns.items()}
        records.append(record | {"unit": comparison.resampled_unit})
    return records
