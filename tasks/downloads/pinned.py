"""Pinned files: fetched once, from GitHub or a mirror, and checked against their hashes on every use."""

import csv
import os
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlparse
lazy import zipfile

lazy import requests
lazy from urllib3.util import Retry

from senseval.tasks.util.cache import cache_root
from senseval.tasks.util.errors import DataError, bad_file, log
from senseval.tasks.util.files import read_bytes, replacing, sha256

ORIGIN = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 60
_RETRIES = 4
_LONGEST_PAUSE_SECONDS = 60
_BUSY = (408, 429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Pinned:
    path: str
    """Owner, repository, commit and path, below the origin."""
    sha256: str
    size: int
    encoding: str | None = None
    """For a file that is not in UTF-8, and declares no encoding or a false one."""
    member: str = ""
    """The file that is wanted, if this one is a ZIP archive."""
    corrections: tuple[tuple[str, str], ...] = ()
    """Regular expressions with their replacements, for faults that this file alone has."""

    @property
    def location(self) -> Path:
        return cache_root() / "downloads" / self.sha256[:16] / Path(self.path).name

    def fetch(self) -> Path:
        if self.location.is_file():
            if sha256(self.location.read_bytes()) == self.sha256:
                return self.location
            log.warning("%s was truncated or altered in the cache; fetching it again", self.location)
        with replacing(self.location) as scratch:
            source = self._copy_to(scratch)
            data = scratch.read_bytes()
            if sha256(data) != self.sha256:
                fault = "truncated" if len(data) < self.size else "altered"
                raise DataError(
                    f"{source} is {fault}: it has {len(data):,} bytes with SHA-256 {sha256(data)[:12]}..., "
                    f"and should have {self.size:,} with {self.sha256[:12]}..."
                )
        return self.location

    def prepared(self) -> Path:
        """The file as it is to be read: unpacked and corrected. The download itself stays as it is."""
        fetched = self.fetch()
        if not self.member and not self.corrections:
            return fetched
        data = _unzipped(fetched, self.member) if self.member else read_bytes(fetched)
        for pattern, replacement in self.corrections:
            data, count = re.subn(pattern.encode(), replacement.encode(), data)
            if not count:
                raise bad_file(fetched, None, f"the correction {pattern!r} matches nothing")
        path = fetched.parent / sha256(data)[:16] / Path(self.member or self.path).name
        if not path.is_file() or path.read_bytes() != data:
            with replacing(path) as scratch:
                scratch.write_bytes(data)
        return path

    def _copy_to(self, target: Path) -> str:
        base = os.environ.get("SENSEVAL_MIRROR") or ORIGIN
        remote = urlparse(base).scheme in ("http", "https")
        source = f"{base.rstrip('/')}/{quote(self.path)}" if remote else str(Path(base).expanduser() / self.path)
        try:
            if remote:
                log.info("downloading %s (%.1f MB)", Path(self.path).name, self.size / 1e6)
            data = _download(source) if remote else Path(source).read_bytes()
        except OSError as error:  # The errors of requests are OSErrors too.
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"HTTP status {status}" if status else error.strerror or type(error).__name__
            raise DataError(
                f"could not fetch {source} ({cause}). SENSEVAL_MIRROR can name a folder or a URL that holds "
                "the files; `senseval run demo` works offline"
            ) from None
        target.write_bytes(data)
        return source


@cache
def catalogue_files() -> dict[str, Pinned]:
    """The catalogue's files, by names such as `unified-all/key`."""
    with (Path(__file__).parent / "files.tsv").open(encoding="utf-8") as stream:
        rows = csv.DictReader(stream, delimiter="\t")
        return {row["name"]: Pinned(row["path"], row["sha256"], int(row["bytes"])) for row in rows}


def csi_file() -> Pinned:
    """The Coarse Sense Inventory, which belongs to no one task."""
    return replace(catalogue_files()["csi/coarse-senses"], member="csi_data/wn_synset2csi.txt")


def babelnet_map() -> Pinned:
    """From BabelNet's ids to WordNet's synsets. It serves every inventory of such ids."""
    return catalogue_files()["multilingual/babelnet-to-wordnet"]


def _unzipped(archive: Path, member: str) -> bytes:
    try:
        with zipfile.ZipFile(archive) as files:
            return files.read(member)
    except KeyError, zipfile.BadZipFile:
        raise bad_file(archive, None, f"this is no ZIP archive that holds {member}") from None


def _download(url: str) -> bytes:
    """GitHub limits anonymous requests, so a busy server or a cut connection gets further tries."""
    retry = Retry(
        _RETRIES,
        backoff_factor=0.5,
        status_forcelist=_BUSY,
        raise_on_status=False,
        retry_after_max=_LONGEST_PAUSE_SECONDS,
    )
    with requests.Session() as session:
        session.mount(url, requests.adapters.HTTPAdapter(max_retries=retry))
        try:
            response = session.get(url, timeout=_TIMEOUT_SECONDS)
        except requests.exceptions.ChunkedEncodingError:  # urllib3 does not try again once the body has begun.
            response = session.get(url, timeout=_TIMEOUT_SECONDS)
    response.raise_for_status()
    return response.content
