"""Answers as a user gives them: a file's path, perhaps with options as in `answers.txt(label=Ours)`, or an object."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from os import PathLike
from os.path import exists, isfile
from pathlib import Path
from typing import Any

from senseval.systems.spec import Spec, unquote
from senseval.tasks.keys.key_file import KeyLines
from senseval.tasks.keys.reading import read_answer_frame, read_answers
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import UsageError, one_of, wrong_type
from senseval.tasks.util.files import gunzipped, read_bytes

_OPTIONS = ("label", "kind", "task", "ranked")
_START_OF_OPTIONS = re.compile(r"\((?=\s*\w+\s*=)")


@dataclass(frozen=True, eq=False)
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
    zipped: bytes | None = field(default=None, repr=False)
    """Its bytes, if it is a member of a ZIP. Those are never written to disk."""
    content: Any = None
    """Answers that are in memory: a mapping by id, a frame, or a list in the test's order. The path only names them."""
    _last_read: list[tuple[ReadSettings, KeyLines]] = field(default_factory=list, init=False, repr=False)

    @staticmethod
    def of(given: object) -> AnswerFile:
        """A file whose name only looks as if it had options is taken as it is."""
        if is_in_memory(given):
            return AnswerFile(Path("the answers"), content=given)
        if not isinstance(given, str | PathLike):
            raise wrong_type("answers", given, "a file's path, a mapping from id to answer, a pandas frame or a list")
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

    @staticmethod
    def labelled(label: str, given: object) -> list[AnswerFile]:
        """One system's answers, or a list of its seeds'. The label may have options, as a path may."""
        has_options = re.search(r"\(\s*(?:task|kind)\s*=", label)  # Other brackets belong to the name.
        named = AnswerFile.of(label) if has_options else AnswerFile(Path())
        name = label[: has_options.start()].strip() if has_options else label
        files = []
        for one in given if isinstance(given, list | tuple) and given and all(map(_is_whole, given)) else [given]:
            file = AnswerFile.of(one)
            path = file.path if file.content is None else Path(name)
            files.append(
                replace(file, path=path, label=name, kind=named.kind or file.kind, task=named.task or file.task)
            )
        return files

    @property
    def name(self) -> str:
        return self.label or self.place or self.path.name

    @property
    def is_sequence(self) -> bool:
        """Whether it is a list, an array or a series in memory."""
        return not (self.content is None or isinstance(self.content, Mapping) or hasattr(self.content, "itertuples"))

    def read_bytes(self) -> bytes:
        return read_bytes(self.path) if self.zipped is None else gunzipped(self.zipped, self.path)

    def lines(self, settings: ReadSettings) -> KeyLines:
        """The last reading is kept, since a key's format and each of several tasks may ask for the same."""
        if not self._last_read or self._last_read[0][0] != settings:
            self._last_read[:] = [(settings, self._read(settings))]
        return self._last_read[0][1]

    def _read(self, settings: ReadSettings) -> KeyLines:
        if self.content is None:
            return read_answers(self.path, settings, self.read_bytes())
        if hasattr(self.content, "itertuples"):
            return read_answer_frame(self.content, self.path, settings)
        return KeyLines(str(self.path), "")  # Only a benchmark can tell a mapping's ids, or a list's.


def is_in_memory(given: object) -> bool:
    return isinstance(given, Mapping | list | tuple) or hasattr(given, "itertuples") or hasattr(given, "tolist")


def _is_whole(given: object) -> bool:
    """Whether a list's member is all of one seed's answers, and not the answer to one instance."""
    if isinstance(given, Mapping):  # Weighted senses are a mapping too.
        return not all(isinstance(value, Real) for value in given.values())
    if isinstance(given, str):
        return names_a_file(given) or isfile(given)  # noqa: PTH113
    return isinstance(given, PathLike) or hasattr(given, "itertuples")


def names_a_file(argument: str) -> bool:
    """Whether an argument is a file's path with options after it."""
    start = _START_OF_OPTIONS.search(argument)
    return start is not None and Path(argument[: start.start()].strip()).expanduser().is_file()
