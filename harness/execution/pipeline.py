"""Running a recipe on a split. Parts of speech, backoff and the precision dial are written here, once."""

from dataclasses import dataclass, replace

import numpy as np

from senseval.scorers.curves import Curve
from senseval.scorers.statistics.dial import Dial, set_dial
from senseval.systems.answers import Answers, collect
from senseval.systems.recipe import Recipe
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.corpus.columns import Labels
from senseval.tasks.corpus.instances import Instances
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.matching import match_key
from senseval.tasks.loading import load
from senseval.tasks.splits import Split, assign_folds
from senseval.tasks.util.arrays import Floats
from senseval.tasks.util.errors import SystemFailure, UsageError

_FOLDS = 10
_FOLDS_WHEN_LARGE = 5
_LARGE = 50_000


@dataclass(frozen=True, eq=False)
class Output:
    answers: Answers
    """Before any cut-off, so that the whole curve can be drawn."""
    dial: Dial | None = None

    @property
    def final(self) -> Answers:
        if self.dial is None:
            return self.answers
        return self.answers.keeping(
            self.answers.confidence >= (np.inf if self.dial.cutoff is None else self.dial.cutoff)
        )


def run_recipe(recipe: Recipe, split: Split, seed: int, copy: bool = True) -> Output:
    """With `copy` off, a system given as an object is itself trained, last of all."""
    dial = None if recipe.precision is None else _calibrate(recipe, recipe.precision, split, seed)
    return Output(_answer(recipe, split, split.test, seed, copy), dial)


def _answer(recipe: Recipe, split: Split, instances: Instances, seed: int, copy: bool = True) -> Answers:
    wanted = instances.items.array(lambda item: not recipe.pos or item.pos in set(recipe.pos))
    places = np.flatnonzero(wanted)
    if not len(places):
        return Answers.scattered(len(instances), [])
    asked = instances if wanted.all() else instances.take(places)
    system = recipe.make(seed, copy)
    if hasattr(system, "fit"):
        system.fit(split.train)
    own = collect(system.predict(asked), asked.ids)
    parts = [(places, own)]
    if recipe.backoff and len(left := places[~own.answered]):
        rest = Split(split.labelled, instances.take(left)) if recipe.backoff.precision else None
        fallback = (
            run_recipe(recipe.backoff, rest, seed).final
            if rest
            else _answer(recipe.backoff, split, instances.take(left), seed)
        )
        parts.append((left, replace(fallback, backed_off=fallback.answered)))
    return Answers.scattered(len(instances), parts)


def _calibrate(recipe: Recipe, target: float, split: Split, seed: int) -> Dial:
    answers, labels = _on_task(recipe, split, seed) if recipe.calibrate else _cross_validated(recipe, split, seed)
    if answers.answered.any() and np.isnan(answers.confidence).all():
        raise SystemFailure("precision= needs confidences, and it gives none; answer with (sense, confidence)")
    return set_dial(Curve.of(answers.confidence, *credit_of(answers, labels)), target)


def _cross_validated(recipe: Recipe, split: Split, seed: int) -> tuple[Answers, Labels]:
    """Examples tagged P or U are tested too: the test set has its share of them."""
    examples = split.labelled
    if len(examples) < 2:
        raise UsageError("precision= needs training data to set its cut-off on, or calibrate=TASK")
    folds = assign_folds(examples, _FOLDS if len(examples) < _LARGE else _FOLDS_WHEN_LARGE, seed)
    parts = []
    for fold in range(int(folds.max()) + 1 if folds.max() else 0):
        inner = Split.holding_out(examples, folds == fold)
        parts.append((np.flatnonzero(folds == fold), _answer(recipe, inner, inner.test, seed)))
    return Answers.scattered(len(examples), parts), examples.labels


def _on_task(recipe: Recipe, split: Split, seed: int) -> tuple[Answers, Labels]:
    """The system, trained on this task's data, answers a development task."""
    development = Evaluation.of(load(find_task(recipe.calibrate)), seed)
    if development.scheme != "official" or development.key is None:
        raise UsageError(f"calibrate= needs a task with test data and a key, and {recipe.calibrate} is not one")
    instances, tested = development.splits[0].instances, split.instances
    labels = match_key(development.key, instances.source.corpus).labels
    # A development set may be part of the test set (unified-all holds semeval2007), but never most of it.
    shared = np.isin(tested.source.text_keys[tested.rows], instances.source.text_keys[labels.array(bool)])
    if shared.mean() > 0.5:
        raise UsageError(f"calibrate={recipe.calibrate} would set the cut-off on the test data itself")
    inner = Split(split.labelled, instances.take(labels.array(bool)))
    return _answer(recipe, inner, inner.test, seed), labels.take(labels.array(bool))


def credit_of(answers: Answers, labels: Labels) -> tuple[Floats, Floats]:
    """For each answer, the weight on gold senses and the whole weight."""
    pairs = list(zip(answers.choices.tolist(), labels.tolist(), strict=True))
    right = [sum(weight for sense, weight in choice if sense in gold) for choice, gold in pairs]
    return np.array(right, float), answers.choices.array(lambda choice: sum(weight for _, weight in choice), float)
