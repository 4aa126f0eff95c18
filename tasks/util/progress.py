"""Progress bars. They show only on a terminal, and only once a step has proved slow."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 1


def progress(steps: Iterable[T], doing: str, unit: str, total: int | None = None) -> Iterable[T]:
    if not sys.stderr.isatty():
        return steps
    from tqdm import tqdm

    return tqdm(steps, doing, total, leave=False, unit=f" {unit}", delay=_PATIENCE_SECONDS)
