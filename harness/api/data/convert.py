"""`senseval.convert`: between corpus formats, from plain text to a task, and between keys and synsets."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from senseval.api.data.read import read
from senseval.reports.tables import as_csv
from senseval.runs.output_folders import require_free
from senseval.scorers.loose_files import format_of_key
from senseval.tasks.catalogue.lookup import find_task, is_task
from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.corpus.items import Item
from senseval.tasks.file_format import FileFormat, formats
from senseval.tasks.formats import writers
from senseval.tasks.formats.plain_text import read_plain_text, with_every_word_as_target
from senseval.tasks.formats.recognition import is_corpus, parse_corpus
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.inventories.wordnet import open_wordnet
from senseval.tasks.keys.conversion import as_sense_keys, as_synsets
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.keys.matching import instance_ids, instance_names, key_of, key_path_beside
from senseval.tasks.keys.reading import read_key_or_answers
from senseval.tasks.languages.english import English
from senseval.tasks.loading import load
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.training import named_task
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import DataError, UsageError, counted, log, one_of
from senseval.tasks.util.files import StrPath, undecodable, write_text

_TARGETS = formats("lexical-sample unified csv tsv jsonl key all-words sense-keys synsets")
_CHECKED_AT_ONCE = 500_000
"""Characters of unified XML, whose tree takes thirty times their room."""


def convert(
    file: StrPath,
    to: str,
    out: StrPath | None = None,
    *,
    key: StrPath | None = None,
    task: StrPath | None = None,
    language: str = "",
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    force: bool = False,
) -> str:
    """The converted text, also written to `out` if that is given. No instance is ever lost.

    `key` labels the corpus. `task` (a task or a corpus file) gives the lemmas that synsets need.
    """
    wanted, settings = one_of("format", to, _TARGETS), ReadSettings.of(encoding, columns, language)
    files: dict[Path, str] = {}
    if wanted in (FileFormat.SENSE_KEYS, FileFormat.SYNSETS):
        text = _convert_senses(file, wanted, task, settings)
    else:
        if wanted is FileFormat.ALL_WORDS and not named_task(file) and not is_corpus(Path(file), settings):
            examples = _every_word_of(file, settings)
        else:
            examples = read(str(file), key, language, encoding=encoding, columns=columns)
        text = _write(examples, wanted, file)
        if wanted in (FileFormat.UNIFIED, FileFormat.ALL_WORDS) and examples.labels.array(bool).any():
            if out is None:
                raise UsageError("the unified format keeps its senses in a second file; give --out NAME.data.xml")
            files[key_path_beside(Path(out))] = _key_text(examples, KeyFormat.UNIFIED)
    if out is not None:
        files[Path(out)] = text
    for path in files:
        require_free(path, force)
    for path, content in files.items():
        write_text(path, content)
        log.info("wrote %s", path)
    return text


def _every_word_of(path: StrPath, settings: ReadSettings) -> Examples:
    wordnet = open_wordnet()
    source = AnnotatedCorpus(read_plain_text(path, settings), English(wordnet), Inventory())
    corpus = with_every_word_as_target(source, wordnet, path)
    return Examples.of(replace(source, corpus=corpus), Column([()], np.zeros(len(corpus), np.int32)))


def _key_text(examples: Examples, format: KeyFormat) -> str:
    return key_of("", format, instance_ids(examples.source.corpus, examples.rows, format), examples.labels).text


def _write(examples: Examples, to: FileFormat, source: StrPath) -> str:
    if to is FileFormat.KEY:
        if not examples.labels.array(bool).any():
            raise DataError(f"{source} holds no senses")
        return _key_text(examples, KeyFormat.SENSEVAL)
    if to is FileFormat.LEXICAL_SAMPLE:
        text = writers.as_lexical_sample(examples)
    elif to is FileFormat.JSON_LINES:
        text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in writers.as_records(examples))
    elif to in (FileFormat.CSV, FileFormat.TSV):
        text = as_csv(writers.as_records(examples), "," if to is FileFormat.CSV else "\t")
    else:
        text = writers.as_unified(examples)
    satellites = examples.source.corpus.satellites
    if satellites and to is not FileFormat.LEXICAL_SAMPLE:
        targets = counted(len(satellites), "target")
        log.warning("this format cannot mark satellites; those of %s become plain words", targets)
    _check_nothing_is_lost(examples, text, to, source)
    return text


def _check_nothing_is_lost(examples: Examples, text: str, to: FileFormat, source: StrPath) -> None:
    is_unified = to in (FileFormat.UNIFIED, FileFormat.ALL_WORDS)  # Its senses are in another file.
    after: set[tuple[str, Item, Senses | None]] = set()
    for part in _some_texts_at_a_time(text) if is_unified else [text]:
        written = parse_corpus([(f"{source} as {to}", part.encode(errors="replace"))])
        labels = [None] * len(written.labels) if is_unified else written.labels.tolist()
        after.update(zip(written.corpus.ids, written.corpus.items.tolist(), labels, strict=True))
    before = zip(examples.ids, examples.items.tolist(), examples.labels.tolist(), strict=True)
    if lost := [
        (id, item, senses) for id, item, senses in before if (id, item, None if is_unified else senses) not in after
    ]:
        id, item, senses = min(lost, key=lambda triple: triple[0])
        raise DataError(
            f"{to} cannot carry {counted(len(lost), 'instance')} of {source}, so nothing was written "
            f"(first: {id!r}, item {item.name!r}, senses {list(senses)})"
        )


def _some_texts_at_a_time(unified: str) -> Iterator[str]:
    start, last = unified.index("<text"), unified.rindex("</corpus>")
    while start < last:
        stop = found if (found := unified.find("<text", start + _CHECKED_AT_ONCE)) > 0 else last
        yield unified[start:stop]
        start = stop


def _convert_senses(path: StrPath, to: FileFormat, task: StrPath | None, settings: ReadSettings) -> str:
    lines = read_key_or_answers(path, settings)
    if lines.undecoded:
        raise undecodable(path, *lines.undecoded, "utf-8")
    lemmas = None if task is None else _lemmas(task, settings)
    format = lines.format_for(set(lemmas), KeyFormat.SENSEVAL) if lemmas else format_of_key(lines, lines)
    answers, wordnet = lines.parse(format), open_wordnet()
    return (as_synsets(answers, wordnet) if to is FileFormat.SYNSETS else as_sense_keys(answers, wordnet, lemmas)).text


def _lemmas(task: StrPath, settings: ReadSettings) -> dict[str, str]:
    """The lemma of each test instance of a task, or of each instance of a corpus."""
    if is_task(task):
        definition = find_task(task)
        loaded = load(replace(definition, train=None, train_key=None) if definition.test is not None else definition)
        corpus = loaded.examples.source.corpus
    else:
        corpus = read(task, encoding=settings.encoding).source.corpus
    return dict(zip(instance_names(corpus), corpus.items.map(lambda item: item.lemma).tolist(), strict=True))
