"""The tasks that senseval knows by name. Each is a TOML file, read only when it is asked for."""

from pathlib import Path

from senseval.tasks.catalogue import xl_wsd
from senseval.tasks.definition import Task
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.downloads.locating import pinned_in
from senseval.tasks.downloads.nltk_corpora import NltkFiles
from senseval.tasks.downloads.pinned import Pinned, babelnet_map
from senseval.tasks.inventories.babelnet import BABELNET
from senseval.tasks.util.errors import UsageError, bad_file, unknown
from senseval.tasks.util.files import StrPath
from senseval.tasks.util.progress import progress

DEFAULT_TASKS = ("line-hard-serve-interest", "semcor")
_SCORING_SETTINGS = {"rule", "sensemap", "published"}
_LANGUAGE_CORPORA = {"en": ["wordnet", "conll2000"], "eu": ["conll2007"], "es": ["conll2007"]}


def _files() -> dict[str, Path]:
    listed = sorted((Path(__file__).parent / "definitions").glob("*.toml"))
    return {"demo": Path(__file__).parent / "demo" / "task.toml"} | {path.stem: path for path in listed}


def task_names() -> list[str]:
    return list(_files())


def task_file(argument: StrPath) -> Path | None:
    """The TOML file that an argument names, or None if it names no task.

    A task is a name in the catalogue, a .toml file, or a folder that holds task.toml. A catalogue name wins over
    a file of that name, which can be given as ./NAME.
    """
    if isinstance(argument, str) and argument in _files():
        return _files()[argument]
    path = Path(argument)
    if (path / "task.toml").is_file():
        return path / "task.toml"
    return path if path.suffix.lower() == ".toml" else None


def is_task(argument: StrPath | Task) -> bool:
    """For the commands that take either a task or some other file."""
    if isinstance(argument, Task) or task_file(argument):
        return True
    return xl_wsd.is_set(Path(argument)) or bool(xl_wsd.sets_in(Path(argument)))


def task_set(argument: StrPath | Task) -> list[StrPath | Task]:
    """The tasks that an argument stands for. Only a folder of XL-WSD stands for several."""
    if isinstance(argument, Task) or task_file(argument):
        return [argument]
    return [*xl_wsd.sets_in(Path(argument))] or [argument]


def find_task(argument: StrPath | Task) -> Task:
    if isinstance(argument, Task):
        return argument
    if path := task_file(argument):
        return Task.read(path)
    if xl_wsd.is_set(Path(argument)):
        return xl_wsd.task_of(Path(argument))
    if sets := xl_wsd.sets_in(Path(argument)):
        raise UsageError(f"{argument} holds a set of tasks, and this takes one; name its folder, such as {sets[0]}")
    if Path(argument).is_file():
        raise bad_file(argument, None, "a task's file ends in .toml; give a corpus with --train or --test")
    raise unknown("task", str(argument), task_names())


def is_catalogued(task: Task) -> bool:
    """Whether it is a task of the catalogue, with its own data. It may be scored in another way."""
    if task.name not in _files():
        return False
    ours = find_task(task.name)
    for setting in vars(ours).keys() - _SCORING_SETTINGS:
        given, own = getattr(task, setting), getattr(ours, setting)
        if type(given) is not type(own) or given != own:  # A frame cannot be compared with a path.
            return False
    return True


def pinned_files(task: Task) -> list[Pinned]:
    settings = [*vars(task).values(), *(entry.file for entry in task.published)]
    files = [file for setting in settings for file in pinned_in(setting)]
    return [*files, babelnet_map()] if task.inventory == BABELNET else files


def nltk_needs(task: Task) -> list[str]:
    corpora = [value.corpus for value in vars(task).values() if isinstance(value, NltkFiles)]
    if task.inventory == BABELNET:
        corpora.append("wordnet")
    return corpora + (_LANGUAGE_CORPORA.get(task.language, []) if task.analyse and task.has_text else [])


def is_fetched(task: Task) -> bool:
    present = [file.location.is_file() for file in pinned_files(task)]
    return all(present) and all(map(nltk_corpora.is_installed, nltk_needs(task)))


def fetch(tasks: list[Task]) -> None:
    nltk_corpora.ensure(dict.fromkeys(name for task in tasks for name in nltk_needs(task)))
    files = dict.fromkeys(file for task in tasks for file in pinned_files(task))
    for file in progress(files, "fetching", "files"):
        file.fetch()
