"""Running recipes on evaluations, and collecting their entries and failures."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from senseval.execution import checkpoints
from senseval.execution.pipeline import Output
from senseval.execution.scheduler import Scheduler
from senseval.execution.worker import Unit
from senseval.runs.board import Entry
from senseval.runs.entries import entry_of_system
from senseval.runs.result import Failure
from senseval.systems.recipe import Recipe
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import LoadedTask
from senseval.tasks.util.errors import SensevalError, UsageError, log
from senseval.tasks.util.files import digest


def runnable(recipes: Iterable[Recipe], loaded: LoadedTask, leave_out: bool = False) -> list[Recipe]:
    """The recipes that the task can serve. The others are left out with a line, or are an error."""
    has_training, has_inventory = len(loaded.examples) > 0, bool(loaded.inventory.fingerprint)
    lacking = {
        "training": "" if has_training else "training data",
        "inventory": "" if has_inventory else "a sense inventory",
        "glosses": "" if loaded.inventory.has_glosses else "glosses",
        "senses": "" if has_training or has_inventory else "training data or a sense inventory",
    }
    kept = []
    for recipe in recipes:
        traits = [found for link in recipe.chain if (found := link.traits())]
        missing = next((lacking[need] for found in traits for need in found.needs if lacking[need]), "")
        if missing and not leave_out:
            raise UsageError(f"{recipe.name} needs {missing}, which the task {loaded.task.name} lacks")
        if missing:
            log.warning("%s: %s is left out, since it needs %s", loaded.task.name, recipe.name, missing)
            continue
        for found in traits:
            found.check(loaded.examples)
        kept.append(recipe)
    return kept


@dataclass
class Runner:
    scheduler: Scheduler
    timeout: float | None = None
    single_task: bool = False
    failures: list[Failure] = field(default_factory=list)
    _units: list[Unit] = field(default_factory=list)

    def entries(self, evaluations: list[Evaluation], recipes: list[Recipe]) -> list[list[Entry]]:
        """For each evaluation, the entries of the recipes that failed on none of them."""
        sole = self.single_task and len(evaluations) == len(evaluations[0].splits) == 1
        work = [
            (Unit(recipe, evaluation.seed, digest(evaluation.fingerprint, fold), self.timeout, sole), split)
            for evaluation in evaluations
            for fold, split in enumerate(evaluation.splits)
            for recipe in recipes
        ]
        self._units += [unit for unit, _ in work]
        results = [done.result for done in self.scheduler.complete(work)]
        entries: list[list[Entry]] = [[] for _ in evaluations]
        for place, recipe in enumerate(recipes):
            own = results[place :: len(recipes)]
            if error := next((result for result in own if isinstance(result, SensevalError)), None):
                self.failures.append(
                    Failure(evaluations[0].loaded.task.name, recipe.name, str(error), isinstance(error, UsageError))
                )
                continue
            outputs = iter([result for result in own if isinstance(result, Output)])
            for found, evaluation in zip(entries, evaluations, strict=True):
                found.append(entry_of_system(recipe, [next(outputs) for _ in evaluation.splits], evaluation))
        return entries

    def finish(self) -> None:
        checkpoints.discard(self._units)
