"""Reading corpus files, each in the format that its content shows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

lazy import pandas

from senseval.tasks.corpus.columns import Reading
from senseval.tasks.file_format import FileFormat
from senseval.tasks.formats.builder import CorpusBuilder, CorpusFile
from senseval.tasks.formats.corpus_table import read_corpus_rows
from senseval.tasks.formats.lexical_sample import read_lexical_sample
from senseval.tasks.formats.markup import Markup, declared_encoding, is_markup, parse_markup
from senseval.tasks.formats.running_text import read_all_words, read_semcor
from senseval.tasks.read_settings import DEFAULTS, ReadSettings
from senseval.tasks.tables.cells import is_workbook
from senseval.tasks.tables.kinds import CORPUS
from senseval.tasks.tables.reader import Row, TableReader
from senseval.tasks.util.cache import cached
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, decode, digest, files_below, read_bytes, sha256, stated_encoding
from senseval.tasks.util.progress import progress

# What a corpus's own release puts beside its files.
_COMPANIONS = re.compile(r".*\.(dtd|ent|xsd|key|key\.txt)|(readme|licen[cs]e)(\.txt|\.md)?", re.IGNORECASE)
_SEMCOR_DOCUMENT = re.compile(rb"""(?:filename|source)=["']?(?:br-[a-r]\d\d|semcor)""", re.IGNORECASE)
_START_BYTES = 2000


def is_corpus(path: Path, settings: ReadSettings = DEFAULTS) -> bool:
    """Whether a path is a folder, or a file that starts as one of the corpus formats does."""
    if path.is_dir():
        return True
    data = read_bytes(path)
    content = data if is_workbook(data) else decode(data, path, settings.encoding, errors="replace")
    return is_markup(data) or TableReader(CORPUS, settings.columns, path).find(content) is not None


def corpus_files(paths: Iterable[StrPath]) -> list[Path]:
    """The files that some paths stand for. A folder stands for the files in it."""
    files = []
    for path in map(Path, paths):
        files += _files_below(path) if path.is_dir() else [path]
    return files


def read_corpus(paths: Sequence[StrPath], settings: ReadSettings = DEFAULTS) -> Reading:
    """One corpus from files and folders. The result is cached."""
    contents = [(file, read_bytes(file)) for file in corpus_files(paths)]
    fingerprint = corpus_fingerprint([(file.name, sha256(data)) for file, data in contents], settings)
    names = [str(file) for file, _ in contents]  # Warnings name the files, so they are part of the entry.
    reading = cached("corpus", (fingerprint, names), lambda: parse_corpus(contents, settings))
    return _with_fingerprint(reading, fingerprint)


def corpus_fingerprint(hashes: list[tuple[str, str]], settings: ReadSettings = DEFAULTS) -> str:
    """From each file's name and hash."""
    return digest(hashes, settings, *sorted(settings.own_senses))


def read_frame(frame: pandas.DataFrame, name: str, settings: ReadSettings = DEFAULTS) -> Reading:
    rows = TableReader(CORPUS, settings.columns, name, own_senses=settings.own_senses).read_frame(frame)
    numbered = list(rows.numbered)
    reading = read_rows(numbered, name, settings)
    reading = replace(reading, header=rows.header, sense_columns=[rows.senses] if rows.senses else [])
    return _with_fingerprint(reading, digest(numbered, settings))


def read_rows(rows: Iterable[tuple[int, Row]], name: StrPath, settings: ReadSettings) -> Reading:
    builder = CorpusBuilder()
    builder.start_file(CorpusFile(name, FileFormat.FRAME))
    read_corpus_rows(rows, builder, settings.language)
    _require_instances(builder)
    return builder.build()


def parse_corpus(contents: Iterable[tuple[StrPath, bytes]], settings: ReadSettings = DEFAULTS) -> Reading:
    builder = CorpusBuilder()
    for path, data in progress(contents, "reading", "files"):
        if not data or data.isspace():
            raise bad_file(path, None, "the file is empty")
        if is_markup(data):
            _add_markup(data, path, builder, settings)
        else:
            _add_table(data, path, builder, settings)
        _require_instances(builder)
    return builder.build()


def _add_table(data: bytes, path: StrPath, builder: CorpusBuilder, settings: ReadSettings) -> None:
    content = data if is_workbook(data) else settings.decode(data, path)
    rows = TableReader(CORPUS, settings.columns, path, own_senses=settings.own_senses).read(content)
    builder.start_file(
        CorpusFile(path, rows.format, settings.encoding or "utf-8", header=rows.header, sense_column=rows.senses)
    )
    read_corpus_rows(rows.numbered, builder, settings.language)


def _add_markup(data: bytes, path: StrPath, builder: CorpusBuilder, settings: ReadSettings) -> None:
    declared = declared_encoding(data)
    markup = parse_markup(settings.decode(data, path, declared), path)
    format = _format_of(markup)
    file = CorpusFile(path, format, language=markup.language, repairs=markup.repairs)
    file.is_semcor = format.running_text and bool(_SEMCOR_DOCUMENT.search(data, endpos=_START_BYTES))
    encoding = stated_encoding(data, settings.encoding or declared)
    if not encoding.startswith("utf"):
        file.encoding = encoding
    builder.start_file(file)
    if format is FileFormat.LEXICAL_SAMPLE:
        read_lexical_sample(markup, builder)
    elif format is FileFormat.SEMCOR:
        file.language = "en"
        read_semcor(markup, builder)
    else:
        read_all_words(markup, builder)


def _format_of(markup: Markup) -> FileFormat:
    if markup.has("instance") and markup.has("context", "lexelt"):
        return FileFormat.LEXICAL_SAMPLE
    if markup.has("head"):
        return FileFormat.ALL_WORDS
    if markup.has("instance"):
        return FileFormat.UNIFIED
    if markup.has("contextfile") or any(word.get("cmd") or word.get("lexsn") for word in markup.root.iter("wf")):
        return FileFormat.SEMCOR
    cause = "the file holds no instances: it has no <instance>, <head> or SemCor <wf>"
    raise bad_file(markup.path, None, f"{cause}, and other kinds of markup are not supported")


def _require_instances(builder: CorpusBuilder) -> None:
    file = builder.files[-1]
    if len(builder.targets) == file.first_target:
        raise bad_file(file.path, None, "the file holds no instances")


def _with_fingerprint(reading: Reading, fingerprint: str) -> Reading:
    return replace(reading, corpus=replace(reading.corpus, fingerprint=fingerprint))


def _files_below(folder: Path) -> list[Path]:
    files = [path for path in files_below(folder) if not _COMPANIONS.fullmatch(path.name)]
    if not files:
        raise bad_file(folder, None, "the folder holds no corpus file")
    return files
