"""Reading users' files within the stated limits, and writing ours atomically."""

import gc
import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from senseval.tasks.util.errors import bad_file

StrPath = str | os.PathLike[str]

MAX_FILE_BYTES = 2 << 30
MAX_EXPANSION = 500
MAX_LINE_LENGTH = 1_000_000
MAX_NESTING = 100

_BLOCK = 1 << 24
_ARCHIVES = {b"PK\x03\x04": "a zip archive or an Excel workbook", b"\xd0\xcf\x11\xe0": "an Office document"}


def read_bytes(path: StrPath) -> bytes:
    """A file's content, unzipped if it is gzipped."""
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise bad_file(path, None, f"the file is over the limit of {MAX_FILE_BYTES >> 30} GiB")
        data = Path(path).read_bytes()
    except OSError as error:
        raise bad_file(path, None, f"cannot be read ({error.strerror})") from None
    if kind := _ARCHIVES.get(data[:4]):
        raise bad_file(path, None, f"this is {kind}; unpack it, or save it as CSV UTF-8")
    return _gunzip(data, path) if data[:2] == b"\x1f\x8b" else data


def _gunzip(data: bytes, path: StrPath) -> bytes:
    import gzip
    import io
    import zlib

    limit = min(MAX_FILE_BYTES, max(4 * _BLOCK, MAX_EXPANSION * len(data)))
    unzipped = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            while block := stream.read(_BLOCK):
                unzipped.write(block)
                if unzipped.tell() > limit:
                    raise bad_file(path, None, f"the file unzips to over its limit of {limit >> 20:,} MiB")
    except (OSError, EOFError, zlib.error) as error:
        raise bad_file(path, None, f"the gzip file is cut off or damaged ({error})") from None
    return unzipped.getvalue()


def decode(data: bytes, path: StrPath, encoding: str | None = None, errors: str = "strict") -> str:
    """Unicode text (or text in a stated encoding), with Unix line ends."""
    try:
        text = data.decode(encoding or json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"byte 0x{error.object[error.start]:02x} is not {error.encoding}; save the file as UTF-8"
        raise bad_file(path, line, cause) from None
    except (LookupError, ValueError):
        raise bad_file(path, 1, f"unknown encoding {encoding!r}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_lines(path: StrPath, errors: str = "strict") -> str:
    """The text of a file whose format is made of lines."""
    text = decode(read_bytes(path), path, errors=errors)
    check_line_length(text, path)
    return text


def check_line_length(text: str, path: StrPath) -> None:
    start = 0
    while start + MAX_LINE_LENGTH < len(text):
        end = text.rfind("\n", start, start + MAX_LINE_LENGTH + 1)
        if end < 0:
            cause = f"the line is over the limit of {MAX_LINE_LENGTH:,} characters"
            raise bad_file(path, line_at(text, start), cause)
        start = end + 1


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def digest(*parts: object) -> str:
    """A stable hash of values whose repr is stable."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


def sha256(data: bytes | str) -> str:
    raw = data if isinstance(data, bytes) else data.encode(errors="backslashreplace")
    return hashlib.sha256(raw).hexdigest()


def slug(name: str) -> str:
    """A name that is safe as a file name on every platform."""
    return re.sub(r"[^a-z0-9_.]+", "-", name.lower()).strip("-.")[:80] or "unnamed"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only if the block finishes."""
    import shutil

    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.urandom(6).hex()}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def bulk_allocation() -> Iterator[None]:
    """Pause the cycle collector, which would rescan millions of new, acyclic objects many times."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
