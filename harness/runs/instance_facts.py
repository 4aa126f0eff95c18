"""What a board knows about each instance of its key, for slices, clusters and the report's examples."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Instances
from senseval.tasks.corpus.items import POS_NAMES, Item
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.inventories.sense_keys import NOT_SENSES
from senseval.tasks.keys.key_file import item_named_by, names_a_document
from senseval.tasks.util.arrays import Column, Ints

SLICES = ("pos", "item", "source", "senses", "training", "first-sense", "seen", "document", "fold")
_SENSE_BINS = (0, 1, 2, 3, 5, 10, 20)
_TRAINING_BINS = (0, 1, 5, 20, 50, 100, 200, 1000)
_STORED_CONTEXTS = 3000
_CONTEXT_WORDS = 20


@dataclass(frozen=True, eq=False)
class Facts:
    running_text: bool
    columns: dict[str, Column[str]]
    lines: Ints
    """For each instance of the key, its line in our answer files."""
    contexts: dict[int, tuple[str, str, str]] = field(default_factory=dict)
    """For a sample of the key's instances: the words before the target, the target, and those after."""
    glosses: dict[str, dict[str, str]] = field(default_factory=dict)
    """By item, then sense."""


NO_FACTS = Facts(False, {}, np.zeros(0, int))


def facts_of_key(ids: list[str], gold: list[str]) -> Facts:
    """With no corpus, what the ids and WordNet keys themselves show."""
    names = Column.of(id.partition(" ")[0] if " " in id else id.rpartition(".s")[0] for id in ids)
    running_text = names_a_document(ids[0])
    items = Column.of(gold).map(partial(item_named_by, ids[0])) if running_text else names.map(Item.named)
    documents = names if running_text else names.map(lambda _: "")
    return Facts(running_text, _basic_columns(items, documents, running_text, "key"), np.arange(len(ids)))


def _basic_columns(
    items: Column[Item], documents: Column[str], running_text: bool, task: str
) -> dict[str, Column[str]]:
    return {
        "pos": items.map(lambda item: POS_NAMES[item.pos]),
        "item": items.map(lambda item: item.name),
        "source": documents.map(lambda name: name.partition(".")[0] if running_text and "." in name else task),
        "document": documents,
    }


def facts_of(evaluation: Evaluation, ids: list[str], gold: list[str]) -> Facts:
    """`ids` and `gold` are the key's. An id that the corpus lacks has the value `unknown` throughout."""
    if ids == evaluation.ids:
        lines = np.arange(len(ids))
    else:
        line_of = {id: line for line, id in enumerate(evaluation.ids)}
        lines = np.array([line_of.get(id, -1) for id in ids])
    gold_by_line = np.zeros(len(evaluation.ids) + 1, np.int32)
    golds = Column.of(["", *gold]).map(lambda senses: tuple(senses.split(" ")))
    gold_by_line[lines] = golds.codes[1:]
    parts, start = [], 0
    for fold, split in enumerate(evaluation.splits, 1):
        labels = Column(golds.values, gold_by_line[start : start + len(split.test)])
        parts.append(_columns(split.test, labels, fold, evaluation.loaded.task.name))
        start += len(split.test)
    columns = {
        name: Column.joined([*(part[name] for part in parts), Column.of(["unknown"])]).take(lines).compact()
        for name in parts[0]
    }
    contexts, glosses = _examples(evaluation, lines, gold)
    return Facts(evaluation.splits[0].test.source.corpus.running_text, columns, lines, contexts, glosses)


def _columns(test: Instances, gold: Column[Senses], fold: int, task: str) -> dict[str, Column[str]]:
    candidates, items = test.candidates, test.items
    pairs = Column.of(zip(items.codes.tolist(), gold.codes.tolist(), strict=True))

    def by_gold(describe: Callable[[Item, Senses], str]) -> Column[str]:
        return pairs.map(lambda pair: describe(items.values[pair[0]], gold.values[pair[1]]))

    def first_sense(item: Item, senses: Senses) -> str:
        listed = candidates.listed(item)
        return "no inventory entry" if not listed else "first sense" if listed[0] in senses else "other sense"

    def reach(item: Item, senses: Senses) -> str:
        known = any(candidates.inventory.knows(item, sense) for sense in senses)
        return "yes" if known else "P or U" if NOT_SENSES.issuperset(senses) else "no"

    return _basic_columns(items, test.documents.compact(), test.source.corpus.running_text, task) | {
        "senses": items.map(lambda item: _bin(len(candidates[item]), _SENSE_BINS)),
        "training": items.map(lambda item: _bin(candidates.trained(item).total(), _TRAINING_BINS)),
        "first-sense": by_gold(first_sense),
        "seen": by_gold(
            lambda item, senses: "unseen" if candidates.trained(item).keys().isdisjoint(senses) else "seen"
        ),
        "in-inventory": by_gold(reach),
        "fold": items.map(lambda _: str(fold)),
    }


def _bin(number: int, starts: Sequence[int]) -> str:
    place = bisect_right(starts, number)
    low, high = starts[place - 1], starts[place] - 1 if place < len(starts) else None
    return f"{low}+" if high is None else str(low) if low == high else f"{low}-{high}"


def _examples(
    evaluation: Evaluation, lines: Ints, gold: list[str]
) -> tuple[dict[int, tuple[str, str, str]], dict[str, dict[str, str]]]:
    source, candidates = evaluation.splits[0].test.source, evaluation.splits[0].test.candidates
    corpus = source.corpus
    present = np.flatnonzero(lines >= 0)
    rows = np.concatenate([split.test.rows for split in evaluation.splits])[lines[present]]
    sample = np.sort(np.argsort(source.id_hashes[rows])[:_STORED_CONTEXTS])
    present, rows = present[sample], rows[sample]
    heads, ends, (low, high) = corpus.heads[rows], corpus.head_ends[rows], corpus.context_bounds(rows)
    bounds = np.column_stack(
        [np.maximum(low, heads - _CONTEXT_WORDS), heads, ends, np.minimum(high, ends + _CONTEXT_WORDS)]
    )
    contexts = {}
    for place, (start, head, end, stop) in zip(present.tolist(), bounds.tolist(), strict=True):
        words = corpus.text.slice(start, stop)
        head, end = head - start, end - start
        contexts[place] = " ".join(words[:head]), " ".join(words[head:end]), " ".join(words[end:])
    glosses: dict[str, dict[str, str]] = {}
    pairs = zip(corpus.items.take(rows).tolist(), (gold[place] for place in present.tolist()), strict=True)
    for item, right in dict.fromkeys(pairs) if source.inventory.has_glosses else ():
        known = glosses.setdefault(item.name, {})
        for sense in (sense for sense in (*candidates[item], *right.split(" ")) if sense not in known):
            known[sense] = (source.inventory.gloss(item, sense) or Gloss("")).definition
    return contexts, glosses
