"""`senseval.check`: what a file is, what it holds, and what is wrong with it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from senseval.api.run import listed
from senseval.reports.tables import Field, Record, Table, amount
from senseval.scorers.rules import UnreadableWeight, weigh
from senseval.tasks.catalogue.lookup import find_task, task_names
from senseval.tasks.corpus.items import Item
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.formats.recognition import is_corpus, read_corpus
from senseval.tasks.inventories.dictionaries import is_dictionary, read_dictionary
from senseval.tasks.inventories.sense_keys import NOT_SENSES, SENSE_KEY, respell
from senseval.tasks.keys.hierarchy import SenseMap
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.matching import field_ids
from senseval.tasks.loading import LoadedTask, load
from senseval.tasks.parts import Part
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import SensevalError, bad_file, counted, located
from senseval.tasks.util.files import StrPath, read_bytes

_PROBLEMS_SHOWN = 30


def check(files: StrPath | Task | Sequence[StrPath | Task]) -> Table:
    """A record for each file or task: `file`, `format`, `instances`, `items`, `senses`, `problems` and `notes`."""
    records = []
    for given in listed(files):
        record: Record = {"file": given.name if isinstance(given, Task) else str(given), "format": "unknown"}
        record |= {"instances": None, "items": None, "senses": None, "problems": [], "notes": []}
        try:
            if (
                isinstance(given, Task)
                or str(given).lower().endswith(".toml")
                or (given in task_names() and not Path(str(given)).is_file())
            ):
                _check_task(given if isinstance(given, Task) else str(given), record)
            else:
                _check_file(Path(str(given)), record)
        except SensevalError as error:
            record["problems"] += error.args
        records.append(record)
    lines = []
    for record in records:
        problems = record["problems"]
        lines += [f"note: {note}" for note in record["notes"]] + [
            f"problem: {problem}" for problem in problems[:_PROBLEMS_SHOWN]
        ]
        if len(problems) > _PROBLEMS_SHOWN:
            lines.append(
                f"... and {len(problems) - _PROBLEMS_SHOWN:,} more in {record['file']}; --format json lists them"
            )
    fields = [Field("file"), Field("format"), *(Field(name, amount) for name in ("instances", "items", "senses"))]
    return Table("", records, [*fields, Field("problems", lambda problems: amount(len(problems)))], lines)


def _check_file(path: Path, record: Record) -> None:
    data = b"<" if path.is_dir() else read_bytes(path)
    if is_dictionary(data, path):
        record["format"] = "dictionary"
        entries = read_dictionary(path).entries
        record |= {"items": len({entry.item for entry in entries}), "senses": len(entries)}
    elif is_corpus(data, path) or path.suffix.lower() in (".csv", ".xml", ".jsonl"):
        reading = read_corpus(path)
        record |= {"format": reading.format, "instances": len(reading.corpus), "problems": list(reading.warnings)}
        pairs = set(zip(reading.corpus.items.codes.tolist(), reading.labels.codes.tolist(), strict=True))
        record["items"] = sum(bool(item.lemma) for item in reading.corpus.items.values) or None
        record["senses"] = len({(item, sense) for item, label in pairs for sense in reading.labels.values[label]})
        if 0 < (bare := int((~reading.labelled).sum())) < len(reading.corpus):
            record["notes"].append(f"{path}: {bare:,} of the instances have no sense")
    else:
        _check_lines(KeyFile.read(path), record)


def _check_lines(file: KeyFile, record: Record) -> None:
    rows = file.sample
    if not rows:
        raise bad_file(file.name, None, "the file is empty")
    if sum(map(len, rows)) > 8 * len(rows) and not any(mark in file.text[:5000] for mark in "%/"):
        record |= {
            "format": "plain text",
            "notes": [f"{file.name}: `senseval convert --to all-words` makes a task of it"],
        }
        return
    firsts = [row[0] for row in rows]
    if (
        any(len(row) > 2 for row in rows)
        and 2 * len(set(firsts)) > len(firsts)
        and all(len(row) == 1 or row[1].isdecimal() for row in rows)
    ):
        record["format"] = "sense map"
        SenseMap.read(file.name)
        record["senses"] = len(dict(file.entries(unified=True)))
        return
    unified = file.looks_unified()
    unified = len(set(firsts)) == len(firsts) and min(map(len, rows)) < 3 if unified is None else unified
    record["format"] = "unified key" if unified else "senseval key"
    first_lines: dict[str, int] = {}
    senses: dict[str, list[str]] = {"": []}
    blank = 0
    for (id, rest), line in zip(file.entries(unified), file.line_numbers(), strict=True):
        if first_lines.setdefault(id, line) != line:
            record["problems"].append(located(file.name, line, f"{id!r} is also on line {first_lines[id]}"))
        if not unified and " " not in id:
            record["problems"].append(located(file.name, line, "a line needs an item and an instance id"))
        blank += not rest
        try:
            if rest not in senses:
                senses[rest] = [sense for sense, _ in weigh(rest, "unified" if unified else "scorer2")]
        except UnreadableWeight as error:
            record["problems"].append(located(file.name, line, str(error)))
    record |= {"instances": len(first_lines), "senses": len({sense for own in senses.values() for sense in own})}
    record["items"] = None if unified else len({id.partition(" ")[0] for id in first_lines})
    if blank or file.has_weights:
        record["format"] = record["format"].replace("key", "answers")
        record["notes"] += [f"{file.name}: {blank:,} of the lines have no sense, so it is no key"] * bool(blank)


def _check_task(given: str | Task, record: Record) -> None:
    record["format"] = "task"
    loaded = load(find_task(given))
    record["instances"] = sum(len(part.labels) for part in loaded.parts)
    record["items"] = len({*loaded.examples.items.values, *(loaded.test.items.values if loaded.test else ())})
    corpora = [loaded.examples.source.corpus, *([loaded.test.source.corpus] if loaded.test else [])]
    for part, corpus in zip(loaded.parts, corpora, strict=False):
        record["problems"] += part.reading.warnings + _unshared(part)
        _check_senses(part, corpus.items, loaded, record)
    if loaded.test is not None:
        copied = Evaluation.of(loaded, seed=0).overlap()
        record["problems"] += [
            f"{loaded.parts[-1].name}: instance {id!r} also occurs in the training data" for id in copied
        ]


def _unshared(part: Part) -> list[str]:
    if part.key is None or part.matched is None:
        return []
    extra = set(part.matched.only_in_key)
    problems = [
        located(part.key.name, line, f"{id!r} is not in the corpus")
        for (name, _), line in zip(part.key.entries(part.matched.unified), part.key.line_numbers(), strict=True)
        if (id := name.rpartition(" ")[2]) in extra
    ]
    bare = np.flatnonzero(~part.labels.array(bool))
    return problems + [
        f"{part.name}: instance {part.reading.corpus.ids[row]!r} is not in {part.key.name}" for row in bare
    ]


def _check_senses(part: Part, items: Column[Item], loaded: LoadedTask, record: Record) -> None:
    """SemCor's own gaps are counted where it is mapped, and are not the user's to mend."""
    inventory = loaded.inventory
    if not inventory.fingerprint or part.reading.format == "semcor":
        return
    pairs = Column.of(zip(items.tolist(), part.labels.tolist(), strict=True))
    first_rows = np.unique(pairs.codes, return_index=True)[1].tolist()
    outside: dict[str, list[int]] = {}
    repaired = 0
    for (item, senses), row, count in zip(pairs.values, first_rows, np.bincount(pairs.codes).tolist(), strict=True):
        for sense in (sense for sense in senses if sense not in NOT_SENSES):
            if not inventory.knows(item, sense):
                outside.setdefault(f"{sense!r} of {item.name}", [row, 0])[1] += count
            elif SENSE_KEY.fullmatch(sense) and respell(sense) != sense:
                repaired += count
    ids, lines = field_ids(part.reading.corpus), {}
    if part.key and part.matched and outside:
        names = (name.rpartition(" ")[2] for name, _ in part.key.entries(part.matched.unified))
        lines = dict(zip(names, part.key.line_numbers(), strict=True))
    for name, (row, count) in outside.items():
        where = f"{counted(count, 'instance')}; first: {ids[row]}"
        cause = f"the sense {name} is outside the inventory, {inventory.name} ({where})"
        record["problems"].append(located(part.key.name if part.key else part.name, lines.get(ids[row]), cause))
    if repaired:
        record["notes"].append(
            f"{part.name}: {counted(repaired, 'key')} found in {inventory.name} after a repair of spelling"
        )
