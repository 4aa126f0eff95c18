"""`senseval.compare`: answer files, run folders and published entries on one board."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from senseval.api.arguments import TaskLike, choose_tasks, listed
from senseval.runs import format_1, run_folder
from senseval.runs.answer_file import AnswerFile
from senseval.runs.archive import published_board
from senseval.runs.assembly import with_entries
from senseval.runs.board import PairedTest, Unit
from senseval.runs.entries import AnswerFiles
from senseval.runs.output_folders import check_usable
from senseval.runs.pooling import EarlierRun, entries_of_runs, with_reported_of
from senseval.runs.result import Result
from senseval.runs.venue import Venue
from senseval.tasks.catalogue.lookup import is_task
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.key_file import KeyLines
from senseval.tasks.keys.reading import read_answers
from senseval.tasks.loading import load
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import DataError, UsageError, one_of
from senseval.tasks.util.files import StrPath


def compare(
    task: TaskLike,
    answers: StrPath | Sequence[StrPath] = (),
    *,
    published: bool = False,
    unit: str | None = None,
    test: str = "randomisation",
    granularity: str | None = None,
    rule: str | None = None,
    sensemap: StrPath | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    seed: int | None = None,
    out: StrPath | None = None,
) -> Result:
    """Compare answer files and run folders on a task: a name, a TOML file, a `Task`, or just a key file.

    An answer file that cannot be scored is listed in `result.failures`, and the others keep their rows.
    """
    given = [AnswerFile.of(one) for one in listed(answers)]
    if not given and not published:
        raise UsageError("there is nothing to compare; give answer files or run folders, or --published")
    if out is not None:
        check_usable(Path(out))
    files = [file for file in given if not run_folder.is_run(file.path)]
    stored = [run_folder.read(file.path) for file in given if run_folder.is_run(file.path)]
    is_bare_key = not is_task(task) and Path(str(task)).is_file()
    (definition,) = choose_tasks(
        Task(key=str(task), name=Path(str(task)).name) if is_bare_key else task,
        rule=rule,
        sensemap=sensemap,
        encoding=encoding,
        columns=columns,
    )
    runs = [_run_on(definition, run) for run in stored]
    if definition.has_text:
        evaluation = _evaluation_like(runs, definition, seed)
        runs = [_migrated(run, one.version, evaluation) for run, one in zip(runs, stored, strict=True)]
        venue = Venue.of(evaluation, granularity)
    else:
        if runs and not definition.rule:
            definition = replace(definition, rule=runs[0].board.criteria.rule.name)
        venue = Venue.of_key(definition, granularity, _first_usable(files, definition.read_settings))
    from_files = AnswerFiles(files, venue)
    if not from_files.failures:
        venue.settings.require_columns(venue.header + from_files.header)
    board = replace(
        published_board(venue) if published else venue.board,
        unit=None if unit is None else one_of("unit", unit, list(Unit)),
        test=one_of("test", test, list(PairedTest)),
        seed=venue.board.seed if seed is None else seed,
    )
    entries = entries_of_runs(runs, venue.board) + from_files.entries
    result = Result([with_entries(with_reported_of(runs, board), entries)], from_files.failures)
    result.log_notes()
    if out is not None:
        result.save(out)
    return result


def _run_on(task: Task, stored: run_folder.StoredRun) -> EarlierRun:
    """A folder's only board, or the one with the task's name."""
    boards = [board for board in stored.boards if board.task == task.name or len(stored.boards) == 1]
    if not boards:
        tasks = ", ".join(board.task for board in stored.boards)
        raise DataError(f"{stored.folder} has runs on {tasks}, and none on this task")
    return EarlierRun(stored.folder, boards[0]).within(task.id_prefix)


def _evaluation_like(runs: list[EarlierRun], task: Task, seed: int | None) -> Evaluation:
    """A seeded split is the one that the first run used."""
    if not runs:
        return Evaluation.of(load(task), seed or 0)
    first = runs[0].board
    return Evaluation.of(load(task), first.seed if seed is None else seed, first.scheme.folds)


def _migrated(run: EarlierRun, version: int, evaluation: Evaluation) -> EarlierRun:
    return run._replace(board=format_1.with_current_ids(run.board, evaluation)) if version == 1 else run


def _first_usable(files: list[AnswerFile], settings: ReadSettings) -> KeyLines | None:
    for file in files:
        with suppress(DataError):
            if (answers := read_answers(file.path, settings)).sample:
                return answers
    return None
