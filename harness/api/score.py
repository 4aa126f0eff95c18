"""`senseval.score`: one answer file against its key."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from senseval.answer_file import AnswerFile
from senseval.benchmark import Benchmark, require_columns
from senseval.scorers.metrics import Score
from senseval.tasks.definition import Task
from senseval.tasks.util.errors import DataError
from senseval.tasks.util.files import StrPath, bulk_allocation
from senseval.version import __version__
lazy from senseval.api.arguments import choose_tasks
lazy from senseval.tasks.catalogue.lookup import is_task
lazy from senseval.tasks.evaluation import Evaluation
lazy from senseval.tasks.loading import load_for_testing


def score(
    answers: StrPath,
    key: StrPath | Task,
    sensemap: StrPath | None = None,
    granularity: str | None = None,
    rule: str | None = None,
    minimal: bool = False,
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Score:
    """Score an answer file against a key, or on a task. Where no rule is given, the files' format picks one."""
    file = AnswerFile.of(answers)
    with bulk_allocation():
        task = _task_of(key, sensemap=sensemap, rule=rule, encoding=encoding, columns=columns)
        if task.has_text:
            benchmark = Benchmark.of(Evaluation.of(load_for_testing(task), seed=0), granularity, minimal)
        else:
            benchmark = Benchmark.of_key(task, granularity, [file], minimal)
        require_columns([benchmark], [file])
        signature = f"{benchmark.scorer.signature}|version:{__version__}"
        accepted = benchmark.accept(file)
    if accepted.part:
        raise DataError(f"{file.path} answers only the part {accepted.part} of {task.name}; score it on that part")
    notes = benchmark.key_notes + accepted.notes + accepted.score.notes + benchmark.notes_on(accepted.invalid)
    return replace(accepted.score, invalid=len(accepted.invalid), notes=notes, signature=signature)


def _task_of(key: StrPath | Task, **given: Any) -> Task:
    """A key file needs no look at the catalogue, which is slow to import."""
    if isinstance(key, Task) or ((not Path(key).is_file() or Path(key).suffix.lower() == ".toml") and is_task(key)):
        return choose_tasks(key, **given)[0]
    return Task(key=key, name=Path(key).name, **{name: value for name, value in given.items() if value is not None})
