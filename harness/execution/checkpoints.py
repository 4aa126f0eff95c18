"""Built-in systems' finished jobs are kept until their run ends, so that an interrupted run resumes."""

from contextlib import suppress
from pathlib import Path

from senseval import scorers, systems
from senseval.execution.pipeline import Output
from senseval.execution.worker import Job, JobResult
from senseval.tasks.util import cache
from senseval.tasks.util.files import digest


def restore(job: Job) -> Output | None:
    output = cache.load(path) if (path := _path(job)) else None
    return output if isinstance(output, Output) else None


def keep(job: Job, result: JobResult) -> None:
    if isinstance(result, Output) and (path := _path(job)):
        cache.store_if_possible(path, result)


def discard(jobs: list[Job]) -> None:
    for path in filter(None, map(_path, jobs)):
        with suppress(OSError):
            path.unlink()


def _path(job: Job) -> Path | None:
    """None where a change could go unseen: in a user's code, a model or another task."""
    chain = job.recipe.chain
    if not job.recipe.runs_anywhere or any(link.calibrate for link in chain):
        return None
    settings = [(str(link.spec), link.pos, link.precision) for link in chain]
    packages = [Path(systems.__path__[0]), Path(scorers.__path__[0]), Path(__file__).parent]
    code = [cache.source_version(), *map(cache.source_version, packages)]
    name = digest(job.data, job.part, job.config.seed, job.config.criteria.signature, settings, code)[:32]
    return cache.cache_root() / "checkpoints" / f"{name}.pickle"
