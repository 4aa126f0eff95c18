"""Making a task's board, and putting entries on it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from senseval.benchmark import Benchmark
from senseval.runs.board import Board, Entry
from senseval.runs.metadata import NO_METADATA, metadata_of, metadata_of_key
from senseval.scorers.validity import Invalid
from senseval.tasks.catalogue.lookup import is_catalogued
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.key_format import Granularity
from senseval.tasks.util.cache import cached, source_version


def empty_board(benchmark: Benchmark) -> Board:
    task, key, criteria = benchmark.task, benchmark.key, benchmark.criteria
    if benchmark.evaluation:
        board = _board_of_split(benchmark, benchmark.evaluation)
    else:
        metadata = metadata_of_key(benchmark.scorer.ids, benchmark.scorer.gold)
        board = Board(task.name, key, criteria, metadata, benchmark.scorer.key.lines.fingerprint)
    return replace(
        board,
        ceiling=task.ceiling if criteria.granularity is Granularity.FINE else None,
        credit=". ".join(filter(None, [task.credit, task.terms])),
        references=list(task.references),
        caveat=task.caveat,
        benchmark=benchmark,
        notes=board.notes + benchmark.key_notes,
    )


def _board_of_split(benchmark: Benchmark, evaluation: Evaluation) -> Board:
    loaded, metadata, notes = evaluation.loaded, NO_METADATA, evaluation.notes()
    if evaluation.key:
        scorer, code = benchmark.scorer, source_version(Path(__file__).parent)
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
    return Board(
        task=loaded.task.name,
        key=evaluation.key,
        criteria=benchmark.criteria,
        metadata=metadata,
        data=evaluation.fingerprint,
        inventory=loaded.inventory.name,
        scheme=evaluation.scheme,
        seed=evaluation.seed,
        spellings=loaded.spellings,
        notes=notes,
        task_notes=task_notes,
    )


def counted_on(benchmark: Benchmark, entry: Entry, invalid: list[Invalid] | None = None) -> Entry:
    """The entry with its count of invalid answers. Answers made for the whole test set are cut to any sample."""
    if benchmark.whole is not benchmark and benchmark.key:
        sample = set(benchmark.key.ids)
        if entry.published or not sample.issuperset(entry.answers.ids):
            entry, invalid = entry.on_part(lambda file: file.only(sample)), None
    if invalid is None:
        invalid = benchmark.judge(entry.answers).invalid
    return replace(entry, invalid=len(invalid), notes=list(dict.fromkeys(entry.notes + benchmark.notes_on(invalid))))


def with_entries(board: Board, entries: list[Entry]) -> Board:
    """The entries go before the board's published ones. Those that share a name get their paths, or a number."""
    present = {entry.system for entry in entries if entry.published}
    entries = entries + [entry for entry in board.entries if entry.system not in present]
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
