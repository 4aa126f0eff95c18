"""Task definitions: where a task's files are and how it is scored. Catalogue and users share one TOML form."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.downloads.pinned import Pinned
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import bad_file, unknown
from senseval.tasks.util.files import StrPath, read_lines

if TYPE_CHECKING:
    import pandas

FORMAT_VERSION = 1


@dataclass(frozen=True)
class NltkFiles:
    corpus: str
    pattern: str


SEMCOR = NltkFiles("semcor", "*.xml")
File: TypeAlias = StrPath | Pinned
Data: TypeAlias = "File | NltkFiles | list[StrPath] | pandas.DataFrame"


@dataclass(frozen=True)
class Published:
    """A system's archived answers."""

    name: str
    file: Pinned
    kind: str = ""
    superseded: bool = False
    official: bool = True
    """False where the organisers' log does not match the archived answers."""


@dataclass(frozen=True, eq=False)
class Task:
    """A task's files and settings. Corpora are paths or pandas frames."""

    train: "Data | None" = None
    test: "Data | None" = None
    key: File | None = None
    train_key: File | None = None
    sensemap: File | None = None
    dictionary: File | None = None
    name: str = "custom"
    language: str = ""
    """Where empty, the language that the corpus declares."""
    analyse: bool = True
    """False to use word forms alone, which needs no download."""
    inventory: str | Inventory = ""
    """`wordnet`, `none` or an object. Where empty: the dictionary, or WordNet for items whose senses are its keys."""
    rule: str = ""
    ceiling: float | None = None
    """The annotators' agreement, as a fraction."""
    description: str = ""
    credit: str = ""
    caveat: str = ""
    wordnet_17: File | None = None
    """WordNet 1.7's cntlist.rev, for a task whose key uses that version."""
    held_out: int | None = None
    """For a corpus with no official split, its number of instances. A seeded fifth of them is the test set."""
    train_only: str = ""
    """A folder of that corpus whose documents are never tested on."""
    published: tuple[Published, ...] = field(default=(), repr=False)
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """From a role, such as `context`, to the header of its column."""
    ignore_senses: Sequence[str] | None = None
    """Tags that training leaves out. Where None: P and U, if the other senses are WordNet's keys."""
    blind: bool = False
    """True if the test file's own senses are placeholders."""
    development: str = ""
    """A task that is part of this one's test set, and that the field nonetheless tunes on."""

    @property
    def read_settings(self) -> ReadSettings:
        return ReadSettings.of(self.encoding, self.columns, self.language)

    @staticmethod
    def read(path: StrPath) -> "Task":
        """A task from its TOML file. Paths in it are relative to the file."""
        try:
            table = tomllib.loads(read_lines(path))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            hint = "; in a Windows path, use / or single quotes" if "\\" in read_lines(path) else ""
            raise bad_file(path, None, f"this is not valid TOML: {error}{hint}") from None
        if (version := table.pop("format", FORMAT_VERSION)) != FORMAT_VERSION:
            raise bad_file(path, None, f"the task has format {version!r}, and this release reads {FORMAT_VERSION}")
        location = Path(path).absolute()
        settings: dict[str, Any] = {"name": location.parent.name if location.stem == "task" else location.stem}
        for name, value in table.items():
            settings[name.replace("-", "_")] = _setting(name.replace("-", "_"), value, Path(path))
        return Task(**settings)


_FILES = ("key", "train_key", "sensemap", "dictionary", "wordnet_17")
_TYPES = {
    "analyse": (bool, "true or false"),
    "blind": (bool, "true or false"),
    "ceiling": (float | int, "a number"),
    "held_out": (int, "a number"),
    "columns": (dict, 'a table of headers, as in columns = { context = "Note" }'),
    "ignore_senses": (list, 'a list of senses, as in ["P", "U"]'),
}


def _setting(name: str, value: Any, path: Path) -> object:
    known = [setting.name for setting in fields(Task)]
    if name not in known:
        raise bad_file(path, None, str(unknown("setting", name, known)))
    try:
        if name == "published":
            return tuple(Published(**entry | {"file": Pinned(**entry["file"])}) for entry in value)
        if name in ("train", "test", *_FILES):
            return _data(value, path.parent, several=name not in _FILES)
    except (TypeError, KeyError):
        raise bad_file(path, None, f"{name} must be a file's path, in quotes") from None
    kind, wanted = _TYPES.get(name, (str, "text in quotes"))
    members = _members(value)
    if not isinstance(value, kind) or not all(isinstance(member, str) for member in members):
        raise bad_file(path, None, f"{name} must be {wanted}")
    return value


def _members(value: object) -> list[object]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def _data(value: Any, folder: Path, several: bool) -> object:
    if isinstance(value, dict):
        return NltkFiles(**value) if several and "corpus" in value else Pinned(**value)
    if isinstance(value, list) and several and value:
        return [folder / Path(name).expanduser() for name in value]
    return SEMCOR if several and value == "semcor" else folder / Path(value).expanduser()


def locate(file: File) -> Path:
    return file.fetch() if isinstance(file, Pinned) else Path(file)


def locate_all(data: File | NltkFiles | list[StrPath]) -> list[Path]:
    if isinstance(data, NltkFiles):
        return nltk_corpora.files(data.corpus, data.pattern)
    return [Path(path) for path in data] if isinstance(data, list) else [locate(data)]
