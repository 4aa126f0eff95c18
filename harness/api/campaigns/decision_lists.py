"""Martinez and Agirre's five experiments, beside the shared task of 2001."""

import tomllib
from pathlib import Path
from typing import Any

from senseval.api.run import run
from senseval.reports.cells import amount, percent
from senseval.reports.report import Report
from senseval.reports.tables import Field, Record, Table
from senseval.runs.board import Board, Standing
from senseval.scorers.metrics import Score
from senseval.systems.decision_list.lists import BestDecisionList
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import load
from senseval.tasks.util.errors import SystemFailure
lazy from senseval.reports.plots.canvas import save, styled
lazy from senseval.reports.plots.coverage import coverage_plot
lazy from senseval.reports.plots.leaderboard import leaderboard_plot

Experiment = dict[str, Any]
_NAMES = [Field("task"), Field("system")]


def paper_report(seed: int, jobs: int | None) -> Report:
    """The tables `experiments`, `agreement`, `ranks` and `kept-types`, scored as the organisers did."""
    experiments = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["experiment"]
    boards = {}
    for task in dict.fromkeys(experiment["task"] for experiment in experiments):
        systems = [experiment["system"] for experiment in experiments if experiment["task"] == task]
        result = run(task, systems, rule="senseval2", published=True, seed=seed, jobs=jobs)
        if result.failures:
            raise SystemFailure(str(result.failures[0]))
        boards[task] = result.boards[0]
    done = [(experiment, boards[experiment["task"]]) for experiment in experiments]
    selecting = [experiment["task"] for experiment in experiments if experiment["system"] == "dlist-best"]
    tables = {
        "experiments": Table(
            "The paper's five experiments (fine-grained, senseval2 rule, percent)",
            [record for pair in done for record in _figures(*pair)],
            [
                *_NAMES,
                Field("source"),
                Field("precision", percent),
                Field("recall", percent),
                Field("coverage", percent),
            ],
        ),
        "agreement": Table(
            "How often we give the authors' answer",
            [_agreement(*pair) for pair in done],
            [*_NAMES, Field("both_answer", amount), Field("same_answer", percent), Field("same_decision", percent)],
            [
                "Same answer: where both answer, ours is among the authors' senses. "
                "Same decision: that, or both abstain, over all instances."
            ],
        ),
        "ranks": Table(
            "Ranks by precision / by recall",
            [_ranks(*pair) for pair in done],
            [*_NAMES, Field("paper"), Field("archived", heading="archived answers"), Field("ours")],
            [
                "Baselines and superseded runs are left out; in the lexical samples, so are unsupervised systems. "
                "Our run takes the place of the authors'."
            ],
        ),
        "kept-types": Table(
            "The feature types that dlist-best kept",
            [record for task in selecting for record in _kept_types(task, seed)],
            [Field("task"), Field("item"), Field("kept", amount), Field("types")],
        ),
    }

    def write_plots(folder: Path) -> None:
        with styled():
            for task, board in boards.items():
                save(leaderboard_plot(board), folder / task / "leaderboard")
                save(coverage_plot(board), folder / task / "precision-coverage")

    return Report(tables, write_plots)


def _pair(experiment: Experiment, board: Board) -> tuple[Score, Score]:
    """The authors' archived answers, and ours."""
    scores = {standing.entry.system: standing.score for standing in board.standings}
    return scores[experiment["entry"]], scores[experiment["system"]]


def _names(experiment: Experiment) -> Record:
    return {"task": experiment["task"], "system": experiment["system"]}


def _figures(experiment: Experiment, board: Board) -> list[Record]:
    published = {"precision": experiment["precision"] / 100, "recall": None, "coverage": experiment["coverage"] / 100}
    records = [_names(experiment) | {"source": "paper", **published, "signature": None}]
    for source, score in zip(("archived answers", "ours"), _pair(experiment, board), strict=True):
        figures = {"precision": score.precision, "recall": score.recall, "coverage": score.coverage}
        records.append(_names(experiment) | {"source": source, **figures, "signature": board.signature})
    return records


def _agreement(experiment: Experiment, board: Board) -> Record:
    theirs, ours = (
        [{sense for sense, _, _ in score.outcomes[code].answered} for code in score.codes]
        for score in _pair(experiment, board)
    )
    both = [own <= other for own, other in zip(ours, theirs, strict=True) if own and other]
    neither = sum(not own and not other for own, other in zip(ours, theirs, strict=True))
    shares = {"same_answer": sum(both) / len(both), "same_decision": (sum(both) + neither) / len(ours)}
    return _names(experiment) | {"both_answer": len(both)} | shares


def _ranks(experiment: Experiment, board: Board) -> Record:
    superseded = {entry.name for entry in find_task(board.task).published if entry.superseded}

    def is_rival(standing: Standing) -> bool:
        entry = standing.entry
        counts = entry.kind != "baseline" if board.metadata.running_text else entry.kind == "supervised"
        return entry.published and counts and entry.system not in {experiment["entry"], *superseded}

    rivals = [standing.score for standing in board.standings if is_rival(standing)]

    def ranks(score: Score) -> list[int]:
        by_precision = 1 + sum((rival.precision or 0) > (score.precision or 0) for rival in rivals)
        return [by_precision, 1 + sum(rival.recall > score.recall for rival in rivals), len(rivals) + 1]

    archived, ours = _pair(experiment, board)
    found = {"paper": experiment["ranks"], "archived": ranks(archived), "ours": ranks(ours)}
    return _names(experiment) | {source: "{} / {} of {}".format(*places) for source, places in found.items()}


def _kept_types(task: str, seed: int) -> list[Record]:
    split = Evaluation.of(load(find_task(task)), seed).splits[0]
    system = BestDecisionList(seed=seed)
    records = []
    for batch in system.batches(split.train, split.test.items.values):
        for item, kept in zip(batch.items, system.kept_types(batch), strict=True):
            names = [name for name, is_kept in zip(batch.type_names, kept, strict=True) if is_kept]
            types = "all" if kept.all() else " ".join(names) or "none"
            records.append({"task": task, "item": item.name, "kept": len(names), "types": types})
    return sorted(records, key=lambda record: str(record["item"]))
