"""What a board knows about each instance of its key, for slices, clusters and the report's examples."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from senseval.systems.baselines import MostFrequentSense
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.corpus.columns import Labels, Senses
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import POS_NAMES, Item
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.keys.checking import WEIGHTED
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.loading import load
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import DataError

_BY_TRAINING = ("training", "seen", "frequency")
FREQUENCIES = ("most frequent sense", "less frequent", "unseen sense", "unseen word")
_SENSE_BINS = (0, 1, 2, 3, 5, 10, 20)
_TRAINING_BINS = (0, 1, 5, 20, 50, 100, 200, 1000)
STORED_CONTEXTS = 10_000
_CONTEXT_WORDS = 20


class Context(NamedTuple):
    before: str
    target: str
    after: str


@dataclass(frozen=True, eq=False)
class InstanceMetadata:
    running_text: bool
    ids: list[InstanceId]
    columns: dict[str, Column[str]]
    """Each has a value for each of `ids`."""
    contexts: dict[InstanceId, Context] = field(default_factory=dict)
    """For a sample of the instances."""
    glosses: dict[str, dict[str, str]] = field(default_factory=dict)
    """By item, then sense."""
    unread: tuple[str, str] | None = None
    """If the training data was not read, and so some slices are missing: the task's name and its fingerprint."""

    def completed(self) -> InstanceMetadata:
        """With all the slices, for the whole test set."""
        if self.unread is None:
            return self
        name = self.unread[0]
        evaluation = Evaluation.of(load(find_task(name)), seed=0)
        if evaluation.key is None or not set(evaluation.key.ids).issuperset(self.ids):
            raise DataError(f"{name} has changed since this run; `senseval compare {name} RUN` slices it afresh")
        return metadata_of(evaluation, dict(zip(evaluation.key.ids, evaluation.key.senses, strict=True)))

    def gloss_of(self, item: str, senses: str) -> str:
        return "; ".join(filter(None, map(self.glosses.get(item, {}).get, senses.split())))

    def columns_for(self, ids: list[InstanceId]) -> dict[str, Column[str]]:
        """The metadata of these instances. One that the corpus lacks has the value `unknown` throughout."""
        if ids == self.ids:
            return self.columns
        row_of = {id: row for row, id in enumerate(self.ids)}
        rows, unknown = np.array([row_of.get(id, len(self.ids)) for id in ids]), Column.of(["unknown"])
        return {name: Column.joined([column, unknown]).take(rows).compact() for name, column in self.columns.items()}


NO_METADATA = InstanceMetadata(False, [], {})


def metadata_of_key(ids: list[InstanceId], gold: list[str]) -> InstanceMetadata:
    """With no corpus, what the ids and WordNet keys themselves show."""
    running_text = ids[0].in_running_text
    if running_text:
        items, documents = Column.of(gold).map(ids[0].item), Column.of(id.document for id in ids)
    else:
        items, documents = Column.of(id.heading for id in ids).map(Item.named), Column.of([""] * len(ids))
    return InstanceMetadata(running_text, ids, _basic_columns(items, documents, running_text, "key"))


def metadata_of(evaluation: Evaluation, gold_of: dict[InstanceId, str]) -> InstanceMetadata:
    """The metadata of the test instances that have gold."""
    ids: list[InstanceId] = []
    tests, parts = [], []
    for fold, (split, own_ids) in enumerate(zip(evaluation.splits, evaluation.ids, strict=True), 1):
        scored = [id for id in own_ids if id in gold_of]
        test = split.test.take(np.array([id in gold_of for id in own_ids], bool))
        gold = Column.of(gold_of[id] for id in scored).map(lambda senses: tuple(senses.split(" ")))
        parts.append(_columns(test, gold, split.train, fold, evaluation))
        ids += scored
        tests.append(test)
    loaded = evaluation.loaded
    names = [name for name in parts[0] if not (loaded.skipped_training and name in _BY_TRAINING)]
    columns = {name: Column.joined([part[name] for part in parts]).compact() for name in names}
    everything = Instances(tests[0].source, np.concatenate([test.rows for test in tests]), tests[0].candidates)
    # Sampling by a hash of the id picks the same instances in every run.
    places = np.sort(np.argsort(everything.id_hashes)[:STORED_CONTEXTS])
    sample, sampled_ids = everything.take(places), [ids[place] for place in places.tolist()]
    return InstanceMetadata(
        running_text=sample.source.corpus.running_text,
        ids=ids,
        columns=columns,
        contexts=dict(zip(sampled_ids, _contexts(sample), strict=True)),
        glosses=_glosses(sample, [gold_of[id] for id in sampled_ids]),
        unread=(loaded.task.name, loaded.fingerprint) if loaded.skipped_training else None,
    )


