"""Making boards, and entries for them: from systems' outputs, answer files and the published archive."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import cast

import numpy as np

from senseval.execution.pipeline import Output
from senseval.runs.board import Board, Entry
from senseval.runs.instance_facts import NO_FACTS, facts_of
from senseval.scorers.rules import RULES, Granularity, Rule, UnreadableWeight, weigh
from senseval.scorers.scorer import Scorer
from senseval.scorers.statistics.dial import Dial
from senseval.systems.answers import Answers
from senseval.systems.recipe import Recipe
from senseval.tasks.corpus.items import Item
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.inventories.sense_keys import NOT_SENSES
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.arrays import Column, offsets
from senseval.tasks.util.cache import cached, source_version
from senseval.tasks.util.errors import UsageError, counted, unknown
from senseval.tasks.util.files import StrPath


def empty_board(evaluation: Evaluation, granularity: Granularity, unit: str | None = None) -> Board:
    loaded = evaluation.loaded
    if loaded.rule not in RULES:
        raise unknown("rule", loaded.rule, RULES)
    rule, facts, notes = loaded.rule, NO_FACTS, evaluation.notes()
    if evaluation.key:
        scorer = Scorer(evaluation.key, rule, granularity, loaded.sense_map)
        inputs = (
            evaluation.fingerprint,
            evaluation.key.fingerprint,
            rule,
            loaded.task.name,
            source_version(Path(__file__).parent),
        )
        facts = cached("facts", inputs, lambda: facts_of(evaluation, scorer.ids, scorer.gold))
        reach = facts.columns["in-inventory"].tolist()
        if loaded.inventory.fingerprint and "no" in reach:
            share = reach.count("yes") / (reach.count("yes") + reach.count("no"))
            notes.append(f"{loaded.inventory.name} holds a gold sense for {share:.1%} of the instances that have one")
    if granularity != "fine" and not loaded.sense_map.file.text:
        notes.append(f"with no sense map, {granularity} scores equal fine ones")
    return Board(
        loaded.task.name,
        evaluation.key,
        loaded.sense_map,
        facts,
        rule,
        evaluation.fingerprint,
        loaded.inventory.name,
        evaluation.scheme,
        evaluation.seed,
        granularity,
        unit,
        ceiling=loaded.task.ceiling if granularity == "fine" else None,
        credit=loaded.task.credit,
        notes=notes,
    )


def entry_of_system(recipe: Recipe, outputs: list[Output], evaluation: Evaluation) -> Entry:
    """One entry from a system's output on each split."""
    starts = offsets([len(output.answers) for output in outputs])
    places = [np.arange(start, stop) for start, stop in pairwise(starts)]
    final = Answers.scattered(int(starts[-1]), zip(places, [output.final for output in outputs], strict=True))
    uncut = Answers.scattered(int(starts[-1]), zip(places, [output.answers for output in outputs], strict=True))

    def as_file(answers: Answers) -> KeyFile:
        return KeyFile.of(
            recipe.name, zip(evaluation.ids, answers.fields(evaluation.loaded.rule == "unified"), strict=True)
        )

    traits = [link.traits() for link in recipe.chain]
    dials = [output.dial for output in outputs if output.dial]
    backed_off = int(final.backed_off.sum())
    notes = _dial_notes(dials) + [f"{counted(backed_off, 'answer')} came from the backoff"] * bool(backed_off)
    entry = Entry(
        recipe.name,
        as_file(final),
        traits[0].kind if traits[0] else "",
        resources=_resources(recipe, evaluation),
        notes=notes,
        backed_off=backed_off,
        dial=dials[0] if dials else None,
        uncut=as_file(uncut) if dials else None,
        confidence=None if np.isnan(uncut.confidence).all() else uncut.confidence,
    )
    return entry if all(link.origin == "built-in" for link in recipe.chain) else with_strangers(entry, evaluation)


