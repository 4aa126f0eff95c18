"""Dividing a run into jobs, each known by its system, seed, fold and shard, and joining their outputs."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from senseval.execution.backends import check_jobs, cluster_map, parallel_map
from senseval.execution.isolation import Job, JobResult, perform
from senseval.execution.predict import Output, RunConfig
from senseval.scorers.criteria import Criteria
from senseval.systems.answers import Answers
from senseval.systems.external.processes import termination_as_interrupt
from senseval.systems.recipe import Origin, Recipe
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.splits import Split
from senseval.tasks.util.errors import SensevalError, UsageError
from senseval.tasks.util.progress import progress

_PATIENCE_SECONDS = 1.0
"""Work that is done within this time is not worth another process."""


class JobKey(NamedTuple):
    system: int
    """Its recipe's place in the run."""
    seed: int
    """Its evaluation's place in the run. In a learning curve, evaluations differ in their training data instead."""
    fold: int
    shard: int | None = None
    """None for all items."""


Jobs = dict[JobKey, Job]
Results = dict[JobKey, JobResult]


@dataclass(frozen=True)
class Scheduler:
    """Where a run's jobs are performed, and for how long at most."""

    cores: int | None = None
    address: str | None = None
    """That of a Dask scheduler."""
    timeout: float | None = None
    in_place: bool = False
    """Whether a system given as an object is itself trained, if it has only one job."""

    def __post_init__(self) -> None:
        check_jobs(self.cores)
        if self.timeout is not None and self.timeout <= 0:
            raise UsageError("timeout must be above 0")

    def outputs(self, recipes: list[Recipe], evaluations: list[Evaluation], criteria: Criteria) -> Results:
        """Each system's output on each fold of each evaluation, with its shards joined."""
        splits = {(seed, fold): split for seed, one in enumerate(evaluations) for fold, split in enumerate(one.splits)}
        jobs: Jobs = {}
        for (seed, fold), split in splits.items():
            config = RunConfig(evaluations[seed].seed, criteria, evaluations[seed].loaded.task.development)
            for system, recipe in enumerate(recipes):
                job = Job(recipe, config, split, self.timeout, self.in_place and len(splits) == 1)
                if recipe.is_sharded and len(split.shards) > 1:
                    for shard, places in split.shards.items():
                        jobs[JobKey(system, seed, fold, shard)] = replace(job, split=split.asking(places))
                else:
                    jobs[JobKey(system, seed, fold)] = job
        with termination_as_interrupt(), closing(self._perform(jobs)) as finished:
            results = dict(progress(finished, "running", "jobs", len(jobs)))
        wholes = dict.fromkeys(key._replace(shard=None) for key in jobs)
        return {key: results.get(key) or _joined(key, splits[key.seed, key.fold], results) for key in wholes}

    def _perform(self, jobs: Jobs) -> Generator[tuple[JobKey, JobResult]]:
        if self.address:
            yield from _on_cluster(jobs, self.address)
            return
        movable = {key: job for key, job in jobs.items() if self._may_move(job.recipe)}
        looks_long = any(key.shard is not None or not job.recipe.runs_anywhere for key, job in movable.items())
        patience = 0 if looks_long else _PATIENCE_SECONDS
        for results in parallel_map(partial(_perform_bundle, movable), _bundles(movable), self.cores, patience):
            yield from results.items()
        yield from ((key, perform(job)) for key, job in jobs.items() if key not in movable)

    def _may_move(self, recipe: Recipe) -> bool:
        """A user's object expects to be trained in place, and their code may need the whole machine to itself."""
        if Origin.OBJECT in recipe.origins or recipe.runs_alone:
            return False
        return self.cores is not None or recipe.runs_anywhere


def _on_cluster(jobs: Jobs, address: str) -> Iterator[tuple[JobKey, JobResult]]:
    alone = [key for key, job in jobs.items() if job.recipe.runs_alone]
    bundles = _bundles({key: job for key, job in jobs.items() if key not in alone}) + ([alone] if alone else [])
    for bundle, results in zip(bundles, cluster_map(partial(_perform_bundle, jobs), bundles, address), strict=True):
        yield from (dict.fromkeys(bundle, results) if isinstance(results, SensevalError) else results).items()


def _bundles(jobs: Jobs) -> list[list[JobKey]]:
    """Jobs that use the same features of one shard go to one process, which makes those features once.

    The richest features come first, so that the cores finish together.
    """
    bundles: dict[object, list[JobKey]] = {}
    for key, job in jobs.items():
        bundles.setdefault(key if key.shard is None else (key.shard, job.recipe.feature_set), []).append(key)
    return sorted(bundles.values(), key=lambda keys: jobs[keys[0]].recipe.feature_set != "rich")


def _perform_bundle(jobs: Jobs, bundle: list[JobKey]) -> Results:
    return {key: perform(jobs[key]) for key in bundle}


def _joined(whole: JobKey, split: Split, results: Results) -> JobResult:
    parts = []
    for shard, places in split.shards.items():
        result = results[whole._replace(shard=shard)]
        if isinstance(result, SensevalError):
            return result
        parts.append((places, result.answers))
    return Output(Answers.scattered(len(split.instances), parts), was_trained=True)
