"""The base of the systems that learn by counting: naive Bayes and the decision lists."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.base import State
from senseval.systems.features.batches import Asked, Batch, matching
from senseval.systems.features.sparse import Matrix
from senseval.systems.features.system import FeatureSystem
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item, as_lists, from_lists
from senseval.tasks.util.arrays import Column, Floats, Hashes, Ints, narrowed, offsets


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the counts say of some instances."""

    present: Matrix
    """Instances by the learnt features that any of them has."""
    features: Ints
    """Those features' places among the learnt ones."""
    counts: Matrix
    """Those features by sense rank."""
    by_sense: dict[str, Floats]
    """Tables of instances by sense rank."""
    options: Column[Senses]


@dataclass(frozen=True, eq=False)
class Counts:
    """What was learnt from one batch."""

    items: list[Item]
    keys: Hashes
    counts: Matrix
    """Features by sense rank: how many examples have both."""
    by_sense: dict[str, Floats] = field(default_factory=dict)
    """Tables of items by sense rank."""

    @cached_property
    def place_of(self) -> dict[Item, int]:
        return {item: place for place, item in enumerate(self.items)}

    def evidence(self, asked: Asked) -> tuple[Ints, Evidence]:
        """For those of the instances whose items it has, whose places come first."""
        item_places = asked.instances.items.array(lambda item: self.place_of.get(item, -1), int)
        places = np.flatnonzero(item_places >= 0)
        own = asked.instances.take(places)
        present, features = matching(asked.matrix[places], asked.keys, self.keys)
        by_sense = {name: table[item_places[places]] for name, table in self.by_sense.items()}
        options = own.items.map(own.candidates.__getitem__)
        return places, Evidence(present, features, self.counts[features], by_sense, options)

    def state(self) -> State:
        return {
            "items": as_lists(self.items),
            "keys": self.keys,
            "width": self.counts.shape[1],
            "sizes": narrowed(np.diff(self.counts.indptr)),
            "ranks": narrowed(self.counts.indices),
            "counts": narrowed(self.counts.data),
            "by_sense": self.by_sense,
        }

    @staticmethod
    def restored(state: State) -> Counts:
        parts = state["counts"], state["ranks"], offsets(state["sizes"])
        counts = sparse.csr_array(tuple(part.astype(np.int32) for part in parts), (len(state["keys"]), state["width"]))
        counts.check_format()
        return Counts(from_lists(state["items"]), state["keys"], counts, state["by_sense"])


class CountingSystem(FeatureSystem):
    def learn(self, batch: Batch) -> Counts:
        raise NotImplementedError

    def answer(self, evidence: Evidence) -> Answers:
        raise NotImplementedError

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        self._learnt = list(map(self.learn, self.batches(examples, items)))

    def predict(self, instances: Instances) -> Answers:
        parts = []
        for places, asked in self.asked(instances):
            for counts in self._learnt:
                own, evidence = counts.evidence(asked)
                if len(own):
                    parts.append((places[own], self.answer(evidence)))
        most = instances.items.array(instances.candidates.most_confidence, float)
        return Answers.scattered(len(instances), parts).at_most(most)

    def evidence_for(self, batch: Batch, instance: Instances) -> tuple[Counts, Evidence]:
        counts, (_, asked) = self.learn(batch), next(self.asked(instance))
        return counts, counts.evidence(asked)[1]

    def state(self) -> State:
        return {"counts": [counts.state() for counts in self._learnt]}

    def restore(self, state: State) -> None:
        self._learnt = list(map(Counts.restored, state["counts"]))
