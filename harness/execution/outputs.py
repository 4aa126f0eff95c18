"""From a system's output on each split to its entry on the board."""

from collections import Counter
from typing import Any

import numpy as np

from senseval.execution.pipeline import Output
from senseval.gathering.entries import with_strangers
from senseval.runs.board import Entry
from senseval.scorers.statistics.dial import Dial
from senseval.systems.answers import Answers
from senseval.systems.base import Need
from senseval.systems.recipe import Origin, Recipe
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.errors import counted


def entry_of_system(recipe: Recipe, outputs: list[Output], evaluation: Evaluation) -> Entry:
    final = Answers.joined([output.final for output in outputs])
    dials = [output.dial for output in outputs if output.dial]
    uncut = Answers.joined([output.answers for output in outputs]) if dials else None
    notes = [*dict.fromkeys(note for output in outputs for note in output.notes), *_dial_notes(dials)]
    if backed_off := int(final.backed_off.sum()):
        notes.append(f"{counted(backed_off, 'answer')} came from the backoff")
    records, remarks = _accounts(recipe, outputs)
    built_in = recipe.as_built_in()
    entry = Entry(
        system=recipe.name,
        answers=_as_file(recipe.name, final, evaluation),
        kind=built_in.kind if built_in else "",
        resources=_resources(recipe, evaluation, any(output.was_trained for output in outputs)),
        training=evaluation.loaded.fingerprint,
        notes=notes + remarks,
        accounts=records,
        backed_off=backed_off,
        dial=dials[0] if dials else None,
        uncut=None if uncut is None else _as_file(recipe.name, uncut, evaluation),
    )
    return entry if recipe.origins == {Origin.BUILT_IN} else with_strangers(entry, evaluation)


def _accounts(recipe: Recipe, outputs: list[Output]) -> tuple[list[dict[str, Any]], list[str]]:
    """For the manifest, a record for each system of the chain that gave an usage; and what its counts say."""
    records, notes = [], []
    for link in recipe.chain:
        accounts = [usage for output in outputs for name, usage in output.accounts if name == link.name]
        if accounts and (system := link.as_built_in()):
            counts: Counter[str] = Counter()
            for usage in accounts:
                counts.update(usage.counts)
            records.append({"system": link.spec.name, **accounts[0].settings, **counts})
            notes += [note if link is recipe else f"its backoff: {note}" for note in system.notes_on(counts)]
    return records, notes


def _as_file(name: str, answers: Answers, evaluation: Evaluation) -> KeyFile:
    ids, format = [id for own in evaluation.ids for id in own], evaluation.loaded.rule.key_format
    confidences = None if np.isnan(answers.confidence).all() else answers.confidence.tolist()
    return KeyFile.of(name, format, ids, answers.fields(format), confidences)


def _dial_notes(dials: list[Dial]) -> list[str]:
    missed = [dial for dial in dials if dial.cutoff is None]
    if not missed:
        return []
    where = f" in {len(missed)} of {len(dials)} folds" if len(dials) > 1 else ""
    return [
        f"a precision of {missed[0].target:.1%} is out of reach, so nothing is answered{where}; "
        f"the calibration data supports about {max(dial.precision for dial in missed):.1%}"
    ]


def _resources(recipe: Recipe, evaluation: Evaluation, was_trained: bool) -> str:
    """What we gave the system. A plug-in may well use more."""
    loaded, used = evaluation.loaded, []
    for link in recipe.chain:
        system = link.as_built_in()
        trains = Need.TRAINING in system.uses if system else was_trained
        if trains or (link.precision is not None and not link.calibrate):
            used.append(loaded.training_name)
        if system and Need.INVENTORY in system.uses and not loaded.inventory.is_empty:
            used.append(loaded.inventory.name)
        if system:
            used.append(system.pretrained(evaluation.splits[0].instances))
        used.append(link.calibrate)
    return ", ".join(dict.fromkeys(filter(None, used)))
