"""Running a recipe on a split. Shuffling, parts of speech, backoff and the precision dial are written here, once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from senseval.execution.calibration import Trial, development_trials, fold_trials, judged_curve
from senseval.scorers.criteria import Criteria
from senseval.scorers.statistics.dial import Dial, set_dial
from senseval.systems.answers import Answers, collect
from senseval.systems.recipe import Recipe
from senseval.tasks.splits import Split, order_for_systems
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import SystemFailure


@dataclass(frozen=True)
class Conditions:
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

    @property
    def final(self) -> Answers:
        if self.dial is None:
            return self.answers
        cutoff = np.inf if self.dial.cutoff is None else self.dial.cutoff
        return self.answers.keeping(self.answers.confidence >= cutoff)


def run_recipe(recipe: Recipe, split: Split, conditions: Conditions, copy: bool = True) -> Output:
    """With `copy` off, a system given as an object is itself trained, last of all."""
    if recipe.precision is None:
        return _answer(recipe, split, conditions, copy)
    if recipe.calibrate:
        trials, notes = development_trials(recipe.calibrate, split, conditions.development)
    else:
        trials, notes = fold_trials(split, conditions.seed), ()
    dial = _dial(recipe, recipe.precision, trials, conditions)
    return replace(_answer(recipe, split, conditions, copy), dial=dial, notes=notes)


def _dial(recipe: Recipe, target: float, trials: Iterable[Trial], conditions: Conditions) -> Dial:
    answers, gold = [], []
    for trial in trials:
        answers.append(_answer(recipe, trial.split, conditions).answers)
        gold.append(trial.gold)
    pooled = Answers.joined(answers)
    if pooled.answered.any() and np.isnan(pooled.confidence).all():
        raise SystemFailure("precision= needs confidences, and it gives none; answer with (sense, confidence)")
    return set_dial(judged_curve(pooled, Column.joined(gold), conditions.criteria), target)


def _answer(recipe: Recipe, split: Split, conditions: Conditions, copy: bool = True) -> Output:
    """The system's answers, and its backoff's, before any cut-off of its own."""
    instances = split.test
    order = order_for_systems(instances, conditions.seed)
    is_wanted = instances.items.array(lambda item: not recipe.pos or item.pos in set(recipe.pos))
    places = order[is_wanted[order]]
    if not len(places):
        return Output(Answers.scattered(len(instances), []))
    system, asked = recipe.make(conditions.seed, copy), instances.take(places)
    was_trained = hasattr(system, "fit")
    if hasattr(system, "fit"):
        system.fit(split.train.take(order_for_systems(split.train, conditions.seed)))
    own = collect(system.predict(asked), asked.ids)
    parts, unanswered = [(places, own)], places[~own.answered]
    if recipe.backoff and len(unanswered):
        fallback = run_recipe(recipe.backoff, split.asking(unanswered), conditions)
        parts.append((unanswered, replace(fallback.final, backed_off=fallback.final.answered)))
        was_trained |= fallback.was_trained
    return Output(Answers.scattered(len(instances), parts), was_trained)
