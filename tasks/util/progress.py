"""Progress bars. They show only on a terminal, and only once a step has proved slow."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 1


def progress(steps: Iterable[T], doing: str, unit: str, total: int | None = None) -> Iterable[T]:
    if not sys.stderr.isatty():
        return steps
    from tqdm import tqdm

    return tqdm(steps, doing, total, leave=False, unit=f" {unit}", delay=_PATIENCE_SECONDS)


@contextmanager
def elapsed_time(doing: str) -> Iterator[None]:
    """For a step that cannot tell how far it is."""
    if not sys.stderr.isatty():
        yield
        return
    from tqdm import tqdm

    is_done = Event()

    def tick() -> None:
        with tqdm(desc=doing, bar_format="{desc} [{elapsed}]", leave=False, delay=_PATIENCE_SECONDS) as bar:
            while not is_done.wait(_PATIENCE_SECONDS):
                bar.update()

    clock = Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield
    finally:
        is_done.set()
        clock.join()
