"""Running a recipe on a split. Shuffling, parts of speech, backoff and the precision dial are written here, once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from senseval.execution.calibration import development_trials, fold_trials, judged_curve
from senseval.scorers.criteria import Criteria
from senseval.scorers.statistics.dial import Dial, set_dial
from senseval.systems.answers import Answers, collect
from senseval.systems.base import BuiltIn, PerItem, Usage
from senseval.systems.recipe import Recipe
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.splits import Split, order_for_systems
from senseval.tasks.util.arrays import Column, Ints
from senseval.tasks.util.errors import SystemFailure


@dataclass(frozen=True)
class RunConfig:
    """What a run lays down for all its systems."""

    seed: int
    criteria: Criteria
    development: str = ""
    """The task that may set a cut-off although it is part of the test set."""


@dataclass(frozen=True, eq=False)
class Output:
    answers: Answers
    """Before any cut-off, so that the whole curve can be drawn."""
    was_trained: bool = False
    dial: Dial | None = None
    notes: tuple[str, ...] = ()
    accounts: tuple[tuple[str, Usage], ...] = ()
    """From each system that took part, by its name, each time that it was asked."""

    @property
    def final(self) -> Answers:
        if self.dial is None:
            return self.answers
        cutoff = np.inf if self.dial.cutoff is None else self.dial.cutoff
        return self.answers.keeping(self.answers.confidence >= cutoff)


class Calibration(NamedTuple):
    dial: Dial | None = None
    notes: tuple[str, ...] = ()
    """What the user should know of how the cut-off was set."""
    accounts: tuple[tuple[str, Usage], ...] = ()


def run_recipe(recipe: Recipe, split: Split, config: RunConfig, copy: bool = True) -> Output:
    """With `copy` off, a system given as an object is itself trained, last of all."""
    dial, notes, accounts = calibrate(recipe, split, config)
    output = _answer(recipe, split, config, copy)
    return replace(output, dial=dial, notes=notes, accounts=accounts + output.accounts)


def calibrate(recipe: Recipe, split: Split, config: RunConfig) -> Calibration:
    """The recipe's cut-off, if it asks for a precision."""
    if recipe.precision is None:
        return Calibration()
    if recipe.calibrate:
        trials, notes = development_trials(recipe.calibrate, split, config.development)
    else:
        limits = [system.most_calibration for link in recipe.chain if (system := link.as_built_in())]
        trials, notes = fold_trials(split, config.seed, min(filter(None, limits), default=None)), ()
    outputs, gold = [], []
    for trial in trials:
        outputs.append(_answer(recipe, trial.split, config))
        gold.append(trial.gold)
    pooled = Answers.joined([output.answers for output in outputs])
    if pooled.answered.any() and np.isnan(pooled.confidence).all():
        advice = (
            "its server gave no log-probabilities" if recipe.spec.name == "llm" else "answer with (sense, confidence)"
        )
        raise SystemFailure(f"precision= needs confidences, and it gives none; {advice}")
    dial = set_dial(judged_curve(pooled, Column.joined(gold), config.criteria), recipe.precision)
    return Calibration(dial, notes, tuple(usage for output in outputs for usage in output.accounts))


def in_turn(
    recipe: Recipe,
    instances: Instances,
    seed: int,
    answer: Callable[[Instances], Output],
    back_off: Callable[[Ints], Output],
) -> Output:
    """A system's answers, then its backoff's for the places that it leaves. Runs and saved models share this."""
    order = order_for_systems(instances, seed)
    is_wanted = instances.items.array(lambda item: not recipe.pos or item.pos in set(recipe.pos))
    places = order[is_wanted[order]]
    if not len(places):
        return Output(Answers.scattered(len(instances), []))
    own = answer(instances.take(places))
    parts, unanswered = [(places, own.answers)], places[~own.answers.answered]
    if recipe.backoff and len(unanswered):
        fallback = back_off(unanswered)
        parts.append((unanswered, replace(fallback.final, backed_off=fallback.final.answered)))
        own = replace(
            own, was_trained=own.was_trained or fallback.was_trained, accounts=own.accounts + fallback.accounts
        )
    return replace(own, answers=Answers.scattered(len(instances), parts))


def shuffled_training(split: Split, seed: int) -> Examples:
    return split.train.take(order_for_systems(split.train, seed))


def _answer(recipe: Recipe, split: Split, config: RunConfig, copy: bool = True) -> Output:
    """Before any cut-off of its own."""

    def train_and_answer(asked: Instances) -> Output:
        system = recipe.make(config.seed, copy)
        if not hasattr(system, "fit"):
            return Output(collect(system.predict(asked), asked.ids))
        answers = _train_and_answer(system, shuffled_training(split, config.seed), asked)
        usage = system.usage() if isinstance(system, BuiltIn) else None
        return Output(answers, was_trained=True, accounts=((recipe.name, usage),) if usage else ())

    def back_off(places: Ints) -> Output:
        return run_recipe(recipe.chain[1], split.asking(places), config)

    return in_turn(recipe, split.test, config.seed, train_and_answer, back_off)


def _train_and_answer(system: Any, examples: Examples, asked: Instances) -> Answers:
    """Our own systems learn only the items that they are asked about."""
    if not isinstance(system, BuiltIn):
        if isinstance(system, PerItem):
            system._wanted = set(asked.items.values)
        system.fit(examples)
        return collect(system.predict(asked), asked.ids)
    parts = []
    for places in system.portions(examples, asked):
        own = asked.take(places)
        system.fit(examples, own.items.values)
        parts.append((places, system.predict(own)))
    return Answers.scattered(len(asked), parts)
