"""From a task's definition to its corpora, labels and inventory."""

from dataclasses import dataclass, replace

import numpy as np

from senseval.tasks.catalogue.lookup import nltk_needs
from senseval.tasks.corpus.annotated import Source
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.columns import Corpus, Labels
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.definition import INVENTORIES, NltkFiles, Task, locate
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.downloads.pinned import Pinned
from senseval.tasks.inventories.dictionaries import read_dictionary
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.inventories.sense_keys import SENSE_KEY
from senseval.tasks.inventories.wordnet import wordnet
from senseval.tasks.inventories.wordnet_17 import WordNet17, map_labels
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.matching import key_of, line_ids
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.languages.registry import analyser_for, has_analyser, language_code
from senseval.tasks.parts import Part, read_part, with_items
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.cache import cached
from senseval.tasks.util.errors import DataError, UsageError, counted, unknown
from senseval.tasks.util.files import digest


@dataclass(frozen=True, eq=False)
class LoadedTask:
    task: Task
    rule: str
    sense_map: SenseMap
    examples: Examples
    """The labelled training data; empty if the task has none."""
    training_name: str
    pool: Examples
    """What a seeded split draws its test sets from."""
    test: Instances | None
    test_ids: list[str]
    """How each test instance's line starts in an answer file."""
    key: KeyFile | None
    fingerprint: str
    notes: list[str]
    parts: list[Part]
    """The training part, then the test part, as far as the task has them."""

    @property
    def inventory(self) -> Inventory:
        return self.examples.source.inventory


def load(task: Task) -> LoadedTask:
    _check_settings(task)
    if isinstance(task.train, NltkFiles | Pinned):
        nltk_corpora.ensure(nltk_needs(task))  # In one go, since a source may be slow to open.
    train = None if task.train is None else read_part(task.train, task.train_key, "training")
    test = None if task.test is None else read_part(task.test, task.key, "test")
    parts = [part for part in (train, test) if part]
    notes = _notes_on_parts(task, train, test)
    declared = next((part.reading.corpus.language for part in parts if part.reading.corpus.language), "")
    inventory = _inventory(task, train, language_code(task.language or declared))
    language = language_code(task.language or declared or "en" * inventory.is_wordnet)
    if task.analyse and not has_analyser(language):
        reason = f"there is no analyser for the language {language!r}" if language else "no language is given"
        notes.append(f"{reason}, so features use word forms (--language en, es or eu adds lemmas and tags)")
    analyser = analyser_for(language, task.analyse)
    sources = _sources(parts, analyser, inventory)
    examples = _examples(sources[0], _labels(train, inventory, test, notes) if train else None)
    unified = task.rule == "unified" if task.rule else parts[-1].unified
    pool, instances, ids, key = examples, None, [], None
    if test and task.held_out:
        pool = _examples(sources[-1], _labels(test, inventory, test, []))
    elif test:
        if test.matched and test.matched.unified != unified:
            raise DataError(f"the rule {task.rule!r} does not fit the format of {test.name}'s key")
        corpus = sources[-1].corpus
        instances = Instances(sources[-1], np.arange(len(corpus)), examples.candidates)
        ids = line_ids(corpus, unified, test.matched.headings if test.matched else _headings_like(train, corpus))
        labelled = test.labels.array(bool).any()
        key = test.key or (key_of(test.name, ids, _labels(test, inventory, test, [])) if labelled else None)
    return LoadedTask(
        task,
        task.rule or ("unified" if unified else "scorer2"),
        SenseMap.read(locate(task.sensemap)) if task.sensemap else NO_MAP,
        examples,
        train.name if train else "",
        _testable(task, pool),
        instances,
        ids,
        key,
        digest([part.fingerprint for part in parts], inventory.fingerprint, analyser.fingerprint),
        notes,
        parts,
    )


def _check_settings(task: Task) -> None:
    if task.train is None and task.test is None:
        raise UsageError(f"the task {task.name!r} needs training data, test data or both")
    if task.key is not None and task.test is None:
        raise UsageError("a key needs test data; the key of training data is --train-key")
    if task.train_key is not None and task.train is None:
        raise UsageError("a training key needs training data")
    if task.inventory not in ("", *INVENTORIES):
        raise unknown("inventory", task.inventory, INVENTORIES)
    if task.ceiling is not None and not 0 < task.ceiling <= 1:
        raise UsageError(f"the ceiling is a fraction, such as 0.75, not {task.ceiling}")


