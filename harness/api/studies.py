"""Sweeps, learning curves and ablations. They cross-validate on training data unless told to use the test set."""

import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from senseval.api.arguments import TaskLike, choose_tasks, listed
from senseval.benchmark import Benchmark, require_columns
from senseval.execution.entries import run_systems
from senseval.execution.jobs import Scheduler
from senseval.execution.needs import runnable
from senseval.reports.cells import amount, percent
from senseval.reports.leaderboard import leaderboard_table
from senseval.reports.report import Report
from senseval.reports.tables import METRICS, Field, Record, Table
from senseval.runs.assembly import empty_board, with_entries
from senseval.runs.board import Board, Entry
from senseval.systems.features.system import FeatureSystem
from senseval.systems.recipe import Recipe
from senseval.systems.spec import Spec
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import load
from senseval.tasks.splits import Split, thinned
from senseval.tasks.util.errors import SystemFailure, UsageError
from senseval.tasks.util.files import StrPath
lazy from senseval.execution.ablation import AblationScheduler
lazy from senseval.reports.plots import canvas, studies

FRACTIONS = (0.1, 0.2, 0.4, 0.6, 0.8, 1.0)
_KEPT = ("task", "system", "precision", "recall", "coverage", "f1", "f1_low", "f1_high", "f1_sd", "signature")
_SPREAD = [Field("f1_low", percent, "CI low"), Field("f1_high", percent, "CI high")]


def _prepare(
    task: TaskLike,
    folds: int = 5,
    on_test: bool = False,
    limit: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    granularity: str | None = None,
    rule: str | None = None,
    sensemap: StrPath | None = None,
) -> tuple[Benchmark, Evaluation, Scheduler]:
    """One task, split once, on which many variants of a system are run."""
    loaded = load(choose_tasks(task, rule=rule, sensemap=sensemap)[0])
    whole = Evaluation.of(loaded, seed) if on_test else Evaluation.within_training(loaded, seed, folds)
    if whole.key is None:
        raise UsageError(f"the task {loaded.task.name} has no test key")
    evaluation = whole.limited(limit, seed)
    benchmark = Benchmark.of(evaluation, granularity)
    require_columns([benchmark])
    return benchmark, evaluation, Scheduler(jobs, scheduler)


def _records(
    systems: Sequence[object], benchmark: Benchmark, evaluations: list[Evaluation], scheduler: Scheduler
) -> list[list[Record]]:
    """For each evaluation, each system's scores. The evaluations differ in their training data alone."""
    recipes = runnable(map(Recipe.of, systems), evaluations[0].loaded)
    benchmarks = [replace(benchmark, evaluation=one) for one in evaluations]
    ((entries, failures),) = run_systems([(recipes, benchmarks)], scheduler)
    if failures:
        raise UsageError(str(failures[0])) if failures[0].misused else SystemFailure(str(failures[0]))
    board = empty_board(benchmark)
    return [[_record(board, entry) for entry in own] for own in entries]


def _report(
    name: str, evaluation: Evaluation, records: list[Record], fields: list[Field], draw: Callable[[Any, str], Any]
) -> Report:
    scheme = evaluation.scheme
    method = f"{scheme} cross-validation on training data" if scheme.folds else "the test set"
    if scheme.limit:
        method = f"a sample of {scheme.limit:,} from {method}"
    title = f"{evaluation.loaded.task.name}: {name.replace('-', ' ')}"
    table = Table(f"{title}, on {method}", records, fields, [f"Signature: {records[0]['signature']}"])

    def write_plot(folder: Path) -> None:
        with canvas.styled():
            canvas.save(draw(studies, title), folder / name)

    return Report({name: table}, write_plot)


def _record(board: Board, entry: Entry) -> Record:
    record = leaderboard_table(with_entries(board, [entry])).records[0]
    return {name: record[name] for name in _KEPT}


