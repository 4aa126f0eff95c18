"""`senseval.table`: the table of results that goes into a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from senseval.api.arguments import TaskLike, choose_tasks, each_task, listed, task_or_key
from senseval.reports.paper.filling import add_board
from senseval.reports.paper.grid import Grid, Metric
from senseval.reports.paper.reported import add_reported
from senseval.reports.paper.table import PaperTable
from senseval.result import Result
from senseval.scorers.statistics.comparison import Unit
from senseval.submissions.boards import Submissions
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import UsageError, one_of
from senseval.tasks.util.files import StrPath


def table(
    answers: StrPath | Sequence[StrPath] = (),
    *,
    task: TaskLike | Sequence[TaskLike],
    by: str | Sequence[str] = (),
    published: bool = False,
    reported: StrPath | None = None,
    metric: str = "f1",
    unit: str | None = None,
    granularity: str | None = None,
    rule: str | None = None,
    sensemap: StrPath | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    seed: int | None = None,
) -> PaperTable:
    """A row for each system in some answer files and run folders, and a column for each task or slice."""
    grid = Grid(Metric.named(metric))
    if not listed(task):
        raise UsageError("name the table's tasks")
    if not (listed(answers) or published or reported):
        raise UsageError("the table has no rows; give answer files or run folders, --published or --reported")
    named = list(map(task_or_key, each_task(task)))
    tasks = choose_tasks(named, rule=rule, sensemap=sensemap, encoding=encoding, columns=columns)
    if published and not any(one.published for one in tasks):
        raise UsageError(f"there are no published answers for {tasks[0].name}")
    resampled = None if unit is None else one_of("unit", unit, list(Unit))
    boards, failures = Submissions.of(listed(answers)).boards(tasks, granularity, seed, published)
    boards = [replace(board, unit=resampled) for board in boards]
    for one, board in zip(tasks, boards, strict=True):
        add_board(grid, board, one, listed(by))
    if reported is not None:
        add_reported(grid, reported, ReadSettings.of(encoding, None))
    Result(boards, failures).log_notes()
    return PaperTable(grid, failures)
