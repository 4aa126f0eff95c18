"""Corpus files, recognised by their content."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from senseval.tasks.corpus.columns import Corpus, Reading
from senseval.tasks.formats.corpus_table import CORPUS_TABLE, read_table
from senseval.tasks.formats.lexical_sample import read_lexical_sample
from senseval.tasks.formats.markup import Markup, decode_markup
from senseval.tasks.formats.running_text import read_all_words, read_semcor
from senseval.tasks.tables.reader import frame_records, starts_as_table, text_records
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.cache import cached
from senseval.tasks.util.errors import DataError, bad_file
from senseval.tasks.util.files import StrPath, check_line_length, decode, digest, read_bytes, sha256

if TYPE_CHECKING:
    import pandas

_STARTS_WITH_TAG = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_SEMCOR_WORD = re.compile(r"<contextfile|<wf[^<>]{0,200}\b(?:cmd|lexsn)\s*=", re.IGNORECASE)


def is_markup(data: bytes) -> bool:
    return bool(_STARTS_WITH_TAG.match(data))


def is_corpus(data: bytes, path: StrPath) -> bool:
    """Whether a file starts as one of the corpus formats does."""
    return is_markup(data) or starts_as_table(data, path, CORPUS_TABLE)


def read_corpus(paths: StrPath | Sequence[StrPath]) -> Reading:
    """One corpus from a file, a folder of files, or several of either. The result is cached."""
    given = [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    files = [file for path in given for file in (_files_below(path) if path.is_dir() else [path])]
    contents = [(file, read_bytes(file)) for file in files]
    fingerprint = digest([(file.name, sha256(data)) for file, data in contents])
    reading = cached("corpus", (fingerprint, [str(file) for file in files]), lambda: _parse_all(contents))
    return replace(reading, corpus=replace(reading.corpus, fingerprint=fingerprint))


def read_frame(frame: "pandas.DataFrame", name: str) -> Reading:
    records = list(frame_records(frame, name, CORPUS_TABLE))
    reading = _require_instances(read_table(records, name, "frame"), name)
    return replace(reading, corpus=replace(reading.corpus, fingerprint=digest(records)))


def parse(data: bytes, path: StrPath) -> Reading:
    if not data.strip():
        raise bad_file(path, None, "the file is empty")
    if not is_markup(data):
        text = decode(data, path)
        check_line_length(text, path)
        format, records = text_records(text, path, CORPUS_TABLE)
        return _require_instances(read_table(records, path, format), path)
    text = decode_markup(data, path)
    markup = Markup(text, path)
    names = set(markup.names.values)
    if "instance" in names and names & {"context", "lexelt"}:
        return _require_instances(read_lexical_sample(markup), path)
    is_semcor = not names & {"instance", "head"} and _SEMCOR_WORD.search(text)
    return _require_instances(read_semcor(markup) if is_semcor else read_all_words(markup), path)


def _require_instances(reading: Reading, path: StrPath) -> Reading:
    if not len(reading.corpus):
        raise bad_file(path, None, "the file holds no instances")
    return reading


def _files_below(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    if not files:
        raise bad_file(folder, None, "the folder is empty")
    return files


def _parse_all(contents: list[tuple[Path, bytes]]) -> Reading:
    readings = _parse_together(contents) or [parse(data, file) for file, data in contents]
    corpus = Corpus.joined([reading.corpus for reading in readings])
    if len(readings) > 1 and len(set(corpus.ids)) < len(corpus):
        id = Counter(corpus.ids).most_common(1)[0][0]
        holders = [file for (file, _), reading in zip(contents, readings, strict=True) if id in reading.corpus.ids]
        raise bad_file(holders[1], None, f"the id {id!r} is also used in {holders[0]}")
    warnings = [warning for reading in readings for warning in reading.warnings]
    return Reading(corpus, Column.joined([reading.labels for reading in readings]), readings[0].format, warnings)


def _parse_together(contents: list[tuple[Path, bytes]]) -> list[Reading] | None:
    """Files with like roots share most of their tags, so scanning them as one is several times faster.

    With any fault they are read singly, so that the message has the right file and line.
    """
    if len(contents) > 1 and {data[:13] for _, data in contents} in ({b"<contextfile "}, {b"<corpus lang="}):
        with suppress(DataError):
            reading = parse(b"\n".join(data for _, data in contents), contents[0][0])
            return None if reading.warnings else [reading]
    return None
