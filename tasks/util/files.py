"""Reading users' files within the stated limits, and writing ours atomically."""

import codecs
import gc
import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import IO, cast
lazy import gzip
lazy import io
lazy import shutil
lazy import zlib

from senseval.tasks.util.errors import DataError, bad_file

StrPath = str | os.PathLike[str]

MAX_FILE_BYTES = 2 << 30
MAX_EXPANSION = 500
MAX_LINE_LENGTH = 1_000_000
MAX_NESTING = 100

_BLOCK = 1 << 24
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")
_LONGEST_NAME_BYTES = 80
_CLUTTER = re.compile(r"~\$.*|.*~|desktop\.ini|thumbs\.db", re.IGNORECASE)


def read_bytes(path: StrPath) -> bytes:
    """A file's content, unzipped if it is gzipped."""
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise bad_file(path, None, f"the file is over the limit of {MAX_FILE_BYTES >> 30} GiB")
        data = Path(path).read_bytes()
    except OSError as error:
        raise bad_file(path, None, f"cannot be read ({error.strerror})") from None
    return gunzipped(data, path)


def gunzipped(data: bytes, path: StrPath) -> bytes:
    return _gunzip(data, path) if data[:2] == b"\x1f\x8b" else data


def opened(path: Path) -> IO[bytes]:
    """A file to be read bit by bit, so with no limit on its size. It is unzipped if its name says so."""
    try:
        return cast(IO[bytes], gzip.open(path)) if path.suffix == ".gz" else path.open("rb")
    except OSError as error:
        raise bad_file(path, None, f"cannot be read ({error.strerror})") from None


def files_below(folder: Path) -> list[Path]:
    """At any depth, less what editors and file managers leave behind."""
    return [path for path in sorted(folder.rglob("*")) if path.is_file() and not is_clutter(path.relative_to(folder))]


def is_clutter(path: PurePath) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts) or bool(_CLUTTER.fullmatch(path.name))


def unzipped_limit(zipped: bytes) -> int:
    return min(MAX_FILE_BYTES, max(4 * _BLOCK, MAX_EXPANSION * len(zipped)))


def _gunzip(data: bytes, path: StrPath) -> bytes:
    limit = unzipped_limit(data)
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


def stated_encoding(data: bytes, encoding: str | None = None) -> str:
    """The encoding that a byte-order mark states; or else the one given; or else UTF-8."""
    marked = json.detect_encoding(data)
    if marked != "utf-8" or encoding is None:
        return marked
    return codecs.lookup(encoding).name


def decode(data: bytes, path: StrPath, encoding: str | None = None, errors: str = "strict") -> str:
    """A file's text, with Unix line ends."""
    try:
        name = stated_encoding(data, encoding)
        # As in browsers: files that say Latin-1 hold Windows-1252 dashes and quotes.
        text = data.decode("cp1252", "replace") if name == "iso8859-1" else data.decode(name, errors)
    except UnicodeDecodeError as error:
        raise undecodable(path, data.count(b"\n", 0, error.start) + 1, error.object[error.start], name) from None
    except LookupError, ValueError:
        raise bad_file(path, 1, f"unknown encoding {encoding!r}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def undecodable(path: StrPath, line: int, byte: int, encoding: str) -> DataError:
    advice = "name the file's encoding, as in --encoding cp1252 (Excel's CSV on Windows), or save it as UTF-8"
    return bad_file(path, line, f"byte 0x{byte:02x} is not {encoding}; {advice}")


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def read_lines(path: StrPath) -> str:
    """The text of a Unicode file whose format is made of lines."""
    text = decode(read_bytes(path), path)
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
    safe = re.sub(r"[^\w.]+", "-", normalised(name).lower()).strip("-.")
    safe = safe.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore").rstrip(".")
    return f"_{safe}" if _WINDOWS_DEVICE.match(safe) else safe or "unnamed"


def normalised(text: str) -> str:
    """One spelling for text that looks the same: macOS and PDFs write `é` as two characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.urandom(6).hex()}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.filename in (None, str(scratch)):  # A full disk names no file, and the scratch name means nothing.
            error.filename = str(path)
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder, on the disk where its content is to end up. What is left in it is deleted."""
    scratch = parent / f".partial-{os.urandom(6).hex()}"
    scratch.mkdir(parents=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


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


def rarely_collect() -> None:
    """For our own processes. They make millions of long-lived objects and few cycles, which need few scans."""
    gc.set_threshold(1_000_000)
