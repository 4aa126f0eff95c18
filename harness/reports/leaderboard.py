"""The leaderboard, and the table of paired tests."""

import statistics
from itertools import combinations, groupby

import numpy as np

from senseval.reports.tables import METRICS, Field, Record, Table, amount, decimal, percent
from senseval.runs.board import Board, Standing
from senseval.scorers.metrics import Totals
from senseval.scorers.statistics.significance import ALPHA, holm
from senseval.tasks.util.errors import counted

_NO_SCORE = dict.fromkeys(Totals(0, 0, 0).as_dict())


def leaderboard_table(board: Board, paths: dict[str, str] | None = None) -> Table:
    """`paths` gives the systems' answer files."""
    paths = paths or {}
    if board.key is None:
        records = [
            {
                "task": board.task,
                "system": entry.system,
                **_NO_SCORE,
                "signature": None,
                "answers": paths.get(entry.system),
            }
            for entry in board.entries
        ]
        return Table(
            board.task, records, [Field("system"), Field("answers")], ["The task has no key, so nothing is scored."]
        )
    if not board.entries:
        return Table(board.task, [], [Field("system"), *METRICS])
    records = [_record(board, place, paths) for place in range(len(board.standings))]
    shown = [record | _display(record, board, place) for place, record in enumerate(records)]
    optional = [
        Field("target_precision", percent, "target"),
        Field("spread", str, "F1 mean ± sd"),
        Field("official", str, "official P/R"),
    ]
    fields = [Field("place", str, "#"), Field("system"), Field("marks", heading="kind"), *METRICS]
    fields += [Field("interval", str, "95% CI"), *[Field("macro_f1", percent, "macro F1")] * (board.rule == "unified")]
    fields += [column for column in optional if any(row[column.name] is not None for row in shown)]
    fields += [Field("ranks", heading="rank"), Field("beaten", heading="beats")]
    fields += [Field("resources")] * any(record["resources"] for record in records)
    title = (
        f"{board.task}: {counted(len(board.scorer.ids), 'instance')}, {board.split} split, {board.granularity}-grained"
    )
    return Table(title, records, fields, _footnotes(board), shown)


def _record(board: Board, place: int, paths: dict[str, str]) -> Record:
    standing, names = board.standings[place], [standing.entry.system for standing in board.standings]
    entry, curve, repeats = standing.entry, board.curves[place], _repeats(standing, board)
    return {
        "task": board.task,
        "system": entry.system,
        **standing.score.totals.as_dict(),
        "signature": board.signature,
        "answers": paths.get(entry.system),
        "kind": entry.kind,
        "published": entry.published,
        "resources": entry.resources,
        "macro_f1": standing.score.macro_f1,
        "f1_low": board.intervals[place][0],
        "f1_high": board.intervals[place][1],
        "best_rank": 1 + int(board.beats[:, place].sum()),
        "worst_rank": len(names) - int(board.beats[place].sum()),
        "beats": [names[other] for other in np.flatnonzero(board.beats[place])],
        "p_values": {
            name: float(p) for name, p in zip(names, board.p_values[place], strict=True) if name != entry.system
        },
        "f1_mean": statistics.fmean(repeats) if repeats else None,
        "f1_sd": statistics.stdev(repeats) if repeats else None,
        "target_precision": entry.dial.target if entry.dial else None,
        "curve_area": curve.area if curve else None,
        "backed_off": entry.backed_off,
        "outside_inventory": entry.outside_inventory,
        "official_precision": entry.official.precision if entry.official else None,
        "official_recall": entry.official.recall if entry.official else None,
        "oracle": board.oracle,
    }


def _repeats(standing: Standing, board: Board) -> list[float]:
    """F1 for each seed, or else for each fold."""
    if len(standing.entry.f1_by_seed) > 1:
        return standing.entry.f1_by_seed
    folds = board.facts.columns.get("fold")
    return (
        [totals.f1 for totals in standing.sums.by(folds.codes).totals()]
        if folds and board.split.endswith("fold")
        else []
    )


def _display(record: Record, board: Board, place: int) -> Record:
    def pair(*names: str) -> str:
        return "/".join(percent(record[name] or 0) for name in names)

    official = pair("official_precision", "official_recall") if record["official_recall"] is not None else None
    return {
        "place": place + 1,
        "marks": ", ".join(filter(None, ("published" * record["published"], record["kind"]))),
        "interval": f"{percent(record['f1_low'])}-{percent(record['f1_high'])}",
        "ranks": _spans(range(record["best_rank"], record["worst_rank"] + 1)),
        "beaten": _spans((np.flatnonzero(board.beats[place]) + 1).tolist()),
        "spread": None if record["f1_sd"] is None else f"{percent(record['f1_mean'])} ± {percent(record['f1_sd'])}",
        "official": None if official == pair("precision", "recall") else official,
    }


def _spans(numbers: list[int] | range) -> str:
    """2, 3, 4, 7 as `2-4,7`."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _footnotes(board: Board) -> list[str]:
    unit, reason = board.resampling
    test = (
        "exact McNemar tests of recall by instance" if board.test == "mcnemar" else "paired randomisation tests of F1"
    )
    notes = [f"Percentages. CI: bootstrap of F1 by {unit}{reason}. Beats, rank: {test}, Holm-corrected, p < {ALPHA}."]
    bounds = [f"Oracle over these systems: recall {percent(board.oracle)}."] * (len(board.entries) > 1)
    bounds += [f"Ceiling (annotators' agreement): {percent(board.ceiling)}."] if board.ceiling else []
    return notes + [" ".join(bounds)] * bool(bounds) + [f"Signature: {board.signature}"]


def pairs_table(board: Board) -> Table:
    wins, mcnemar = board.mcnemar
    tests = {"p": board.randomisation, "mcnemar_p": mcnemar}
    tests |= {f"{name}_holm": holm(p_values) for name, p_values in tests.items()}
    records = [
        {"task": board.task, "first": one.entry.system, "second": other.entry.system}
        | {"f1_difference": one.score.f1 - other.score.f1}
        | {"only_first": int(wins[first, second]), "only_second": int(wins[second, first])}
        | {name: float(p_values[first, second]) for name, p_values in tests.items()}
        for (first, one), (second, other) in combinations(enumerate(board.standings), 2)
    ]
    fields = [Field("first"), Field("second"), Field("f1_difference", percent, "F1 difference"), Field("p", decimal)]
    fields += [Field("p_holm", decimal, "Holm"), Field("only_first", amount), Field("only_second", amount)]
    fields += [Field("mcnemar_p", decimal, "McNemar p"), Field("mcnemar_p_holm", decimal, "Holm")]
    note = f"p: paired randomisation test of F1 by {board.resampling[0]}. McNemar: exact test of recall by instance."
    return Table(f"{board.task}: paired tests", records, fields, [note, f"Signature: {board.signature}"])
