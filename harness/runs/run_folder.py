"""The run folder's format. It is the whole record of a run: reports are rebuilt from it alone."""

import json
import math
import platform
import sys
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from senseval.runs import migrations
from senseval.runs.board import Board, Entry, Failure, Reported, Source
from senseval.runs.metadata import Context, InstanceMetadata
from senseval.scorers.criteria import Criteria
from senseval.scorers.metrics import Totals
from senseval.scorers.rules import rule_named
from senseval.scorers.scorer import Scorer
from senseval.scorers.statistics.comparison import PairedTest, Unit
from senseval.scorers.statistics.dial import Dial
from senseval.tasks.evaluation import Scheme, SplitKind
from senseval.tasks.keys.coarse_labels import LabelMap
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.keys.key_format import Granularity, KeyFormat
from senseval.tasks.published import Figures, Provenance
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import UsageError, bad_file
from senseval.tasks.util.files import decode, read_bytes, sha256, slug, write_text
from senseval.version import __version__

FORMAT_VERSION = 3
MANIFEST = "manifest.json"

# What the manifest holds under the name that it has in the code.
_BOARD_SETTINGS = (
    "task",
    "data",
    "inventory",
    "seed",
    "ceiling",
    "credit",
    "references",
    "spellings",
    "caveat",
    "notes",
)
_ENTRY_SETTINGS = (
    "system",
    "kind",
    "published",
    "from_file",
    "has_public_name",
    "resources",
    "training",
    "notes",
    "backed_off",
    "invalid",
    "repeated_f1",
)
_LIBRARIES = ("numpy", "scipy", "sklearn", "torch", "transformers")


class TaskFiles(NamedTuple):
    """Where one board's files are, within the run folder."""

    folder: str
    answers: dict[str, str]
    """By system."""


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    version: int
    boards: list[Board]
    failures: list[Failure]
    layout: list[TaskFiles]
    command: str


def write(boards: list[Board], failures: list[Failure], command: str, folder: Path) -> list[TaskFiles]:
    writer, folders = _Writer(folder), _file_names(board.task for board in boards)
    tasks = [writer.board(board, name) for board, name in zip(boards, folders, strict=True)]
    libraries = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    manifest = {
        "format": FORMAT_VERSION,
        "created": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "command": command,
        "versions": {"senseval": __version__, "python": platform.python_version(), **libraries},
        "tasks": tasks,
        "failures": [asdict(failure) for failure in failures],
        "sha256": writer.hashes,
    }
    write_text(folder / MANIFEST, json.dumps(manifest, indent=1, allow_nan=False) + "\n")
    return list(map(_task_files, tasks))


def read(path: Path) -> StoredRun:
    """`path` is a run folder or its manifest."""
    folder = _find(path)
    try:
        manifest = json.loads(read_bytes(folder / MANIFEST))
        version, tasks = manifest["format"], manifest["tasks"]
        if version not in range(1, FORMAT_VERSION + 1):
            cause = f"the run has format {version}, and this release reads up to {FORMAT_VERSION}; upgrade senseval"
            raise bad_file(folder / MANIFEST, None, cause)
        tasks = [migrations.migrated_task(task, version) for task in tasks]
        reader = _Reader(folder, manifest["sha256"], version)
        failures = [Failure(**failure) for failure in manifest["failures"]]
        boards, layout = list(map(reader.board, tasks)), list(map(_task_files, tasks))
        return StoredRun(folder, version, boards, failures, layout, manifest.get("command", ""))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, UsageError) as error:
        line = getattr(error, "lineno", None)
        raise bad_file(folder / MANIFEST, line, f"the manifest is damaged ({error!r})") from None


def is_run(path: Path) -> bool:
    """Whether an argument stands for a run, and not for an answer file or a folder of those."""
    return (path / MANIFEST).is_file() if path.is_dir() else path.name == MANIFEST


def _find(path: Path) -> Path:
    if path.name == MANIFEST and not path.is_dir():
        return path.parent
    inner = sorted(path.glob(f"*/{MANIFEST}"), key=lambda manifest: manifest.stat().st_mtime_ns)
    if not (path / MANIFEST).is_file():
        hint = f"; the latest run inside it is {inner[-1].parent}" if inner else ""
        raise bad_file(path, None, f"this is not a run folder, since it has no {MANIFEST}{hint}")
    if inner:  # A second run with the same --out goes into the first one's folder.
        raise bad_file(
            path,
            None,
            f"this holds several runs; give {inner[-1].parent} for the latest, or {path / MANIFEST} for the first",
        )
    return path


