"""From what a user gives to be compared, to a board for each task."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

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
from senseval.tasks.util.errors import DataError, one_of
from senseval.tasks.util.files import StrPath


@dataclass(frozen=True)
class Submissions:
    files: list[AnswerFile]
    folders: dict[AnswerFile, StoredRun]

    @staticmethod
    def of(arguments: Iterable[StrPath]) -> Submissions:
        given = list(map(AnswerFile.of, arguments))
        folders = {one: run_folder.read(one.path) for one in given if run_folder.is_run(one.path)}
        files = []
        for one in given:
            if one not in folders:
                files += one.submissions() if one.path.is_dir() else [one]
        return Submissions(files, folders)

    def boards(
        self, tasks: list[Task], granularity: str | None, seed: int | None, published: bool
    ) -> tuple[list[Board], list[Failure]]:
        """With no seed, that of the runs is used."""
        runs_by_task = self._runs_on(tasks)
        benchmarks = [self.benchmark(task, granularity, seed, runs_by_task[task]) for task in tasks]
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
