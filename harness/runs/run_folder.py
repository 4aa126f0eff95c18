"""The run folder's format. It is the whole record of a run: reports are rebuilt from it alone."""

import json
import math
import platform
import sys
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from senseval.reports.tables import as_json
from senseval.runs.board import Board, Entry
from senseval.runs.instance_facts import Facts
from senseval.scorers.metrics import Totals
from senseval.scorers.statistics.dial import Dial
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import decode, read_bytes, sha256, slug, write_text
from senseval.version import __version__

FORMAT_VERSION = 1
MANIFEST = "manifest.json"

_BOARD_SETTINGS = "task rule data inventory split seed granularity unit test ceiling credit notes".split()  # noqa: SIM905
_ENTRY_SETTINGS = "system kind published from_file resources notes backed_off outside_inventory f1_by_seed".split()  # noqa: SIM905
_LIBRARIES = ("numpy", "scipy", "sklearn", "torch", "transformers")


@dataclass(frozen=True)
class Failure:
    task: str
    system: str
    cause: str
    misused: bool = False
    """Whether the fault lies in how the system was asked for."""

    def __str__(self) -> str:
        return f"{self.task}: {self.system} failed: {self.cause}"


def file_names(names: Iterable[str]) -> list[str]:
    """Distinct names that are safe on every file system."""
    found: list[str] = []
    for name in map(slug, names):
        found.append(
            next(option for n in range(1, len(found) + 2) if (option := name + f"-{n}" * (n > 1)) not in found)
        )
    return found


def answer_paths(boards: list[Board]) -> list[dict[str, str]]:
    """For each board, each system's answer file within the folder."""
    paths = []
    for board, task in zip(boards, file_names(board.task for board in boards), strict=True):
        systems = [entry.system for entry in board.entries]
        names = file_names(system.removesuffix(".gz").removesuffix(".txt") for system in systems)
        paths.append({system: f"{task}/answers/{name}.txt" for system, name in zip(systems, names, strict=True)})
    return paths


def write(boards: list[Board], failures: list[Failure], folder: Path) -> None:
    hashes: dict[str, str] = {}

    def put(path: str, text: str) -> str:
        write_text(folder / path, text)
        hashes[path] = sha256(text)
        return path

    described = []
    for board, task, paths in zip(
        boards, file_names(board.task for board in boards), answer_paths(boards), strict=True
    ):
        entries = []
        for entry in board.entries:
            path = put(paths[entry.system], entry.answers.text)
            confidences = None if entry.confidence is None else _confidence_text(entry, board)
            entries.append(
                {name: getattr(entry, name) for name in _ENTRY_SETTINGS}
                | {"answers": path, "official": entry.official, "dial": entry.dial and asdict(entry.dial)}
                | {"uncut": entry.uncut and put(path.replace("/answers/", "/uncut/"), entry.uncut.text)}
                | {"confidences": confidences and put(path.replace("/answers/", "/confidences/"), confidences)}
            )
        described.append(
            {name: getattr(board, name) for name in _BOARD_SETTINGS}
            | {"key": board.key and put(f"{task}/key.txt", board.key.text)}
            | {
                "sensemap": put(f"{task}/sensemap.txt", board.sense_map.file.text)
                if board.sense_map.file.text
                else None
            }
            | {"instances": put(f"{task}/instances.json", _facts_text(board.facts)), "entries": entries}
        )
    libraries = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    manifest = {
        "format": FORMAT_VERSION,
        "created": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "versions": {"senseval": __version__, "python": platform.python_version(), **libraries},
        "tasks": described,
        "failures": [asdict(failure) for failure in failures],
        "sha256": hashes,
    }
    write_text(folder / MANIFEST, as_json(manifest))


def _confidence_text(entry: Entry, board: Board) -> str:
    assert entry.confidence is not None
    pairs = zip(entry.answers.entries(board.rule == "unified"), entry.confidence.tolist(), strict=True)
    return KeyFile.of("", ((id, "" if math.isnan(value) else repr(value)) for (id, _), value in pairs)).text


def _facts_text(facts: Facts) -> str:
    columns = {
        name: {"values": column.values, "codes": column.codes.tolist()} for name, column in facts.columns.items()
    }
    return json.dumps(vars(facts) | {"columns": columns, "lines": facts.lines.tolist()}, separators=(",", ":"))


def is_run_folder(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def read(folder: Path) -> tuple[list[Board], list[Failure]]:
    if not is_run_folder(folder):
        inner = sorted(folder.glob(f"*/{MANIFEST}"))
        hint = f"; the latest run inside it is {inner[-1].parent}" if inner else ""
        raise bad_file(folder, None, f"this is not a run folder, since it has no {MANIFEST}{hint}")
    try:
        manifest = json.loads(read_bytes(folder / MANIFEST))
        if manifest["format"] != FORMAT_VERSION:
            cause = (
                f"the run has format {manifest['format']}, and this release reads {FORMAT_VERSION}; upgrade senseval"
            )
            raise bad_file(folder / MANIFEST, None, cause)
        boards = [_read_board(described, folder, manifest["sha256"]) for described in manifest["tasks"]]
        return boards, [Failure(**failure) for failure in manifest["failures"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise bad_file(
            folder / MANIFEST, getattr(error, "lineno", None), f"the manifest is damaged ({error!r})"
        ) from None


def _read_board(described: dict[str, Any], folder: Path, hashes: dict[str, str]) -> Board:
    def get(path: str) -> KeyFile:
        if not (folder / path).resolve().is_relative_to(folder.resolve()):
            raise bad_file(folder / MANIFEST, None, f"{path} lies outside the run folder")
        text = decode(read_bytes(folder / path), folder / path)
        if sha256(text) != hashes[path]:
            raise bad_file(folder / path, None, "the file was truncated or altered after the run")
        return KeyFile(str(folder / path), text)

    def entry_of(given: dict[str, Any]) -> Entry:
        entry = Entry(
            answers=get(given["answers"]),
            official=given["official"] and Totals(*given["official"]),
            dial=given["dial"] and Dial(**given["dial"]),
            uncut=given["uncut"] and get(given["uncut"]),
            **{name: given[name] for name in _ENTRY_SETTINGS},
        )
        if not given["confidences"]:
            return entry
        lines = get(given["confidences"]).entries(described["rule"] == "unified")
        return replace(entry, confidence=np.array([float(value or "nan") for _, value in lines]))

    stored = json.loads(get(described["instances"]).text)
    facts = Facts(
        stored["running_text"],
        {name: Column(column["values"], np.array(column["codes"])) for name, column in stored["columns"].items()},
        np.array(stored["lines"], int),
        {int(place): tuple(context) for place, context in stored["contexts"].items()},
        stored["glosses"],
    )
    return Board(
        key=described["key"] and get(described["key"]),
        sense_map=SenseMap(get(described["sensemap"])) if described["sensemap"] else NO_MAP,
        facts=facts,
        entries=list(map(entry_of, described["entries"])),
        **{name: described[name] for name in _BOARD_SETTINGS},
    )
