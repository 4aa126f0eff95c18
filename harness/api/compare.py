"""`senseval.compare`: answer files, run folders and published entries on one board."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from senseval.api.arguments import TaskLike, tasks_to_compare_on
from senseval.benchmark import Benchmark
from senseval.result import Result
from senseval.runs.command import command_of
from senseval.runs.output_folders import check_publishable, check_usable
from senseval.scorers.statistics.comparison import PairedTest, Unit
from senseval.submissions.boards import Submissions
from senseval.tasks.util.errors import UsageError, one_of
from senseval.tasks.util.files import StrPath


def compare(
    task: TaskLike | Benchmark,
    answers: object = (),
    *,
    published: bool = False,
    unit: str | None = None,
    test: str = "randomisation",
    granularity: str | None = None,
    rule: str | None = None,
    sensemap: StrPath | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    seed: int | None = None,
    out: StrPath | None = None,
    public: bool = False,
    names: bool = False,
) -> Result:
    """Compare answer files, folders of them and runs on a task: a name, a TOML file, a `Task`, or just a key file.

    Answers in memory go under their system's name: `{"ours": answers}`. Those that cannot be scored are listed in
    `result.failures`, and the others keep their rows.
    """
    command = command_of(compare, locals())
    submissions = Submissions.of(answers)
    if not submissions and not published:
        raise UsageError("there is nothing to compare; give answer files or run folders, or --published")
    if public and out is None:
        raise UsageError("--public needs --out, the folder for the page")
    if names and not public:
        raise UsageError("--names is for the page that --public writes")
    if out is not None:
        (check_publishable if public else check_usable)(Path(out))
    tasks = tasks_to_compare_on(task, rule=rule, sensemap=sensemap, encoding=encoding, columns=columns)
    if len(tasks) != 1:
        raise UsageError("compare takes one task, so of a set of tasks name its folder; `table` takes several")
    resampled, paired = (
        None if unit is None else one_of("unit", unit, list(Unit)),
        one_of("test", test, list(PairedTest)),
    )
    (board,), failures = submissions.boards(tasks, granularity, seed, published)
    result = Result([replace(board, unit=resampled, test=paired)], failures, command=command)
    result.log_notes()
    if out is not None and public:
        result.publish(out, names)
    elif out is not None:
        result.save(out)
    return result
