"""The three baselines: a random sense, the most frequent sense and the first sense."""

from collections.abc import Sequence

import numpy as np

from senseval.systems.answers import Answers, Choice, evenly
from senseval.systems.base import BuiltIn, Need, State
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item, as_lists, from_lists
from senseval.tasks.splits import shuffled
from senseval.tasks.util.arrays import Column


class Random(BuiltIn):
    """A seeded, uniform choice among the candidate senses."""

    kind = "baseline"
    needs = (Need.SENSES,)
    uses = (Need.TRAINING, Need.INVENTORY)

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def predict(self, instances: Instances) -> Answers:
        options = instances.choices().map(lambda pair: pair[1])
        sizes = options.array(len, np.int64)
        draws = (shuffled(instances.id_hashes, self.seed) >> np.uint64(20)).astype(np.int64)
        ranks = np.where(sizes > 0, draws % np.maximum(sizes, 1), -1)
        return Answers.ranked(options, ranks, 1 / np.maximum(sizes, 1))


class MostFrequentSense(BuiltIn):
    """The item's most frequent sense in the training data.

    Of tied senses, the one that shares fewest of its examples wins, as in the Basque task's own baseline;
    then inventory order decides.
    """

    kind = "baseline"

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        candidates = examples.candidates
        several = examples.take(examples.labels.array(lambda senses: len(senses) > 1))
        shared = Candidates(candidates.inventory, several.items, several.labels)
        self.commonest: dict[Item, tuple[str, float]] = {}
        for item in examples.items.values if items is None else items:
            if counts := candidates.trained(item):
                top = max(counts.values())
                tied = [sense for sense, count in counts.items() if count == top]
                if len(tied) > 1:
                    tied.sort(key=lambda sense: (shared.trained(item)[sense], candidates[item].index(sense)))
                self.commonest[item] = tied[0], top / (counts.total() + 1)

    def predict(self, instances: Instances) -> Answers:
        def answer(item: Item) -> tuple[Choice, float]:
            sense, share = self.commonest.get(item, ("", np.nan))
            return evenly([sense] if sense else []), share

        return _per_item(instances.items.map(answer))

    def state(self) -> State:
        return {"items": as_lists(self.commonest), "senses": list(self.commonest.values())}

    def restore(self, state: State) -> None:
        self.commonest = dict(zip(from_lists(state["items"]), map(tuple, state["senses"]), strict=True))


class FirstSense(BuiltIn):
    """Sense number 1 in the inventory."""

    kind = "baseline"
    needs = (Need.INVENTORY,)
    uses = (Need.INVENTORY,)

    def predict(self, instances: Instances) -> Answers:
        listed = instances.items.map(instances.candidates.listed)
        return _per_item(listed.map(lambda senses: (evenly(senses[:1]), max(len(senses), 1) ** -0.5)))


def _per_item(answers: Column[tuple[Choice, float]]) -> Answers:
    return Answers.of(answers.map(lambda pair: pair[0]), answers.array(lambda pair: pair[1], float))
