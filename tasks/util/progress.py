"""Progress bars. They show only on a terminal, and only once a step has proved slow."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import Any

lazy from tqdm import tqdm

PATIENCE_SECONDS = 1.0


def progress[T](steps: Iterable[T], doing: str, unit: str, total: int | None = None) -> Iterable[T]:
    if not sys.stderr.isatty():
        return steps
    return _counted(steps, desc=doing, unit=f" {unit}", total=len(steps) if isinstance(steps, Sized) else total)


@contextmanager
def elapsed_time(doing: str) -> Iterator[None]:
    """For a step that cannot tell how far it is."""
    if not sys.stderr.isatty():
        yield
        return
    with _bar(desc=doing, bar_format="{desc} [{elapsed}]"):
        yield


def _counted[T](steps: Iterable[T], **looks: Any) -> Iterator[T]:
    with _bar(**looks) as advance:
        for step in steps:
            yield step
            advance()


@contextmanager
def _bar(**looks: Any) -> Iterator[Callable[[], object]]:
    """tqdm draws only when a step ends, and one step may take minutes. So a thread keeps its clock going."""
    is_done, counting = Event(), Lock()
    with tqdm(leave=False, delay=PATIENCE_SECONDS, miniters=0, smoothing=0, **looks) as bar:

        def tick() -> None:
            while not is_done.wait(PATIENCE_SECONDS):
                with counting:
                    bar.update(0)

        def advance() -> None:
            with counting:
                bar.update()

        clock = Thread(target=tick, daemon=True)
        clock.start()
        try:
            yield advance
        finally:
            is_done.set()
            clock.join()
