"""Which systems a task can serve."""

from collections.abc import Iterable

from senseval.systems.base import Need
from senseval.systems.recipe import Recipe
from senseval.tasks.loading import LoadedTask
from senseval.tasks.util.errors import UsageError, log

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
