"""Migrations for run folders of earlier formats."""

from dataclasses import replace
from typing import Any

from senseval.runs.board import Board
from senseval.tasks.evaluation import Evaluation, SplitKind
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.key_format import RuleName
from senseval.tasks.published import Figures


def migrated_task(task: dict[str, Any], version: int) -> dict[str, Any]:
    """A task of the manifest, as the current format describes it."""
    for step in (_from_format_1, _from_format_2)[version - 1 :]:
        task = step(task)
    return task


def _from_format_2(task: dict[str, Any]) -> dict[str, Any]:
    entries = [
        {"accounts": [], "other_splits": []}
        | entry
        | {
            "invalid": entry["outside_inventory"],
            "replies": None,
            "has_public_name": not entry["from_file"] and bool(entry["kind"]),
        }
        for entry in task["entries"]
    ]
    return {"limit": None, "task_notes": None, "split_method": ""} | task | {"entries": entries}


def _from_format_1(task: dict[str, Any]) -> dict[str, Any]:
    folds = int(task["split"].removesuffix("-fold")) if task["split"].endswith("-fold") else None
    entries = []
    for entry in task["entries"]:
        # Under cross-validation the hash of the data took in the seed, but there the test set is the training data.
        training = f"{task['inventory']}, {entry['resources']}" if folds else task["data"]
        changes = {
            "training": "" if entry["from_file"] else training,
            "repeated_f1": entry["f1_by_seed"],
            "source": None,
            "other_seeds": [],
            "official": entry["official"] and Figures.of_counts(*entry["official"]),
        }
        entries.append(entry | changes)
    return task | {
        "split": SplitKind.CROSS_VALIDATION if folds else task["split"],
        "folds": folds,
        "key_format": RuleName(task["rule"]).key_format,
        "entries": entries,
        "labels": None,
        "reported": [],
        "references": [],
        "spellings": {},
        "caveat": "",
    }


def migrated_metadata(metadata: dict[str, Any], ids: list[InstanceId]) -> dict[str, Any]:
    """Format 1 kept its metadata in the order of the key's instances, which are `ids`."""
    return metadata | {
        "ids": ids,
        "contexts": {ids[int(place)]: context for place, context in metadata["contexts"].items()},
    }


def with_current_ids(run: Board, evaluation: Evaluation) -> Board:
    """Where a corpus had no ids, format 1 numbered its rows. Those numbers give way to the ids that we make now.

    If the rows have since moved, the keys and contexts will disagree, and the run is refused like any other.
    """
    id_of_row: dict[str, InstanceId] = {}
    for split, ids in zip(evaluation.splits, evaluation.ids, strict=True):
        id_of_row |= {str(row + 1): id for row, id in zip(split.instances.rows.tolist(), ids, strict=True)}
    if run.key is None or not {id.name for id in id_of_row.values()}.isdisjoint(id.name for id in run.key.ids):
        return run

    def current(id: InstanceId) -> InstanceId:
        return id_of_row.get(id.name.rpartition(".")[2], id)

    def renamed(file: KeyFile) -> KeyFile:
        return KeyFile.of(file.name, file.format, list(map(current, file.ids)), file.senses, file.lines.confidences)

    contexts = {current(id): context for id, context in run.metadata.contexts.items()}
    return replace(
        run,
        key=renamed(run.key),
        metadata=replace(run.metadata, ids=list(map(current, run.metadata.ids)), contexts=contexts),
        entries=[
            replace(one, answers=renamed(one.answers), uncut=one.uncut and renamed(one.uncut)) for one in run.entries
        ],
    )
