"""`senseval.compare`: answer files, run folders and published entries on one board."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from senseval.api.arguments import TaskLike, choose_tasks, listed, task_or_key
from senseval.gathering.boards import Gathering, Offered
from senseval.result import Result
from senseval.runs.command import command_of
from senseval.runs.output_folders import check_publishable, check_usable
from senseval.tasks.util.errors import UsageError
from senseval.tasks.util.files import StrPath


def compare(
    task: TaskLike,
    answers: StrPath | Sequence[StrPath] = (),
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
) -> Result:
    """Compare answer files, folders of them and runs on a task: a name, a TOML file, a `Task`, or just a key file.

    An answer file that cannot be scored is listed in `result.failures`, and the others keep their rows.
    """
    command = command_of(compare, locals())
    if not listed(answers) and not published:
        raise UsageError("there is nothing to compare; give answer files or run folders, or --published")
    if public and out is None:
        raise UsageError("--public needs --out, the folder for the page")
    if out is not None:
        (check_publishable if public else check_usable)(Path(out))
    (definition,) = choose_tasks(task_or_key(task), rule=rule, sensemap=sensemap, encoding=encoding, columns=columns)
    gathering = Gathering.of(definition, Offered.of(listed(answers)), granularity, seed)
    if not gathering.files.failures:
        gathering.venue.settings.require_columns(gathering.venue.header + gathering.files.header)
    result = Result([gathering.board(published, unit, test)], gathering.files.failures, command=command)
    result.log_notes()
    if out is not None and public:
        result.publish(out)
    elif out is not None:
        result.save(out)
    return result
