"""The commands `sweep`, `curve` and `ablate`."""

from pathlib import Path
from typing import Any

import click

import senseval
from senseval.cli import options
lazy from senseval.systems.spec import split_at_commas

_shared = options.together(
    click.option("--folds", type=int, default=5, metavar="K", help="Folds of the training data. Default: 5."),
    click.option("--on-test", is_flag=True, help="Score on the test set. Never choose settings this way."),
    options.together(options.granularity, options.sensemap, options.rule),
    options.together(options.limit, options.seed, options.jobs, options.scheduler, options.out, options.format),
)
_system = click.option("-s", "--system", required=True, metavar="SYSTEM", help="A spec.")


@click.command()
@click.argument("task")
@_system
@click.option("--vary", multiple=True, required=True, metavar="OPTION=A,B,...", help="Repeat for a grid.")
@_shared
def sweep(task: str, system: str, vary: tuple[str, ...], out: Path | None, format: str, **settings: Any) -> None:
    """Try several values of a system's options."""
    grid: dict[str, list[str]] = {}
    for option in vary:
        name, _, values = option.partition("=")
        grid.setdefault(name.strip(), []).extend(value.strip() for value in split_at_commas(values) if value.strip())
    options.show_and_save(lambda: senseval.sweep(task, system, grid, **settings), format, out)


@click.command()
@click.argument("task")
@click.option("-s", "--system", "systems", multiple=True, required=True, metavar="SYSTEM", help="A spec; repeatable.")
@click.option("--fractions", default="0.1,0.2,0.4,0.6,0.8,1", show_default=True, help="Shares of the training data.")
@_shared
def curve(task: str, systems: tuple[str, ...], fractions: str, out: Path | None, format: str, **settings: Any) -> None:
    """Draw learning curves."""
    shares = [click.FLOAT(share) for share in fractions.split(",")]
    options.show_and_save(lambda: senseval.learning_curve(task, systems, shares, **settings), format, out)


@click.command()
@click.argument("task")
@_system
@_shared
def ablate(task: str, system: str, out: Path | None, format: str, **settings: Any) -> None:
    """Measure what each feature type adds."""
    options.show_and_save(lambda: senseval.ablate(task, system, **settings), format, out)
