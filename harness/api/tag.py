"""`senseval.tag`: a model's answers to a file, written out as they come."""

import io
import re
import shutil
import sys
from collections.abc import Mapping
from os.path import exists
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

lazy import pandas

from senseval.models.inputs import TABLE_SUFFIXES, tag_stream
from senseval.models.model import Model, load_model
from senseval.models.tagged import OUTPUT_FORMATS, Tagged, format_by_suffix
from senseval.runs.output_folders import require_free
from senseval.tasks.file_format import FileFormat
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import UsageError, log, one_of
from senseval.tasks.util.files import StrPath, replacing

STANDARD_STREAM = "-"
_FILE_NAME = re.compile(rf"\S+(?:{'|'.join(map(re.escape, (*TABLE_SUFFIXES, '.txt', '.xml', '.gz')))})")


def tag(
    model: Model | StrPath,
    file: Any,
    out: StrPath | None = None,
    *,
    format: str | None = None,
    paragraphs: bool | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    force: bool = False,
    jobs: int | None = None,
) -> pandas.DataFrame | None:
    """As `Model.tag`, but a string may name a file, as on the command line.

    With `out`, the rows go to that file and are not returned; `-` is standard input or output.
    """
    chosen = None if format is None else one_of("format", format, OUTPUT_FORMATS)
    if out is not None and out != STANDARD_STREAM:
        require_free(Path(out), force)
    opened = model if isinstance(model, Model) else load_model(model)
    # Unlike Path's, this `exists` takes a text of any length.
    if isinstance(file, str) and (_FILE_NAME.fullmatch(file) or exists(file)):  # noqa: PTH110
        file = Path(file)
    if out is None:
        return opened.tag(file, encoding=encoding, columns=columns, paragraphs=paragraphs, jobs=jobs)
    settings = ReadSettings.of(encoding, columns, opened.tagger.lexicon.language)
    tagged = _tagged(opened, file, settings, paragraphs, jobs)
    if out == STANDARD_STREAM:
        _print(tagged, chosen or tagged.format)
        return None
    named = format_by_suffix(Path(out))
    if named is FileFormat.ANSWERS and tagged.answers is None:  # Text has no answer file.
        named = None
    # The rows wait in a file with no name, of which nothing stays if we are killed.
    with replacing(Path(out)) as scratch, TemporaryFile(dir=scratch.parent) as waiting:
        tagged.write(waiting, chosen or named or tagged.format)
        waiting.seek(0)
        with scratch.open("wb") as stream:
            shutil.copyfileobj(waiting, stream)
    log.info("wrote %s", out)
    return None


def _print(tagged: Tagged, format: FileFormat) -> None:
    if hasattr(sys.stdout, "buffer"):
        tagged.write(sys.stdout.buffer, format)
    else:  # A notebook's output takes only text.
        tagged.write(buffer := io.BytesIO(), format)
        sys.stdout.write(buffer.getvalue().decode(errors="replace"))


def _tagged(model: Model, file: Any, settings: ReadSettings, paragraphs: bool | None, jobs: int | None) -> Tagged:
    if hasattr(file, "itertuples"):
        raise UsageError("a frame is tagged into a frame; leave `out` away, and save the result with pandas")
    if isinstance(file, str) and file == STANDARD_STREAM:
        return tag_stream(model.tagger.on_cores(jobs), sys.stdin.buffer, Path("standard input"), settings, paragraphs)
    return model.tagged(file, settings, paragraphs, jobs)
