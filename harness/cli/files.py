"""The commands `check`, `release`, `convert` and `pseudowords`."""

from typing import Any

import click

import senseval
from senseval.cli import options


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1)
@options.together(options.task_files, options.format)
def check(files: tuple[str, ...], format: str, **settings: Any) -> None:
    """Say what files or tasks are, and list their problems.

    The exit status is 1 if there are any. With TASK ANSWERS..., the files are checked as submissions to the task,
    which needs no key; the exit status is then 1 only if `compare` would refuse one.
    """
    reading = {name: settings.pop(name) for name in ("language", "encoding", "columns")}
    given = {name: value for name, value in settings.items() if value is not None}
    if not files and not given:
        raise click.UsageError("give files or tasks to check, or a task's files with --train and --test")
    task = [senseval.Task(**given)] if given else []
    table = senseval.check([*files, *task], **reading)
    options.show(table.render(format))
    if not all(record["accepted"] for record in table.records):
        raise SystemExit(1)


@click.command()
@click.argument("task", required=False)
@click.option("--out", required=True, metavar="DIR", help="The folder for public/ and private/.")
@click.option("--test-size", type=float, metavar="SHARE", help="Where there is no test set. Default: 0.2.")
@click.option("--dev-size", type=float, default=0.0, metavar="SHARE", help="Also set a development set apart.")
@options.task_files
@click.option(
    "--seed", type=int, metavar="N", help="To repeat a release, its private/secret.txt. Default: a fresh secret."
)
def release(**settings: Any) -> None:
    """Make a shared task from a task or a labelled corpus."""
    click.echo("\n".join(map(str, senseval.release(**settings))))


@click.command()
@click.argument("file")
@click.option(
    "--to",
    required=True,
    metavar="FORMAT",
    help="lexical-sample, unified, csv, tsv, jsonl or key, for a corpus; all-words, for plain text; "
    "sense-keys or synsets, for answers.",
)
@click.option("-o", "--out", metavar="FILE", help="Default: standard output.")
@click.option("--key", metavar="FILE", help="Senses for the corpus.")
@click.option("--task", metavar="TASK", help="The task or corpus that gives the lemmas of synsets.")
@options.together(options.language, options.reading)
@click.option("--force", is_flag=True, help="Replace existing files.")
def convert(language: str | None, **settings: Any) -> None:
    """Convert a corpus, a text or an answer file."""
    text = senseval.convert(language=language or "", **settings)
    if settings["out"] is None:
        click.echo(text.encode(errors="backslashreplace"), nl=False)


@click.command()
@click.argument("source")
@click.option("--out", required=True, metavar="DIR", help="The folder for the task.")
@click.option("--words", multiple=True, metavar="A,B", help="Words to merge, such as banana,door; repeatable.")
@click.option("--choose", type=click.Choice(["random", "matched"]), default="random", help="How to draw words.")
@click.option("--count", type=int, default=10, show_default=True, help="Pseudowords to draw.")
@click.option("--size", type=int, default=2, show_default=True, help="Words in each.")
@click.option("--min-count", type=int, default=50, show_default=True, help="Occurrences that a drawn word needs.")
@options.together(options.language, options.reading, options.seed)
def pseudowords(language: str | None, **settings: Any) -> None:
    """Make a pseudoword task from a corpus, a task or plain text."""
    click.echo(senseval.pseudowords(language=language or "", **settings))
