"""Dividing a run into jobs, each known by its task, system, seed, fold and shard, and joining their outputs."""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

from senseval.execution.backends import check_jobs, cluster_map, parallel_map
from senseval.execution.isolation import Job, JobKey, Results, perform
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


class Plan(NamedTuple):
    """What is to be run on one task."""

    recipes: list[Recipe]
    evaluations: list[Evaluation]
    criteria: Criteria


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

    def outputs(self, plans: list[Plan]) -> Results:
        """Each system's output on each fold of each evaluation of each task, with its shards joined."""
        jobs: dict[object, Job] = {}
        wholes: dict[JobKey, Split] = {}
        for whole, recipe, config, split in _work(plans):
            wholes[whole] = split
            is_sharded = recipe.is_sharded and len(split.shards) > 1
            pieces = {shard: split.asking(places) for shard, places in split.shards.items()} if is_sharded else {}
            is_shared = len(plans) > 1 and recipe.shares_fit
            training = (split.training_hash, recipe.has_dial and config.criteria.signature) if is_shared else whole
            for shard, piece in pieces.items() or [(None, split)]:
                job = jobs.setdefault((recipe, config.seed, training, shard), Job(recipe, config, {}, self.timeout))
                job.splits[whole._replace(shard=shard)] = piece
        counts = Counter(job.recipe for job in jobs.values())
        listed = [replace(job, in_place=self.in_place and counts[job.recipe] == 1) for job in jobs.values()]
        results: Results = {}
        with termination_as_interrupt(), closing(self._perform(listed)) as finished:
            for own in progress(finished, "running", "jobs", len(listed)):
                results |= own
        return {key: results.get(key) or _joined(key, split, results) for key, split in wholes.items()}

    def _perform(self, jobs: list[Job]) -> Generator[Results]:
        if self.address:
            yield from _on_cluster(jobs, self.address)
            return
        movable = [job for job in jobs if self._may_move(job.recipe)]
        looks_long = any(_shard(job) is not None or not job.recipe.runs_anywhere for job in movable)
        patience = 0 if looks_long else _PATIENCE_SECONDS
        for results in parallel_map(partial(_perform_bundle, movable), _bundles(movable), self.cores, patience):
            yield from results
        yield from (perform(job) for job in jobs if not self._may_move(job.recipe))

    def _may_move(self, recipe: Recipe) -> bool:
        """A user's object expects to be trained in place, and their code may need the whole machine to itself."""
        if Origin.OBJECT in recipe.origins or recipe.runs_alone:
            return False
        return self.cores is not None or recipe.runs_anywhere


def _work(plans: list[Plan]) -> Iterator[tuple[JobKey, Recipe, RunConfig, Split]]:
    for task, plan in enumerate(plans):
        for seed, evaluation in enumerate(plan.evaluations):
            config = RunConfig(evaluation.seed, plan.criteria, evaluation.loaded.task.development)
            for (fold, split), (system, recipe) in product(enumerate(evaluation.splits), enumerate(plan.recipes)):
                yield JobKey(task, system, seed, fold), recipe, config, split


def _on_cluster(jobs: list[Job], address: str) -> Iterator[Results]:
    alone = [place for place, job in enumerate(jobs) if job.recipe.runs_alone]
    bundles = [bundle for bundle in _bundles(jobs) if bundle[0] not in alone] + ([alone] if alone else [])
    for bundle, results in zip(bundles, cluster_map(partial(_perform_bundle, jobs), bundles, address), strict=True):
        yield from [jobs[place].failed(results) for place in bundle] if isinstance(results, SensevalError) else results


def _shard(job: Job) -> int | None:
    return next(iter(job.splits)).shard


def _bundles(jobs: list[Job]) -> list[list[int]]:
    """Jobs that use the same features of one shard go to one process, which makes those features once.

    The richest features come first, so that the cores finish together.
    """
    bundles: dict[object, list[int]] = {}
    for place, job in enumerate(jobs):
        shared = place if _shard(job) is None else (next(iter(job.splits)).task, _shard(job), job.recipe.feature_set)
        bundles.setdefault(shared, []).append(place)
    return sorted(bundles.values(), key=lambda places: jobs[places[0]].recipe.feature_set != "rich")


def _perform_bundle(jobs: list[Job], bundle: list[int]) -> list[Results]:
    return [perform(jobs[place]) for place in bundle]


def _joined(whole: JobKey, split: Split, results: Results) -> Output | SensevalError:
    parts = []
    for shard, places in split.shards.items():
        result = results[whole._replace(shard=shard)]
        if isinstance(result, SensevalError):
            return result
        parts.append((places, result.answers))
    return Output(Answers.scattered(len(split.instances), parts), was_trained=True)