def with_texts(
    metadata: InstanceMetadata, evaluation: Evaluation, files: list[KeyFile], everything: bool
) -> InstanceMetadata:
    """With the glosses of the senses in these files, for the instances that have a context. Those may be all."""
    contexts, glosses = dict(metadata.contexts), {item: dict(own) for item, own in metadata.glosses.items()}
    inventory, item_of = evaluation.loaded.inventory, dict[InstanceId, Item]()
    for split, ids in zip(evaluation.splits, evaluation.ids, strict=True):
        item_of.update(zip(ids, split.instances.items.tolist(), strict=True))
        if everything:
            contexts.update(zip(ids, _contexts(split.instances), strict=True))
    given = {pair for file in files for pair in zip(file.ids, file.senses, strict=True) if pair[0] in contexts}
    pairs = {(item_of[id], senses) for id, senses in given} if inventory.has_glosses else set()
    for item, senses in sorted(pairs, key=lambda pair: (pair[0].name, pair[1])):
        known = glosses.setdefault(item.name, {})
        for written in senses.split():
            sense = weighted[1] if (weighted := WEIGHTED.fullmatch(written)) else written
            if sense not in known:
                known[sense] = (inventory.gloss(item, sense) or Gloss("")).definition
    return replace(metadata, contexts=contexts, glosses=glosses)


def _basic_columns(
    items: Column[Item], documents: Column[str], running_text: bool, task: str
) -> dict[str, Column[str]]:
    return {
        "pos": items.map(lambda item: POS_NAMES[item.pos]),
        "item": items.map(lambda item: item.name),
        "source": documents.map(lambda name: name.partition(".")[0] if running_text and "." in name else task),
        "document": documents,
    }


def _columns(
    test: Instances, gold: Labels, train: Examples, fold: int, evaluation: Evaluation
) -> dict[str, Column[str]]:
    candidates, items, loaded = test.candidates, test.items, evaluation.loaded
    items_with_gold = Column.paired(items, gold)

    baseline = MostFrequentSense()
    baseline.fit(train, items.compact().values)

    def by_gold(describe: Callable[[Item, Senses], str]) -> Column[str]:
        return items_with_gold.map(lambda pair: describe(*pair))

    def first_sense(item: Item, senses: Senses) -> str:
        if listed := candidates.listed(item):
            return "first sense" if listed[0] in senses else "other sense"
        return "no inventory entry"

    def seen(item: Item, senses: Senses) -> str:
        return "unseen" if candidates.trained(item).keys().isdisjoint(senses) else "seen"

    def frequency(item: Item, senses: Senses) -> str:
        commonest, less_frequent, unseen_sense, unseen_word = FREQUENCIES
        if item not in baseline.commonest:
            return unseen_word
        if baseline.commonest[item][0] in senses:
            return commonest
        return unseen_sense if seen(item, senses) == "unseen" else less_frequent

    def in_inventory(item: Item, senses: Senses) -> str:
        if any(candidates.inventory.knows(item, sense) for sense in senses):
            return "yes"
        return "P or U" if loaded.examples.ignored_senses.issuperset(senses) else "no"

    return _basic_columns(items, test.documents.compact(), test.source.corpus.running_text, loaded.task.name) | {
        "senses": items.map(lambda item: _bin(len(candidates[item]), _SENSE_BINS)),
        "training": items.map(lambda item: _bin(candidates.trained(item).total(), _TRAINING_BINS)),
        "first-sense": by_gold(first_sense),
        "seen": by_gold(seen),
        "frequency": by_gold(frequency),
        "in-inventory": by_gold(in_inventory),
        "fold": items.map(lambda _: str(fold)),
    }


def _bin(number: int, starts: Sequence[int]) -> str:
    following = bisect_right(starts, number)
    low = starts[following - 1]
    if following == len(starts):
        return f"{low}+"
    high = starts[following] - 1
    return str(low) if low == high else f"{low}-{high}"


def _contexts(instances: Instances) -> list[Context]:
    corpus, rows = instances.source.corpus, instances.rows
    heads, ends, (low, high) = corpus.heads[rows], corpus.head_ends[rows], corpus.context_bounds(rows)
    starts, stops = np.maximum(low, heads - _CONTEXT_WORDS), np.minimum(high, ends + _CONTEXT_WORDS)
    contexts = []
    for start, head, end, stop in np.column_stack([starts, heads, ends, stops]).tolist():
        words = corpus.text.slice(start, stop)
        head, end = head - start, end - start
        contexts.append(Context(" ".join(words[:head]), " ".join(words[head:end]), " ".join(words[end:])))
    return contexts


def _glosses(instances: Instances, gold: list[str]) -> dict[str, dict[str, str]]:
    inventory = instances.source.inventory
    glosses: dict[str, dict[str, str]] = {}
    if not inventory.has_glosses:
        return glosses
    for item, right in dict.fromkeys(zip(instances.items.tolist(), gold, strict=True)):
        known = glosses.setdefault(item.name, {})
        for sense in (*instances.candidates[item], *right.split(" ")):
            if sense not in known:
                known[sense] = (inventory.gloss(item, sense) or Gloss("")).definition
    return glosses
