"""`senseval.release`: a shared task of your own, in a public part and a private one."""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from senseval.api.arguments import TaskLike, choose_tasks, task_or_corpus
from senseval.releases.contents import Contents
from senseval.releases.partition import divide
from senseval.runs.output_folders import check_usable
from senseval.tasks.definition import Data, File, Task
from senseval.tasks.loading import load
from senseval.tasks.util.errors import DataError, UsageError, counted, log
from senseval.tasks.util.files import StrPath, scratch_folder, write_text

_GUESSABLE = 10**12
_PARTS = ("private", "public")


class Release(NamedTuple):
    """The two task files."""

    public: Path
    private: Path


def release(
    task: TaskLike | Data | None = None,
    *,
    out: StrPath,
    test_size: float | None = None,
    dev_size: float = 0.0,
    seed: int | None = None,
    train: Data | None = None,
    train_key: File | Sequence[File] | None = None,
    test: Data | None = None,
    key: File | None = None,
    sensemap: File | None = None,
    dictionary: File | None = None,
    language: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Release:
    """Write `out/public` and `out/private` from a task or a labelled corpus. Nothing public tells a test label.

    With no seed, a fresh secret is drawn, and is kept in `private/secret.txt`. As the seed, it repeats the release.
    """
    folder = Path(out)
    for part in _PARTS:
        if (folder / part).exists():
            raise UsageError(f"{folder / part} exists, and an earlier release is never replaced; give another --out")
    check_usable(folder)
    task, train = task_or_corpus(task, train)
    if task is None and train is None and test is None:
        raise UsageError("name the task or the corpus to release")
    files = {
        "train": train,
        "train_key": train_key,
        "test": test,
        "key": key,
        "sensemap": sensemap,
        "dictionary": dictionary,
    }
    (chosen,) = choose_tasks(task, language=language, encoding=encoding, columns=columns, **files)
    if seed is None:
        seed = secrets.randbits(128)
    elif abs(seed) < _GUESSABLE:
        log.warning("anyone who has the corpus can guess this seed, and rebuild the key; with none, a secret is drawn")
    loaded = load(chosen)
    chosen.read_settings.require_columns(loaded.header)
    contents = Contents(loaded, divide(loaded, seed, test_size, dev_size), seed)
    with scratch_folder(folder) as scratch:
        for name, text in contents.files.items():
            write_text(scratch / name, text)
        _check_nothing_is_lost(contents, Task.read(scratch / "private" / "task.toml"))
        for part in _PARTS:
            (scratch / part).rename(folder / part)
    sizes = counted(len(contents.train), "training instance"), counted(len(contents.test), "test instance")
    log.info("%s and %s. Hand out %s, and keep %s to yourself", *sizes, folder / "public", folder / "private")
    return Release(folder / "public" / "task.toml", folder / "private" / "task.toml")


def _check_nothing_is_lost(contents: Contents, written: Task) -> None:
    loaded = load(written)
    for examples, part in zip([one for one in (contents.train, contents.test) if len(one)], loaded.parts, strict=True):
        after = dict(zip(part.reading.corpus.ids, part.labels.tolist(), strict=True))
        for id, senses in zip(examples.ids, examples.labels.tolist(), strict=True):
            if set(after.get(id, ())) != set(senses):
                raise DataError(f"{part.name} cannot carry the senses {list(senses)}, so nothing was released")
