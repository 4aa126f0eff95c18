"""Task definitions: where a task's files are and how it is scored. Catalogue and users share one TOML form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from senseval.tasks.keys.coarse_labels import read_sense_map
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.files import StrPath
lazy from senseval.tasks.task_file import TaskFile

if TYPE_CHECKING:  # `senseval score` makes a task too, and must start at once.
    import pandas

    from senseval.tasks.downloads.nltk_corpora import NltkFiles
    from senseval.tasks.downloads.pinned import Pinned
    from senseval.tasks.inventories.inventory import Inventory
    from senseval.tasks.published import Published


type File = StrPath | Pinned
type Data = File | NltkFiles | pandas.DataFrame | Sequence[File | NltkFiles | pandas.DataFrame]


@dataclass(frozen=True, eq=False)
class Task:
    """A task's files and settings. Corpora are paths or pandas frames."""

    train: Data | None = None
    test: Data | None = None
    key: File | None = None
    train_key: File | Sequence[File] | None = None
    """With several training corpora: a key for each that has no senses of its own, in their order."""
    sensemap: File | None = None
    """A file, or the name `supersenses` or `csi`."""
    dictionary: File | None = None
    name: str = "custom"
    language: str = ""
    """Where empty, the language that the corpus declares."""
    analyse: bool = True
    """False to use word forms alone, which needs no download."""
    inventory: str | Inventory = ""
    """`wordnet`, `babelnet`, `none` or an object. Where empty: the dictionary, or WordNet if senses are its keys."""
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
    only_keyed: bool = False
    """True if the test file marks more instances than the task has, and only those in the key are to be asked."""
    development: str = ""
    """A task that is part of this one's test set, and that the field nonetheless tunes on."""
    terms: str = ""
    """The data's terms of use."""
    references: Sequence[str] = ()
    """Keys in the catalogue's references.bib."""
    id_prefix: str = ""
    """What stands before this task's ids in a larger task that it is part of. Answers to that one then serve here."""
    split_ids: bool = False
    """True if the keys write the instance `bank.7` as `bank 7`."""
    check_by_candidates: bool = False
    """True if answer files are accepted by the candidate senses, and not by the key, so that anyone can tell."""
    table_by: Sequence[str] = ()
    """The slices that the field's tables show."""
    source_names: Mapping[str, str] = field(default_factory=dict)
    """The headings of its parts in those tables, in their order."""

    @property
    def read_settings(self) -> ReadSettings:
        return ReadSettings.of(self.encoding, self.columns, self.language)

    @property
    def has_text(self) -> bool:
        """False for a task that is only a key, with answers to compare."""
        return self.train is not None or self.test is not None

    @staticmethod
    def read(path: StrPath) -> Task:
        """A task from its TOML file. Paths in it are relative to the file."""
        return Task(**TaskFile(Path(path)).settings([setting.name for setting in fields(Task)]))


def locate(file: File) -> Path:
    return Path(file) if isinstance(file, str | PathLike) else file.prepared()


def for_file(file: File, settings: ReadSettings) -> ReadSettings:
    """For a key, answers or a sense map. A pinned one may state an encoding, and has none of the user's columns."""
    return settings if isinstance(file, str | PathLike) else ReadSettings(file.encoding or settings.encoding)


def sense_map_of(task: Task, settings: ReadSettings) -> SenseMap:
    """`settings` are those of the task's keys."""
    if not task.sensemap:
        return NO_MAP
    given = task.sensemap if isinstance(task.sensemap, str) else locate(task.sensemap)
    return read_sense_map(given, for_file(task.sensemap, settings))
