"""`senseval.compare`: answer files, run folders and published entries on one board."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from senseval.api.arguments import TaskLike, choose_tasks, listed
from senseval.runs import format_1, run_folder
from senseval.runs.assembly import criteria_of, empty_board, with_entries
from senseval.runs.board import Board, PairedTest, Unit
from senseval.runs.entries import AnswerFiles, published_entries
from senseval.runs.instance_facts import facts_of_key
from senseval.runs.output_folders import check_usable
from senseval.runs.pooling import EarlierRun, entries_of_runs
from senseval.runs.result import Result
from senseval.scorers.criteria import Criteria
from senseval.scorers.loose_files import settle_key
from senseval.scorers.rules import Rule
from senseval.scorers.scorer import Scorer
from senseval.tasks.catalogue.lookup import is_task
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.keys.reading import read_answers, read_key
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
    granularity: str = "fine",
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
    paths = [Path(path) for path in listed(answers)]
    if not paths and not published:
        raise UsageError("there is nothing to compare; give answer files or run folders, or --published")
    if out is not None:
        check_usable(Path(out))
    files = [path for path in paths if not run_folder.is_run(path)]
    stored = [run_folder.read(path) for path in paths if run_folder.is_run(path)]
    evaluation = None
    if is_task(task) or not Path(str(task)).is_file():
        (definition,) = choose_tasks(task, rule=rule, sensemap=sensemap, encoding=encoding, columns=columns)
        runs = [_run_on(definition.name, run) for run in stored]
        evaluation = _evaluation_like(runs, definition, seed)
        runs = [_migrated(run, one.version, evaluation) for run, one in zip(runs, stored, strict=True)]
        settings, header = evaluation.loaded.answer_settings, evaluation.loaded.header
        board = empty_board(evaluation, criteria_of(evaluation.loaded, granularity))
    else:
        definition, settings = Task(name=str(task)), ReadSettings.of(encoding, columns)
        runs = [_run_on(None, run) for run in stored]
        lines = read_key(str(task), settings)
        key, chosen_rule = _settled(
            lines, files, rule or (runs[0].board.criteria.rule.name if runs else None), settings
        )
        sense_map = SenseMap.read(sensemap, settings) if sensemap else NO_MAP
        board, header = _board_of_key(key, Criteria.of(chosen_rule, granularity, sense_map)), lines.header
    board = replace(
        board,
        unit=None if unit is None else one_of("unit", unit, list(Unit)),
        test=one_of("test", test, list(PairedTest)),
        seed=board.seed if seed is None else seed,
    )
    from_files = AnswerFiles(files, board, settings, evaluation)
    if not from_files.failures:
        settings.require_columns(header + from_files.header)
    entries = entries_of_runs(runs, board) + from_files.entries
    if published:
        present = {entry.system for entry in entries if entry.published}
        entries += [entry for entry in published_entries(definition, board) if entry.system not in present]
    result = Result([with_entries(board, entries)], from_files.failures)
    result.log_notes()
    if out is not None:
        result.save(out)
    return result


def _run_on(task: str | None, stored: run_folder.StoredRun) -> EarlierRun:
    """A folder's only board, or the one with the task's name."""
    boards = stored.boards if len(stored.boards) == 1 else [board for board in stored.boards if board.task == task]
    if not boards:
        tasks = ", ".join(board.task for board in stored.boards)
        raise DataError(f"{stored.folder} has runs on {tasks}, and none on this task")
    return EarlierRun(stored.folder, boards[0])


def _evaluation_like(runs: list[EarlierRun], task: Task, seed: int | None) -> Evaluation:
    """A seeded split is the one that the first run used."""
    if not runs:
        return Evaluation.of(load(task), seed or 0)
    first = runs[0].board
    return Evaluation.of(load(task), first.seed if seed is None else seed, first.scheme.folds)


def _migrated(run: EarlierRun, version: int, evaluation: Evaluation) -> EarlierRun:
    return run._replace(board=format_1.with_current_ids(run.board, evaluation)) if version == 1 else run


def _settled(key: KeyLines, files: list[Path], rule: str | None, settings: ReadSettings) -> tuple[KeyFile, Rule]:
    """The key's format and rule, as the first usable answer file shows them."""
    for path in files:
        with suppress(DataError):
            if (answers := read_answers(path, settings)).sample:
                return settle_key(key, answers, rule)
    return settle_key(key, key, rule)


def _board_of_key(key: KeyFile, criteria: Criteria) -> Board:
    scorer = Scorer(key, criteria)
    return Board(Path(key.name).name, key, criteria, facts_of_key(scorer.ids, scorer.gold), key.lines.fingerprint)
