"""Reading all of a task's corpora, and making their senses agree in spelling."""

from dataclasses import replace
from functools import cache
from os import PathLike

import numpy as np

from senseval.tasks.catalogue.lookup import nltk_needs
from senseval.tasks.corpus.items import Item
from senseval.tasks.definition import Task
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.downloads.nltk_corpora import NltkFiles
from senseval.tasks.downloads.pinned import Pinned
from senseval.tasks.inventories.dictionaries import read_inventory
from senseval.tasks.inventories.inventory import Dictionary, Inventory
from senseval.tasks.keys.key_format import RuleName
from senseval.tasks.parts import Part, read_part
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.senses import MISSING
from senseval.tasks.training import joined, read_training
from senseval.tasks.util.errors import DataError, counted, refuse


def read_parts(task: Task) -> tuple[Part | None, Part | None]:
    if isinstance(task.train, NltkFiles | Pinned):
        nltk_corpora.ensure(nltk_needs(task))  # In one go, since a source may be slow to open.
    dictionary = _dictionary(task)
    corpora, test = _read_files(task, dictionary)
    for part in (*corpora, test):
        if part and part.key and task.rule != RuleName.SENSEVAL2:
            refuse(part.key.second_lines)
    for part in corpora:
        if not part.labels.array(bool).any():
            advice = "give --train-key"
            if part.reading.header:
                advice += (
                    f", or name their column with --column sense=HEADER (it has: {', '.join(part.reading.header)})"
                )
            raise DataError(f"{part.name} has no senses to learn from; {advice}")
    if test and task.blind:
        test = test.without_own_senses()
    parts = _spelt_alike(dictionary, [*corpora, *([test] if test else [])])
    train, test = joined(parts[: len(corpora)]) if corpora else None, parts[-1] if test else None
    if (whole := test or train) and task.held_out not in (None, len(whole.labels)):
        raise DataError(
            f"{whole.name} has {len(whole.labels):,} instances and should have {task.held_out:,}; "
            "replace NLTK's copy of it, and run `senseval data clear nltk`"
        )
    return train, test


def _read_files(task: Task, dictionary: Inventory) -> tuple[list[Part], Part | None]:
    """In a table, `NA` is a blank, unless the dictionary or a file that is no table has it as a sense."""
    listed = {entry.sense for entry in dictionary.entries} if isinstance(dictionary, Dictionary) else set()

    def settings_beside(*parts: Part) -> ReadSettings:
        literal = (sense for part in parts if not part.sense_columns for own in part.labels.values for sense in own)
        return replace(task.read_settings, own_senses=MISSING.intersection(listed.union(literal)))

    corpora = [] if task.train is None else read_training(task, settings_beside())
    if task.test is None:
        return corpora, None
    test = read_part(task.test, task.key, "test", settings_beside(*corpora), task.split_ids)
    if any(column.blanks for part in corpora for column in part.sense_columns):
        corpora = read_training(task, settings_beside(test))
    return corpora, test


def _dictionary(task: Task) -> Inventory:
    """The user's own, if there is one."""
    if isinstance(task.dictionary, str | PathLike):
        return read_inventory(task.dictionary, task.read_settings)
    return task.inventory if isinstance(task.inventory, Inventory) else Inventory()


def _spelt_alike(dictionary: Inventory, parts: list[Part]) -> list[Part]:
    """Each table takes its spelling from the dictionary, from the files that are no tables, and from earlier ones."""
    if not any(part.sense_columns for part in parts):
        return parts
    parts = list(parts)
    known: dict[str, set[str]] = {}  # By lemma, since a file may leave out the part of speech.
    for place in sorted(range(len(parts)), key=lambda place: bool(parts[place].sense_columns)):

        @cache
        def senses_of(item: Item) -> frozenset[str]:
            return frozenset(dictionary.senses(item)).union(known.get(item.lemma, ()))

        parts[place] = parts[place].respelt(senses_of)
        for item, senses in parts[place].senses_by_item.items():
            known.setdefault(item.lemma, set()).update(senses)
    return parts


def notes_on(part: Part, role: str, expects_bare: bool) -> list[str]:
    notes = []
    for problems in filter(None, (part.reading.warnings, part.twin_spellings)):
        others = f" (and {len(problems) - 1:,} more; `senseval check` lists them)" if problems[1:] else ""
        notes.append(problems[0] + others)
    notes += [*part.notes, *(f"{part.name}: {note}" for column in part.sense_columns for note in column.notes())]
    bare = np.flatnonzero(~part.labels.array(bool))
    if 0 < len(bare) < len(part.labels) and not expects_bare:
        first = part.reading.corpus.ids[bare[0]]
        notes.append(f"{counted(len(bare), role + ' instance')} with no sense in the key, left out (first: {first})")
    if part.key and (extra := part.key.only_in_key):
        fate, first = "counted as unanswered" if role == "test" else "ignored", part.key.file.ids[extra[0]]
        notes.append(f"{counted(len(extra), 'id')} of the {role} key not in its corpus, {fate} (first: {first})")
    return notes
