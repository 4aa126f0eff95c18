"""What the paper's table holds, whatever it is printed as."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from senseval.tasks.util.errors import one_of

WHOLE = "ALL"
_KINDS = ("baseline", "knowledge-based", "unsupervised", "supervised", "language model")


class Metric(StrEnum):
    F1 = "f1"
    PRECISION = "precision"
    RECALL = "recall"
    COVERAGE = "coverage"
    MACRO_F1 = "macro_f1"

    @staticmethod
    def named(name: str) -> Metric:
        return one_of("metric", name.lower().replace("-", "_"), list(Metric))

    @property
    def in_words(self) -> str:
        return self.replace("_", " ").replace("f1", "F1")


class Heading(NamedTuple):
    task: str
    name: str
    slice: str = ""
    """Empty for the whole task."""
    is_development: bool = False


class Cell(NamedTuple):
    value: float | None
    """With several seeds, their mean. None for the precision of no answers."""
    sd: float | None = None
    seeds: int = 1
    is_best: bool = False
    is_tied: bool = False
    """Whether it is below the best, but not significantly."""
    is_unanswered: bool = False
    invalid: int = 0
    """The row's invalid answers on the whole task."""


@dataclass
class Row:
    system: str
    kind: str = ""
    is_published: bool = False
    is_reported: bool = False
    source: str = ""
    cells: dict[Heading, Cell] = field(default_factory=dict)

    @property
    def group(self) -> str:
        return self.kind or ("published" if self.is_published or self.is_reported else "other")


@dataclass
class Grid:
    metric: Metric
    headings: list[Heading] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    """What each tested column's test resampled."""
    notes: list[str] = field(default_factory=list)

    @property
    def has_several_tasks(self) -> bool:
        return len({heading.task for heading in self.headings}) > 1

    def is_alone(self, heading: Heading) -> bool:
        """Whether it is its task's only column."""
        return sum(other.task == heading.task for other in self.headings) == 1

    def full_name(self, heading: Heading) -> str:
        if self.is_alone(heading):
            return heading.task
        return f"{heading.task}: {heading.name}" if self.has_several_tasks else heading.name

    def row(self, system: str, is_reported: bool = False) -> Row:
        """The row of that name, made if it is new. A figure from a paper never shares a row with our own."""
        for row in self.rows:
            if (row.system, row.is_reported) == (system, is_reported):
                return row
        self.rows.append(Row(system, is_reported=is_reported))
        return self.rows[-1]

    def groups(self) -> dict[str, list[Row]]:
        """By kind, and in each from the weakest to the strongest, as papers have it."""
        wholes = [heading for heading in self.headings if not heading.slice]

        def strength(row: Row) -> list[float]:
            return [row.cells.get(heading, Cell(0)).value or 0 for heading in wholes]

        given = [row.group for row in self.rows if row.kind]
        groups: dict[str, list[Row]] = {name: [] for name in (*_KINDS, *given, "published", "other")}
        for row in sorted(self.rows, key=strength):
            groups[row.group].append(row)
        return {name: rows for name, rows in groups.items() if rows}
