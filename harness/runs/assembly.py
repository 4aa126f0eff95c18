"""Making a task's board, and putting entries on it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from senseval.runs.board import Board, Entry
from senseval.runs.metadata import NO_METADATA, metadata_of
from senseval.scorers.criteria import Criteria
from senseval.scorers.rules import rule_named
from senseval.scorers.scorer import Scorer
from senseval.tasks.catalogue.lookup import is_catalogued
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_format import Granularity
from senseval.tasks.loading import LoadedTask
from senseval.tasks.util.cache import cached, source_version


def criteria_of(loaded: LoadedTask, granularity: str | None = None) -> Criteria:
    return Criteria.of(rule_named(loaded.rule), granularity, loaded.sense_map)


def empty_board(evaluation: Evaluation, criteria: Criteria) -> Board:
    loaded, metadata, notes = evaluation.loaded, NO_METADATA, evaluation.notes()
    if evaluation.key:
        scorer = Scorer(evaluation.key, criteria)
        code = source_version(Path(__file__).parent)
        inputs = evaluation.fingerprint, evaluation.key.lines.fingerprint, str(loaded.rule), loaded.task.name, code
        metadata = cached(
            "metadata",
            (*inputs, loaded.skipped_training),
            lambda: metadata_of(evaluation, dict(zip(scorer.ids, scorer.gold, strict=True))),
        )
        reach = Counter(metadata.columns["in-inventory"].tolist())
        if not loaded.inventory.is_empty and reach["no"]:
            share = reach["yes"] / (reach["yes"] + reach["no"])
            notes.append(f"{loaded.inventory.name} holds a gold sense for {share:.1%} of the instances that have one")
    task_notes, notes = (notes, []) if is_catalogued(loaded.task) else (None, notes)
    if evaluation.scheme.folds and loaded.task.test is not None:
        notes.append("these scores come from cross-validation on the training data, not from the test set")
    board = Board(
        task=loaded.task.name,
        key=evaluation.key,
        criteria=criteria,
        metadata=metadata,
        data=evaluation.fingerprint,
        inventory=loaded.inventory.name,
        scheme=evaluation.scheme,
        seed=evaluation.seed,
        spellings=loaded.spellings,
        notes=notes,
        task_notes=task_notes,
    )
    return described(board, loaded.task)


def described(board: Board, task: Task) -> Board:
    """The board, with what its task's definition says of it."""
    return replace(
        board,
        ceiling=task.ceiling if board.criteria.granularity is Granularity.FINE else None,
        credit=". ".join(filter(None, [task.credit, task.terms])),
        references=list(task.references),
        caveat=task.caveat,
    )


def with_entries(board: Board, entries: list[Entry]) -> Board:
    """The entries go before the board's published ones. Those that share a name get their paths, or a number."""
    present = {entry.system for entry in entries if entry.published}
    entries = entries + [entry for entry in board.entries if entry.system not in present]
    if board.scheme.limit and board.key:
        entries = _on_sample(entries, set(board.key.ids))
    uses = Counter(entry.system for entry in entries)
    unique: dict[str, Entry] = {}
    for entry in entries:
        name = base = entry.answers.name if uses[entry.system] > 1 and not entry.published else entry.system
        number = 1
        while name in unique:
            number += 1
            name = f"{base} #{number}"
        unique[name] = replace(entry, system=name)
    return replace(board, entries=list(unique.values()))


def _on_sample(entries: list[Entry], sample: set[InstanceId]) -> list[Entry]:
    """Answers that were made for the whole test set are scored on the sample alone."""
    return [
        entry.on_part(lambda file: file.only(sample))
        if entry.published or (entry.from_file and not sample.issuperset(entry.answers.ids))
        else entry
        for entry in entries
    ]
