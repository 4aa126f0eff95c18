"""A campaign's tables, from its archived answers and its keys alone, beside the official figures."""

from dataclasses import replace
from typing import NamedTuple

from senseval.benchmark import Benchmark
from senseval.reports.cells import amount, percent
from senseval.reports.leaderboard import caveats, source_fields, source_text
from senseval.reports.report import Report
from senseval.reports.tables import METRICS, Field, Record, Table
from senseval.runs.board import Board, Standing
from senseval.submissions.published import published_board
from senseval.tasks.catalogue.lookup import find_task, task_names
from senseval.tasks.definition import Task
from senseval.tasks.keys.key_format import Granularity, RuleName


class Campaign(NamedTuple):
    name_starts: tuple[str, ...]
    """How its tasks' names begin."""
    official: str
    """Where its official figures come from."""


CAMPAIGNS = {
    "senseval2": Campaign(("senseval2-",), "the organisers' logs"),
    "semeval2007": Campaign(("semeval2007-",), "the task's paper"),
    "modern": Campaign(("unified-all", "hard-", "lexen"), "the figure usually cited for the system"),
}
# These tasks are scored by scorer2 in the catalogue, but their official tables came from the script of 2001.
_SCORED_BY_SCRIPT = (
    "senseval2-basque-lexical",
    "senseval2-english-all-words",
    "senseval2-english-lexical",
    "senseval2-spanish-lexical",
)
_OFFICIAL_FIELDS = (
    Field("official_precision", percent, "official P"),
    Field("official_recall", percent, "official R"),
    Field("official_f1", percent, "official F1"),
    Field("difference", lambda change: f"{100 * change:+.1f}" if abs(change) >= 0.0005 else "0.0"),
)


def campaign_report(campaign: Campaign) -> Report:
    """A table for each task, and for each further granularity that has official figures."""
    tables = {}
    for task in (find_task(name) for name in task_names() if name.startswith(campaign.name_starts)):
        if task.name in _SCORED_BY_SCRIPT:
            task = replace(task, rule=RuleName.SENSEVAL2)
        for level in _levels(task):
            board = published_board(Benchmark.of_key(task, level))
            tables[task.name if level is Granularity.FINE else f"{task.name}-{level}"] = _table(board, task, campaign)
    return Report(tables, lambda folder: None)


def _levels(task: Task) -> list[Granularity]:
    levels = {Granularity.FINE} if task.published else set()
    if task.sensemap:
        levels.update(level for system in task.published for level in system.official)
    return [level for level in Granularity if level in levels]


def _table(board: Board, task: Task, campaign: Campaign) -> Table:
    superseded = {system.name for system in task.published if system.superseded}
    # Baselines and superseded runs were not ranked.
    rivals = [one for one in board.standings if one.entry.kind != "baseline" and one.entry.system not in superseded]
    records = [_record(standing, rivals, board) for standing in board.standings]
    fields = [Field("rank", amount), Field("system"), Field("kind"), *METRICS]
    official = [column for column in _OFFICIAL_FIELDS if any(row[column.name] is not None for row in records)]
    notes = ["Percentages. Baselines and superseded runs have no rank."]
    if official:
        notes[0] += f" Official: {campaign.official}, where at hand. Difference: our F1 less the official one."
    notes += [*caveats(board), f"Signature: {board.scorer.signature}"]
    title = f"{task.name}: {len(board.scorer.ids):,} instances, {board.criteria.granularity}-grained"
    return Table(title, records, [*fields, *official, Field("source")], notes)


def _record(standing: Standing, rivals: list[Standing], board: Board) -> Record:
    entry, score, official = standing.entry, standing.score, standing.entry.official
    return {
        "task": board.task,
        "granularity": board.criteria.granularity,
        "rank": 1 + sum(rival.score.f1 > score.f1 + 1e-12 for rival in rivals) if standing in rivals else None,
        "system": entry.system,
        "kind": entry.kind,
        **score.totals.as_dict(),
        "official_precision": official and official.precision,
        "official_recall": official and official.recall,
        "official_f1": official and official.f1,
        "difference": official and round(score.f1 - official.f1, 6),
        "source": entry.source and source_text(entry.source),
        **source_fields(entry.source, board),
        "signature": board.scorer.signature,
    }
