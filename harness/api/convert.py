"""`senseval.convert`: between corpus formats, from plain text to a task, and between keys and synsets."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from senseval.api.read import read
from senseval.reports.tables import as_csv
from senseval.scorers.rule_choice import choose_rule
from senseval.tasks.catalogue.lookup import find_task, task_names
from senseval.tasks.corpus.annotated import Source
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.columns import Corpus
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.formats import writers
from senseval.tasks.formats.plain_text import read_plain_text, with_every_word_as_target
from senseval.tasks.formats.recognition import is_corpus, parse
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.inventories.sense_keys import NOT_SENSES
from senseval.tasks.inventories.synsets import key_of_synset, synset_of_key
from senseval.tasks.keys.key_file import KeyFile, item_named_by, names_a_document
from senseval.tasks.keys.matching import field_ids, key_of, key_path_beside, line_ids
from senseval.tasks.languages.english import English
from senseval.tasks.loading import load
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import DataError, UsageError, counted, located, log, unknown
from senseval.tasks.util.files import StrPath, read_bytes, write_text

TARGETS = ("lexical-sample", "unified", "csv", "tsv", "jsonl", "key", "all-words", "sense-keys", "synsets")


def convert(
    file: StrPath,
    to: str,
    out: StrPath | None = None,
    *,
    key: StrPath | None = None,
    task: StrPath | None = None,
    language: str = "",
    force: bool = False,
) -> str:
    """The converted text, also written to `out` if that is given. No instance is ever lost.

    `key` labels the corpus. `task` (a task or a corpus file) gives the lemmas that synsets need.
    """
    if to not in TARGETS:
        raise unknown("format", to, TARGETS)
    beside: dict[Path, str] = {}
    if to in ("sense-keys", "synsets"):
        text = _convert_senses(KeyFile.read(file), to, task)
    else:
        examples = _read(Path(file), to, key, language)
        text = _write(examples, to, file)
        if to in ("unified", "all-words") and examples.labels.array(bool).any():
            if out is None:
                raise UsageError("the unified format keeps its senses in a second file; give --out NAME.data.xml")
            beside[key_path_beside(Path(out))] = key_of("", field_ids(examples.source.corpus), examples.labels).text
    files = beside | ({} if out is None else {Path(out): text})
    for path in (path for path in files if path.exists() and not force):
        raise UsageError(f"{path} exists; --force replaces it")
    for path, content in files.items():
        write_text(path, content)
        log.info("wrote %s", path)
    return text


def _read(path: Path, to: str, key: StrPath | None, language: str) -> Examples:
    if to != "all-words" or path.is_dir() or is_corpus(read_bytes(path), path):
        return read(str(path), key, language)
    source = Source(read_plain_text(path), English(), Inventory())
    source = replace(source, corpus=with_every_word_as_target(source, path))
    rows = np.arange(len(source.corpus))
    return Examples(source, rows, Candidates(source.inventory), Column([()], 0 * rows))


def _write(examples: Examples, to: str, source: StrPath) -> str:
    corpus = examples.source.corpus
    if to == "key":
        if not examples.labels.array(bool).any():
            raise DataError(f"{source} holds no senses")
        return key_of("", line_ids(corpus, unified=False), examples.labels).text
    if to == "lexical-sample":
        text = writers.as_lexical_sample(examples)
    elif to == "jsonl":
        text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in writers.as_records(examples))
    elif to in ("csv", "tsv"):
        text = as_csv(writers.as_records(examples), "," if to == "csv" else "\t")
    else:
        text = writers.as_unified(examples)
    if corpus.satellites and to != "lexical-sample":
        log.warning(
            "this format cannot mark satellites; those of %s become plain words",
            counted(len(corpus.satellites), "target"),
        )
    _check_nothing_is_lost(examples, text, to, source)
    return text


def _check_nothing_is_lost(examples: Examples, text: str, to: str, source: StrPath) -> None:
    written = parse(text.encode(errors="replace"), f"{source} as {to}")
    labels = examples.labels if written.format == "unified" else written.labels
    before = zip(examples.ids, examples.items.tolist(), examples.labels.tolist(), strict=True)
    after = zip(written.corpus.ids, written.corpus.items.tolist(), labels.tolist(), strict=False)
    if lost := set(before) - set(after):
        id, item, senses = min(lost, key=lambda triple: triple[0])
        raise DataError(
            f"{to} cannot carry {counted(len(lost), 'instance')} of {source}, so nothing was written "
            f"(first: {id!r}, item {item.name!r}, senses {list(senses)})"
        )


def _convert_senses(answers: KeyFile, to: str, task: StrPath | None) -> str:
    lemmas = {} if task is None else _lemmas(task)
    unified = (
        answers.sample[0][0] in lemmas if lemmas and answers.sample else choose_rule(answers, answers) == "unified"
    )
    converted, problems = [], []
    for (name, rest), line in zip(answers.entries(unified), answers.line_numbers(), strict=True):
        id, fields = name.rpartition(" ")[2], []
        if to == "sense-keys" and task is None and names_a_document(name):
            raise UsageError("synsets become keys through each instance's lemma; name the task or corpus with --task")
        for field in rest.split():
            sense, slash, weight = field.partition("/") if "%" not in field.rpartition("/")[2] else (field, "", "")
            try:
                if sense in NOT_SENSES or to == "synsets":
                    fields.append((sense if sense in NOT_SENSES else synset_of_key(sense)) + slash + weight)
                elif task is not None and id not in lemmas:
                    raise DataError(f"{id!r} is not an instance of {task}")
                else:
                    fields.append(
                        key_of_synset(sense, lemmas.get(id) or item_named_by(name, "").lemma) + slash + weight
                    )
            except DataError as error:
                problems.append(located(answers.name, line, str(error)))
        converted.append((name, " ".join(fields)))
    if problems:
        raise DataError(problems[0] + f" (and {len(problems) - 1:,} more)" * (len(problems) > 1))
    return KeyFile.of("", converted).text


def _lemmas(task: StrPath) -> dict[str, str]:
    corpus: Corpus
    if str(task) in task_names() or Path(task).suffix == ".toml":
        definition = find_task(task)
        loaded = load(replace(definition, train=None, train_key=None) if definition.test is not None else definition)
        corpus = loaded.examples.source.corpus
    else:
        corpus = read(task).source.corpus
    return dict(zip(field_ids(corpus), corpus.items.map(lambda item: item.lemma).tolist(), strict=True))
