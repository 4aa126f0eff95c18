"""Options that several commands share, and printing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from senseval.runs.slice_names import SLICES
from senseval.tasks.file_format import REPORT_FORMATS
from senseval.tasks.keys.key_format import Granularity, RuleName
from senseval.tasks.util.errors import log
lazy from senseval.reports.paper.table import PaperTable
lazy from senseval.reports.report import Report
lazy from senseval.result import Result
lazy from senseval.runs.output_folders import check_usable, stamped


def together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate[Command: Callable[..., Any]](command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _path(name: str, help: str) -> Callable[[Any], Any]:
    return click.option(name, metavar="FILE", help=help)


def _paths(name: str, help: str) -> Callable[[Any], Any]:
    def one_or_list(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> object:
        return list(values) if len(values) > 1 else next(iter(values), None)

    return click.option(name, metavar="FILE", multiple=True, callback=one_or_list, help=help)


def _columns(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str] | None:
    columns: dict[str, str] = {}
    for value in values:
        role, _, header = value.partition("=")
        role = role.strip().lower()
        if not header.strip() or role in columns:
            raise click.BadParameter(f"write each role once, as ROLE=HEADER, not {value!r}")
        columns[role] = header
    return columns or None


format = click.option(
    "--format", type=click.Choice(list(map(str, REPORT_FORMATS))), default="table", help="How to print."
)
granularity = click.option(
    "-g",
    "--granularity",
    type=click.Choice(list(map(str, Granularity))),
    help="Default: fine; with supersenses or csi, coarse.",
)
rule = click.option(
    "--rule",
    type=click.Choice(list(map(str, RuleName))),
    help="The scoring rule. Default: the task's, or the format's.",
)
seed = click.option(
    "--seed", type=int, default=0, metavar="N", help="Seeds splits, systems and resampling. Default: 0."
)
limit = click.option("--limit", type=int, metavar="N", help="Ask only a seeded sample of N test instances.")
jobs = click.option("--jobs", type=int, metavar="N", help="Cores to use; -1 for all. Default: up to 4.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask scheduler.")
out = click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="Default: a new folder in results/runs."
)
sensemap = click.option("--sensemap", metavar="MAP", help="For coarse scoring: a file, supersenses or csi.")
language = click.option("--language", metavar="CODE", help="The text's language, such as en or de.")
encoding = click.option("--encoding", metavar="NAME", help="The files' encoding, such as cp1252. Default: UTF-8.")
columns = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_columns,
    metavar="ROLE=HEADER",
    help="Which column of a table is the id, item, context, sense...; repeatable.",
)
reading = together(encoding, columns)
published = click.option("--published", is_flag=True, help="Add the archived answers of published systems.")
unit = click.option(
    "--unit", type=click.Choice(["document", "item", "instance"]), help="What intervals and tests resample."
)
by = click.option(
    "--by",
    type=click.Choice(SLICES),
    multiple=True,
    help="Scores by slice; repeatable.",
)
pairs = click.option("--pairs", is_flag=True, help="Print each pair's tests, within any slices.")
training_files = together(
    _paths("--train", "Training data, or a name such as semcor; repeatable. Beside a TASK, it replaces the task's."),
    _paths("--train-key", "Senses for the training data; one for each corpus that lacks them, in their order."),
)
dictionary = _path("--dictionary", "A table of item, sense and gloss.")
inventory = click.option(
    "--inventory", metavar="NAME", help="wordnet, wordnet31, wordnet2021, english_wordnet or none. Default: the task's."
)
task_files = together(
    training_files,
    _path("--test", "Test data."),
    _path("--key", "The test key. With none, answers are only written."),
    sensemap,
    dictionary,
    language,
    reading,
)


def show(text: str) -> None:
    click.echo(text, nl=False)


def show_and_save(make: Callable[[], Report], format: str, out: Path | None) -> None:
    out = out or stamped()
    check_usable(out)
    report = make()
    show(report.render(format))
    log.info("tables and plots: %s", report.report(out))


def exit_if_failed(result: Result | PaperTable) -> None:
    if failures := [failure for failure in result.failures if not failure.is_absent]:
        raise SystemExit(2 if all(failure.misused for failure in failures) else 1)
