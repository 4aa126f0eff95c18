"""The data on which a dial's cut-off is set. It is never what the system trains on, or is tested on."""

from typing import NamedTuple

import numpy as np

from senseval.scorers.criteria import Criteria
from senseval.scorers.curves import Curve
from senseval.scorers.scorer import Scorer
from senseval.scorers.statistics.clusters import Sums
from senseval.scorers.statistics.comparison import FEWEST_CLUSTERS
from senseval.systems.answers import Answers
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.corpus.columns import Labels, item_hashes
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.loading import load
from senseval.tasks.splits import Split, assign_folds, sampled, split_groups
from senseval.tasks.util.arrays import Column, Hashes, Ints
from senseval.tasks.util.errors import UsageError, counted

_FOLDS = 10
_FOLDS_WHEN_LARGE = 5
_LARGE = 50_000


class Trial(NamedTuple):
    """Instances for a system to answer, and their gold."""

    split: Split
    gold: Labels
    clusters: Hashes
    """Instances with the same value tend to be right or wrong together."""

    def take(self, places: Ints) -> Trial:
        return Trial(self.split.asking(places), self.gold.take(places), self.clusters[places])


def fold_trials(split: Split, seed: int, most: int | None = None) -> list[Trial]:
    """Cross-validation on the training data, asking a seeded sample of it if there is a limit.

    Examples tagged P or U are asked too: the test has its share of them.
    """
    examples = split.labelled
    if len(examples) < 2:
        raise UsageError("precision= needs training data to set its cut-off on, or calibrate=TASK")
    folds = assign_folds(examples, _FOLDS if len(examples) < _LARGE else _FOLDS_WHEN_LARGE, seed)
    if not folds.any():
        raise UsageError("precision= needs training data from two documents or more, or calibrate=TASK")
    is_asked = sampled(examples.id_hashes, most, seed)
    trials, clusters = [], _clusters(examples)
    for fold in np.unique(folds[is_asked]):
        held_out = examples.take(folds == fold)
        trial = Trial(Split.holding_out(examples, held_out), held_out.labels, clusters[folds == fold])
        trials.append(trial.take(np.flatnonzero(is_asked[folds == fold])))
    return trials


def _clusters(examples: Examples) -> Hashes:
    """Those of the split. As for intervals, running text with too few documents goes by item."""
    groups = split_groups(examples)
    if len(np.unique(groups)) >= FEWEST_CLUSTERS:
        return groups
    return item_hashes(examples.items) if examples.source.corpus.running_text else examples.id_hashes


def development_trials(name: str, split: Split, allowed_in_test: str) -> tuple[list[Trial], tuple[str, ...]]:
    """The system, trained on this task's data, answers another task. Also what its user should know of that."""
    test = load(find_task(name)).test
    if test is None or test.key is None:
        raise UsageError(f"calibrate= needs a task with test data and a key, and {name} is not one")
    theirs, ours = test.instances.source.analyser.language, split.instances.source.analyser.language
    if theirs and ours and theirs != ours:
        raise UsageError(f"calibrate= needs a task in this one's language ({ours}), and {name} is in {theirs}")
    gold_of = dict(zip(test.key.ids, test.key.senses, strict=True))
    gold = Column.of(tuple(gold_of.get(id, "").split()) for id in test.ids)
    has_gold = gold.array(bool)
    in_training = has_gold & test.instances.copies_of(split.labelled)
    in_test = has_gold & test.instances.copies_of(split.instances)
    notes = []
    if name == allowed_in_test and in_test.any():
        notes.append(f"its cut-off was set on {name}, the field's development set, which is part of the test set")
        in_test[:] = False
    usable = has_gold & ~in_training & ~in_test
    if not usable.any():
        data = "training" if in_training.any() else "test"
        raise UsageError(f"calibrate={name} would set the cut-off on the {data} data itself")
    if left_out := int((has_gold & ~usable).sum()):
        notes.append(f"{counted(left_out, 'instance')} of {name} did not set the cut-off, being training or test data")
    asked, gold = test.instances.take(usable), gold.take(usable)
    clusters = _clusters(Examples(asked.source, asked.rows, asked.candidates, gold))
    return [Trial(split.with_instances(asked), gold, clusters)], tuple(notes)


def judged_curve(answers: Answers, trials: list[Trial], criteria: Criteria) -> Curve:
    """Answers are written out and scored as the run's own will be, under its rule and granularity."""
    gold, clusters = Column.joined([one.gold for one in trials]), np.concatenate([one.clusters for one in trials])
    format = criteria.rule.name.key_format
    ids = [InstanceId(number) for number in range(len(answers))]
    key = KeyFile.of("the calibration data", format, ids, gold.map(" ".join).tolist())
    sums = Sums.of(Scorer(key, criteria).score(KeyFile.of("its answers", format, ids, answers.fields(format))))
    # The senseval2 rule can pay twice for one answer, which is still one right answer.
    return Curve.of(answers.confidence, np.minimum(sums.correct, sums.attempted), sums.attempted, clusters)
