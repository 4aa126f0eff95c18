"""What the paper's table holds, whatever it is printed as."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from senseval.reports.cells import percent
from senseval.scorers.statistics.significance import ALPHA
from senseval.tasks.catalogue.references import short_citation
from senseval.tasks.published import Provenance
from senseval.tasks.tables.schema import header_key
from senseval.tasks.util.errors import UsageError, one_of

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
    is_compared: bool = False
    """Whether the table sets its rows against one row, and so marks no best."""
    difference: float | None = None
    p: float | None = None

    @property
    def figure(self) -> float | None:
        return None if self.is_unanswered else self.value

    @property
    def is_bold(self) -> bool:
        return self.is_best and not self.is_compared

    @property
    def change(self) -> str:
        """The difference as it is printed, with a star if it is significant."""
        if self.difference is None:
            return ""
        sign = "-" if self.difference < 0 else "+"
        return sign + percent(abs(self.difference)) + ("*" if self.p is not None and self.p < ALPHA else "")


@dataclass
class Row:
    system: str
    kind: str = ""
    is_published: bool = False
    is_reported: bool = False
    reference: str = ""
    """A key of the bibliography, or a citation in the user's own words."""
    provenances: set[Provenance] = field(default_factory=set)
    paper_f1: dict[str, float] = field(default_factory=dict)
    """By task, the published figure where its answers score otherwise."""
    partial_coverage: dict[str, float] = field(default_factory=dict)
    """By task, its coverage where that is not full."""
    cells: dict[Heading, Cell] = field(default_factory=dict)

    @property
    def source(self) -> str:
        return short_citation(self.reference)

    @property
    def group(self) -> str:
        return self.kind or ("published" if self.is_published or self.is_reported else "other")


@dataclass
class Grid:
    metric: Metric
    headings: list[Heading] = field(default_factory=list)
    order: list[str] = field(default_factory=list)
    """The rows that the user chose, if any."""
    against: str = ""
    rows: list[Row] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    """What each tested column's test resampled."""
    notes: list[str] = field(default_factory=list)
    signatures: dict[str, str] = field(default_factory=dict)

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(heading.task for heading in self.headings))

    def is_alone(self, heading: Heading) -> bool:
        """Whether it is a whole task, and that task's only column."""
        return not heading.slice and sum(other.task == heading.task for other in self.headings) == 1

    def full_name(self, heading: Heading) -> str:
        if self.is_alone(heading):
            return heading.task
        return f"{heading.task}: {heading.name}" if len(self.tasks) > 1 else heading.name

    def row(self, system: str, is_reported: bool = False) -> Row:
        """The row of that name, made if it is new. A figure from a paper never shares a row with our own."""
        for row in self.rows:
            if (row.system, row.is_reported) == (system, is_reported):
                return row
        self.rows.append(Row(system, is_reported=is_reported))
        return self.rows[-1]

    def settle(self) -> None:
        """Keep the chosen rows that have a figure to show, and set them against the one row."""
        for row in self.rows:
            row.cells = {heading: row.cells[heading] for heading in self.headings if heading in row.cells}
        self.rows = [row for row in self.rows if row.cells and (not self.order or row.system in self.order)]
        if not self.against:
            return
        base = next((row for row in self.rows if row.system == self.against), None)
        if base is None:
            raise UsageError(f"{self.against} has no figure in these columns, so nothing can be set against it")
        for row in self.rows:
            for heading, cell in row.cells.items():
                other = None if row is base or heading not in base.cells else base.cells[heading].figure
                difference = None if other is None or cell.figure is None else cell.figure - other
                p = None if difference is None else cell.p
                row.cells[heading] = cell._replace(is_compared=True, difference=difference, p=p)

    def groups(self) -> dict[str, list[Row]]:
        """In the user's order; or by kind, and in each from the weakest to the strongest, as papers have it."""
        if self.order:
            return {"": sorted(self.rows, key=lambda row: self.order.index(row.system))}
        wholes = [heading for heading in self.headings if not heading.slice] or self.headings

        def strength(row: Row) -> list[float]:
            return [row.cells.get(heading, Cell(0)).value or 0 for heading in wholes]

        given = [row.group for row in self.rows if row.kind]
        groups: dict[str, list[Row]] = {name: [] for name in (*_KINDS, *given, "published", "other")}
        for row in sorted(self.rows, key=strength):
            groups[row.group].append(row)
        return {name: rows for name, rows in groups.items() if rows}


def headings_by_header(possible: list[Heading]) -> dict[str, Heading]:
    """A column goes by its task and name, by its name if no other has it, and a whole task by the task's name."""
    names = [heading.name for heading in possible]
    headings = {}
    for heading in possible:
        headings[header_key(f"{heading.task}: {heading.name}")] = heading
        if names.count(heading.name) == 1:
            headings[header_key(heading.name)] = heading
        if heading.name == WHOLE:
            headings[header_key(heading.task)] = heading
        if heading.is_development:
            headings[header_key(f"{heading.name} (dev)")] = heading
    return headings
