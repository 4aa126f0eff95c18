"""Output folders. One appears whole or not at all, and never replaces earlier work."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from os import W_OK, access, urandom
from pathlib import Path

from senseval.tasks.util.errors import UsageError
from senseval.tasks.util.files import scratch_folder

RUNS = Path("results") / "runs"


@dataclass
class Folder:
    scratch: Path
    path: Path
    """Where the folder ended up; final once the block has ended."""


def stamped(parent: Path = RUNS) -> Path:
    """The suffix keeps apart runs that start in the same second."""
    return parent / f"{time.strftime('%Y%m%d-%H%M%S')}-{urandom(2).hex()}"


def check_usable(out: Path) -> None:
    """Refuse an impossible folder before the work starts."""
    existing = next(path for path in (out.absolute(), *out.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise UsageError(f"{existing} is a file, so {out} cannot be the output folder")
    try:
        tempfile.TemporaryFile(dir=existing).close()  # Permissions alone do not show a read-only disk.
    except OSError as error:
        raise UsageError(
            f"{out} cannot be the output folder, since {existing} cannot be written ({error.strerror})"
        ) from None


def check_publishable(out: Path) -> None:
    """Whoever puts the folder on the web would put all that is in it there."""
    check_usable(out)
    if secret := next((path for name in ("key.txt", "manifest.json") for path in out.rglob(name)), None):
        raise UsageError(f"{out} holds {secret}, which must not be published; give an empty folder")


@contextmanager
def new_folder(out: Path) -> Iterator[Folder]:
    """`out` itself if it is absent or empty; otherwise a new, dated folder inside it."""
    check_usable(out)
    wanted = stamped(out) if out.is_dir() and not _can_be_replaced(out) else out
    with scratch_folder(wanted.absolute().parent) as scratch:
        folder = Folder(scratch, wanted)
        yield folder
        for number in count(2):
            try:
                # Neither call can replace a folder that has files, so two runs at once both survive.
                if folder.path.is_dir():
                    folder.path.rmdir()
                folder.scratch.rename(folder.path)
                break
            except OSError:
                if not folder.path.exists() or number > 1000:
                    raise
                folder.path = wanted.with_name(f"{wanted.name}-{number}")


def _can_be_replaced(folder: Path) -> bool:
    """A new folder takes an empty one's place by renaming, which some folders do not allow."""
    if any(folder.iterdir()) or folder.is_symlink() or folder.is_mount() or folder.samefile(Path.cwd()):
        return False
    return access(folder.absolute().parent, W_OK)


def require_free(path: Path, force: bool) -> None:
    """For an output that is one file."""
    if path.exists() and not force:
        raise UsageError(f"{path} exists; --force replaces it")
    check_usable(path.parent)
