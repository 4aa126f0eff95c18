"""`senseval.table`: the table of results that goes into a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from senseval.api.arguments import TaskLike, listed, tasks_to_compare_on
from senseval.benchmark import Benchmark
from senseval.reports.paper.filling import add_board, columns_of
from senseval.reports.paper.grid import Grid, Heading, Metric, headings_by_header
from senseval.reports.paper.reported import add_reported
from senseval.reports.paper.table import PaperTable
from senseval.result import Result
from senseval.scorers.statistics.comparison import Unit
from senseval.submissions.boards import Submissions
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.schema import header_key
from senseval.tasks.util.errors import UsageError, log, one_of, unknown
from senseval.tasks.util.files import StrPath


def table(
    answers: object = (),
    *,
    task: TaskLike | Benchmark | Sequence[TaskLike | Benchmark] = (),
    by: str | Sequence[str] = (),
    rows: str | Sequence[str] = (),
    show: str | Sequence[str] = (),
    against: str | None = None,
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
    grid = Grid(Metric.named(metric), order=listed(rows), against=against or "")
    if grid.order and against and against not in grid.order:
        grid.order.insert(0, against)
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
    layouts = [columns_of(board, one, listed(by)) for board, one in zip(boards, tasks, strict=True)]
    possible = [heading for layout in layouts for heading in layout]
    grid.headings = _shown(possible, listed(show), only_wholes=len(tasks) > 1 and not by)
    for board, layout in zip(boards, layouts, strict=True):
        if board.task in grid.tasks:
            # Rows that are left out must not count in the correction for several tests.
            entries = [entry for entry in board.entries if not grid.order or entry.system in grid.order]
            add_board(grid, replace(board, entries=entries, unit=resampled), layout)
    if reported is not None:
        add_reported(grid, reported, ReadSettings.of(encoding, None), possible)
        _leave_out_of_samples(grid, [board.task for board in boards if board.scheme.limit])
    names = [entry.system for board in boards for entry in board.entries] + [row.system for row in grid.rows]
    for name in [*grid.order, *filter(None, [against])]:
        one_of("row", name, list(dict.fromkeys(names)))
    grid.settle()
    Result(boards, failures).log_notes()
    return PaperTable(grid, failures)


def _shown(possible: list[Heading], names: list[str], only_wholes: bool) -> list[Heading]:
    if not names:
        return [heading for heading in possible if not (only_wholes and heading.slice)]
    headings = headings_by_header(possible)
    for name in names:
        if header_key(name) not in headings:
            raise unknown("column", name, list(map(Grid(Metric.F1, possible).full_name, possible)))
    return list(dict.fromkeys(headings[header_key(name)] for name in names))


def _leave_out_of_samples(grid: Grid, sampled: list[str]) -> None:
    """A paper's figure is of the whole test, so it cannot stand beside scores on a sample."""
    for row in grid.rows:
        if row.is_reported and any(heading.task in sampled for heading in row.cells):
            row.cells = {heading: cell for heading, cell in row.cells.items() if heading.task not in sampled}
            log.warning("%s is left out where the scores are of a sample, since its figures are not", row.system)
