"""Where jobs of work run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from senseval.execution import checkpoints
from senseval.execution.cores import check_jobs, shared_out
from senseval.execution.worker import Job, JobResult, Work, perform
from senseval.systems.external.processes import termination_as_interrupt
from senseval.systems.recipe import Origin, Recipe
from senseval.tasks.splits import Split
from senseval.tasks.util.errors import counted, log
from senseval.tasks.util.progress import progress

Finished = tuple[int, JobResult]
_PATIENCE_SECONDS = 1.0
"""Work that is done within this time is not worth another process."""


@dataclass(frozen=True)
class Scheduler:
    jobs: int | None = None
    address: str | None = None

    def __post_init__(self) -> None:
        check_jobs(self.jobs)

    def complete(self, work: list[Work]) -> list[JobResult]:
        results: dict[int, JobResult] = {
            place: done for place, (job, _) in enumerate(work) if (done := checkpoints.restore(job))
        }
        if results:
            log.warning("resuming an interrupted run: %s already done", counted(len(results), "job"))
        waiting = {place: pair for place, pair in enumerate(work) if place not in results}
        with termination_as_interrupt(), closing(self._finished(waiting)) as finished:
            for place, result in progress(finished, "running", "jobs", len(waiting)):
                checkpoints.keep(work[place][0], result)
                results[place] = result
        return [results[place] for place in range(len(work))]

    def _finished(self, waiting: dict[int, Work]) -> Generator[Finished, None, None]:
        if self.address:
            from senseval.execution.dask import on_cluster

            yield from on_cluster(self.address, waiting)
            return
        movable = {place: pair for place, pair in waiting.items() if self._may_move(pair[0].recipe)}
        looks_long = any(job.part is not None or job.recipe.origins != {Origin.BUILT_IN} for job, _ in movable.values())
        work, patience = partial(_perform_bundle, movable), 0 if looks_long else _PATIENCE_SECONDS
        for _, results in shared_out(work, _bundles(movable), self.jobs, patience):
            yield from results
        yield from ((place, perform(*pair)) for place, pair in waiting.items() if place not in movable)

    def _may_move(self, recipe: Recipe) -> bool:
        """A user's object expects to be trained in place, and their code may need the whole machine to itself."""
        if Origin.OBJECT in recipe.origins or recipe.keeps_own_cache:
            return False
        return self.jobs is not None or recipe.origins == {Origin.BUILT_IN}


def _bundles(waiting: dict[int, Work]) -> list[list[int]]:
    """Jobs that use the same features of one part of a split go to one process, which makes those features once.

    The largest come first, so that the cores finish together.
    """
    bundles: dict[object, list[int]] = {}
    for place, (job, split) in waiting.items():
        shared = place if job.part is None else (id(split), job.recipe.feature_set)
        bundles.setdefault(shared, []).append(place)
    return sorted(bundles.values(), key=lambda places: -_size(*waiting[places[0]]))


def _size(job: Job, split: Split) -> int:
    if job.part is None or job.recipe.feature_set is None:
        return 0
    from senseval.systems.features.sets import FEATURE_SETS, resolve

    return len(split.instances) * len(FEATURE_SETS[resolve(job.recipe.feature_set, split.instances.source.analyser)])


def _perform_bundle(waiting: dict[int, Work], places: list[int]) -> list[Finished]:
    return [(place, perform(*waiting[place])) for place in places]
