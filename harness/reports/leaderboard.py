"""The leaderboard."""

import statistics
from collections.abc import Sequence

import numpy as np

from senseval.reports.cells import amount, mean_and_sd, percent
from senseval.reports.tables import METRICS, Field, Record, Table
from senseval.runs.board import Board, Failure, Reported, Source
from senseval.scorers.metrics import Totals
from senseval.scorers.statistics.significance import ALPHA
from senseval.tasks.catalogue.references import short_citation
from senseval.tasks.published import Provenance
from senseval.tasks.util.errors import counted

_NO_SCORE = dict.fromkeys([*Totals(0, 0, 0).as_dict(), "invalid"])
_OPTIONAL_FIELDS = (
    Field("invalid_answers", amount, "invalid", order="invalid"),
    Field("target_precision", percent, "target"),
    Field("cost_per_thousand", lambda cost: f"{cost:,.2f}" if cost >= 1 else f"{cost:.3g}", "cost per 1,000"),
    Field("spread", str, "F1 mean ± sd", order="f1_mean"),
    Field("official", str, "official P/R", order="official_precision"),
    Field("paper", str, "paper's F1", order="official_f1"),
)


def leaderboard_table(board: Board, paths: dict[str, str] | None = None, failures: Sequence[Failure] = ()) -> Table:
    """`paths` gives the systems' answer files."""
    paths = paths or {}
    if board.key is None:
        return _unscored_table(board, paths)
    unscored = [
        {"task": one.task, "system": one.system, "cause": one.cause} for one in failures if one.task == board.task
    ]
    if not board.entries and not board.reported:
        return Table(board.task, [], [Field("system"), *METRICS], unscored=unscored)
    records = [_record(board, place, paths) for place in range(len(board.standings))]
    shown = [record | _display(record, board, place) for place, record in enumerate(records)]
    for row in board.reported:
        place = sum(record["f1"] >= row.figures.f1 for record in records)
        records.insert(place, _reported_record(row, board))
        shown.insert(place, records[place] | {"marks": _marks("reported", row.kind), "basis": source_text(row.source)})
    size = counted(len(board.scorer.ids), "instance")
    level = f" ({board.criteria.labels.name})" if board.criteria.labels else ""
    title = f"{board.task}: {size}, {board.scheme} split, {board.criteria.granularity}-grained{level}"
    return Table(title, records, _fields(board, shown), _footnotes(board), shown, unscored)


def _unscored_table(board: Board, paths: dict[str, str]) -> Table:
    records = [
        {"task": board.task, "system": entry.system, **_NO_SCORE, "signature": None, "answers": paths.get(entry.system)}
        for entry in board.entries
    ]
    return Table(
        board.task, records, [Field("system"), Field("answers")], ["The task has no key, so nothing is scored."]
    )


def _fields(board: Board, rows: list[Record]) -> list[Field]:
    fields = [Field("place", str, "#"), Field("system"), Field("marks", heading="kind", is_printed=False), *METRICS]
    fields.append(Field("interval", str, "95% CI", order="f1_low"))
    if board.criteria.rule.reports_macro_f1:
        fields.append(Field("macro_f1", percent, "macro F1"))
    fields += [column for column in _OPTIONAL_FIELDS if any(row.get(column.name) is not None for row in rows)]
    fields += [
        Field("ranks", heading="rank", order="best_rank"),
        Field("beaten", heading="beats", order="beaten_count"),
    ]
    if any(row["basis"] for row in rows):
        has_sources = any(row["provenance"] for row in rows)
        fields.append(Field("basis", heading="resources or source" if has_sources else "resources", is_printed=False))
    return fields


def _record(board: Board, place: int, paths: dict[str, str]) -> Record:
    standing, names = board.standings[place], [standing.entry.system for standing in board.standings]
    entry, curve, repeats = standing.entry, board.curves[place], board.repeated_f1(standing)
    return {
        "task": board.task,
        "system": entry.system,
        **standing.figures(),
        "signature": board.signature,
        "answers": paths.get(entry.system),
        "kind": entry.kind,
        "published": entry.published,
        "resources": entry.resources,
        "macro_f1": statistics.fmean(score.macro_f1 for score in standing.scores),
        "f1_low": board.comparison.intervals[place][0],
        "f1_high": board.comparison.intervals[place][1],
        "best_rank": 1 + int(board.comparison.beats[:, place].sum()),
        "worst_rank": len(names) - int(board.comparison.beats[place].sum()),
        "beats": [names[other] for other in np.flatnonzero(board.comparison.beats[place])],
        "p_values": {
            name: float(p)
            for name, p in zip(names, board.comparison.p_values[place], strict=True)
            if name != entry.system
        },
        "p_is_bound": [names[other] for other in np.flatnonzero(board.comparison.p_is_bound[place])],
        "f1_mean": statistics.fmean(repeats) if repeats else None,
        "f1_sd": statistics.stdev(repeats) if repeats else None,
        "target_precision": entry.dial.target if entry.dial else None,
        "curve_area": curve.area if curve else None,
        **({} if entry.cost_per_thousand is None else {"cost_per_thousand": entry.cost_per_thousand}),
        "backed_off": entry.backed_off,
        "invalid": entry.invalid,
        "official_precision": entry.official.precision if entry.official else None,
        "official_recall": entry.official.recall if entry.official else None,
        "official_f1": entry.official.f1 if entry.official else None,
        "oracle": board.oracle,
        **source_fields(entry.source, board),
    }


