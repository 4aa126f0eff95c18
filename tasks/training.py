"""A task's training data, which may be several corpora, each a file with its own key or a name in the catalogue."""

from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from senseval.tasks.catalogue.lookup import find_task, task_names
from senseval.tasks.corpus.columns import Corpus, Text
from senseval.tasks.definition import Task
from senseval.tasks.downloads.locating import pinned_in
from senseval.tasks.downloads.nltk_corpora import SEMCOR
from senseval.tasks.formats.corpus_table import is_nltk_corpus
from senseval.tasks.keys.ids import as_field
from senseval.tasks.languages.word_lists import language_code
from senseval.tasks.parts import Part, read_part
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.arrays import Column, Ints, offsets
from senseval.tasks.util.errors import UsageError, counted
from senseval.tasks.util.files import digest


def corpora_of(task: Task) -> list[Any]:
    """The pinned files of one corpus stay together."""
    if isinstance(task.train, list | tuple) and not pinned_in(task.train) and not is_nltk_corpus(task.train):
        return list(task.train)
    return [task.train]


def named_task(corpus: object) -> Task | None:
    """The task of the catalogue that a name stands for. A file of that name wins."""
    is_name = isinstance(corpus, str) and corpus in task_names() and not Path(corpus).is_file()
    return find_task(str(corpus)) if is_name else None


def lends_its_test(task: Task) -> bool:
    """A task's own corpus is its training data, unless it has none or borrows SemCor."""
    return task.test is not None and task.train in (None, SEMCOR)


def read_named(task: Task) -> Part:
    """The corpus that a catalogue's name stands for, with its key."""
    data, key = (task.test, task.key) if lends_its_test(task) else (task.train, task.train_key)
    if data is None or isinstance(key, list):
        raise UsageError(f"the task {task.name} has a key but no text")
    part = read_part(data, key, "training", task.read_settings, task.split_ids)  # type: ignore[arg-type]
    corpus = replace(part.reading.corpus, language=task.language)
    return part if data == SEMCOR else replace(part, name=task.name, reading=replace(part.reading, corpus=corpus))


def read_training(task: Task, settings: ReadSettings) -> list[Part]:
    corpora = corpora_of(task)
    keys = list(task.train_key) if isinstance(task.train_key, list | tuple) else [task.train_key]
    keys = [key for key in keys if key is not None]

    def read(corpus: Any, key: Any = None) -> Part:
        named = named_task(corpus)
        return read_named(named) if named else read_part(corpus, key, "training", settings, task.split_ids)

    own = [place for place, corpus in enumerate(corpora) if not named_task(corpus)]
    if len(keys) == len(own):
        key_of = dict(zip(own, keys, strict=True))
        return [read(corpus, key_of.get(place)) for place, corpus in enumerate(corpora)]
    parts = list(map(read, corpora))
    bare = [place for place in own if not parts[place].labels.array(bool).any()]
    if len(keys) == len(bare):
        for place, key in zip(bare, keys, strict=True):
            parts[place] = read(corpora[place], key)
    elif len(keys) == 1 and own and all(isinstance(corpora[place], str | PurePath) for place in bare or own):
        shared = bare or own  # Several files of one corpus, with one key.
        others = [part for place, part in enumerate(parts) if place not in shared]
        parts = [*others, read([corpora[place] for place in shared], keys[0])]
    elif keys:
        cause = f"there are {counted(len(keys), 'training key')}, and {len(bare)} of the corpora have no senses"
        raise UsageError(f"{cause}; give a key for each of those, in their order")
    return parts


def joined(parts: list[Part]) -> Part:
    """Several corpora as one. If their ids collide, each corpus's name goes before its own."""
    if len(parts) == 1:
        return parts[0]
    corpora = [part.reading.corpus for part in parts]
    if len({part.fingerprint for part in parts}) < len(parts):
        raise UsageError("one training corpus is given twice")
    if len(languages := {language_code(corpus.language) for corpus in corpora} - {""}) > 1:
        raise UsageError(f"the training corpora are in different languages: {', '.join(sorted(languages))}")
    prefixes = [""] * len(parts)
    if len({id for corpus in corpora for id in corpus.ids}) < sum(map(len, corpora)):
        names = [as_field(part.name.partition(".")[0]) for part in parts]
        prefixes = [f"{name}." if names.count(name) == 1 else f"{name}-{place}." for place, name in enumerate(names, 1)]
    reading = replace(
        parts[0].reading,
        corpus=_joined_corpus(corpora, prefixes, digest([part.fingerprint for part in parts])),
        labels=Column.joined([part.labels for part in parts]),
        header=[cell for part in parts for cell in part.header],
        sense_columns=[],
        warnings=[],
        spellings={name: written for part in parts for name, written in part.spellings.items()},
        repairs=Counter(),
    )
    return Part(", ".join(part.name for part in parts), reading, members=tuple(parts))


def _joined_corpus(corpora: list[Corpus], prefixes: list[str], fingerprint: str) -> Corpus:
    texts = [corpus.text for corpus in corpora]
    token_starts, row_starts = offsets([len(text.words) for text in texts]), offsets(list(map(len, corpora)))
    running_text = any(corpus.running_text for corpus in corpora)

    def shifted(positions: list[Ints]) -> Ints:
        return np.concatenate([own + start for own, start in zip(positions, token_starts, strict=False)])

    ids, documents, satellites = [], [], {}
    for corpus, prefix, first_row, first_token in zip(corpora, prefixes, row_starts, token_starts, strict=False):
        ids += [prefix + id for id in corpus.ids]
        # Running text is split by document, so there a lexical sample's context is a document of its own.
        pairs = zip(corpus.documents.tolist(), corpus.ids, strict=True)
        documents += [prefix + (name or id) if name or running_text else "" for name, id in pairs]
        for row, positions in corpus.satellites.items():
            satellites[int(first_row + row)] = tuple(int(first_token + position) for position in positions)
    tags = [text.tags for text in texts if text.tags is not None]
    text = Text(
        words=Column.joined([text.words for text in texts]),
        sentence_starts=np.unique(shifted([text.sentence_starts for text in texts])),
        passage_starts=np.unique(shifted([text.passage_starts for text in texts])),
        tags=Column.joined(tags) if len(tags) == len(texts) else None,
    )
    return Corpus(
        text=text,
        ids=ids,
        items=Column.joined([corpus.items for corpus in corpora]),
        heads=shifted([corpus.heads for corpus in corpora]),
        head_ends=shifted([corpus.head_ends for corpus in corpora]),
        documents=Column.of(documents),
        running_text=running_text,
        satellites=satellites,
        language=next((corpus.language for corpus in corpora if corpus.language), ""),
        fingerprint=fingerprint,
        is_semcor=any(corpus.is_semcor for corpus in corpora),
    )
