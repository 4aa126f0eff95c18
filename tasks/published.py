"""What a task knows of the systems that others have published on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from senseval.tasks.downloads.pinned import Pinned
from senseval.tasks.keys.key_format import Granularity
from senseval.tasks.util.files import StrPath


class Provenance(StrEnum):
    ORIGINAL = "original"
    """The answers that the system's authors submitted or released."""
    RERUN = "rerun"
    """Others ran the system."""
    COPY = "copy"
    """A third party's copy of the answers."""
    REPORTED = "reported"
    """There are no answers, only a figure in a paper."""


class Figures(NamedTuple):
    """Scores as the organisers or a paper gave them, in fractions. A paper may give just F1."""

    f1: float
    precision: float | None = None
    recall: float | None = None

    @staticmethod
    def of_counts(correct: float, attempted: float, total: float) -> Figures:
        return Figures(2 * correct / (attempted + total), correct / attempted if attempted else None, correct / total)


@dataclass(frozen=True)
class Published:
    """A system's archived answers; or, with no file, its figures alone."""

    name: str
    file: Pinned | StrPath | None = None
    kind: str = ""
    provenance: Provenance = Provenance.ORIGINAL
    year: int | None = None
    reference: str = ""
    """A key in references.bib."""
    superseded: bool = False
    official: Mapping[Granularity, Figures] = field(default_factory=dict)
    ranked: bool = False
    """True if each line lists senses with their scores, best first. The first sense is the answer."""
    system_id: str = ""
    """Its name in a file that holds several systems' answers."""
