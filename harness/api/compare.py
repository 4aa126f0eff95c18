"""`senseval.compare`: answer files, run folders and published entries on one board."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from senseval.runs import run_folder
from senseval.runs.board import Board, Entry
from senseval.runs.entries import empty_board, entry_of_file, published_entries, with_entries
from senseval.runs.instance_facts import facts_of_key
from senseval.runs.result import Result
from senseval.scorers.rule_choice import choose_rule
from senseval.scorers.rules import Granularity, Rule
from senseval.scorers.scorer import Scorer
from senseval.tasks.catalogue.lookup import find_task, task_names
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.loading import load
from senseval.tasks.util.errors import DataError, UsageError
from senseval.tasks.util.files import StrPath


def compare(
    task: StrPath | Task,
    answers: StrPath | Sequence[StrPath] = (),
    *,
    published: bool = False,
    unit: str | None = None,
    test: str = "randomisation",
    granularity: Granularity = "fine",
    rule: Rule | None = None,
    sensemap: StrPath | None = None,
    seed: int | None = None,
    out: StrPath | None = None,
) -> Result:
    """Compare answer files and run folders on a task: a name, a TOML file, a `Task`, or just a key file."""
    paths = [Path(path) for path in ([answers] if isinstance(answers, str | Path) else answers)]  # type: ignore[union-attr]
    files = [path for path in paths if not path.is_dir()]
    if not paths and not published:
        raise UsageError("there is nothing to compare; give answer files or run folders, or --published")
    definition, evaluation = None, None
    if isinstance(task, Task) or str(task) in task_names() or Path(task).suffix == ".toml" or not Path(task).is_file():
        definition = find_task(task)
        definition = replace(definition, rule=rule or definition.rule, sensemap=sensemap or definition.sensemap)
    recorded = [_recorded(path, definition) for path in paths if path.is_dir()]
    if definition is None:
        board = _board_of_key(
            KeyFile.read(str(task)), files, rule or (recorded[0].rule if recorded else None), sensemap
        )
    else:
        # A seeded split is the one that the runs used.
        folds = int(recorded[0].split.partition("-")[0]) if recorded and recorded[0].split.endswith("fold") else None
        evaluation = Evaluation.of(
            load(definition), recorded[0].seed if recorded and seed is None else seed or 0, folds
        )
        board = empty_board(evaluation, granularity)
    board = replace(board, granularity=granularity, unit=unit, test=test, seed=board.seed if seed is None else seed)
    entries = _from_runs(recorded, board) + [entry_of_file(path, board, evaluation) for path in files]
    if published:
        names = {entry.system for entry in entries if entry.published}
        entries += [
            entry for entry in published_entries(definition or Task(name=str(task)), board) if entry.system not in names
        ]
    result = Result([with_entries(board, entries)])
    result.log_notes()
    if out is not None:
        result.save(out)
    return result


def _board_of_key(key: KeyFile, files: list[Path], rule: Rule | None, sensemap: StrPath | None) -> Board:
    scorer = Scorer(key, rule or choose_rule(KeyFile.read(files[0]) if files else key, key))
    sense_map = SenseMap.read(sensemap) if sensemap else NO_MAP
    return Board(
        Path(key.name).name, key, sense_map, facts_of_key(scorer.ids, scorer.gold), scorer.rule, key.fingerprint
    )


def _recorded(folder: Path, task: Task | None) -> Board:
    boards = run_folder.read(folder)[0]
    found = [board for board in boards if task and board.task == task.name] or boards * (len(boards) == 1)
    if not found:
        raise DataError(f"{folder} has runs on {', '.join(board.task for board in boards)}, and none on this task")
    return replace(found[0], notes=[str(folder)])


def _from_runs(recorded: list[Board], board: Board) -> list[Entry]:
    """One system under several seeds becomes one entry, with its mean and spread."""
    by_system: dict[str, dict[int, Entry]] = {}
    for run in recorded:
        if run.key and set(run.scorer.ids) != set(board.scorer.ids):
            raise DataError(
                f"{run.notes[0]} was tested on other instances than {board.task}; compare runs of one split"
            )
        # Confidences follow the lines of the task's own answer files.
        aligned = np.array_equal(run.facts.lines, board.facts.lines)
        for entry in run.entries:
            kept = replace(entry, from_file=True, confidence=entry.confidence if aligned else None)
            seeds = by_system.setdefault(entry.system, {})
            if run.seed in seeds and seeds[run.seed].answers.text != entry.answers.text:
                seeds = by_system.setdefault(name := f"{entry.system} ({run.notes[0]})", {})
                kept = replace(kept, system=name)
            seeds[run.seed] = kept
    entries = []
    for first, *others in (seeds.values() for seeds in by_system.values()):
        repeats = [board.scorer.score(entry.answers).f1 for entry in (first, *others)] if others else first.f1_by_seed
        entries.append(replace(first, f1_by_seed=repeats))
    return entries
