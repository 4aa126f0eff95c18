"""Training a recipe and asking it. Shuffling, parts of speech, backoff and the dial are written here, once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from senseval.execution.calibration import Trial, development_trials, fold_trials, judged_curve
from senseval.scorers.criteria import Criteria
from senseval.scorers.statistics.dial import Dial, set_dial
from senseval.systems.answers import Answers, collect
from senseval.systems.base import BuiltIn, PerItem, Usage
from senseval.systems.recipe import Recipe
from senseval.tasks.corpus.instances import Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.splits import Split, order_for_systems
from senseval.tasks.util.errors import SystemFailure
from senseval.tasks.util.progress import progress

Accounts = tuple[tuple[str, Usage], ...]
"""From each system that took part, by its name, each time that it was asked."""


@dataclass(frozen=True)
class RunConfig:
    """What a run lays down for all its systems."""

    seed: int
    criteria: Criteria
    development: str = ""
    """The task that may set a cut-off although it is part of the test set."""


class Calibration(NamedTuple):
    dial: Dial | None = None
    notes: tuple[str, ...] = ()
    """What the user should know of how the cut-off was set."""
    accounts: Accounts = ()


@dataclass(frozen=True, eq=False)
class Output:
    answers: Answers
    """Before the system's own cut-off, so that the whole curve can be drawn."""
    was_trained: bool = False
    calibrations: tuple[Calibration, ...] = (Calibration(),)
    """The system's, then its backoff's, and so on."""
    accounts: Accounts = ()
    replies: dict[int, str] = field(default_factory=dict)
    """By row of the corpus."""

    @property
    def dial(self) -> Dial | None:
        return self.calibrations[0].dial

    @property
    def final(self) -> Answers:
        if self.dial is None:
            return self.answers
        cutoff = np.inf if self.dial.cutoff is None else self.dial.cutoff
        return self.answers.keeping(self.answers.confidence >= cutoff)


@dataclass(frozen=True, eq=False)
class Fitted:
    """A system that has learnt, with its cut-off and its backoff."""

    recipe: Recipe
    system: Any
    calibration: Calibration
    backoff: Fitted | None

    @property
    def chain(self) -> list[Fitted]:
        return [self, *(self.backoff.chain if self.backoff else ())]

    def predict(self, instances: Instances, seed: int) -> Output:
        """The system's answers, then its backoff's for the instances that it leaves."""
        order = order_for_systems(instances, seed)
        places = order[instances.items.array(self.recipe.answers_for)[order]]
        parts = []
        if len(places):
            asked = instances.take(places)
            own = collect(self.system.predict(asked), asked.ids)
            if not self.recipe.runs_anywhere:
                own = own.without_synsets(asked)
            parts.append((places, own))
            if self.backoff and len(unanswered := places[~own.answered]):
                fallback = self.backoff.predict(instances.take(unanswered), seed).final
                parts.append((unanswered, replace(fallback, backed_off=fallback.answered)))
        usages = {link: link.usage for link in self.chain}
        return Output(
            answers=Answers.scattered(len(instances), parts),
            was_trained=any(hasattr(link.system, "fit") for link in self.chain),
            calibrations=tuple(link.calibration for link in self.chain),
            accounts=tuple(account for link in self.chain for account in link.calibration.accounts)
            + tuple((link.recipe.name, usage) for link, usage in usages.items() if usage),
            replies={row: text for usage in usages.values() if usage for row, text in usage.replies.items()},
        )

    @property
    def usage(self) -> Usage | None:
        return self.system.usage() if isinstance(self.system, BuiltIn) else None


def fit(
    recipe: Recipe, split: Split, config: RunConfig, items: Sequence[Item] | None = None, in_place: bool = False
) -> Fitted:
    """Set the cut-off, train the system on some items or all, and do the same for its backoff.

    With `in_place`, a system that was given as an object is itself trained, and not a copy of it.
    """
    calibration = calibrate(recipe, split, config)
    wanted = None if items is None else list(filter(recipe.answers_for, items))
    system: Any = recipe.make(config.seed, copy=not in_place)
    if hasattr(system, "fit"):
        examples = split.train.take(order_for_systems(split.train, config.seed))
        if isinstance(system, BuiltIn) or getattr(type(system), "fit", None) is PerItem.fit:
            system.fit(examples, wanted)
        else:  # A user's own `fit` takes the examples alone.
            system.fit(examples)
    backoff = fit(recipe.backoff, split, config, wanted) if recipe.backoff else None
    return Fitted(recipe, system, calibration, backoff)


def run_recipe(recipe: Recipe, split: Split, config: RunConfig, in_place: bool = False) -> Output:
    return fit(recipe, split, config, split.test.items.values, in_place).predict(split.test, config.seed)


def calibrate(recipe: Recipe, split: Split, config: RunConfig) -> Calibration:
    """The recipe's cut-off, if it asks for a precision."""
    if recipe.precision is None:
        return Calibration()
    if recipe.calibrate:
        trials, notes = development_trials(recipe.calibrate, split, config.development)
    else:
        limits = [system.most_calibration for link in recipe.chain if (system := link.as_built_in())]
        trials, notes = fold_trials(split, config.seed, min(filter(None, limits), default=None)), ()
    uncut = replace(recipe, precision=None)
    if uncut.is_sharded:
        trials = _by_shard(trials)
    outputs = [run_recipe(uncut, trial.split, config) for trial in progress(trials, "setting the cut-off", "trials")]
    pooled = Answers.joined([output.answers for output in outputs])
    if pooled.answered.any() and np.isnan(pooled.confidence).all():
        advice = (
            "its server gave no log-probabilities; try votes="
            if recipe.spec.name == "llm"
            else "answer with (sense, confidence)"
        )
        raise SystemFailure(f"precision= needs confidences, and it gives none; {advice}")
    dial = set_dial(judged_curve(pooled, trials, config.criteria), recipe.precision)
    return Calibration(dial, notes, tuple(account for output in outputs for account in output.accounts))


def _by_shard(trials: list[Trial]) -> list[Trial]:
    """All the trials of one shard follow each other, so that its features are made once."""
    pieces = [(shard, trial.take(places)) for trial in trials for shard, places in trial.split.shards.items()]
    return [trial for _, trial in sorted(pieces, key=lambda piece: piece[0])]
