"""`senseval.table`: the table of results that goes into a paper."""

from collections.abc import Mapping, Sequence

from senseval.api.arguments import TaskLike, choose_tasks, each_task, listed, task_or_key
from senseval.gathering.boards import Gathering, Offered
from senseval.gathering.sorting_out import sort_out
from senseval.reports.paper.filling import add_board
from senseval.reports.paper.grid import Grid, Metric
from senseval.reports.paper.reported import add_reported
from senseval.reports.paper.table import PaperTable
from senseval.result import Result
from senseval.scorers.statistics.comparison import PairedTest
from senseval.tasks.definition import Task
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import DataError, UsageError, one_of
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
    offered = Offered.of(listed(answers))
    gatherings = [
        Gathering.of(one, own, granularity, seed) for one, own in zip(tasks, _shares(offered, tasks), strict=True)
    ]
    failures = sort_out(offered.files, gatherings)
    boards = []
    for one, gathering in zip(tasks, gatherings, strict=True):
        boards.append(gathering.board(published and bool(one.published), unit, PairedTest.RANDOMISATION))
        add_board(grid, boards[-1], one, listed(by))
    if reported is not None:
        add_reported(grid, reported, ReadSettings.of(encoding, None))
    Result(boards, failures).log_notes()
    return PaperTable(grid, failures)


def _shares(offered: Offered, tasks: list[Task]) -> list[Offered]:
    for given in (*offered.files, *offered.folders):
        if given.task:
            one_of("task of this table", given.task, [task.name for task in tasks])
    if len(tasks) == 1:
        return [offered]
    shares = [offered.for_task(task) for task in tasks]
    for given in offered.folders:
        if not any(given in share.folders for share in shares):
            raise DataError(
                f"{given.path} holds no run on any of these tasks; name one, as in '{given.path}(task=NAME)'"
            )
    return shares
