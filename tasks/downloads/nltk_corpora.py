"""NLTK's corpora, copied into the cache from the first source that has them.

The copies are private, so results do not depend on the source or on later changes to it. Each has a
manifest of its files' hashes, which shows a file that has since been cut off or altered.
"""

import json
import os
import shutil
import subprocess
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from io import StringIO
from pathlib import Path
lazy import socket

lazy import nltk.data
lazy from nltk.downloader import Downloader

from senseval.tasks.util.cache import cache_root
from senseval.tasks.util.errors import DataError, log
from senseval.tasks.util.files import digest, replacing, sha256
from senseval.tasks.util.progress import elapsed_time, progress

CORPORA = {
    "wordnet": "index.sense",
    "semcor": "brownv/tagfiles/br-a03.xml",
    "senseval": "serve.pos",
    "conll2000": "train.txt",
    "conll2007": "eus.train",
}
"""The corpora in use, each with a file that it must hold."""
OTHER_WORDNETS = {
    "wordnet31": "WordNet 3.1",
    "wordnet2021": "Open English WordNet 2021",
    "english_wordnet": "Open English WordNet",
}
"""These are fetched only for a task that asks for one."""

_MANIFEST = "manifest.json"
_DOWNLOAD_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class NltkFiles:
    corpus: str
    pattern: str


SEMCOR = NltkFiles("semcor", "*.xml")


class _Unavailable(Exception):
    """Why one source could not serve."""


def is_installed(name: str) -> bool:
    return (_folder(name) / _MANIFEST).is_file()


def ensure(names: Iterable[str]) -> None:
    wanted = list(names)
    causes = []
    for source in (_from_nltk_folders, _from_downloader, _from_conda):
        if missing := [name for name in wanted if not is_installed(name)]:
            try:
                source(missing)
            except _Unavailable as error:  # This is of no interest if a later source works.
                causes.append(" ".join(str(error).split()))
    if missing := [name for name in wanted if not is_installed(name)]:
        why = f" ({'; '.join(causes)})" if causes else ""
        raise DataError(
            f"could not get NLTK's corpora {', '.join(missing)}{why}. On a machine with a network, run "
            f"`python -m nltk.downloader {' '.join(missing)}`, and copy the result to "
            f"{Path.home() / 'nltk_data' / 'corpora'} (or name its folder in NLTK_DATA). "
            "Behind a proxy that you trust, NLTK 3.10 downloads only if NLTK_ALLOW_PROXIED_URLOPEN=1 is set. "
            "`senseval run demo` works offline"
        )


def read(name: str, file: str) -> bytes:
    """One file of a corpus, checked against the manifest."""
    return _checked(_folder(name) / file, _manifest(name).get(file))


def files(name: str, pattern: str) -> list[Path]:
    """The checked paths of a corpus's files that match a glob."""
    chosen = hashes(name, pattern)
    for path, expected in chosen.items():
        _checked(path, expected)
    return list(chosen)


def hashes(name: str, pattern: str) -> dict[Path, str]:
    """The same files, unread, with the hashes that they should have."""
    folder = _folder(name)
    return {folder / file: expected for file, expected in _manifest(name).items() if fnmatch(file, pattern)}


def show_to_nltk(name: str) -> Path:
    """Let `nltk.corpus` find our copy, after any of the user's own. It looks only in folders called `corpora`."""
    ensure([name])
    folder = cache_root() / "nltk" / "corpora" / name
    if not folder.is_dir():
        with replacing(folder) as scratch:
            shutil.copytree(_folder(name), scratch)
            for path in (scratch, *scratch.rglob("*")):  # NLTK reads nothing that others could have written.
                path.chmod(0o755 if path.is_dir() else 0o644)
    for parent in folder.parents[:2]:
        with suppress(OSError):
            parent.chmod(0o755)
    if str(folder.parents[1]) not in nltk.data.path:
        nltk.data.path.append(str(folder.parents[1]))
    return folder


def _checked(path: Path, expected: str | None) -> bytes:
    if not path.is_file() or sha256(data := path.read_bytes()) != expected:
        raise DataError(f"{path} is missing, truncated or altered; run `senseval data clear nltk` and try again")
    return data


def fingerprint(name: str) -> str:
    return digest(_manifest(name))


def _folder(name: str) -> Path:
    return cache_root() / "nltk" / name


def _manifest(name: str) -> dict[str, str]:
    ensure([name])
    if _is_other_wordnet(_folder(name), name):
        raise DataError(f"{_folder(name)} is not WordNet 3.0; run `senseval data clear nltk` and try again")
    try:
        return dict(json.loads((_folder(name) / _MANIFEST).read_bytes()))
    except ValueError:
        raise DataError(f"{_folder(name)} is damaged; run `senseval data clear nltk` and try again") from None


