"""`senseval.run`: systems on tasks, from files to a result."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from senseval.execution.runner import Runner, runnable
from senseval.execution.scheduler import Scheduler
from senseval.runs.board import Board, Entry
from senseval.runs.entries import empty_board, entry_of_file, published_entries, with_entries
from senseval.runs.output_folders import check_usable
from senseval.runs.result import Result
from senseval.scorers.rules import Granularity
from senseval.systems.recipe import COMMON_OPTIONS, Configured, Recipe
from senseval.systems.registry import BUILT_IN, DEFAULT_SYSTEMS
from senseval.tasks.catalogue.lookup import DEFAULT_TASKS, find_task
from senseval.tasks.definition import Data, File, Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import load
from senseval.tasks.util.errors import UsageError, unknown
from senseval.tasks.util.files import StrPath

TaskLike = StrPath | Task


def system(given: object, **options: object) -> Configured:
    """A system object with the options that specs take: `system(MySystem(), precision=0.85, backoff="mfs")`."""
    for option in (option for option in options if option not in COMMON_OPTIONS):
        raise unknown("option", option, COMMON_OPTIONS)
    if isinstance(given, str):
        raise UsageError(f"a spec takes its options in the string, as in '{given}(backoff=mfs)'")
    return Configured(given, options)


def run(
    tasks: "TaskLike | Sequence[TaskLike] | Data | None" = None,
    systems: object = None,
    *,
    train: "Data | None" = None,
    train_key: File | None = None,
    test: "Data | None" = None,
    key: File | None = None,
    sensemap: File | None = None,
    dictionary: File | None = None,
    language: str | None = None,
    rule: str | None = None,
    granularity: Granularity = "fine",
    seed: int = 0,
    seeds: int = 1,
    folds: int | None = None,
    published: bool = False,
    unit: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: StrPath | None = None,
    report: bool = True,
) -> Result:
    """Evaluate systems (specs, objects or answer files) on tasks (names, TOML files, `Task`s or a frame).

    Files given by keyword make a task, or replace those of the named tasks. With `out`, a run folder is
    written. A system that fails is listed in `result.failures`, and the others' results are kept.
    """
    files = {"train": train, "train_key": train_key, "test": test, "key": key, "sensemap": sensemap}
    changes = files | {"dictionary": dictionary, "language": language, "rule": rule}
    chosen = choose_tasks(tasks, {name: value for name, value in changes.items() if value is not None})
    if seeds < 1 or (timeout is not None and timeout <= 0):
        raise UsageError("seeds and timeout must be above 0")
    if published and not any(task.published for task in chosen):
        raise UsageError(f"there are no published answers for {chosen[0].name}")
    if out is not None:
        check_usable(Path(out))
    given = listed(DEFAULT_SYSTEMS if systems is None else systems)
    answer_files = [Path(str(one)) for one in given if _is_answer_file(one)]
    recipes = [Recipe.of(one) for one in given if not _is_answer_file(one)]
    runner = Runner(Scheduler(jobs, scheduler), timeout, single_task=len(chosen) == 1)
    loaded = [load(task) for task in chosen]
    plans = [runnable(recipes, one, leave_out=systems is None) for one in loaded]
    boards = []
    for one, plan in zip(loaded, plans, strict=True):
        evaluations = [Evaluation.of(one, seed + step, folds) for step in range(seeds)]
        board = empty_board(evaluations[0], granularity, unit)
        others = [entry_of_file(path, board, evaluations[0]) for path in answer_files]
        others += published_entries(one.task, board) if published and one.task.published else []
        if not plan and not others:
            raise UsageError(f"no system can run on {one.task.name}: it needs training data or a dictionary")
        by_seed = runner.entries(evaluations, plan)
        entries = by_seed[0] if seeds == 1 else _with_spread(by_seed, evaluations, board)
        boards.append(with_entries(board, entries + others))
    result = Result(boards, runner.failures)
    result.log_notes()
    if out is not None:
        result.save(out, report=report)
    runner.finish()
    return result


def listed(values: object) -> list[object]:
    return list(values) if isinstance(values, list | tuple) else [values]


def _is_answer_file(given: object) -> bool:
    if not isinstance(given, str):
        return isinstance(given, Path)
    return given not in BUILT_IN and not given.endswith(".py") and len(given) < 250 and Path(given).is_file()


def choose_tasks(tasks: object, changes: dict[str, Any]) -> list[Task]:
    if hasattr(tasks, "itertuples"):
        tasks, changes = None, {"train": tasks} | changes
    names = [] if tasks is None else listed(tasks)
    if not names and not changes.keys() & {"train", "test"}:
        if changes.keys() & {"key", "train_key"}:
            raise UsageError("a key needs its corpus: add --test or --train, or name a task")
        names = list(DEFAULT_TASKS)
    chosen = [_with_files(find_task(name), changes) for name in names]  # type: ignore[arg-type]
    if not names:
        corpus = changes.get("test", changes.get("train"))
        name = Path(corpus).name.partition(".")[0] if isinstance(corpus, str | Path) else ""
        chosen = [Task(name=name or "custom", **changes)]
    if len({task.name for task in chosen}) < len(chosen):
        raise UsageError("two tasks have the same name; give each a `name` of its own")
    return chosen


def _with_files(task: Task, changes: dict[str, Any]) -> Task:
    """What the task said of the files that are replaced does not hold for the new ones."""
    if "test" in changes:
        task = replace(task, key=None, published=(), ceiling=None, rule="", held_out=None, train_only="", caveat="")
    if "train" in changes:
        # A held-out test set stays the same part of the task's own corpus.
        task = replace(task, train_key=None, test=task.train if task.held_out else task.test)
    return replace(task, **changes)


def _with_spread(by_seed: list[list[Entry]], evaluations: list[Evaluation], board: Board) -> list[Entry]:
    scorers = [replace(board, key=evaluation.key).scorer for evaluation in evaluations]
    return [
        replace(own[0], f1_by_seed=[scorer.score(entry.answers).f1 for scorer, entry in zip(scorers, own, strict=True)])
        for own in zip(*by_seed, strict=True)
    ]
