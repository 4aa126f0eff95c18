"""`senseval.tag`: a model's answers to a file, written out as they come."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

lazy import pandas

from senseval.models.inputs import tag_stream
from senseval.models.model import Model, load_model
from senseval.models.tagged import OUTPUT_FORMATS, Tagged, format_by_suffix
from senseval.runs.output_folders import require_free
from senseval.tasks.file_format import FileFormat
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import UsageError, log, one_of
from senseval.tasks.util.files import StrPath, replacing

STANDARD_STREAM = "-"


def tag(
    model: Model | StrPath,
    file: Any,
    out: StrPath | None = None,
    *,
    format: str | None = None,
    paragraphs: bool = False,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    force: bool = False,
    jobs: int | None = None,
) -> pandas.DataFrame | None:
    """As `Model.tag`. With `out`, the rows go to that file and are not returned; `-` is standard input or output."""
    chosen = None if format is None else one_of("format", format, OUTPUT_FORMATS)
    if out is not None and out != STANDARD_STREAM:
        require_free(Path(out), force)
    opened = model if isinstance(model, Model) else load_model(model)
    if out is None:
        return opened.tag(file, encoding=encoding, columns=columns, paragraphs=paragraphs, jobs=jobs)
    settings = ReadSettings.of(encoding, columns, opened.tagger.lexicon.language)
    tagged = _tagged(opened, file, settings, paragraphs, jobs)
    if out == STANDARD_STREAM:
        tagged.write(sys.stdout.buffer, chosen or tagged.format)
        return None
    named = format_by_suffix(Path(out))
    if (
        named is FileFormat.ANSWERS and tagged.answers is None
    ):  # Text has no answer file, whatever the output is called.
        named = None
    with replacing(Path(out)) as scratch, scratch.open("wb") as stream:
        tagged.write(stream, chosen or named or tagged.format)
    log.info("wrote %s", out)
    return None


def _tagged(model: Model, file: Any, settings: ReadSettings, paragraphs: bool, jobs: int | None) -> Tagged:
    if hasattr(file, "itertuples"):
        raise UsageError("a frame is tagged into a frame; leave `out` away, and save the result with pandas")
    if isinstance(file, str) and file == STANDARD_STREAM:
        by_paragraph = model.reads_paragraphs(paragraphs)
        return tag_stream(model.tagger.on_cores(jobs), sys.stdin.buffer, Path("standard input"), settings, by_paragraph)
    return model.tagged(file, settings, paragraphs, jobs)
