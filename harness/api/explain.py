"""`senseval.explain`: what a system has learnt about an item, or why it answered an instance as it did."""

from senseval.api.arguments import TaskLike, choose_tasks
from senseval.benchmark import Benchmark
from senseval.execution.needs import runnable
from senseval.execution.predict import RunConfig, run_recipe
from senseval.reports.cells import amount, decimal
from senseval.reports.tables import Field, Record, Table
from senseval.systems.base import BuiltIn
from senseval.systems.recipe import Recipe
from senseval.tasks.corpus.instances import Instances
from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.ids import as_field
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.loading import load
from senseval.tasks.splits import Split
from senseval.tasks.util.errors import UsageError, unknown

_CONTEXT_WORDS = 15


def explain(
    task: TaskLike,
    item: str,
    system: str = "dlist-all",
    instance: str | None = None,
    top: int | None = None,
    seed: int = 0,
) -> Table:
    """What a system learnt about an item; or, for one instance, the rules or the evidence behind the answer."""
    recipe = Recipe.of(system)
    if not isinstance(made := recipe.make(seed), BuiltIn):
        raise UsageError("explain works with dlist-all, dlist-best, naive-bayes, lesk and llm")
    loaded = load(choose_tasks(task)[0])
    runnable([recipe], loaded)
    evaluation = Evaluation.of(loaded, seed)
    splits = evaluation.splits
    items = set(loaded.examples.items.values).union(*(split.instances.items.values for split in splits))
    wanted = _find_item(item, items)
    if instance is None:
        # With cross-validation there is no one list, so it is learnt from all the data.
        train = splits[0].train if len(splits) == 1 else loaded.examples.for_training()
        own = train.take(train.items.array(wanted.__eq__))
        if not len(own):
            raise UsageError(f"{wanted.name} has no training examples")
        records = made.explain_item(train, wanted)
        title, notes = f"{system} for {wanted.name}, from {len(own):,} examples", []
    else:
        split, one = _find_instance(instance, wanted, splits)
        records = made.explain_instance(split.train, one)
        title = f"{system} on {instance}"
        notes = [_context(one), _answer(recipe, Split(split.labelled, one), evaluation), _gold(evaluation, one.ids[0])]
    shown = records[:top] if top else records
    senses = dict.fromkeys(str(record["sense"]) for record in shown if "sense" in record and "gloss" not in record)
    notes += [f"{sense}: {gloss.definition}" for sense in senses if (gloss := loaded.inventory.gloss(wanted, sense))]
    if len(shown) < len(records):
        notes.append(f"These are the first {len(shown)} of {len(records):,} rows; --top 0 shows them all.")
    if not records:
        notes.append("No rule applies.")
    printed, legend = made.for_people(shown)
    return Table(title, shown, _fields(printed), [note for note in notes + legend if note], printed)


def _fields(records: list[Record]) -> list[Field]:
    first = records[0] if records else {"rule": ""}
    shows = {float: decimal, int: amount}
    return [Field(name, shows.get(type(value)), name) for name, value in first.items()]


def _find_item(name: str, items: set[Item]) -> Item:
    wanted = Item.named(name)
    found = sorted(
        (item for item in items if item.lemma == wanted.lemma and wanted.pos in (item.pos, UNKNOWN_POS)),
        key=lambda item: item.name,
    )
    if len(found) > 1 and wanted not in found:
        raise UsageError(f"{name!r} could be {' or '.join(item.name for item in found)}; say which")
    if not found:
        raise unknown("item", name, sorted(item.name for item in items))
    return next((item for item in found if item == wanted), found[0])


def _find_instance(id: str, item: Item, splits: list[Split]) -> tuple[Split, Instances]:
    known: list[str] = []
    for split in splits:
        own = split.test.take(split.test.items.array(item.__eq__))
        for place, name in enumerate(own.ids):
            if id == name or id.rpartition(" ")[2] == as_field(name):  # A key has the item before it.
                return split, own[place : place + 1]
        known += own.ids
    raise unknown(f"test instance of {item.name}:", id, known)


def _context(one: Instances) -> str:
    words, start, target = one[0].words, one[0].position, one[0].target
    end = start + len(target.split())
    before, after = words[max(0, start - _CONTEXT_WORDS) : start], words[end : end + _CONTEXT_WORDS]
    return " ".join(["Context:", *before, f"[[{target}]]", *after])


def _answer(recipe: Recipe, split: Split, evaluation: Evaluation) -> str:
    config = RunConfig(evaluation.seed, Benchmark.of(evaluation).criteria, evaluation.loaded.task.development)
    answers = run_recipe(recipe, split, config).final
    origin = " (from the backoff)" if answers.backed_off[0] else ""
    return f"Answer: {answers.fields(KeyFormat.SENSEVAL)[0] or 'none'}{origin}"


def _gold(evaluation: Evaluation, name: str) -> str:
    rows = zip(evaluation.key.ids, evaluation.key.senses, strict=True) if evaluation.key else ()
    return next((f"Gold: {senses}" for id, senses in rows if id.name == as_field(name)), "")
