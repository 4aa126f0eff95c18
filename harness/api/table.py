"""`senseval.table`: the table of results that goes into a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from senseval.api.arguments import TaskLike, listed, tasks_to_compare_on
from senseval.benchmark import Benchmark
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
    answers: object = (),
    *,
    task: TaskLike | Benchmark | Sequence[TaskLike | Benchmark] = (),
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
    """A row for each system in some answers, run folders and results, and a column for each task or slice."""
    grid = Grid(Metric.named(metric))
    submissions = Submissions.of(answers)
    if isinstance(answers, Result) and not listed(task):
        task = [board.benchmark or board.task for board in answers.boards]
    if not listed(task):
        raise UsageError("name the table's tasks")
    if not (submissions or published or reported):
        raise UsageError("the table has no rows; give answer files or run folders, --published or --reported")
    given = tasks_to_compare_on(task, rule=rule, sensemap=sensemap, encoding=encoding, columns=columns)
    tasks = [one.task if isinstance(one, Benchmark) else one for one in given]
    if published and not any(one.published for one in tasks):
        raise UsageError(f"there are no published answers for {tasks[0].name}")
    resampled = None if unit is None else one_of("unit", unit, list(Unit))
    boards, failures = submissions.boards(given, granularity, seed, published)
    boards = [replace(board, unit=resampled) for board in boards]
    for one, board in zip(tasks, boards, strict=True):
        add_board(grid, board, one, listed(by))
    if reported is not None:
        add_reported(grid, reported, ReadSettings.of(encoding, None))
    Result(boards, failures).log_notes()
    return PaperTable(grid, failures)
