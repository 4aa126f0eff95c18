"""`senseval.score`: one answer file against its key."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from senseval.answer_file import AnswerFile
from senseval.benchmark import Benchmark, require_columns
from senseval.scorers.metrics import Score
from senseval.tasks.definition import Task
from senseval.tasks.util.errors import wrong_type
from senseval.tasks.util.files import StrPath, bulk_allocation
lazy from senseval.api.arguments import choose_tasks
lazy from senseval.tasks.catalogue.lookup import is_task
lazy from senseval.tasks.evaluation import Evaluation
lazy from senseval.tasks.loading import load_for_testing


def score(
    answers: object,
    key: StrPath | Task | Benchmark,
    sensemap: StrPath | None = None,
    granularity: str | None = None,
    rule: str | None = None,
    minimal: bool = False,
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Score:
    """Score a file, a mapping by id or a frame, against a key or on a task. With no rule, the format picks one."""
    if isinstance(key, Benchmark):
        return key.score(answers)
    file = AnswerFile.of(answers)
    return benchmark_for(file, key, sensemap, granularity, rule, minimal, encoding, columns).score(file)


def benchmark_for(
    file: AnswerFile,
    key: StrPath | Task,
    sensemap: StrPath | None,
    granularity: str | None,
    rule: str | None,
    minimal: bool,
    encoding: str | None,
    columns: Mapping[str, str] | None,
) -> Benchmark:
    with bulk_allocation():
        task = _task_of(key, sensemap=sensemap, rule=rule, encoding=encoding, columns=columns)
        if task.has_text:
            benchmark = Benchmark.of(Evaluation.of(load_for_testing(task), seed=0), granularity, minimal)
        else:
            benchmark = Benchmark.of_key(task, granularity, [file], minimal)
        require_columns([benchmark], [file])
    return benchmark


def _task_of(key: StrPath | Task, **given: Any) -> Task:
    """A key file needs no look at the catalogue, which is slow to import."""
    if not isinstance(key, str | PathLike | Task):
        raise wrong_type("the key", key, "a file's path, a task or a benchmark")
    if isinstance(key, Task) or ((not Path(key).is_file() or Path(key).suffix.lower() == ".toml") and is_task(key)):
        return choose_tasks(key, **given)[0]
    return Task(key=key, name=Path(key).name, **{name: value for name, value in given.items() if value is not None})
