"""Dividing a large split by its items, so that several cores can work on one system. Items are learnt apart anyway."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from senseval.execution.pipeline import Output
from senseval.execution.worker import Job, JobResult, Work
from senseval.systems.answers import Answers
from senseval.systems.recipe import Recipe
from senseval.tasks.splits import Split
from senseval.tasks.util.errors import SensevalError


class Division:
    """The jobs of some systems on one split."""

    def __init__(self, jobs: list[Job], split: Split) -> None:
        self._size = len(split.instances)
        # Only making features is slow enough to be worth it, and all systems that do so portion a split alike.
        slow = [job.recipe for job in jobs if job.recipe.feature_set and _is_divisible(job.recipe)]
        system = slow[0].as_built_in() if slow else None
        self._portions = system.portions(split.labelled, split.instances) if system else []
        parts = [split.asking(places) for places in self._portions] if len(self._portions) > 1 else []
        self._pieces: list[list[Work]] = [
            [(replace(job, part=number), part) for number, part in enumerate(parts)]
            if parts and _is_divisible(job.recipe)
            else [(job, split)]
            for job in jobs
        ]

    @property
    def work(self) -> list[Work]:
        return [piece for pieces in self._pieces for piece in pieces]

    def joined(self, results: Iterator[JobResult]) -> list[JobResult]:
        """A result for each system, from those of its `work`."""
        return [self._joined(list(islice(results, len(pieces)))) for pieces in self._pieces]

    def _joined(self, results: list[JobResult]) -> JobResult:
        outputs = [result for result in results if isinstance(result, Output)]
        if len(results) == 1 or len(outputs) < len(results):
            return next((result for result in results if isinstance(result, SensevalError)), results[0])
        parts = zip(self._portions, [output.answers for output in outputs], strict=True)
        return Output(Answers.scattered(self._size, parts), any(output.was_trained for output in outputs))


def _is_divisible(recipe: Recipe) -> bool:
    """A dial's cut-off is pooled over all items, and a user's system may look across them."""
    return recipe.runs_anywhere and not recipe.has_dial
