"""The commands `list`, `cite` and `data`."""

import click

import senseval
from senseval.cli import options
from senseval.tasks.util.errors import log
lazy from senseval.api import listings
lazy from senseval.reports.tables import render
lazy from senseval.tasks.catalogue import lookup
lazy from senseval.tasks.downloads import nltk_corpora
lazy from senseval.tasks.downloads.pinned import csi_file
lazy from senseval.tasks.util import cache
lazy from senseval.tasks.util.cache import cache_root


@click.command("list")
@click.argument("kind", type=click.Choice(["tasks", "systems", "features"]))
@options.format
def list_(kind: str, format: str) -> None:
    """List the tasks, the systems or the feature types."""
    make_table = {"tasks": listings.tasks, "systems": listings.systems, "features": listings.features}[kind]
    options.show(make_table().render(format))


@click.command()
@click.argument("tasks", metavar="TASK...", nargs=-1, required=True)
def cite(tasks: tuple[str, ...]) -> None:
    """Print BibTeX for tasks and their published systems."""
    options.show(senseval.cite(tasks))


@click.group()
def data() -> None:
    """Fetch data, and inspect or clear the cache."""


@data.command()
@click.argument("tasks", metavar="[TASK]...", nargs=-1)
def fetch(tasks: tuple[str, ...]) -> None:
    """Fetch and check the data of some tasks, or of all. The names of other wordnets serve too."""
    nltk_corpora.ensure(name for name in tasks if name in nltk_corpora.OTHER_WORDNETS)
    names = [name for name in tasks or lookup.task_names() if name not in nltk_corpora.OTHER_WORDNETS]
    lookup.fetch([lookup.find_task(name) for name in names])
    if not tasks:
        csi_file().fetch()
    log.info("the data is fetched and checked")


@data.command()
@options.format
def status(format: str) -> None:
    """Show which tasks are fetched, and what the cache holds."""
    options.show(render([listings.fetched(), listings.cache_sections()], format))


@data.command()
@click.argument("task", required=False)
def path(task: str | None) -> None:
    """Print the cache's folder, or the role and path of each of a task's files."""
    click.echo(cache_root() if task is None else "\n".join(f"{role}\t{file}" for role, file in listings.paths(task)))


@data.command()
@click.argument(
    "sections",
    nargs=-1,
    type=click.Choice(["derived", "vectors", "replies", "downloads", "nltk", "all"]),
)
def clear(sections: tuple[str, ...]) -> None:
    """Delete parts of the cache; by default derived, which is quick to remake."""
    if "all" in sections:
        sections = tuple(cache.SECTIONS)
    for section in sections or ("derived",):
        size = cache.section_size(section)[1]
        cache.clear(section)
        log.info("cleared %s (%.1f MB)", section, size / 1e6)
