"""Telling what kind of thing is to be tagged."""

import codecs
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from senseval.models.tagged import Tagged
from senseval.models.tagger import Tagger
from senseval.models.text_blocks import TextBlock, blocks_of_stream, joined
from senseval.tasks.formats.markup import is_markup
from senseval.tasks.formats.recognition import corpus_files, parse_corpus
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.cells import is_json, is_workbook
from senseval.tasks.tables.kinds import CORPUS
from senseval.tasks.tables.reader import TableReader
from senseval.tasks.tables.schema import role_of
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import decode, opened, read_bytes, stated_encoding, undecodable

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl")
_TEXT_SUFFIXES = (".txt", ".text", ".md")
_START_BYTES = 65_536


def tag_file(tagger: Tagger, path: Path, settings: ReadSettings, paragraphs: bool | None) -> Tagged:
    if not path.is_dir():
        return tag_stream(tagger, opened(path), path, settings, paragraphs)
    files = corpus_files([path])
    if not all(file.name.lower().removesuffix(".gz").endswith(_TEXT_SUFFIXES) for file in files):
        return tagger.corpus(parse_corpus([(file, read_bytes(file)) for file in files], settings))
    blocks = (
        block
        for file in files
        for block in _blocks(b"", opened(file), file, settings, file.relative_to(path).as_posix())
    )
    return tagger.text(joined(blocks), paragraphs, names_files=True)


def tag_stream(
    tagger: Tagger, stream: IO[bytes], path: Path, settings: ReadSettings, paragraphs: bool | None
) -> Tagged:
    """A corpus or a table is read whole. Plain text is read a block at a time, as its rows are asked for."""
    start = stream.read(_START_BYTES)
    is_corpus = is_markup(start) and path.suffix.lower() != ".txt"
    if not is_corpus and not _is_table(start, path, settings):
        if b"\0" in start and not stated_encoding(start, settings.encoding).startswith(("utf-16", "utf-32")):
            stream.close()
            raise bad_file(path, None, "this is a binary file, and no text, table or corpus")
        return tagger.text(_blocks(start, stream, path, settings), paragraphs)
    with stream:
        data = start + stream.read()
    return tagger.corpus(parse_corpus([(path, data)], settings)) if is_corpus else tagger.table(data, path, settings)


def _is_table(start: bytes, path: Path, settings: ReadSettings) -> bool:
    if is_workbook(start) or settings.columns or Path(path.name.removesuffix(".gz")).suffix.lower() in TABLE_SUFFIXES:
        return True
    text = decode(start, path, settings.encoding, errors="replace")
    if is_json(text):
        return True
    # A line of prose may well have `text` between two commas, but not `item` or `word` too.
    found = TableReader(CORPUS, {}, path).find(text)
    return found is not None and sum(bool(role_of(cell, {})) for cell in found.header) > 1


def _blocks(start: bytes, stream: IO[bytes], path: Path, settings: ReadSettings, name: str = "") -> Iterator[TextBlock]:
    with stream:
        start = start or stream.read(_START_BYTES)
        yield from blocks_of_stream(_decoded(start, stream, stated_encoding(start, settings.encoding), path), name)


def _decoded(start: bytes, stream: IO[bytes], encoding: str, path: Path) -> Iterator[str]:
    decoder, line, data = codecs.getincrementaldecoder(encoding)(), 1, start
    try:
        while data:
            yield decoder.decode(data)
            line, data = line + data.count(b"\n"), stream.read(_START_BYTES)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        raise undecodable(
            path, line + error.object.count(b"\n", 0, error.start), error.object[error.start], encoding
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise bad_file(path, line, f"the file is cut off or damaged ({error})") from None
