"""A folder or ZIP of submissions, as a learning platform gives it: which of its files are answers, and whose."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from senseval.answer_file import AnswerFile
from senseval.tasks.definition import Task
from senseval.tasks.util.errors import DataError, bad_file
from senseval.tasks.util.files import decode, files_below, is_clutter, read_bytes, sha256, unzipped_limit

MOST_MEMBERS = 20_000
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".xml")
_LINES = ("", ".txt", ".key", ".ans", ".answers", ".out")
_START_BYTES = 20_000


@dataclass(frozen=True)
class Uploads:
    files: list[AnswerFile]
    participants: list[str]
    """The folders and ZIPs at its top."""
    unreadable: dict[str, str]
    """The ZIPs within it that could not be opened, each with the cause."""

    @staticmethod
    def of(given: AnswerFile) -> Uploads:
        """Files count at any depth. Of a run folder among them, only the answers do."""
        unreadable: dict[str, str] = {}
        if given.path.is_dir():
            places = {path.relative_to(given.path).as_posix(): path for path in files_below(given.path)}
            found = [replace(given, path=path, place=place) for place, path in places.items()]
            folders = [path.name for path in sorted(given.path.iterdir()) if path.is_dir()]
        else:
            found, folders = [given], []
        files = []
        for file in found:
            if not is_zip(file.path):
                files.append(file)
                continue
            try:
                files += _Unzipper(unreadable, folders).members(file)
            except DataError as error:
                if file is given:
                    raise
                unreadable[file.place] = str(error)
        if not files and not unreadable:
            raise bad_file(given.path, None, "this holds no submission")
        runs = [file.path.parent for file in files if file.path.name == "manifest.json"]
        kept = [
            one for one in files if one.path.parent.name == "answers" or not any(map(one.path.is_relative_to, runs))
        ]
        return Uploads(kept, _participants([file.place for file in files], folders), unreadable)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _participants(places: list[str], folders: list[str]) -> list[str]:
    """A platform may put all of them into one folder of its own."""
    paths = [PurePosixPath(place).parent.parts for place in places] + [PurePosixPath(one).parts for one in folders]
    depth = 2 if len({parts[:1] for parts in paths}) == 1 and any(len(parts) > 1 for parts in paths) else 1
    names = ("/".join(parts[:depth]) for parts in paths if len(parts) >= depth)
    return [name for name in dict.fromkeys(names) if not is_clutter(PurePosixPath(name))]


@dataclass
class _Unzipper:
    """One limit holds for a ZIP and those within it together."""

    unreadable: dict[str, str]
    folders: list[str]
    bytes_left: int = 0
    members_left: int = MOST_MEMBERS

    def members(self, file: AnswerFile) -> list[AnswerFile]:
        data = file.read_bytes()
        self.bytes_left = unzipped_limit(data)
        files = []
        for member in list(self._within(file, data)):
            if not is_zip(member.path):
                files.append(member)
                continue
            try:
                files += list(self._within(member, member.zipped or b""))
            except DataError as error:
                self.unreadable[member.place] = str(error)
        return files

    def _within(self, file: AnswerFile, data: bytes) -> Iterator[AnswerFile]:
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
            size = sum(member.file_size for member in archive.infolist())
            if size > self.bytes_left or len(archive.infolist()) > self.members_left:
                limit = f"{self.bytes_left >> 20:,} MiB and {self.members_left:,} files"
                raise bad_file(file.path, None, f"this unzips to over its limit of {limit}")
            self.bytes_left -= size
            self.members_left -= len(archive.infolist())
            for member in archive.infolist():
                parts = [part for part in member.filename.replace("\\", "/").split("/") if part not in ("", ".", "..")]
                place = "/".join(filter(None, [file.place, *parts]))
                if member.is_dir():
                    self.folders.append(place)
                elif parts and not is_clutter(PurePosixPath(*parts)):
                    with archive.open(member) as stream:  # Its stated size is all that is read.
                        content = stream.read(member.file_size)
                    yield replace(file, path=file.path.joinpath(*parts), place=place, zipped=content)
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError) as error:
            raise bad_file(file.path, None, f"this ZIP cannot be opened ({error})") from None


def released_hashes(task: Task) -> set[str]:
    """Those of the files that the participants were given, if the task is a release."""
    if not isinstance(task.test, Path) or not (task.test.parent / "sample-submission.csv").is_file():
        return set()
    given = [task.test, task.train, task.train_key, task.dictionary, task.sensemap]
    beside = [*task.test.parent.glob("dev*"), task.test.parent / "sample-submission.csv"]
    return {sha256(read_bytes(path)) for path in (*given, *beside) if isinstance(path, Path) and path.is_file()}


def is_meant_as_answers(file: AnswerFile) -> bool:
    """Of a file that could not be scored: whether it is a table, or has lines that start with something like ids."""
    suffix = Path(file.path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _LINES:
        return suffix in _TABLES
    try:
        text = decode(file.read_bytes()[:_START_BYTES], file.path, errors="replace")
    except DataError:
        return True
    rows = [fields for line in text.split("\n") if (fields := line.replace(",", " ").split())]
    with_ids = sum(len(fields) > 1 and any(map(str.isdigit, "".join(fields[:2]))) for fields in rows)
    return 2 * with_ids >= len(rows)
