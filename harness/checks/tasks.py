"""What is wrong between a task's files."""

from collections import Counter

import numpy as np

from senseval.benchmark import Benchmark
from senseval.checks.finding import Finding
from senseval.runs.assembly import empty_board
from senseval.tasks.catalogue.lookup import is_catalogued
from senseval.tasks.corpus.items import Item
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.file_format import FileFormat
from senseval.tasks.inventories.sense_keys import SENSE_KEY, respell
from senseval.tasks.keys.ids import as_field
from senseval.tasks.loading import LoadedTask, load
from senseval.tasks.parts import Part
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import counted, located


def check_task(task: Task, finding: Finding) -> None:
    if task.caveat:
        finding.notes.append(f"{task.name}: {task.caveat}")
    if not task.has_text and task.key is not None:
        benchmark = Benchmark.of_key(task)
        finding.instances = len(benchmark.scorer.ids)
        finding.problems += benchmark.key_notes
        finding.notes.append(f"{task.name}: it has a key but no text, so answers can only be compared")
        return
    loaded = load(task)
    test = loaded.test.instances if loaded.test else None
    finding.instances = sum(len(part.labels) for part in loaded.parts)
    if task.only_keyed and test:
        finding.instances -= len(loaded.parts[-1].labels) - len(test)
    finding.items = len({*loaded.examples.items.values, *(test.items.values if test else ())})
    corpora = [loaded.examples.source.corpus, (test or loaded.pool).source.corpus]
    for part, corpus in zip(loaded.parts, corpora, strict=False):
        for one in part.members or [part]:
            expects_bare = task.only_keyed and part is loaded.parts[-1]
            finding.problems += one.reading.warnings + one.twin_spellings + _unshared(one, expects_bare)
            finding.notes += one.notes
        # SemCor's own gaps are counted where it is mapped, and are not the user's to mend.
        has_semcor = any(one.reading.format is FileFormat.SEMCOR for one in part.members or [part])
        if not loaded.inventory.is_empty and not has_semcor:
            _check_senses(part, corpus.items, loaded, finding)
    if is_catalogued(task):
        task_notes = empty_board(Benchmark.of(Evaluation.of(loaded, seed=0))).task_notes or []
        finding.notes += [f"{task.name}: {note}" for note in task_notes]
    if test:
        evaluation = Evaluation.of(loaded, seed=0)
        name = loaded.parts[-1].name
        finding.problems += [f"{name}: instance {id!r} also occurs in the training data" for id in evaluation.overlap()]
        if len(loaded.examples):
            evaluation.require_reachable_gold()


def _unshared(part: Part, expects_bare: bool) -> list[str]:
    if part.key is None:
        return []
    key, ids = part.key.file, part.reading.corpus.ids
    problems = [key.problem(row, f"{key.ids[row].name!r} is not in the corpus") for row in part.key.only_in_key]
    bare = [] if expects_bare else np.flatnonzero(~part.labels.array(bool)).tolist()
    problems += part.key.second_lines
    return problems + [f"{part.name}: instance {ids[row]!r} is not in {key.name}" for row in bare]


def _check_senses(part: Part, items: Column[Item], loaded: LoadedTask, finding: Finding) -> None:
    inventory = loaded.inventory
    outside: Counter[tuple[Item, str]] = Counter()
    first_instance: dict[tuple[Item, str], str] = {}
    repaired = 0
    for id, item, senses in zip(part.reading.corpus.ids, items.tolist(), part.labels.tolist(), strict=True):
        for sense in senses:
            if sense in loaded.examples.ignored_senses or not inventory.is_meant_for(item):
                continue
            if not inventory.knows(item, sense):
                outside[item, sense] += 1
                first_instance.setdefault((item, sense), as_field(id))
            elif SENSE_KEY.fullmatch(sense) and respell(sense) != sense:
                repaired += 1
    key = part.key.file if part.key else None
    line_of = {id.name: line for id, line in zip(key.ids, key.line_numbers, strict=True)} if key else {}
    for (item, sense), count in outside.items():
        first = first_instance[item, sense]
        cause = f"the sense {sense!r} of {item.name} is outside the inventory, {inventory.name}"
        where = f"{counted(count, 'instance')}; first: {first}"
        finding.problems.append(located(key.name if key else part.name, line_of.get(first), f"{cause} ({where})"))
    if repaired:
        finding.notes.append(
            f"{part.name}: {counted(repaired, 'key')} found in {inventory.name} after a repair of spelling"
        )