def sweep(task: TaskLike, system: str, vary: Mapping[str, Sequence[object]], **settings: Any) -> Report:
    """Every combination of some options' values. `settings` are the command's other options."""
    if not vary or not all(vary.values()):
        raise UsageError("say what to vary, as in --vary threshold=0.7,0.8,0.9")
    grid = [dict(zip(vary, map(str, values), strict=True)) for values in itertools.product(*vary.values())]
    specs = [str(Spec.parse(system).with_options(**options)) for options in grid]
    for spec in specs:
        Recipe.of(spec)  # A mistyped option is refused before the task loads.
    benchmark, evaluation, scheduler = _prepare(task, **settings)
    # An option may be called `precision`, as a metric is.
    records: list[Record] = [
        record | {f"option_{name}": value for name, value in options.items()}
        for record, options in zip(_records(specs, benchmark, [evaluation], scheduler)[0], grid, strict=True)
    ]
    first, *others = vary
    place = float if all(re.fullmatch(r"\d*\.?\d+", options[first]) for options in grid) else str
    series: dict[str, list[tuple[float | str, float]]] = {}
    for record, options in zip(records, grid, strict=True):
        rest = "".join(f", {name}={options[name]}" for name in others)
        for metric in ("f1",) if others else ("precision", "coverage", "f1"):
            if record[metric] is not None:
                series.setdefault(metric.replace("f1", "F1") + rest, []).append((place(options[first]), record[metric]))
    fields = [*(Field(f"option_{name}", heading=f"{name}=") for name in vary), *METRICS, *_SPREAD]
    return _report(
        "sweep",
        evaluation,
        records,
        fields,
        lambda plots, title: plots.lines_plot(title, f"{first} of {system}", "%", series),
    )


def learning_curve(task: TaskLike, systems: object, fractions: Sequence[float] = FRACTIONS, **settings: Any) -> Report:
    """Scores with growing, nested shares of the training data. `settings` are those of `sweep`."""
    if not fractions or not all(0 < fraction <= 1 for fraction in fractions):
        raise UsageError("fractions must be above 0 and at most 1")
    benchmark, whole, scheduler = _prepare(task, **settings)
    if not len(whole.loaded.examples):
        raise UsageError("a learning curve needs training data in the task's own language, and there is none")
    evaluations = [
        replace(
            whole,
            splits=[Split(thinned(split.labelled, share, whole.seed), split.instances) for split in whole.splits],
            share=share,
        )
        for share in sorted(set(fractions))
    ]
    records: list[Record] = [
        record
        | {"fraction": one.share, "examples": round(float(np.mean([len(split.labelled) for split in one.splits])))}
        for one, own in zip(evaluations, _records(listed(systems), benchmark, evaluations, scheduler), strict=True)
        for record in own
    ]
    series: dict[str, list[tuple[float | str, float]]] = {}
    for record in records:
        series.setdefault(record["system"], []).append((record["examples"], record["f1"]))
    fields = [Field("system"), Field("fraction", amount), Field("examples", amount), *METRICS, *_SPREAD]
    return _report(
        "learning-curve",
        whole,
        records,
        fields,
        lambda plots, title: plots.lines_plot(title, "training examples", "F1 (%)", series),
    )


def ablate(task: TaskLike, system: str, **settings: Any) -> Report:
    """The system without each feature type, and with that type only. `settings` are those of `sweep`."""
    spec, made = Spec.parse(system), Recipe.of(system).make(seed=0)
    if not isinstance(made, FeatureSystem):
        raise UsageError(f"{system} uses no feature set, so there is nothing to ablate")
    benchmark, evaluation, scheduler = _prepare(task, **settings)
    types = [name for name, used in made.feature_types(evaluation.splits[0].instances).items() if used]
    without = [str(spec.with_options(without="+".join(filter(None, (made.without, name))))) for name in types]
    alone_specs = [str(spec.with_options(only=name)) for name in types]
    scheduler = AblationScheduler(scheduler.cores, scheduler.address)
    whole, *rest = _records([system, *without, *alone_specs], benchmark, [evaluation], scheduler)[0]
    ablated = [
        record
        | {"type": name, "f1_change": record["f1"] - whole["f1"]}
        | {f"alone_{metric}": alone[metric] for metric in ("precision", "coverage", "f1")}
        for name, record, alone in zip(types, rest, rest[len(types) :], strict=False)
    ]
    ablated.sort(key=lambda record: record["f1_change"])
    fields = [
        Field("type", heading="without"),
        *METRICS,
        Field("f1_change", lambda change: f"{100 * change:+.2f}", "F1 change"),
    ]
    fields += [Field("alone_precision", percent, "precision alone"), Field("alone_coverage", percent, "coverage alone")]
    records = [whole | {"type": "(nothing)"}, *ablated]
    return _report(
        "ablation",
        evaluation,
        records,
        fields,
        lambda plots, title: plots.ablation_plot(f"{title} of {system}", ablated),
    )
