"""The commands `run`, `score`, `compare` and `table`."""

from pathlib import Path
from typing import Any

import click

import senseval
from senseval.cli import options
from senseval.reports.tables import render
from senseval.tasks.file_format import REPORT_FORMATS, FileFormat
from senseval.tasks.util.errors import log
lazy from senseval.answer_file import AnswerFile
lazy from senseval.api.score import benchmark_for
lazy from senseval.reports.single_score import instance_table, score_table, scorer2_text
lazy from senseval.runs.output_folders import stamped

_C_SCORER = "scorer2"


@click.command()
@click.argument("tasks", metavar="[TASK]...", nargs=-1)
@click.option(
    "-s", "--system", "systems", multiple=True, metavar="SYSTEM", help="A spec or an answer file; repeatable."
)
@options.together(options.task_files, options.inventory)
@click.option("--blind", is_flag=True, help="Ignore the test file's own senses, and write answers to submit.")
@options.together(options.published, options.granularity, options.rule, options.unit, options.by, options.pairs)
@options.seed
@click.option("--seeds", type=int, default=1, metavar="N", help="Repeat with N seeds, for a mean and a spread.")
@click.option("--folds", type=int, metavar="K", help="Cross-validate on the training data.")
@options.together(options.limit, options.jobs, options.scheduler)
@click.option("--timeout", type=float, metavar="SECONDS", help="Stop a plug-in after this long. Default: 3600.")
@click.option("--report/--no-report", default=True, help="Without: only answers and tables, which is faster.")
@options.together(options.out, options.format)
def run(
    tasks: tuple[str, ...],
    systems: tuple[str, ...],
    out: Path | None,
    format: str,
    by: tuple[str, ...],
    pairs: bool,
    **settings: Any,
) -> None:
    """Run systems on tasks, and write a run folder.

    A TASK is a name from `senseval list tasks`, or a TOML file. The default is line-hard-serve-interest and
    semcor. A SYSTEM is a spec such as mfs, 'dlist-best(threshold=0.9)' or my_system.py:MySystem.
    """

    result = senseval.run(tasks, systems or None, out=out or stamped(), **settings)
    options.show(render(result.tables(by, pairs), format))
    options.exit_if_failed(result)


@click.command()
@click.argument("answers")
@click.argument("key")
@click.argument("third", metavar="[SENSEMAP]", required=False)
@options.together(options.sensemap, options.granularity)
@click.option("-m", "--minimal", is_flag=True, help="Leave out instances with several gold senses.")
@click.option("-v", "--verbose", is_flag=True, help="Show each instance's score.")
@options.together(options.rule, options.reading)
@click.option(
    "--format",
    type=click.Choice([*map(str, REPORT_FORMATS), _C_SCORER]),
    default="table",
    help="scorer2: the C scorer's lines.",
)
def score(
    answers: str, key: str, third: str | None, sensemap: str | None, verbose: bool, format: str, **settings: Any
) -> None:
    """Score an answer file against a key, or on a task."""
    if third and sensemap:
        raise click.UsageError("give the sense map once")
    file = AnswerFile.of(answers)
    benchmark = benchmark_for(file, key, third or sensemap, **settings)
    scored = benchmark.score(file)
    for note in scored.notes:
        log.warning("%s", note)
    if format == _C_SCORER:
        options.show(scorer2_text(scored, answers, key, verbose))
        return
    summary, chosen = score_table(scored, answers, key), FileFormat(format)
    tables = [summary]
    if verbose:
        instances = instance_table(scored, benchmark.evaluation)
        if chosen is FileFormat.JSON:
            summary.records[0]["instances"] = instances.records
        else:  # A CSV has one header.
            tables = [instances] if chosen is FileFormat.CSV else [instances, summary]
    options.show(render(tables, chosen))


@click.command()
@click.argument("task")
@click.argument("answers", nargs=-1)
@options.together(options.published, options.by, options.pairs, options.unit)
@click.option(
    "--test",
    type=click.Choice(["randomisation", "mcnemar"]),
    default="randomisation",
    help="The test behind the marks.",
)
@options.together(options.granularity, options.rule, options.sensemap, options.reading)
@click.option("--seed", type=int, metavar="N", help="Default: that of the run folders, or 0.")
@click.option("--out", metavar="DIR", help="Also write a run folder with its report.")
@click.option("--public", is_flag=True, help="Write to --out only a leaderboard that is safe to put on the web.")
@click.option("--names", is_flag=True, help="With --public: show the files' names, and not aliases.")
@options.format
def compare(
    task: str, answers: tuple[str, ...], by: tuple[str, ...], pairs: bool, format: str, **settings: Any
) -> None:
    """Compare answer files and run folders, with intervals and tests.

    TASK is a name, a TOML file, or just a key file. ANSWERS may also be a folder or ZIP of submissions.
    """
    result = senseval.compare(task, answers, **settings)
    options.show(render(result.tables(by, pairs), format))
    options.exit_if_failed(result)


@click.command()
@click.argument("answers", nargs=-1)
@click.option("--task", multiple=True, required=True, metavar="TASK", help="A task or a key file; repeatable.")
@options.together(options.by, options.published)
@click.option("--rows", multiple=True, metavar="NAME", help="Show only this row; repeat it, in the order you want.")
@click.option("--show", multiple=True, metavar="COLUMN", help="Show only this column; repeat it likewise.")
@click.option("--against", metavar="ROW", help="Give each row's difference from this one, and test only those.")
@click.option("--reported", metavar="FILE", help="A table of figures copied from papers, in percent.")
@click.option("--metric", default="f1", metavar="NAME", help="f1 (default), precision, recall, coverage or macro-f1.")
@options.together(options.unit, options.granularity, options.rule, options.sensemap, options.reading)
@click.option("--seed", type=int, metavar="N", help="Default: that of the run folders, or 0.")
@click.option("--format", type=click.Choice([*map(str, REPORT_FORMATS), "html"]), default="table", help="How to print.")
def table(answers: tuple[str, ...], format: str, **settings: Any) -> None:
    """Make a paper's table: systems against tasks and slices.

    ANSWERS are answer files and run folders. 'answers.txt(label=Ours)' names one, and files with one label are
    seeds of one system.
    """
    made = senseval.table(answers, **settings)
    options.show(made.render(format))
    options.exit_if_failed(made)