def _dial_notes(dials: list[Dial]) -> list[str]:
    missed = [dial for dial in dials if dial.cutoff is None]
    if not missed:
        return []
    where = f" in {len(missed)} of {len(dials)} folds" if len(dials) > 1 else ""
    return [
        f"a precision of {missed[0].target:.1%} is out of reach, so nothing is answered{where}; "
        f"the most that the calibration data supports is {max(dial.precision for dial in missed):.1%}"
    ]


def _resources(recipe: Recipe, evaluation: Evaluation) -> str:
    """What we gave the system. A plug-in may well use more."""
    loaded, used = evaluation.loaded, []
    for link in recipe.chain:
        traits = link.traits()
        uses = traits.uses if traits else ("training",)
        used += [loaded.training_name] * ("training" in uses or (link.precision is not None and not link.calibrate))
        used += [loaded.inventory.name] * ("inventory" in uses and bool(loaded.inventory.fingerprint))
        used += [traits.pretrained(evaluation.splits[0].instances) if traits else "", link.calibrate]
    return ", ".join(dict.fromkeys(filter(None, used)))


def with_strangers(entry: Entry, evaluation: Evaluation) -> Entry:
    """The entry, with a count of its answers that neither the inventory nor the training data knows."""
    rule, inventory = cast(Rule, evaluation.loaded.rule), evaluation.loaded.inventory
    given = dict(reversed(entry.answers.entries(rule == "unified")))
    items = [item for split in evaluation.splits for item in split.test.items.tolist()]
    trained = (
        evaluation.loaded.examples.for_training().candidates
        if len(evaluation.splits) > 1
        else evaluation.splits[0].test.candidates
    )
    if not inventory.fingerprint and not len(evaluation.loaded.examples):
        return entry

    def stranger(pair: tuple[Item, str]) -> str:
        item, answer = pair
        try:
            senses = [sense for sense, _ in weigh(answer, rule, trained[item]) if sense not in NOT_SENSES]
        except UnreadableWeight:  # The scorer reports it, with its line.
            return ""
        return next((sense for sense in senses if sense not in trained[item] and not inventory.knows(item, sense)), "")

    strangers = Column.of(zip(items, (given.get(id, "") for id in evaluation.ids), strict=True)).map(stranger)
    rows = np.flatnonzero(strangers.array(bool))
    if not len(rows):
        return entry
    note = f"{counted(len(rows), 'answer')} outside the inventory, {inventory.name} (first: {strangers[rows[0]]})"
    return replace(entry, outside_inventory=len(rows), notes=[*entry.notes, note])


def entry_of_file(path: StrPath, board: Board, evaluation: Evaluation | None) -> Entry:
    entry = Entry(Path(path).name, KeyFile.read(path), from_file=True)
    board.scorer.score(entry.answers)  # A bad file is refused now, before any system runs.
    return with_strangers(entry, evaluation) if evaluation else entry


def published_entries(task: Task, board: Board) -> list[Entry]:
    if not task.published or board.split != "official":
        raise UsageError(f"there are no published answers for {task.name}" + " under --folds" * bool(task.published))
    # The 2001 tables came from the senseval2 rule, which reproduces them to 0.01.
    has_tables = board.rule == "scorer2" and board.granularity != "mixed" and board.key is not None
    official = Scorer(board.scorer.key, "senseval2", board.granularity, board.sense_map) if has_tables else None
    entries = []
    for published in task.published:
        answers = KeyFile.read(published.file.fetch())
        figures = official.score(answers).totals if official and published.official else None
        entries.append(Entry(published.name, answers, published.kind, published=True, from_file=True, official=figures))
    return entries


def with_entries(board: Board, entries: list[Entry]) -> Board:
    """Entries that share a name are told apart by their paths, or else by a number."""
    names = [entry.system for entry in entries]
    unique: dict[str, Entry] = {}
    for entry in entries:
        base = entry.answers.name if names.count(entry.system) > 1 and not entry.published else entry.system
        name = next(
            name for number in range(1, len(names) + 1) if (name := base + f" #{number}" * (number > 1)) not in unique
        )
        unique[name] = replace(entry, system=name)
    return replace(board, entries=list(unique.values()))
