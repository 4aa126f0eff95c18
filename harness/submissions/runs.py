"""Bringing earlier runs onto one board. They meet only if they were tested on the same data."""

import math
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from senseval.benchmark import Benchmark
from senseval.runs import migrations
from senseval.runs.assembly import counted_on
from senseval.runs.board import Board, Entry, Standing
from senseval.runs.metadata import NO_METADATA
from senseval.runs.run_folder import StoredRun
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.joining import in_format_of, with_ids_of
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.loading import load, load_for_testing
from senseval.tasks.util.errors import DataError


class EarlierRun(NamedTuple):
    folder: Path
    board: Board
    version: int

    def with_current_ids(self, evaluation: Evaluation) -> EarlierRun:
        return self._replace(board=migrations.with_current_ids(self.board, evaluation)) if self.version == 1 else self

    def named(self, label: str, kind: str) -> EarlierRun:
        """A label names the run's one system, or stands before the names of several."""
        own = [entry for entry in self.board.entries if not entry.published]

        def renamed(entry: Entry) -> Entry:
            name = label if len(own) == 1 else f"{label}: {entry.system}"
            is_public = entry.has_public_name or (bool(label) and len(own) == 1)
            return replace(
                entry, system=name if label else entry.system, kind=kind or entry.kind, has_public_name=is_public
            )

        entries = [entry if entry.published else renamed(entry) for entry in self.board.entries]
        return self._replace(board=replace(self.board, entries=entries))

    def within(self, prefix: str) -> EarlierRun:
        """A run on a whole benchmark, as a run on the part whose ids have this prefix there."""
        whole = self.board
        if whole.key is None or (key := whole.key.within(prefix)) is whole.key:
            return self
        entries = [entry.on_part(lambda file: file.within(prefix)) for entry in whole.entries]
        return self._replace(
            board=replace(whole, key=key, unit=None, metadata=NO_METADATA, entries=entries, reported=[])
        )


def board_for(task: Task, stored: StoredRun) -> Board | None:
    """The board with the task's name, or else that of a whole which the task is part of."""
    named = [board for board in stored.boards if board.task == task.name]
    wholes = [board for board in stored.boards if board.key and board.key.within(task.id_prefix) is not board.key]
    return next(iter(named + wholes), None)


def run_on(task: Task, stored: StoredRun) -> EarlierRun:
    board = stored.boards[0] if len(stored.boards) == 1 else board_for(task, stored)
    if board is None:
        tasks = ", ".join(board.task for board in stored.boards)
        raise DataError(f"{stored.folder} has runs on {tasks}, and none on this task")
    return EarlierRun(stored.folder, board, stored.version).within(task.id_prefix)


def evaluation_like(runs: list[EarlierRun], task: Task, seed: int | None) -> Evaluation:
    """A seeded split is the one that the first run used. If any run took a sample, all are scored on the smallest."""
    if not runs:
        return Evaluation.of(load_for_testing(task), seed or 0)
    first = runs[0].board
    smallest = min((run.board for run in runs), key=lambda board: board.scheme.limit or math.inf)
    loaded = load(task) if first.scheme.folds else load_for_testing(task)
    whole = Evaluation.of(loaded, first.seed if seed is None else seed, first.scheme.folds)
    return whole.limited(smallest.scheme.limit, smallest.seed)


def with_reported_of(runs: list[EarlierRun], board: Board) -> Board:
    """Figures from papers hold only under the criteria that they were stored for."""
    if board.scheme.limit:
        return board
    alike = [run.board for run in runs if run.board.criteria.signature == board.criteria.signature]
    return replace(board, reported=list(dict.fromkeys(row for one in (board, *alike) for row in one.reported)))


