"""A system that has learnt all its items, with its cut-off and its backoff."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from senseval.execution.pipeline import Output, RunConfig, calibrate, in_turn, shuffled_training
from senseval.scorers.statistics.dial import Dial
from senseval.systems.answers import collect
from senseval.systems.base import State
from senseval.systems.recipe import Origin, Recipe
from senseval.tasks.corpus.instances import Instances
from senseval.tasks.splits import Split
from senseval.tasks.util.arrays import Ints
from senseval.tasks.util.errors import UsageError, log
from senseval.tasks.util.progress import elapsed_time


@dataclass(frozen=True, eq=False)
class Fitted:
    recipe: Recipe
    system: Any
    dial: Dial | None
    backoff: "Fitted | None"

    @staticmethod
    def of(recipe: Recipe, split: Split, config: RunConfig) -> "Fitted":
        dial, notes, _ = calibrate(recipe, split, config)
        for note in notes:
            log.warning("%s", note)
        if dial and dial.cutoff is None:
            cause = f"a precision of {dial.target:.1%} is out of reach, so {recipe.name} would answer nothing"
            raise UsageError(f"{cause}; the calibration data supports about {dial.precision:.1%}")
        system = recipe.make(config.seed)
        if hasattr(system, "fit"):
            with elapsed_time("training"):
                system.fit(shuffled_training(split, config.seed))
        return Fitted(recipe, system, dial, Fitted.of(recipe.backoff, split, config) if recipe.backoff else None)

    @property
    def chain(self) -> "list[Fitted]":
        return [self, *(self.backoff.chain if self.backoff else ())]

    def output(self, instances: Instances, seed: int) -> Output:
        def answer(asked: Instances) -> Output:
            return Output(collect(self.system.predict(asked), asked.ids))

        def back_off(places: Ints) -> Output:
            return self.chain[1].output(instances.take(places), seed)

        return replace(in_turn(self.recipe, instances, seed, answer, back_off), dial=self.dial)

    def state(self) -> list[State]:
        require_savable(self.recipe)
        return [{"dial": link.dial and asdict(link.dial), "learnt": link.system.state()} for link in self.chain]

    @staticmethod
    def restored(recipe: Recipe, states: list[State], seed: int) -> "Fitted":
        require_savable(recipe)
        system: Any = recipe.make(seed)
        system.restore(states[0]["learnt"])
        dial = states[0]["dial"] and Dial(**states[0]["dial"])
        backoff = Fitted.restored(recipe.backoff, states[1:], seed) if recipe.backoff else None
        return Fitted(recipe, system, dial, backoff)


def require_savable(recipe: Recipe) -> None:
    for link in recipe.chain:
        if link.origin is not Origin.BUILT_IN:
            raise UsageError(
                f"{link.name} cannot be saved: a model holds no code, so it can be neither a plug-in nor an external "
                "command. `senseval run --train FILE --test FILE` answers with any system"
            )
        if (system := link.as_built_in()) and system.why_unsavable:
            raise UsageError(f"{link.spec.name} cannot be saved, since {system.why_unsavable}")
