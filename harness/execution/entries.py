"""Running recipes on a benchmark, and making their entries for its board."""

from dataclasses import replace
from typing import Any

import numpy as np

from senseval.benchmark import Benchmark
from senseval.execution.isolation import JobKey, Results
from senseval.execution.jobs import Plan, Scheduler
from senseval.execution.predict import Calibration, Output
from senseval.runs.assembly import counted_on
from senseval.runs.board import Entry, Failure
from senseval.systems.answers import Answers
from senseval.systems.base import Need, Usage
from senseval.systems.recipe import Origin, Recipe
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.errors import SensevalError, UsageError, counted


def run_systems(
    tasks: list[tuple[list[Recipe], list[Benchmark]]], scheduler: Scheduler
) -> list[tuple[list[list[Entry]], list[Failure]]]:
    """Each task has its recipes, and a benchmark for each seed.

    It gets, for each benchmark, the entries of the recipes that failed on none; and the others' failures.
    """
    plans = []
    for recipes, benchmarks in tasks:
        evaluations = [benchmark.evaluation for benchmark in benchmarks if benchmark.evaluation and recipes]
        # With no training data, a user's own system may know senses that we do not.
        if recipes and (len(evaluations[0].loaded.examples) or any(Origin.BUILT_IN in one.origins for one in recipes)):
            evaluations[-1].require_reachable_gold()
        plans.append(Plan(recipes, evaluations, benchmarks[0].criteria))
    results = scheduler.outputs(plans)
    return [_entries(task, plan, tasks[task][1], results) for task, plan in enumerate(plans)]


def _entries(
    task: int, plan: Plan, benchmarks: list[Benchmark], results: Results
) -> tuple[list[list[Entry]], list[Failure]]:
    recipes, evaluations, _ = plan
    entries: list[list[Entry]] = [[] for _ in benchmarks]
    failures = []
    for system, recipe in enumerate(recipes):
        try:
            by_seed = [
                [_raising(results[JobKey(task, system, seed, fold)]) for fold in range(len(evaluation.splits))]
                for seed, evaluation in enumerate(evaluations)
            ]
            own, (accounts, notes) = [], _accounts(recipe, [output for outputs in by_seed for output in outputs])
            for benchmark, evaluation, outputs in zip(benchmarks, evaluations, by_seed, strict=True):
                entry = _entry(recipe, outputs, evaluation)
                entry = replace(entry, accounts=accounts, notes=entry.notes + notes)
                # A user's system is never refused for its invalid answers, which may have taken hours.
                own.append(entry if recipe.origins == {Origin.BUILT_IN} else counted_on(benchmark, entry))
        except SensevalError as error:
            failures.append(Failure(benchmarks[0].task.name, recipe.name, str(error), isinstance(error, UsageError)))
        else:
            for found, entry in zip(entries, own, strict=True):
                found.append(entry)
    return entries, failures


def _raising(result: Output | SensevalError) -> Output:
    if isinstance(result, SensevalError):
        raise result
    return result


def _entry(recipe: Recipe, outputs: list[Output], evaluation: Evaluation) -> Entry:
    final = Answers.joined([output.final for output in outputs])
    dials = [output.dial for output in outputs if output.dial]
    uncut = Answers.joined([output.answers for output in outputs]) if dials else None
    notes = []
    for place in range(len(outputs[0].calibrations)):
        own = _calibration_notes([output.calibrations[place] for output in outputs])
        notes += [f"its backoff: {note}" if place else note for note in own]
    if backed_off := int(final.backed_off.sum()):
        notes.append(f"{counted(backed_off, 'answer')} came from the backoff")
    replies = {
        id: output.replies[row]
        for output, split, ids in zip(outputs, evaluation.splits, evaluation.ids, strict=True)
        if output.replies
        for row, id in zip(split.instances.rows.tolist(), ids, strict=True)
        if row in output.replies
    }
    built_in = recipe.as_built_in()
    return Entry(
        system=recipe.name,
        answers=_as_file(recipe.name, final, evaluation),
        kind=built_in.kind if built_in else "",
        has_public_name=recipe.origins == {Origin.BUILT_IN} or recipe.is_labelled,
        resources=_resources(recipe, evaluation, any(output.was_trained for output in outputs)),
        training=evaluation.loaded.fingerprint,
        notes=notes,
        replies=replies,
        backed_off=backed_off,
        dial=dials[0] if dials else None,
        uncut=None if uncut is None else _as_file(recipe.name, uncut, evaluation),
    )


def _accounts(recipe: Recipe, outputs: list[Output]) -> tuple[list[dict[str, Any]], list[str]]:
    """For the manifest, a record for each system of the chain that reported its usage; and what its counts say."""
    records, notes = [], []
    for link in recipe.chain:
        accounts = [usage for output in outputs for name, usage in output.accounts if name == link.name]
        if accounts and (system := link.as_built_in()):
            usage = Usage.joined(accounts)
            costs, own = system.account_of(usage, sum(len(output.answers) for output in outputs))
            records.append({"system": link.spec.name, **usage.settings, **usage.counts, **costs})
            notes += [note if link is recipe else f"its backoff: {note}" for note in own]
    return records, notes


def _as_file(name: str, answers: Answers, evaluation: Evaluation) -> KeyFile:
    ids, format = [id for own in evaluation.ids for id in own], evaluation.loaded.rule.key_format
    confidences = None if np.isnan(answers.confidence).all() else answers.confidence.tolist()
    return KeyFile.of(name, format, ids, answers.fields(format), confidences)


def _calibration_notes(calibrations: list[Calibration]) -> list[str]:
    notes = list(dict.fromkeys(note for calibration in calibrations for note in calibration.notes))
    dials = [calibration.dial for calibration in calibrations if calibration.dial]
    missed = [dial for dial in dials if dial.cutoff is None]
    if not missed:
        return notes
    where = f" in {len(missed)} of {len(dials)} folds" if len(dials) > 1 else ""
    return [
        *notes,
        f"a precision of {missed[0].target:.1%} is out of reach, so nothing is answered{where}; "
        f"the calibration data supports about {max(dial.precision for dial in missed):.1%}",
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