def _reported_record(row: Reported, board: Board) -> Record:
    names = {"task": board.task, "system": row.system}
    rest = {"signature": None, "answers": None, "kind": row.kind, "published": True}
    return names | _NO_SCORE | row.figures._asdict() | rest | source_fields(row.source, board)


def source_fields(source: Source | None, board: Board) -> Record:
    return {
        "reported": bool(source and source.provenance is Provenance.REPORTED),
        "provenance": source and source.provenance,
        "year": source and source.year,
        "reference": source and short_citation(source.reference),
        "caveat": board.caveat,
    }


def source_text(source: Source) -> str:
    citation = short_citation(source.reference)
    year = "" if citation.endswith(str(source.year)) else str(source.year or "")
    return "; ".join(filter(None, [source.provenance, year, citation]))


def _marks(*marks: str) -> str:
    return ", ".join(filter(None, marks))


def _display(record: Record, board: Board, place: int) -> Record:
    def pair(*names: str) -> str:
        return "/".join(percent(record[name] or 0) for name in names)

    official = pair("official_precision", "official_recall") if record["official_recall"] is not None else None
    entry = board.standings[place].entry
    paper = percent(entry.official.f1) if entry.official and official is None else None
    return {
        "place": place + 1,
        "invalid_answers": entry.invalid or None,
        "marks": _marks("published" if entry.published else "", entry.kind),
        "basis": source_text(entry.source) if entry.source else entry.resources,
        "paper": None if paper == percent(record["f1"]) else paper,
        "interval": f"{percent(record['f1_low'])}-{percent(record['f1_high'])}",
        "ranks": _spans(range(record["best_rank"], record["worst_rank"] + 1)),
        "beaten": _spans((np.flatnonzero(board.comparison.beats[place]) + 1).tolist()),
        "beaten_count": len(record["beats"]),
        "spread": None if record["f1_sd"] is None else mean_and_sd(record["f1_mean"], record["f1_sd"]),
        "official": None if official == pair("precision", "recall") else official,
    }


def _spans(numbers: list[int] | range) -> str:
    """2, 3, 4, 7 as `2-4,7`."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _footnotes(board: Board) -> list[str]:
    intervals = f"CI: bootstrap of F1 by {board.comparison.resampled_unit}{board.comparison.why_that_unit}."
    notes = [
        f"Percentages. {intervals} Beats, rank: {board.test.description}, Holm-corrected, p < {ALPHA}.",
        *board.comparison.scope,
    ]
    bounds = []
    if len(board.entries) > 1:
        bounds.append(f"Oracle over these systems: recall {percent(board.oracle)}.")
    if board.ceiling:
        bounds.append(f"Ceiling (annotators' agreement): {percent(board.ceiling)}.")
    if bounds:
        notes.append(" ".join(bounds))
    if any(len(standing.totals) > 1 for standing in board.standings):
        notes.append("A system with several seeds shows their mean, and its interval and tests allow for their spread.")
    notes += [f"{line}." for line in board.shortfalls]
    if board.reported:
        notes.append("A reported row is a figure from a paper. It has no answers here, and so no interval or test.")
    return [*notes, *caveats(board), f"Signature: {board.signature}"]


def caveats(board: Board) -> list[str]:
    """What any table of the board's scores must say."""
    notes = list(filter(None, [board.caveat and f"{board.caveat}.", board.scheme.method]))
    if board.scheme.limit:
        notes.append(f"These scores are of a sample of {counted(board.scheme.limit, 'instance')}, not the whole test.")
    if labels := board.criteria.labels:
        notes.append(f"An answer is right if it shares a label ({labels.name}) with a gold sense.")
        if bare := sum(not any(map(labels.has_label, gold.split(" "))) for gold in board.scorer.gold):
            notes[-1] += f" The gold of {counted(bare, 'instance')} has no label, and only its own synset matches."
    return notes
