"""`senseval.check`: what a file is, what it holds, and what is wrong with it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from senseval.api.arguments import TaskLike, choose_tasks, each_task, listed
from senseval.checks.files import check_file
from senseval.checks.finding import Finding
from senseval.checks.tasks import check_task
from senseval.reports.cells import amount
from senseval.reports.tables import Field, Table
from senseval.tasks.catalogue.lookup import is_task
from senseval.tasks.definition import Task
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import SensevalError
from senseval.tasks.util.files import StrPath
lazy from senseval.checks.submissions import check_submissions
lazy from senseval.submissions.boards import Submissions

_PROBLEMS_SHOWN = 30
_FIELDS = (
    Field("file"),
    Field("format"),
    Field("instances", amount),
    Field("items", amount),
    Field("senses", amount),
    Field("problems", lambda problems: amount(len(problems))),
)


def check(
    files: TaskLike | Sequence[TaskLike],
    answers: StrPath | Sequence[StrPath] = (),
    *,
    language: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Table:
    """A record for each file or task. Files that follow a task are checked as submissions to it."""
    given = [*each_task(files), *listed(answers)]
    reading: dict[str, Any] = {"language": language, "encoding": encoding, "columns": columns}
    fields, notes = list(_FIELDS), list[str]()
    if len(given) > 1 and is_task(given[0]) and not any(map(is_task, given[1:])):
        findings, notes = check_submissions(choose_tasks(given[0], **reading)[0], Submissions.of(given[1:]))
        fields = [column for column in fields if column.name not in ("items", "senses")]
        fields.append(Field("verdict"))
    else:
        findings = [_check_one(one, reading) for one in given]
    records = [asdict(finding) | {"accepted": finding.passes} for finding in findings]
    shown = [record | {"verdict": "will be scored" if record["accepted"] else "refused"} for record in records]
    lines = [line for finding in findings for line in _lines(finding)] + [f"note: {note}" for note in notes]
    return Table("", records, fields, lines, shown)


def _check_one(given: TaskLike, reading: dict[str, Any]) -> Finding:
    settings = ReadSettings.of(reading["encoding"], reading["columns"], reading["language"] or "")
    finding = Finding(given.name if isinstance(given, Task) else str(given))
    try:
        if isinstance(given, Task) or is_task(given):
            finding.format = "task"
            check_task(choose_tasks(given, **reading)[0], finding)
        else:
            check_file(Path(given), settings, finding)
    except SensevalError as error:
        finding.problems += error.args
    return finding


def _lines(finding: Finding) -> list[str]:
    lines = [f"note: {note}" for note in finding.notes]
    lines += [f"problem: {problem}" for problem in finding.problems[:_PROBLEMS_SHOWN]]
    if hidden := finding.problems[_PROBLEMS_SHOWN:]:
        lines.append(f"... and {len(hidden):,} more in {finding.file}; --format json lists them")
    return lines
