"""`senseval.check`: what a file is, what it holds, and what is wrong with it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from senseval.api.arguments import TaskLike, choose_tasks, listed
from senseval.checks.files import check_file
from senseval.checks.finding import Finding
from senseval.checks.tasks import check_task
from senseval.reports.cells import amount
from senseval.reports.tables import Field, Table
from senseval.tasks.catalogue.lookup import is_task
from senseval.tasks.definition import Task
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import SensevalError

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
    *,
    language: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Table:
    """A record for each file or task: `file`, `format`, `instances`, `items`, `senses`, `problems` and `notes`."""
    settings, findings = ReadSettings.of(encoding, columns, language or ""), []
    for given in listed(files):
        finding = Finding(given.name if isinstance(given, Task) else str(given))
        try:
            if is_task(given):
                finding.format = "task"
                check_task(choose_tasks(given, language=language, encoding=encoding, columns=columns)[0], finding)
            else:
                check_file(Path(given), settings, finding)
        except SensevalError as error:
            finding.problems += error.args
        findings.append(finding)
    return Table("", list(map(asdict, findings)), _FIELDS, [line for finding in findings for line in _lines(finding)])


def _lines(finding: Finding) -> list[str]:
    lines = [f"note: {note}" for note in finding.notes]
    lines += [f"problem: {problem}" for problem in finding.problems[:_PROBLEMS_SHOWN]]
    if hidden := finding.problems[_PROBLEMS_SHOWN:]:
        lines.append(f"... and {len(hidden):,} more in {finding.file}; --format json lists them")
    return lines
