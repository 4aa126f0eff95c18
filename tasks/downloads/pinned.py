"""Pinned files: fetched once, from GitHub or a mirror, and checked against their hashes on every use."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlparse

from senseval.tasks.util.cache import cache_root
from senseval.tasks.util.errors import DataError, log
from senseval.tasks.util.files import replacing, sha256

ORIGIN = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Pinned:
    path: str
    """Owner, repository, commit and path, below the origin."""
    sha256: str
    size: int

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

    def _copy_to(self, target: Path) -> str:
        base = os.environ.get("SENSEVAL_MIRROR") or ORIGIN
        remote = urlparse(base).scheme in ("http", "https")
        source = f"{base.rstrip('/')}/{quote(self.path)}" if remote else str(Path(base).expanduser() / self.path)
        try:
            if remote:
                import pooch

                log.info("downloading %s (%.1f MB)", Path(self.path).name, self.size / 1e6)
                download = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_TIMEOUT_SECONDS)
                download(source, str(target), None)
            else:
                shutil.copyfile(source, target)
        except OSError as error:  # The errors of requests are OSErrors too.
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"HTTP status {status}" if status else error.strerror or type(error).__name__
            raise DataError(
                f"could not fetch {source} ({cause}). SENSEVAL_MIRROR can name a folder or a URL that holds "
                "the files; `senseval run demo` works offline"
            ) from None
        return source
