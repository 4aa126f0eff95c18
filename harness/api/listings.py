"""Tables of what there is: tasks, systems, feature types, and the cache's content."""

import inspect
from pathlib import Path

from senseval.reports.cells import amount
from senseval.reports.tables import Field, Table
from senseval.tasks.catalogue import lookup
from senseval.tasks.definition import locate
from senseval.tasks.downloads.locating import locate_all
from senseval.tasks.downloads.nltk_corpora import NltkFiles
from senseval.tasks.util import cache
lazy from senseval.systems.external import plugins
lazy from senseval.systems.features.sets import FEATURE_SETS
lazy from senseval.systems.options import COMMON_OPTIONS
lazy from senseval.systems.registry import BUILT_IN, DEFAULT_SYSTEMS, built_in


def tasks() -> Table:
    records = [
        {"task": task.name, "language": task.language, "published": len(task.published)}
        | {"description": task.description, "credit": task.credit, "terms": task.terms}
        for task in map(lookup.find_task, lookup.task_names())
    ]
    return Table("", records, [Field("task"), Field("published", amount), Field("description")])


def systems() -> Table:
    records = [
        {"system": name, "default": name in DEFAULT_SYSTEMS}
        | {"options": _options_of(built_in(name))}
        | {"description": (built_in(name).__doc__ or "").partition("\n")[0]}
        for name in BUILT_IN
    ]
    records += [
        {"system": point.name, "default": False, "options": "", "description": f"Installed plug-in: {point.value}"}
        for point in plugins.installed()
    ]
    fields = [
        Field("system"),
        Field("default", lambda default: "yes" if default else ""),
        Field("options"),
        Field("description"),
    ]
    return Table("", records, fields, [f"Every system also takes: {' '.join(COMMON_OPTIONS)}"])


def _options_of(system: type) -> str:
    parameters = inspect.signature(system).parameters.values()
    return " ".join("..." if one.kind is one.VAR_KEYWORD else one.name for one in parameters)


def features() -> Table:
    records = [{"set": name, "type": type} for name, types in FEATURE_SETS.items() for type in types]
    return Table("", records, [Field("set"), Field("type")])


def fetched() -> Table:
    records = [{"task": name, "fetched": lookup.is_fetched(lookup.find_task(name))} for name in lookup.task_names()]
    return Table("", records, [Field("task"), Field("fetched", lambda present: "yes" if present else "no")])


def cache_sections() -> Table:
    records = []
    for name, holds in cache.SECTIONS.items():
        files, size = cache.section_size(name)
        records.append({"section": name, "files": files, "bytes": size, "holds": holds})
    fields = [
        Field("section"),
        Field("files", amount),
        Field("bytes", lambda size: f"{size / 1e6:,.1f}", "MB"),
        Field("holds"),
    ]
    return Table(f"Cache: {cache.cache_root()}", records, fields)


def paths(name: str) -> list[tuple[str, Path]]:
    """A task's files by role, fetched if need be."""
    task = lookup.find_task(name)
    found = []
    for role in ("train", "train_key", "test", "key", "sensemap", "dictionary"):
        if (data := getattr(task, role)) is not None:
            files = locate_all(data)
            if isinstance(data, NltkFiles):  # Its folder says enough.
                files = [cache.cache_root() / "nltk" / data.corpus]
            found += [(role, file) for file in files]
    answers = dict.fromkeys(locate(entry.file) for entry in task.published if entry.file)
    return found + [("answers", file) for file in answers]
