"""How a user names an answer file: by its path, or with options, as in `answers.txt(label=Ours)`."""

import re
from dataclasses import dataclass, field, replace
from os.path import exists
from pathlib import Path

from senseval.systems.spec import Spec, unquote
from senseval.tasks.keys.key_file import KeyLines
from senseval.tasks.keys.reading import read_answers
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import UsageError, bad_file, one_of
from senseval.tasks.util.files import StrPath, files_below

_OPTIONS = ("label", "kind", "task", "ranked")
_START_OF_OPTIONS = re.compile(r"\((?=\s*\w+\s*=)")


@dataclass(frozen=True)
class AnswerFile:
    path: Path
    label: str = ""
    """Its name in tables. Files with one label are seeds of one system."""
    kind: str = ""
    """The group of rows that it stands in, such as `supervised`."""
    task: str = ""
    """In a table of several tasks, the one that it answers."""
    ranked: bool = False
    """True if each line lists senses with their scores, best first. The first sense is the answer."""
    place: str = ""
    """Its path within a folder of submissions, which then names it."""
    _last_read: list[tuple[ReadSettings, KeyLines]] = field(default_factory=list, init=False, compare=False, repr=False)

    @staticmethod
    def of(given: StrPath) -> AnswerFile:
        """A file whose name only looks as if it had options is taken as it is."""
        start = _START_OF_OPTIONS.search(given) if isinstance(given, str) and not exists(given) else None  # noqa: PTH110
        if start is None:
            return AnswerFile(Path(given))
        path, options = start.string[: start.start()], Spec.parse("file" + start.string[start.start() :]).options
        for name in options:
            one_of("option of an answer file", name, _OPTIONS)
        if not unquote(options.get("label", "unnamed")).strip():
            raise UsageError(f"the label of {path} is empty")
        ranked = one_of("value of ranked", options.get("ranked", "false").lower(), ("true", "false")) == "true"
        label, kind, task = (unquote(options.get(name, "")) for name in ("label", "kind", "task"))
        return AnswerFile(Path(path.strip()).expanduser(), label, kind, task, ranked)

    @property
    def name(self) -> str:
        return self.label or self.place or self.path.name

    def submissions(self) -> list[AnswerFile]:
        """The files in a folder, at any depth. Of a run folder in it, only the answers count."""
        runs = [manifest.parent for manifest in self.path.rglob("manifest.json")]
        files = [
            replace(self, path=path, place=path.relative_to(self.path).as_posix())
            for path in files_below(self.path)
            if path.parent.name == "answers" or not any(map(path.is_relative_to, runs))
        ]
        if not files:
            raise bad_file(self.path, None, "the folder holds no submission")
        return files

    def lines(self, settings: ReadSettings) -> KeyLines:
        """The last reading is kept, since a key's format and each of several tasks may ask for the same."""
        if not self._last_read or self._last_read[0][0] != settings:
            self._last_read[:] = [(settings, read_answers(self.path, settings))]
        return self._last_read[0][1]


def names_a_file(argument: str) -> bool:
    """Whether an argument is a file's path with options after it."""
    start = _START_OF_OPTIONS.search(argument)
    return start is not None and Path(argument[: start.start()].strip()).expanduser().is_file()
