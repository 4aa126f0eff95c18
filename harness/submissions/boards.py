"""From what a user gives to be compared, to a board for each task."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from senseval.answer_file import AnswerFile
from senseval.benchmark import Benchmark
from senseval.runs import run_folder
from senseval.runs.assembly import empty_board, with_entries
from senseval.runs.board import Board, Failure
from senseval.runs.run_folder import StoredRun
from senseval.submissions.assign import assign_to_tasks
from senseval.submissions.files import entries_of_files, notes_on_twins
from senseval.submissions.published import published_board
from senseval.submissions.runs import (
    EarlierRun,
    board_for,
    entries_of_runs,
    evaluation_like,
    run_on,
    with_reported_of,
)
from senseval.tasks.definition import Task
from senseval.tasks.util.errors import DataError, UsageError, one_of


@dataclass(frozen=True)
class Submissions:
    files: list[AnswerFile]
    folders: dict[AnswerFile, StoredRun]

    @staticmethod
    def of(arguments: Any) -> Submissions:
        """Files, folders, results and frames, alone or in a list; or a mapping from each system's name to those."""
        given: list[AnswerFile] = []
        folders: dict[AnswerFile, StoredRun] = {}
        for argument in arguments if isinstance(arguments, list | tuple) else [arguments]:
            if isinstance(argument, Mapping) and _is_one_system(argument):
                raise UsageError('give each system\'s answers under its name, as in {"ours": {"id1": "sense", ...}}')
            for label, one in argument.items() if isinstance(argument, Mapping) else [("", argument)]:
                if hasattr(one, "boards"):  # A result.
                    folder = one.folder or Path("a result")
                    stored = StoredRun(folder, run_folder.FORMAT_VERSION, one.boards, [], [], "")
                    folders[AnswerFile(folder, label)] = stored
                else:
                    given += AnswerFile.labelled(str(label), one) if label else [AnswerFile.of(one)]
        files = []
        for one in given:
            if one.content is None and run_folder.is_run(one.path):
                folders[one] = run_folder.read(one.path)
            else:
                files += one.submissions() if one.content is None and one.path.is_dir() else [one]
        return Submissions(files, folders)

    def __bool__(self) -> bool:
        return bool(self.files or self.folders)

    def boards(
        self, given: list[Task | Benchmark], granularity: str | None, seed: int | None, published: bool
    ) -> tuple[list[Board], list[Failure]]:
        """With no seed, that of the runs is used. A benchmark that is given keeps its own split and criteria."""
        tasks = [one.task if isinstance(one, Benchmark) else one for one in given]
        if (granularity or seed is not None) and any(isinstance(one, Benchmark) for one in given):
            raise UsageError("a benchmark keeps the granularity and seed that it was loaded with")
        runs_by_task = self._runs_on(tasks)
        benchmarks = [
            one if isinstance(one, Benchmark) else self.benchmark(one, granularity, seed, runs_by_task[one])
            for one in given
        ]
        assignment = assign_to_tasks(self.files, benchmarks)
        boards = []
        for task, benchmark in zip(tasks, benchmarks, strict=True):
            runs, accepted = runs_by_task[task], assignment.accepted[benchmark]
            if benchmark.evaluation:
                runs = [run.with_current_ids(benchmark.evaluation) for run in runs]
            has_published = published and (bool(task.published) or len(tasks) == 1)
            board = published_board(benchmark) if has_published else empty_board(benchmark)
            board = replace(
                board, seed=board.seed if seed is None else seed, notes=board.notes + notes_on_twins(accepted)
            )
            entries = entries_of_runs(runs, benchmark, board) + entries_of_files(accepted, benchmark)
            boards.append(with_entries(with_reported_of(runs, board), entries))
        return boards, list(assignment.failures.values())

    def benchmark(self, task: Task, granularity: str | None, seed: int | None, runs: list[EarlierRun]) -> Benchmark:
        """Earlier runs settle the split; and the rule, where only a key is known."""
        if task.has_text:
            return Benchmark.of(evaluation_like(runs, task, seed), granularity)
        if runs and not task.rule:
            task = replace(task, rule=runs[0].board.criteria.rule.name)
        return Benchmark.of_key(task, granularity, [file for file in self.files if file.task in ("", task.name)])

    def _runs_on(self, tasks: list[Task]) -> dict[Task, list[EarlierRun]]:
        runs: dict[Task, list[EarlierRun]] = {task: [] for task in tasks}
        for given, stored in self.folders.items():
            if given.task:
                one_of("task of a run folder", given.task, [task.name for task in tasks])
            own = [task for task in tasks if (given.task == task.name if given.task else board_for(task, stored))]
            if not own and len(tasks) > 1:
                advice = f"name one, as in '{given.path}(task=NAME)'"
                raise DataError(f"{given.path} holds no run on any of these tasks; {advice}")
            for task in own or tasks:
                runs[task].append(run_on(task, stored).named(given.label, given.kind))
        return runs


def _is_one_system(given: Mapping[Any, Any]) -> bool:
    """Whether a mapping's values are single answers, where each should be all of a system's."""
    return any(value is None for value in given.values()) or (
        all(isinstance(value, str) for value in given.values())
        and not any(AnswerFile.of(value).path.exists() for value in given.values())
    )