def entries_of_runs(runs: list[EarlierRun], benchmark: Benchmark, board: Board) -> list[Entry]:
    """One system with one training set, under several seeds, becomes one entry with its mean and spread."""
    groups: list[dict[int, tuple[Path, Entry]]] = []
    for run in runs:
        _require_same_test(run, board)
        for entry in run.board.entries:
            if run.board.key is None:  # Nothing but its answers shows what a blind run was tested on.
                benchmark.whole.validate(entry.answers)
            entry = counted_on(benchmark, _moved(entry, run.board, board))
            group = next((group for group in groups if _belongs(entry, run.board.seed, group)), None)
            if group is None:
                groups.append(group := {})
            for step, answers in enumerate([entry.answers, *entry.other_seeds]):  # A run's seeds follow each other.
                group.setdefault(run.board.seed + step, (run.folder, replace(entry, answers=answers, other_seeds=[])))
    entries, names = [], set()
    for group in groups:
        (folder, entry), *others = group.values()
        if others:
            entry = replace(entry, repeated_f1=[], other_seeds=[own.answers for _, own in others])
        entries.append(
            replace(entry, system=f"{entry.system} ({folder})", has_public_name=False)
            if entry.system in names
            else entry
        )
        names.add(entry.system)
    return entries


def _belongs(entry: Entry, seed: int, group: dict[int, tuple[Path, Entry]]) -> bool:
    _, first = next(iter(group.values()))
    if (first.system, first.training) != (entry.system, entry.training):
        return False
    # Under one seed, or from a file, other answers can only be another system's.
    rival = first if not entry.training else group.get(seed, (None, None))[1]
    return rival is None or _same_answers(rival.answers, entry.answers)


def _moved(entry: Entry, run: Board, board: Board) -> Entry:
    """A run's entry, as it stands on another board."""
    key = board.scorer.key

    def under_its_ids(answers: KeyFile) -> KeyFile:
        joined = with_ids_of(key, answers)
        return answers if joined is answers else in_format_of(key, joined)

    moved = replace(
        entry,
        from_file=True,
        answers=under_its_ids(entry.answers),
        uncut=entry.uncut and under_its_ids(entry.uncut),
        other_seeds=list(map(under_its_ids, entry.other_seeds)),
    )
    if run.criteria.signature != board.criteria.signature:  # Figures that were stored hold for the run's criteria.
        moved = replace(moved, repeated_f1=[], other_splits=[], official=None)
    if run.key and run.scheme.folds and not moved.repeated_f1:
        own_folds = replace(run, criteria=board.criteria)
        moved = replace(
            moved, repeated_f1=own_folds.repeated_f1(Standing(moved, [own_folds.scorer.score(entry.answers)]))
        )
    return moved


def _require_same_test(run: EarlierRun, board: Board) -> None:
    if run.board.key is None:
        return
    key = board.scorer.key
    theirs = with_ids_of(key, run.board.key)
    id_of = dict(zip(run.board.key.ids, theirs.ids, strict=True))
    gold, their_gold = _gold(key), _gold(theirs)
    if not (gold.keys() <= their_gold.keys() if board.scheme.limit else gold.keys() == their_gold.keys()):
        raise DataError(
            f"{run.folder} was tested on other instances than {board.task}; compare runs of one split and seed"
        )
    advice = "If its answers still hold, compare the files in its answers folder"
    for id, senses in gold.items():
        if senses != their_gold[id]:
            raise DataError(f"{run.folder} was scored against another key than {board.task} (first at {id}). {advice}")
    for id, context in run.board.metadata.contexts.items():
        own = board.metadata.contexts.get(id_of[id])
        if own and own != context:
            raise DataError(f"{run.folder} was tested on other text than {board.task} (first at {id}). {advice}")


def _gold(key: KeyFile) -> dict[InstanceId, set[str]]:
    gold: dict[InstanceId, set[str]] = {}
    for id, senses in zip(key.ids, key.senses, strict=True):
        gold.setdefault(id, set()).update(senses.split(" "))
    return gold


def _same_answers(first: KeyFile, second: KeyFile) -> bool:
    return set(first.text.split("\n")) == set(second.text.split("\n"))
