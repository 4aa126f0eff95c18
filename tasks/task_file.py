"""A task's TOML file, read into the settings of a `Task`."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from senseval.tasks.downloads.nltk_corpora import SEMCOR, NltkFiles
from senseval.tasks.downloads.pinned import Pinned, catalogue_files
from senseval.tasks.keys.key_format import NAMED_MAPS, Granularity
from senseval.tasks.published import Figures, Provenance, Published
from senseval.tasks.util.errors import bad_file, unknown
from senseval.tasks.util.files import read_lines

FORMAT_VERSION = 1

_PINNED = "pinned:"
_CORPORA = ("train", "test")
_FILES = ("key", "train_key", "sensemap", "dictionary", "wordnet_17")
_TYPES = {
    "analyse": (bool, "true or false"),
    "blind": (bool, "true or false"),
    "check_by_candidates": (bool, "true or false"),
    "only_keyed": (bool, "true or false"),
    "split_ids": (bool, "true or false"),
    "ceiling": (float | int, "a number"),
    "held_out": (int, "a number"),
    "columns": (dict, 'a table of headers, as in columns = { context = "Note" }'),
    "ignore_senses": (list, 'a list of senses, as in ["P", "U"]'),
    "table_by": (list, 'a list of slices, as in ["pos"]'),
    "source_names": (dict, "a table of headings"),
    "references": (list, "a list of keys in quotes"),
}


@dataclass(frozen=True)
class TaskFile:
    path: Path

    @property
    def name(self) -> str:
        location = self.path.absolute()
        return location.parent.name if location.stem == "task" else location.stem

    def settings(self, known: Collection[str]) -> dict[str, Any]:
        table = self._table()
        settings: dict[str, Any] = {"name": self.name, "published": self._published(table)}
        for name, value in table.items():
            if name in ("published", "published_defaults", "published_from"):
                continue
            if name not in known:
                raise bad_file(self.path, None, str(unknown("setting", name, known)))
            settings[name] = self._setting(name, value)
        return settings

    def _table(self) -> dict[str, Any]:
        text = read_lines(self.path)
        try:
            table = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            hint = "; in a Windows path, use / or single quotes" if "\\" in text else ""
            raise bad_file(self.path, None, f"this is not valid TOML: {error}{hint}") from None
        if (version := table.pop("format", FORMAT_VERSION)) != FORMAT_VERSION:
            raise bad_file(self.path, None, f"the task has format {version!r}, and this release reads {FORMAT_VERSION}")
        return {name.replace("-", "_"): value for name, value in table.items()}

    def _setting(self, name: str, value: Any) -> object:
        if name == "sensemap" and value in NAMED_MAPS and not (self.path.parent / value).is_file():
            return value
        if name in _CORPORA + _FILES:
            try:
                return self._corpus(value) if name in _CORPORA else self._files(name, value)
            except TypeError, KeyError, ValueError, re.error:
                raise bad_file(self.path, None, f"{name} must be a file's path, in quotes") from None
        kind, wanted = _TYPES.get(name, (str, "text in quotes"))
        if not isinstance(value, kind) or not all(isinstance(member, str) for member in _members(value)):
            raise bad_file(self.path, None, f"{name} must be {wanted}")
        return value

    def _corpus(self, value: Any) -> object:
        if isinstance(value, dict) and "corpus" in value:
            return NltkFiles(**value)
        if isinstance(value, list) and value:
            return list(map(self._corpus, value))
        return SEMCOR if value == "semcor" else self._file(value)

    def _files(self, name: str, value: Any) -> object:
        return list(map(self._file, value)) if name == "train_key" and isinstance(value, list) else self._file(value)

    def _file(self, value: Any) -> Path | Pinned:
        """A path; `pinned:NAME`; or a table that names or pins a file, and says how to prepare it."""
        if isinstance(value, str) and value.startswith(_PINNED):
            value = {"pinned": value.removeprefix(_PINNED)}
        if not isinstance(value, dict):
            return self.path.parent / Path(value).expanduser()
        corrections = tuple((re.compile(old).pattern, new) for old, new in value.get("corrections", ()))
        options: dict[str, Any] = value | {"corrections": corrections}
        if "pinned" not in options:
            return Pinned(**options)
        name = options.pop("pinned")
        if "/" not in name:
            name = f"{self.name}/{name}"
        if name not in catalogue_files():
            raise bad_file(self.path, None, str(unknown("pinned file", name, catalogue_files())))
        return replace(catalogue_files()[name], **options)

    def _published(self, table: dict[str, Any]) -> tuple[Published, ...]:
        """The file's own entries, then those of the tasks that it borrows from."""
        try:
            entries = {entry.name: entry for entry in self._own_entries(table)}
            for name in table.get("published_from", ()):
                other = TaskFile(self.path.parent / name)
                for entry in other._own_entries(other._table()):
                    if entry.file:  # Figures hold only for the task that they were measured on.
                        entries.setdefault(entry.name, replace(entry, official={}))
        except (TypeError, KeyError, ValueError, AttributeError, ZeroDivisionError, re.error) as error:
            cause = f"a published entry needs a name, and a file or an official figure ({error})"
            raise bad_file(self.path, None, cause) from None
        return tuple(entries.values())

    def _own_entries(self, table: dict[str, Any]) -> list[Published]:
        entries = []
        for given in table.get("published", ()):
            entry = table.get("published_defaults", {}) | given
            # In the first release `official` was true or false, and held no figure.
            official = {} if isinstance(entry.get("official"), bool) else entry.get("official", {})
            entry["official"] = {Granularity(level): _figures(value) for level, value in official.items()}
            if "file" in entry or not official:
                entry |= {
                    "file": self._file(entry["file"]),
                    "provenance": Provenance(entry.get("provenance", "original")),
                }
            else:
                entry["provenance"] = Provenance.REPORTED
            entries.append(Published(**entry))
        return entries


def _figures(value: float | list[float]) -> Figures:
    """A log's correct, attempted and total; or a paper's F1, in percent."""
    return Figures.of_counts(*value) if isinstance(value, list) else Figures(value / 100)


def _members(value: object) -> list[object]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []
