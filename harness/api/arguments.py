"""Arguments that several public functions take."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from senseval.benchmark import Benchmark
from senseval.tasks.catalogue.lookup import DEFAULT_TASKS, find_task, is_task, task_set
from senseval.tasks.definition import Task
from senseval.tasks.formats.corpus_table import is_nltk_corpus
from senseval.tasks.keys.key_format import Granularity
from senseval.tasks.util.errors import UsageError, wrong_type
from senseval.tasks.util.files import StrPath

TaskLike = StrPath | Task


def listed(values: Any) -> list[Any]:
    """One value, or a list of them."""
    return list(values) if isinstance(values, list | tuple) else [values]


def each_task(given: Any) -> Any:
    """One task or several, with any set of tasks taken apart. A frame stays as it is."""
    if given is None or _is_in_memory(given):
        return given
    return [task for one in listed(given) for task in task_set(_checked(one))]


def _is_in_memory(corpus: object) -> bool:
    return hasattr(corpus, "itertuples") or is_nltk_corpus(corpus)


def _checked(task: Any) -> Any:
    if not isinstance(task, str | PathLike | Task):
        raise wrong_type("a task", task, "a name from the catalogue, the path of a .toml file, or a senseval.Task")
    return task


def task_or_key(given: TaskLike) -> TaskLike:
    """Where answers are only compared, a key file will do for a task."""
    _checked(given)
    if isinstance(given, Task) or is_task(given) or not Path(given).is_file():
        return given
    return Task(key=given, name=Path(given).name)


def tasks_to_compare_on(given: Any, **settings: Any) -> list[Task | Benchmark]:
    """Each is a task, a key file, or a benchmark that is loaded already."""
    if not any(isinstance(one, Benchmark) for one in listed(given)):
        return [*choose_tasks(list(map(task_or_key, each_task(given))), **settings)]
    if any(value is not None for value in settings.values()):
        raise UsageError("a benchmark keeps the settings that it was loaded with; give them to load_task")
    return [own for one in listed(given) for own in ([one] if isinstance(one, Benchmark) else tasks_to_compare_on(one))]


def task_or_corpus(task: Any, train: Any) -> tuple[Any, Any]:
    """The task and the training data, where a corpus may be given in the task's place."""
    is_corpus = train is None and isinstance(task, str | Path) and not is_task(task) and Path(task).exists()
    return (None, task) if is_corpus else (task, train)


def choose_tasks(tasks: object, **given: Any) -> list[Task]:
    """The tasks named, with the settings that are not None. With none named, the settings' files make one."""
    changes = {name: value for name, value in given.items() if value is not None}
    if _is_in_memory(tasks):  # It is training data.
        tasks, changes = None, {"train": tasks} | changes
    names = [] if tasks is None else listed(tasks)
    if not names and changes.keys() & {"train", "test"}:
        corpus = changes.get("test", changes.get("train"))
        corpus = corpus[0] if isinstance(corpus, list) and corpus else corpus
        name = Path(corpus).name.partition(".")[0] if isinstance(corpus, str | Path) else ""
        return [Task(name=name or "custom", **changes)]
    if not names and changes.keys() & {"key", "train_key"}:
        raise UsageError("a key needs its corpus: add --test or --train, or name a task")
    chosen = [_changed(find_task(_checked(name)), changes) for name in names or DEFAULT_TASKS]
    if len({task.name for task in chosen}) < len(chosen):
        raise UsageError("two tasks have the same name; give each a `name` of its own")
    return chosen


def _changed(task: Task, changes: dict[str, Any]) -> Task:
    """What the task said of the files that are replaced does not hold for the new ones."""
    if "key" in changes:
        task = _keeping_figures(task, [])
    if "sensemap" in changes:
        task = _keeping_figures(task, [Granularity.FINE])
    if "test" in changes and task.has_text:  # A task that is only a key is being given its text.
        task = replace(
            task,
            key=None,
            published=(),
            ceiling=None,
            rule="",
            held_out=None,
            train_only="",
            caveat="",
            development="",
            blind=False,
            only_keyed=False,
            id_prefix="",
            split_ids=False,
            table_by=(),
        )
    if "train" in changes:
        # A held-out test set stays the same part of the task's own corpus.
        task = replace(task, train_key=None, test=task.train if task.held_out else task.test)
    if "columns" in changes:
        changes = changes | {"columns": {**task.columns, **changes["columns"]}}
    return replace(task, **changes)


def _keeping_figures(task: Task, levels: list[Granularity]) -> Task:
    published = [
        replace(system, official={level: system.official[level] for level in levels if level in system.official})
        for system in task.published
    ]
    return replace(task, published=tuple(published))
