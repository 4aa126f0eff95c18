"""What `run` and `compare` return."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

lazy import pandas

from senseval.reports.files import write_report
from senseval.reports.leaderboard import leaderboard_table
from senseval.reports.pairs import pairs_table
from senseval.reports.public import write_public
from senseval.reports.slices import slice_table
from senseval.reports.tables import Table, render
from senseval.runs import run_folder
from senseval.runs.board import Board, Failure
from senseval.runs.output_folders import check_publishable, new_folder
from senseval.runs.run_folder import TaskFiles
from senseval.scorers.metrics import Score
from senseval.tasks.util.errors import UsageError, log, unknown
from senseval.tasks.util.files import StrPath
from senseval.tasks.util.progress import elapsed_time


@dataclass(repr=False)
class Result:
    """Systems' answers on one or more tasks. It prints as its leaderboards, in Jupyter too."""

    boards: list[Board]
    failures: list[Failure] = field(default_factory=list)
    folder: Path | None = None
    """The run folder, once there is one."""
    layout: list[TaskFiles] = field(default_factory=list)
    command: str = ""
    """The command or the call that made it."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Once it is published: each alias on the public page, with the name that it stands for."""

    def tables(self, by: str | Sequence[str] | None = None, pairs: bool = False) -> list[Table]:
        """Each task's leaderboard; or its scores by some slices; or its paired tests, within any slices."""
        slices = list(dict.fromkeys([by] if isinstance(by, str) else by or ()))
        scored = [board for board in self.boards if board.entries]
        if pairs:
            return [pairs_table(board, name) for board in scored for name in slices or (None,)]
        if slices:
            return [slice_table(board, name) for board in scored for name in slices]
        return [
            leaderboard_table(board, paths, self.failures)
            for board, paths in zip(self.boards, self._paths(), strict=True)
        ]

    def _paths(self) -> list[dict[str, str]]:
        if self.folder:
            return [
                {system: str(self.folder / path) for system, path in files.answers.items()} for files in self.layout
            ]
        return [
            {entry.system: entry.answers.name for entry in board.entries if entry.from_file} for board in self.boards
        ]

    def leaderboard(self) -> pandas.DataFrame:
        """A row for each task and system, best first. Scores are fractions."""
        return _frame(self.tables())

    def slices(self, by: str | Sequence[str]) -> pandas.DataFrame:
        return _frame(self.tables(by=by))

    def pairs(self, by: str | Sequence[str] | None = None) -> pandas.DataFrame:
        """Each pair of systems, with its randomisation and McNemar tests."""
        return _frame(self.tables(by, pairs=True))

    def instances(self) -> pandas.DataFrame:
        """A row for each task, system and instance: gold, answer, credit, slices, context and glosses."""
        frames = []
        for board in self.boards:
            metadata: dict[str, Any] = {name: column.tolist() for name, column in board.all_columns.items()}
            described = board.described(everything=True)
            contexts = [described.contexts.get(id) for id in board.scorer.ids]
            metadata["context"] = [one and f"{one.before} [[{one.target}]] {one.after}".strip() for one in contexts]
            for standing in board.standings:
                confidences = standing.entry.confidences(standing.score.ids)
                names = {"task": board.task, "system": standing.entry.system}
                frame = standing.score.instances().assign(confidence=confidences, **names, **metadata)
                glosses = {
                    f"{side}_gloss": list(map(described.gloss_of, metadata["item"], frame[side], strict=True))
                    for side in ("gold", "answer")
                }
                if replies := standing.entry.replies:
                    frame["reply"] = list(map(replies.get, standing.score.ids))
                frames.append(frame.assign(**glosses))
        return pandas.concat(frames, ignore_index=True)

    def predictions(self) -> pandas.DataFrame:
        """A row for each task, system and answer line, with or without a key. An abstention is blank."""
        records = []
        for board in self.boards:
            for entry in board.entries:
                ids = entry.answers.ids
                for id, answer, confidence in zip(ids, entry.answers.senses, entry.confidences(ids), strict=True):
                    senses = [board.spellings.get(sense, sense) for sense, _ in board.criteria.rule.weigh(answer)]
                    names = {"task": board.task, "system": entry.system, "id": id.name.replace("%20", " ")}
                    if senses:
                        records.append(names | {"predicted": "|".join(senses), "confidence": confidence})
                    else:
                        records.append(names | {"predicted": None, "confidence": math.nan})
        return Table("", records, []).frame()

    def score(self, system: str, task: str | None = None) -> Score:
        boards = {board.task: board for board in self.boards}
        if task is None and len(boards) > 1:
            raise UsageError(f"say which task: {', '.join(boards)}")
        if task is not None and task not in boards:
            raise unknown("task", task, boards)
        scores = {standing.entry.system: standing.score for standing in boards[task or self.boards[0].task].standings}
        if system not in scores:
            raise unknown("system", system, scores)
        return scores[system]

    @property
    def notes(self) -> list[str]:
        of_tasks = [f"{board.task}: {note}" for board in self.boards for note in board.task_notes or ()]
        return of_tasks + self._own_notes()

    def _own_notes(self) -> list[str]:
        notes = []
        for board in self.boards:
            notes += [f"{board.task}: {note}" for note in board.notes]
            notes += [f"{board.task}: {note}" for note in board.shortfalls]
            scored = {standing.entry.system: standing.score for standing in board.standings} if board.key else {}
            for entry in board.entries:
                if entry.published:
                    continue
                from_scorer = scored[entry.system].notes if entry.from_file and scored else []
                notes += [f"{board.task}: {entry.system}: {note}" for note in entry.notes + from_scorer]
        return notes

    def log_notes(self) -> None:
        for note in self._own_notes():
            log.warning("%s", note)
        for failure in self.failures:
            log.error("%s", failure)

    def save(self, out: StrPath, report: bool = True) -> Path:
        """Write a run folder, and return it. If `out` already holds files, it is a new folder inside `out`."""
        for board in self.boards:
            board.metadata.glosses.update(board.described().glosses)
        with new_folder(Path(out)) as folder, elapsed_time("writing the run folder"):
            layout = run_folder.write(self.boards, self.failures, self.command, folder.scratch)
            write_report(self.boards, self.failures, self.command, folder.scratch, layout, page=report)
        self.folder, self.layout = folder.path, layout
        log.info("run folder: %s%s", folder.path, " (open report.html)" if report else "")
        if any(board.key and board.task_notes is None for board in self.boards):  # The catalogue's keys are public.
            log.info("this folder holds the key; `senseval compare --public` writes a page that is safe to share")
        return folder.path

    def publish(self, out: StrPath, names: bool = False) -> Path:
        """Write a leaderboard that is safe to put on the web, and return the path of its page."""
        if len(self.boards) > 1 or self.boards[0].key is None:
            raise UsageError("a public leaderboard is of one task, and needs its key")
        check_publishable(Path(out))
        with new_folder(Path(out)) as folder:
            self.aliases = write_public(self.boards[0], self.failures, folder.scratch, names)
        for alias, name in self.aliases.items():
            log.warning("on the public page, %s is %s", alias, name)
        log.info("public leaderboard: %s", folder.path / "index.html")
        return folder.path / "index.html"

    def report(self, out: StrPath | None = None) -> Path:
        """Write the report with its tables and plots, and return the path of the page.

        With no `out`, or with the result's own run folder, it is rebuilt there.
        """
        if self.folder and (out is None or Path(out).resolve() == self.folder.resolve()):
            with elapsed_time("writing the report"):
                write_report(self.boards, self.failures, self.command, self.folder, self.layout, page=True)
            return self.folder / "report.html"
        if out is None:
            raise UsageError("say where the report goes: result.report('out/')")
        return self.save(out) / "report.html"

    def render(self, format: str = "table") -> str:
        return render(self.tables(), format)

    def __repr__(self) -> str:
        return "\n".join([self.render().rstrip(), *map(str, self.failures)])

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables())


def open_run(folder: StrPath) -> Result:
    """The result that a run folder records. It needs none of the task's data."""
    stored = run_folder.read(Path(folder))
    return Result(stored.boards, stored.failures, stored.folder, stored.layout, stored.command)


def _frame(tables: list[Table]) -> pandas.DataFrame:
    return Table("", [record for table in tables for record in table.records], []).frame()
