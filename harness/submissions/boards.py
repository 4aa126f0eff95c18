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
from senseval.submissions.assign import Assignment, assign_to_tasks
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
from senseval.submissions.uploads import Uploads, is_meant_as_answers, is_zip, released_hashes
from senseval.tasks.definition import Task
from senseval.tasks.util.errors import DataError, UsageError, one_of
from senseval.tasks.util.files import sha256


@dataclass(frozen=True)
class Submissions:
    files: list[AnswerFile]
    folders: dict[AnswerFile, StoredRun]
    uploads: list[Uploads]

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
        files, uploads = [], []
        for one in given:
            if one.content is None and run_folder.is_run(one.path):
                folders[one] = run_folder.read(one.path)
            elif one.content is None and (one.path.is_dir() or is_zip(one.path)):
                uploads.append(Uploads.of(one))
                files += uploads[-1].files
            else:
                files.append(one)
        return Submissions(files, folders, uploads)

    def __bool__(self) -> bool:
        return bool(self.files or self.folders or self.uploads)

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
        assignment, failures, notes = self.assigned(benchmarks)
        boards = []
        for task, benchmark in zip(tasks, benchmarks, strict=True):
            runs, accepted = runs_by_task[task], assignment.accepted[benchmark]
            if benchmark.evaluation:
                runs = [run.with_current_ids(benchmark.evaluation) for run in runs]
            has_published = published and (bool(task.published) or len(tasks) == 1)
            board = published_board(benchmark) if has_published else empty_board(benchmark)
            own_notes = board.notes + notes_on_twins(accepted) + notes
            board = replace(board, seed=board.seed if seed is None else seed, notes=own_notes)
            entries = entries_of_runs(runs, benchmark, board) + entries_of_files(accepted, benchmark)
            boards.append(with_entries(with_reported_of(runs, board), entries))
        return boards, [*assignment.failures.values(), *failures]

    def assigned(self, benchmarks: list[Benchmark]) -> tuple[Assignment, list[Failure], list[str]]:
        """The submissions, by task; the participants that have none; and a note on any other files."""
        released = {one for benchmark in benchmarks if self.uploads for one in released_hashes(benchmark.task)}
        strays = {file for file in self.files if file.place and released and _hash(file) in released}
        assignment = assign_to_tasks([file for file in self.files if file not in strays], benchmarks)
        for file in list(assignment.failures):
            if file.place and not is_meant_as_answers(file):
                strays.add(file)
                del assignment.failures[file]
        task, failures = benchmarks[0].task.name, []
        for own in self.uploads:
            failures += [Failure(task, place, cause) for place, cause in own.unreadable.items()]
            places = [file.place for file in own.files if file not in strays] + list(own.unreadable)
            for name in own.participants:
                if not any(f"{place}/".startswith(f"{name}/") for place in places):
                    failures.append(Failure(task, name, "the folder holds no submission", is_absent=True))
        listed = ", ".join(sorted(file.place for file in strays))
        return assignment, failures, [f"these files are no submissions, and were left out: {listed}"] if strays else []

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


def _hash(file: AnswerFile) -> str:
    try:
        return sha256(file.read_bytes())
    except DataError:  # It is refused, with that cause, when it is read as answers.
        return ""


def _is_one_system(given: Mapping[Any, Any]) -> bool:
    """Whether a mapping's values are single answers, where each should be all of a system's."""
    return any(value is None for value in given.values()) or (
        all(isinstance(value, str) for value in given.values())
        and not any(AnswerFile.of(value).path.exists() for value in given.values())
    )
