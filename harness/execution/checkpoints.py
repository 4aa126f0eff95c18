"""Finished units are kept until their run ends, so that an interrupted run resumes."""

from pathlib import Path

from senseval import systems
from senseval.execution.pipeline import Output
from senseval.execution.worker import Done, Unit, stamps
from senseval.tasks.util import cache
from senseval.tasks.util.files import digest


def _path(unit: Unit) -> Path | None:
    """None where a change could go unseen: in an object, a command, a model or another task.

    The transformer resumes from its own cache of vectors.
    """
    chain = unit.recipe.chain
    if any(link.origin in ("object", "command") or link.calibrate or link.spec.name == "transformer" for link in chain):
        return None
    folder = str(Path.cwd()) if any(link.origin == "plug-in" for link in chain) else ""
    settings = [(str(link.spec), link.pos, link.precision) for link in chain]
    code = cache.source_version(), cache.source_version(Path(systems.__path__[0]))
    return (
        cache.cache_root() / "checkpoints" / f"{digest(unit.identity, unit.seed, settings, folder, code)[:32]}.pickle"
    )


def restore(unit: Unit) -> Done | None:
    done = cache.load(path) if (path := _path(unit)) else None
    return done if isinstance(done, Done) and stamps(list(done.inputs)) == done.inputs else None


def keep(unit: Unit, done: Done) -> None:
    if isinstance(done.result, Output) and (path := _path(unit)):
        cache.store(path, done)


def discard(units: list[Unit]) -> None:
    for path in filter(None, map(_path, units)):
        path.unlink(missing_ok=True)