def _notes_on_parts(task: Task, train: Part | None, test: Part | None) -> list[str]:
    notes = [task.caveat] if task.caveat else []
    if train and not train.labels.array(bool).any():
        raise DataError(f"{train.name} has no senses to learn from; add a `sense` column, or give --train-key")
    if (whole := test or train) and task.held_out not in (None, len(whole.labels)):
        raise DataError(
            f"{whole.name} has {len(whole.labels):,} instances and should have {task.held_out:,}; "
            "replace NLTK's copy of it, and run `senseval data clear nltk`"
        )
    for part, role in ((train, "training"), (test, "test")):
        if part is None:
            continue
        notes += part.reading.warnings[:1]
        if others := part.reading.warnings[1:]:
            notes[-1] += f" (and {len(others):,} more; `senseval check` lists them)"
        bare = np.flatnonzero(~part.labels.array(bool))
        if 0 < len(bare) < len(part.labels):
            first = part.reading.corpus.ids[bare[0]]
            notes.append(
                f"{counted(len(bare), role + ' instance')} with no sense in the key, left out (first: {first})"
            )
        if part.matched and (extra := part.matched.only_in_key):
            fate = "counted as unanswered" if part is test else "ignored"
            notes.append(f"{counted(len(extra), 'id')} of the {role} key not in its corpus, {fate} (first: {extra[0]})")
    return notes


def _inventory(task: Task, train: Part | None, language: str) -> Inventory:
    if task.dictionary:
        return read_dictionary(locate(task.dictionary))
    if task.wordnet_17:
        return WordNet17(locate(task.wordnet_17))
    if task.inventory:
        return wordnet() if task.inventory == "wordnet" else Inventory()
    if train is None:
        return wordnet() if language == "en" else Inventory()
    senses = [sense for label in train.labels.values[:1000] for sense in label]
    return wordnet() if 2 * sum(map(bool, map(SENSE_KEY.fullmatch, senses))) > len(senses) else Inventory()


def _sources(parts: list[Part], analyser: Analyser, inventory: Inventory) -> list[Source]:
    corpora = [part.reading.corpus for part in parts]
    if any(corpus.text.tags is None for corpus in corpora):  # Tags must come from one tagger on both sides.
        corpora = [replace(corpus, text=replace(corpus.text, tags=None)) for corpus in corpora]
    first = with_items(Source(corpora[0], analyser, inventory))
    return [first, *(with_items(Source(corpus, analyser, inventory), first) for corpus in corpora[1:])]


def _labels(part: Part, inventory: Inventory, test: Part | None, notes: list[str]) -> Labels:
    """SemCor's keys are respelt for the inventory. Those that it lacks stay only if the test is SemCor too."""
    if part.reading.format != "semcor" or not inventory.is_wordnet:
        return part.labels
    keep_lost = test is None or test.reading.format == "semcor"
    inputs = part.fingerprint, inventory.fingerprint, keep_lost
    labels, summary = cached("labels", inputs, lambda: map_labels(part.labels, inventory, keep_lost))
    notes.append(summary)
    return labels


def _examples(source: Source, labels: Labels | None) -> Examples:
    labels = Column([()], np.zeros(0, np.int32)) if labels is None else labels
    rows = np.flatnonzero(labels.array(bool))
    return Examples(source, rows, Candidates(source.inventory), labels.take(rows))


def _headings_like(train: Part | None, test: Corpus) -> list[str] | None:
    """With no test key, items are named as the training key names them."""
    if not train or not train.matched or test.running_text:
        return None
    pairs = zip(train.reading.corpus.items.tolist(), train.matched.headings, strict=True)
    names = {item: heading for item, heading in pairs if heading}
    return test.items.map(lambda item: names.get(item, "")).tolist()


def _testable(task: Task, examples: Examples) -> Examples:
    data = task.train if task.test is None else task.test
    if not task.train_only or not isinstance(data, NltkFiles):
        return examples
    spared = {path.stem for path in nltk_corpora.files(data.corpus, f"{task.train_only}/*")}
    return examples.take(examples.documents.array(lambda document: document not in spared))
