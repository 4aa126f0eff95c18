"""Running recipes on evaluations, and collecting their entries and failures."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from senseval.execution import checkpoints
from senseval.execution.division import Division
from senseval.execution.outputs import entry_of_system
from senseval.execution.pipeline import Output, RunConfig
from senseval.execution.scheduler import Scheduler
from senseval.execution.worker import Job
from senseval.runs.board import Entry, Failure
from senseval.scorers.criteria import Criteria
from senseval.systems.base import Need
from senseval.systems.recipe import Recipe
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import LoadedTask
from senseval.tasks.util.errors import SensevalError, UsageError, log
from senseval.tasks.util.files import digest

_HOW_TO_SUPPLY = {
    Need.TRAINING: "it with --train FILE",
    Need.ANY_TRAINING: "it with --train FILE",
    Need.INVENTORY: "one with --dictionary FILE",
    Need.GLOSSES: "them with --dictionary FILE",
    Need.SENSES: "them with --train FILE or --dictionary FILE",
}


def runnable(recipes: Iterable[Recipe], loaded: LoadedTask, leave_out: bool = False) -> list[Recipe]:
    """The recipes that the task can serve. The others are left out, with a line for each cause, or are an error."""
    has_training, has_inventory = len(loaded.examples) > 0, not loaded.inventory.is_empty
    is_met = {
        Need.TRAINING: has_training,
        Need.ANY_TRAINING: has_training or loaded.examples.foreign is not None,
        Need.INVENTORY: has_inventory,
        Need.GLOSSES: loaded.inventory.has_glosses,
        Need.SENSES: has_training or has_inventory,
    }
    kept: list[Recipe] = []
    left_out: dict[str, list[str]] = {}
    for recipe in recipes:
        systems = [system for link in recipe.chain if (system := link.as_built_in())]
        missing = [need for system in systems for need in system.needs if not is_met[need]]
        needed = f"{missing[0]}" if missing else ""
        if missing and missing[0] is Need.TRAINING and loaded.examples.foreign:
            needed += " in the task's own language"
        if missing and not leave_out:
            cause = f"{recipe.name} needs {needed}, which the task {loaded.task.name} lacks"
            raise UsageError(f"{cause}; supply {_HOW_TO_SUPPLY[missing[0]]}")
        if missing:
            left_out.setdefault(needed, []).append(recipe.name)
            continue
        for system in systems:
            system.check(loaded.examples)
        kept.append(recipe)
    for needed, (*others, last) in left_out.items():
        if others:
            log.warning(
                "%s: %s and %s are left out, since they need %s", loaded.task.name, ", ".join(others), last, needed
            )
        else:
            log.warning("%s: %s is left out, since it needs %s", loaded.task.name, last, needed)
    return kept


def config_of(evaluation: Evaluation, criteria: Criteria) -> RunConfig:
    return RunConfig(evaluation.seed, criteria, evaluation.loaded.task.development)


@dataclass
class Runner:
    scheduler: Scheduler
    timeout: float | None = None
    single_task: bool = False
    failures: list[Failure] = field(default_factory=list)
    _jobs: list[Job] = field(default_factory=list)

    def entries(self, evaluations: list[Evaluation], recipes: list[Recipe], criteria: Criteria) -> list[list[Entry]]:
        """For each evaluation, the entries of the recipes that failed on none of them."""
        sole = self.single_task and len(evaluations) == len(evaluations[0].splits) == 1
        divisions = []
        for evaluation in evaluations:
            config = config_of(evaluation, criteria)
            for fold, split in enumerate(evaluation.splits):
                data = digest(evaluation.fingerprint, fold)
                divisions.append(Division([Job(one, config, data, self.timeout, sole) for one in recipes], split))
        work = [piece for division in divisions for piece in division.work]
        self._jobs += [job for job, _ in work]
        finished = iter(self.scheduler.complete(work))
        results = [result for division in divisions for result in division.joined(finished)]
        entries: list[list[Entry]] = [[] for _ in evaluations]
        for place, recipe in enumerate(recipes):
            own = results[place :: len(recipes)]
            if errors := [result for result in own if isinstance(result, SensevalError)]:
                task, error = evaluations[0].loaded.task.name, errors[0]
                self.failures.append(Failure(task, recipe.name, str(error), isinstance(error, UsageError)))
                continue
            outputs = iter([result for result in own if isinstance(result, Output)])
            for found, evaluation in zip(entries, evaluations, strict=True):
                found.append(entry_of_system(recipe, [next(outputs) for _ in evaluation.splits], evaluation))
        return entries

    def finish(self) -> None:
        checkpoints.discard(self._jobs)
