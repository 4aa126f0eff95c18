"""Gathering answer files, run folders and published systems on one task's board."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from senseval.gathering.answer_file import AnswerFile
from senseval.gathering.archive import published_board
from senseval.gathering.entries import AnswerFiles
from senseval.gathering.pooling import EarlierRun, entries_of_runs, with_reported_of
from senseval.gathering.venue import Venue
from senseval.runs import format_1, run_folder
from senseval.runs.assembly import with_entries
from senseval.runs.board import Board, Entry
from senseval.runs.run_folder import StoredRun
from senseval.scorers.statistics.comparison import PairedTest, Unit
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.key_file import KeyLines
from senseval.tasks.keys.reading import read_answers
from senseval.tasks.loading import load, load_for_testing
from senseval.tasks.util.errors import DataError, one_of
from senseval.tasks.util.files import StrPath


@dataclass(frozen=True)
class Offered:
    """What a user has given to be compared."""

    files: list[AnswerFile]
    folders: dict[AnswerFile, StoredRun]

    @staticmethod
    def of(arguments: Iterable[StrPath]) -> "Offered":
        given = list(map(AnswerFile.of, arguments))
        folders = {one: run_folder.read(one.path) for one in given if run_folder.is_run(one.path)}
        files = []
        for one in given:
            if one not in folders:
                files += one.submissions() if one.path.is_dir() else [one]
        return Offered(files, folders)

    def for_task(self, task: Task) -> "Offered":
        """Where there are several tasks: less what is plainly for another one."""
        return Offered(
            [file for file in self.files if file.task in ("", task.name)],
            {
                given: stored
                for given, stored in self.folders.items()
                if given.task == task.name or (not given.task and _board_for(task, stored))
            },
        )


@dataclass(frozen=True, eq=False)
class Gathering:
    venue: Venue
    runs: list[EarlierRun]
    files: AnswerFiles
    seed: int

    @staticmethod
    def of(task: Task, offered: Offered, granularity: str | None, seed: int | None) -> "Gathering":
        runs = [_run_on(task, stored).named(given.label, given.kind) for given, stored in offered.folders.items()]
        if task.has_text:
            evaluation = _evaluation_like(runs, task, seed)
            runs = [
                run._replace(board=format_1.with_current_ids(run.board, evaluation)) if stored.version == 1 else run
                for run, stored in zip(runs, offered.folders.values(), strict=True)
            ]
            venue = Venue.of(evaluation, granularity)
        else:
            if runs and not task.rule:
                task = replace(task, rule=runs[0].board.criteria.rule.name)
            venue = Venue.of_key(task, granularity, _first_usable(offered.files, task))
        return Gathering(venue, runs, AnswerFiles(offered.files, venue), venue.board.seed if seed is None else seed)

    def board(self, published: bool, unit: str | None, test: str) -> Board:
        board = replace(
            published_board(self.venue) if published else self.venue.board,
            unit=None if unit is None else one_of("unit", unit, list(Unit)),
            test=one_of("test", test, list(PairedTest)),
            seed=self.seed,
        )
        entries = entries_of_runs(self.runs, self.venue.board) + self.files.entries
        board = with_entries(with_reported_of(self.runs, board), entries)
        return replace(board, notes=board.notes + _notes_on_twins(self.files.scored))


def _notes_on_twins(entries: dict[AnswerFile, Entry]) -> list[str]:
    """Files that give the same answers, whatever their format and order."""
    twins: dict[frozenset[tuple[str, frozenset[str]]], list[str]] = {}
    for file, entry in entries.items():
        rows = zip(entry.answers.ids, entry.answers.senses, strict=True)
        answers = frozenset((id, frozenset(senses.split(" "))) for id, senses in rows if senses)
        twins.setdefault(answers, []).append(file.place or str(file.path))
    return [f"these files have identical answers: {', '.join(names)}" for names in twins.values() if len(names) > 1]


def _board_for(task: Task, stored: StoredRun) -> Board | None:
    """The board with the task's name, or else that of a whole which the task is part of."""
    named = [board for board in stored.boards if board.task == task.name]
    wholes = [board for board in stored.boards if board.key and board.key.within(task.id_prefix) is not board.key]
    return next(iter(named + wholes), None)


def _run_on(task: Task, stored: StoredRun) -> EarlierRun:
    board = stored.boards[0] if len(stored.boards) == 1 else _board_for(task, stored)
    if board is None:
        tasks = ", ".join(board.task for board in stored.boards)
        raise DataError(f"{stored.folder} has runs on {tasks}, and none on this task")
    return EarlierRun(stored.folder, board).within(task.id_prefix)


def _evaluation_like(runs: list[EarlierRun], task: Task, seed: int | None) -> Evaluation:
    """A seeded split is the one that the first run used. If any run took a sample, all are scored on the smallest."""
    if not runs:
        return Evaluation.of(load_for_testing(task), seed or 0)
    first = runs[0].board
    smallest = min((run.board for run in runs), key=lambda board: board.scheme.limit or math.inf)
    loaded = load(task) if first.scheme.folds else load_for_testing(task)
    whole = Evaluation.of(loaded, first.seed if seed is None else seed, first.scheme.folds)
    return whole.limited(smallest.scheme.limit, smallest.seed)


def _first_usable(files: list[AnswerFile], task: Task) -> KeyLines | None:
    for file in files:
        with suppress(DataError):
            if (answers := read_answers(file.path, task.read_settings)).sample:
                return answers
    return None
