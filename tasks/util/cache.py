"""The per-user cache. Derived values are stored under a hash of all that shaped them."""

import os
import pickle
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import cast

lazy import numpy
lazy import scipy
lazy from platformdirs import user_cache_path

from senseval.tasks.util.errors import UsageError, log
from senseval.tasks.util.files import bulk_allocation, digest, replacing, sha256

DEFAULT_LIMIT_MB = 1000
SECTIONS = {
    "downloads": "pinned task files",
    "nltk": "NLTK's corpora",
    "derived": "parsed corpora, annotation and features",
    "vectors": "encoder vectors",
    "replies": "language models' replies",
}


def cache_root() -> Path:
    if moved := os.environ.get("SENSEVAL_CACHE"):
        return Path(moved).expanduser().absolute()

    return user_cache_path("senseval")


@cache
def source_version(package: Path = Path(__file__).parents[1]) -> str:
    """A hash of a package's source, so that no edit or upgrade can meet a stale entry."""
    sources = [sha256(path.read_bytes()) for path in sorted(package.rglob("*.py"))]
    return digest(sources, numpy.__version__, scipy.__version__)


def load(path: Path) -> object | None:
    """A stored value, or None if it is absent or unreadable."""
    try:
        with path.open("rb") as stream, bulk_allocation():
            return cast(object, pickle.load(stream))
    except Exception:  # Unpickling a damaged entry can raise anything; the value is then made again.
        return None


def store(path: Path, value: object) -> None:
    with replacing(path) as scratch, scratch.open("wb") as stream:
        pickle.dump(value, stream, protocol=5)


def store_if_possible(path: Path, value: object) -> None:
    """The cache only saves time, so a run goes on if it is full or read-only."""
    try:
        store(path, value)
    except OSError as error:
        _warn_once(cache_root(), error.strerror)


@cache
def _warn_once(root: Path, cause: str | None) -> None:
    log.warning("the cache at %s cannot be written (%s), so runs are slower; SENSEVAL_CACHE moves it", root, cause)


def cached[T](kind: str, inputs: tuple[object, ...], build: Callable[[], T]) -> T:
    path = cache_root() / "derived" / f"{kind}-{digest(source_version(), inputs)[:32]}.pickle"
    if (stored := load(path)) is not None:
        with suppress(OSError):
            os.utime(path)  # Many systems do not record when a file was read.
        return cast(T, stored)
    with bulk_allocation():
        value = build()
    store_if_possible(path, value)
    _evict(path.parent, derived_limit())
    return value


def derived_limit() -> int:
    """In bytes. The other sections are never evicted: they cost a download, hours of encoding, or money."""
    given = os.environ.get("SENSEVAL_CACHE_LIMIT") or str(DEFAULT_LIMIT_MB)
    if not given.strip().isdecimal():
        raise UsageError(f"SENSEVAL_CACHE_LIMIT is a whole number of megabytes, such as 2000, not {given!r}")
    return int(given) * 1_000_000


def _evict(folder: Path, limit: int) -> None:
    """Keep the most recently used files that fit. Another run may be doing the same, or the cache be read-only."""
    files = []
    for path in folder.glob("[!.]*.pickle"):  # A hidden file is one that another run is still writing.
        with suppress(OSError):
            files.append((path.stat(), path))
    for status, path in sorted(files, key=lambda pair: -pair[0].st_mtime_ns):
        limit -= status.st_size
        if limit < 0:
            with suppress(OSError):
                path.unlink()


def section_size(section: str) -> tuple[int, int]:
    """The number of files and of bytes in one section of the cache."""
    sizes = [path.stat().st_size for path in (cache_root() / section).rglob("*") if path.is_file()]
    return len(sizes), sum(sizes)


def clear(section: str) -> None:
    if (cache_root() / section).exists():
        shutil.rmtree(cache_root() / section)