def _install_from(corpora: Path, name: str) -> None:
    """Copy a corpus from a `corpora` folder, if it is there as a folder or a zip file."""
    archive = corpora / f"{name}.zip"
    if (corpora / name / CORPORA.get(name, "index.sense")).is_file():
        _install(corpora / name, name)
    elif archive.is_file():
        with tempfile.TemporaryDirectory() as unpacked:
            try:
                shutil.unpack_archive(archive, unpacked)
            except shutil.ReadError, zipfile.BadZipFile:
                log.warning("%s is cut off or damaged, and is passed over", archive)
            else:
                _install_from(Path(unpacked), name)


def _is_other_wordnet(folder: Path, name: str) -> bool:
    """Users put other versions in NLTK's folder. Each data file's licence says which one it is."""
    licence = folder / "data.adv"
    return name == "wordnet" and not (licence.is_file() and b"WordNet 3.0 " in licence.read_bytes()[:4000])


def _install(source: Path, name: str) -> None:
    if _is_other_wordnet(source, name):
        log.warning("%s is not WordNet 3.0, and is passed over", source)
        return
    try:
        with replacing(_folder(name)) as scratch:
            shutil.copytree(source, scratch, copy_function=shutil.copyfile)
            paths = sorted(path for path in scratch.rglob("*") if path.is_file())
            for folder in {path.parent for path in paths} | {scratch}:
                folder.chmod(0o755)
            hashes = {path.relative_to(scratch).as_posix(): sha256(path.read_bytes()) for path in paths}
            (scratch / _MANIFEST).write_text(json.dumps(hashes))
    except OSError:
        if not is_installed(name):  # Otherwise another run got there first.
            raise


def _from_nltk_folders(names: list[str]) -> None:
    for folder in [*os.environ.get("NLTK_DATA", "").split(os.pathsep), *nltk.data.path]:
        for name in names:
            if folder and not is_installed(name):
                _install_from(Path(folder) / "corpora", name)


def _in_scratch_folder(names: Iterable[str], fill: Callable[[Path], Path | None]) -> None:
    cache_root().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_root(), prefix=".fetch-") as scratch:
        if corpora := fill(Path(scratch)):
            for name in names:
                if not is_installed(name):
                    _install_from(corpora, name)


def _from_downloader(names: list[str]) -> None:
    failures: list[Exception] = []

    def download(scratch: Path) -> Path:
        downloader = Downloader()
        for name in progress(names, "downloading", "corpora"):
            try:
                with warnings.catch_warnings(action="ignore"):
                    downloader.download(name, str(scratch), quiet=True, raise_on_error=True, print_error_to=StringIO())
            except (OSError, ValueError, SyntaxError) as error:
                failures.append(error)  # The corpora that came before it are still installed.
                break
        return scratch / "corpora"

    log.info("downloading NLTK's corpora: %s", ", ".join(names))
    # The downloader takes no time limit, and a firewall that drops packets would hold it for minutes.
    previous = socket.getdefaulttimeout()
    socket.setdefaulttimeout(_DOWNLOAD_TIMEOUT_SECONDS)
    try:
        _in_scratch_folder(names, download)
    finally:
        socket.setdefaulttimeout(previous)
    if failures:
        raise _Unavailable(f"NLTK's downloader: {failures[0]}")


def _from_conda(names: list[str]) -> None:
    program = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)

    def create(scratch: Path) -> Path | None:
        log.warning("fetching conda-forge's nltk_data with %s: about 500 MB and a minute or two, once", program)
        command = [str(program), "create", "--yes", "--quiet", "--prefix", str(scratch / "env"), "--no-deps"]
        private = {"CONDA_PKGS_DIRS": str(scratch / "packages"), "MAMBA_ROOT_PREFIX": str(scratch / "root")}
        with elapsed_time("fetching"):
            done = subprocess.run(
                [*command, "--override-channels", "--channel", "conda-forge", "nltk_data"],
                env=os.environ | private | {"CONDA_REGISTER_ENVS": "false"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )
        if done.returncode:
            raise _Unavailable(f"{Path(str(program)).name}: {done.stderr.strip()[-300:]}")
        return next(scratch.glob("env/**/nltk_data/corpora"), None)

    if program:
        # The package holds every corpus, so all that any task needs are kept from the one download.
        _in_scratch_folder([*CORPORA, *OTHER_WORDNETS], create)
