"""The commands `reproduce`, `report`, `explain` and `agreement`."""

from pathlib import Path
from typing import Any

import click

import senseval
from senseval.cli import options
from senseval.tasks.util.errors import log


@click.command()
@click.argument("what", type=click.Choice(["paper", "senseval2", "semeval2007", "modern"]), default="paper")
@options.together(options.seed, options.jobs, options.out, options.format)
def reproduce(out: Path | None, format: str, **settings: Any) -> None:
    """Rebuild Martinez and Agirre's paper, or a campaign's tables."""
    options.show_and_save(lambda: senseval.reproduce(**settings), format, out)


@click.command()
@click.argument("run_dir")
@click.option("--out", metavar="DIR", help="Write a copy of the run with its report here.")
@options.format
def report(run_dir: str, out: str | None, format: str) -> None:
    """Rebuild a run folder's page, tables and plots."""
    result = senseval.open_run(run_dir)
    page = result.report(out)
    options.show(result.render(format))
    log.info("report: %s", page)


@click.command()
@click.argument("task")
@click.argument("item")
@click.option("-s", "--system", default="dlist-all", metavar="SYSTEM", help="Default: dlist-all.")
@click.option("--instance", metavar="ID", help="Explain the answer to this test instance.")
@click.option("--top", type=click.IntRange(0), default=25, metavar="N", help="Rows to show; 0 for all. Default: 25.")
@options.together(options.seed, options.format)
def explain(format: str, **settings: Any) -> None:
    """Show what a system learnt about an item, or the evidence for one answer."""
    options.show(senseval.explain(**settings).render(format))


@click.command()
@click.argument("keys", metavar="KEY...", nargs=-1)
@click.option("--out", metavar="FILE", help="Also write a sheet to adjudicate: .csv, .tsv or .xlsx.")
@options.together(options.sensemap, options.rule, options.reading, options.format)
def agreement(format: str, **settings: Any) -> None:
    """Measure how far annotators agree, from their keys or from one table with a column for each."""
    options.show(senseval.agreement(**settings).render(format))