def _file_names(names: Iterable[str]) -> list[str]:
    """Distinct names that are safe on every file system."""
    found: list[str] = []
    for base in map(slug, names):
        name, number = base, 1
        while name in found:
            number += 1
            name = f"{base}-{number}"
        found.append(name)
    return found


def _task_files(task: dict[str, Any]) -> TaskFiles:
    answers = {entry["system"]: entry["answers"] for entry in task["entries"]}
    return TaskFiles(task["instances"].rpartition("/")[0], answers)


class _Writer:
    """Writes boards' files, and returns their descriptions for the manifest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.hashes: dict[str, str] = {}

    def board(self, board: Board, folder: str) -> dict[str, Any]:
        criteria, sense_map = board.criteria, _sense_map_text(board)
        names = _file_names(entry.system.removesuffix(".gz").removesuffix(".txt") for entry in board.entries)
        return {name: getattr(board, name) for name in _BOARD_SETTINGS} | {
            "rule": criteria.rule.name,
            "granularity": criteria.granularity,
            "split": board.scheme.kind,
            "folds": board.scheme.folds,
            "split_method": board.scheme.method,
            "task_notes": board.task_notes,
            "limit": board.scheme.limit,
            "unit": board.unit,
            "test": board.test,
            "key_format": board.key.format if board.key else criteria.rule.name.key_format,
            "key": board.key and self._put(f"{folder}/key.txt", board.key.text),
            "labels": criteria.labels and criteria.labels.name,
            "sensemap": sense_map and self._put(f"{folder}/sensemap.txt", sense_map),
            "reported": [asdict(row) for row in board.reported],
            "instances": self._put(f"{folder}/instances.json", _metadata_text(board.metadata)),
            "entries": [self._entry(entry, folder, name) for entry, name in zip(board.entries, names, strict=True)],
        }

    def _entry(self, entry: Entry, folder: str, name: str) -> dict[str, Any]:
        confidences = _confidence_text(entry.uncut or entry.answers)
        replies = json.dumps(entry.replies, indent=1, ensure_ascii=False) if entry.replies else None
        return {setting: getattr(entry, setting) for setting in _ENTRY_SETTINGS} | {
            "answers": self._put(f"{folder}/answers/{name}.txt", entry.answers.text),
            "other_seeds": [
                self._put(f"{folder}/seeds/{number}/{name}.txt", file.text)
                for number, file in enumerate(entry.other_seeds, 2)
            ],
            "accounts": entry.accounts,
            "replies": replies and self._put(f"{folder}/replies/{name}.json", replies),
            "other_splits": entry.other_splits,
            "source": entry.source,
            "official": entry.official,
            "dial": entry.dial and asdict(entry.dial),
            "uncut": entry.uncut and self._put(f"{folder}/uncut/{name}.txt", entry.uncut.text),
            "confidences": confidences and self._put(f"{folder}/confidences/{name}.txt", confidences),
        }

    def _put(self, path: str, text: str) -> str:
        write_text(self.folder / path, text)
        self.hashes[path] = sha256(text)
        return path


def _sense_map_text(board: Board) -> str | None:
    """Of coarse labels, only those that were scored by are kept."""
    if not board.criteria.labels or not board.key:
        return board.criteria.sense_map.lines.text or None
    files = [board.key, *(file for entry in board.entries for file in entry.files)]
    weigh = board.criteria.rule.weigh
    lines = {line for file in files for line in file.senses}
    return board.criteria.labels.text_for(sense for line in lines for sense, _ in weigh(line))


def _source(stored: list[Any]) -> Source:
    return Source(Provenance(stored[0]), *stored[1:])


def _confidence_text(answers: KeyFile) -> str | None:
    if answers.lines.confidences is None:
        return None
    pairs = zip(answers.ids, answers.lines.confidences, strict=True)
    return "".join([f"{id}\n" if math.isnan(value) else f"{id} {value!r}\n" for id, value in pairs])


def _metadata_text(metadata: InstanceMetadata) -> str:
    columns = {
        name: {"values": column.values, "codes": column.codes.tolist()} for name, column in metadata.columns.items()
    }
    return json.dumps(vars(metadata) | {"columns": columns}, separators=(",", ":"))


@dataclass(frozen=True)
class _Reader:
    """Reads boards back, and checks each file against its hash."""

    folder: Path
    hashes: dict[str, str]
    version: int

    def board(self, task: dict[str, Any]) -> Board:
        format = KeyFormat(task["key_format"])
        key = self._get(task["key"]).parse(format) if task["key"] else None
        sense_map = NO_MAP
        if task["sensemap"]:
            lines = self._get(task["sensemap"])
            sense_map = LabelMap.stored(task["labels"], lines) if task["labels"] else SenseMap.of(lines)
        granularity = Granularity(task["granularity"]) if sense_map else Granularity.FINE
        criteria = Criteria(rule_named(task["rule"]), granularity, sense_map)
        metadata = json.loads(self._get(task["instances"]).text)
        if self.version == 1:
            metadata = migrations.migrated_metadata(metadata, Scorer(key, criteria).ids if key else [])
        return Board(
            key=key,
            criteria=criteria,
            metadata=_metadata(metadata),
            scheme=Scheme(SplitKind(task["split"]), task["folds"], task["limit"], task["split_method"]),
            task_notes=task["task_notes"],
            unit=task["unit"] and Unit(task["unit"]),
            test=PairedTest(task["test"]),
            entries=[self._entry(entry, format) for entry in task["entries"]],
            reported=[
                Reported(row["system"], Figures(*row["figures"]), _source(row["source"]), row["kind"])
                for row in task["reported"]
            ],
            **{name: task[name] for name in _BOARD_SETTINGS},
        )

    def _entry(self, stored: dict[str, Any], format: KeyFormat) -> Entry:
        answers = self._get(stored["answers"]).parse(format)
        uncut = self._get(stored["uncut"]).parse(format) if stored["uncut"] else None
        if stored["confidences"]:
            confidences = self._get(stored["confidences"]).parse(format)
            if uncut:
                uncut = _with_confidences(uncut, confidences)
            else:
                answers = _with_confidences(answers, confidences)
        replies = json.loads(self._get(stored["replies"]).text) if stored["replies"] else {}
        return Entry(
            answers=answers,
            uncut=uncut,
            other_seeds=[self._get(path).parse(format) for path in stored["other_seeds"]],
            accounts=stored["accounts"],
            replies={InstanceId(id): text for id, text in replies.items()},
            other_splits=[Totals(*totals) for totals in stored["other_splits"]],
            source=stored["source"] and _source(stored["source"]),
            official=stored["official"] and Figures(*stored["official"]),
            dial=stored["dial"] and Dial(**stored["dial"]),
            **{name: stored[name] for name in _ENTRY_SETTINGS},
        )

    def _get(self, path: str) -> KeyLines:
        file = self.folder / path
        if not file.resolve().is_relative_to(self.folder.resolve()):
            raise bad_file(self.folder / MANIFEST, None, f"{path} lies outside the run folder")
        text = decode(read_bytes(file), file)
        if sha256(text) != self.hashes[path]:
            raise bad_file(file, None, "the file was truncated or altered after the run")
        return KeyLines(str(file), text)


def _with_confidences(answers: KeyFile, confidences: KeyFile) -> KeyFile:
    value_of = dict(zip(reversed(confidences.ids), reversed(confidences.senses), strict=True))
    values = [float(value_of.get(id) or "nan") for id in answers.ids]
    return replace(answers, lines=replace(answers.lines, confidences=values))


def _metadata(stored: dict[str, Any]) -> InstanceMetadata:
    columns = stored["columns"]
    return InstanceMetadata(
        running_text=stored["running_text"],
        ids=list(map(InstanceId, stored["ids"])),
        columns={name: Column(column["values"], np.array(column["codes"], int)) for name, column in columns.items()},
        contexts={InstanceId(id): Context(*context) for id, context in stored["contexts"].items()},
        glosses=stored["glosses"],
        unread=stored.get("unread") and tuple(stored["unread"]),
    )
