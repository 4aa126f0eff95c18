"""The commands `train` and `tag`."""

from pathlib import Path
from typing import Any

import click

import senseval
from senseval.cli import options

_force = click.option("--force", is_flag=True, help="Replace an existing file.")


@click.command()
@click.argument("task", required=False)
@click.option("-s", "--system", default="linear", metavar="SYSTEM", help="A built-in system's spec. Default: linear.")
@click.option("-o", "--out", required=True, metavar="MODEL", help="The file to write.")
@options.together(options.training_files, options.dictionary, options.inventory)
@options.together(options.language, options.reading, options.seed, _force)
def train(**settings: Any) -> None:
    """Train a system once, and save it as a model."""
    senseval.train(**settings)


@click.command()
@click.argument("model")
@click.argument("file", default="-")
@click.option("-o", "--out", default="-", metavar="FILE", help="Its suffix picks the format. Default: standard output.")
@click.option("--format", metavar="FORMAT", help="csv, tsv, json, jsonl, xlsx, table, markdown, latex or answers.")
@click.option("--paragraphs/--lines", default=None, help="What a context is. Default: a paragraph, if it is wrapped.")
@options.together(options.reading, options.jobs, _force)
def tag(file: str, **settings: Any) -> None:
    """Tag a table, a corpus, plain text or a folder of texts with a model.

    With no FILE, standard input is read.
    """
    senseval.tag(file=file if file == "-" else Path(file), **settings)
