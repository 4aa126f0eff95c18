"""Senses in a table's cells, which people type and programs retype."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from senseval.tasks.inventories.sense_keys import SENSE_KEY, sense_name
from senseval.tasks.tables.cells import cell_text
from senseval.tasks.util.errors import counted

MISSING = frozenset({"NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "None", "null", "NULL"})
"""What R, pandas, spreadsheets and databases write for a blank."""

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_ONLY_TEXT_KEEPS = re.compile(r"0[0-9][0-9.]*|[0-9]+\.[0-9]+0")
_MEMBER = re.compile(rf"""'([^']*)'|"([^"]*)"|({_NUMBER.pattern}(?:e-?[0-9]+)?)""")
_PRINTED_LIST = re.compile(rf"""(?:\[|[({{](?=['"]))(?>{_MEMBER.pattern}|[][(), \n])*+\}}?(?<=[])}}])""")
_MANY = 0.25


def senses_in_cell(cell: str) -> tuple[str, ...]:
    return tuple(map(sense_name, _as_written(cell)))


def spellings_in(cells: Iterable[str]) -> dict[str, str]:
    """How a user writes the senses whose names we change, by those names."""
    written = (sense for cell in set(cells) for sense in _as_written(cell))
    return {sense_name(sense): sense for sense in sorted(written) if sense_name(sense) != sense}


def _as_written(cell: str) -> list[str]:
    """Senses are parted by `|`, or stand in a list as Python prints it. Spaces part WordNet's keys too."""
    words = cell.split()
    if _PRINTED_LIST.fullmatch(cell.strip()):
        senses = list(map("".join, _MEMBER.findall(cell)))
    else:
        senses = words if "|" not in cell and all(SENSE_KEY.match(word) for word in words) else cell.split("|")
    return [sense.strip() for sense in senses if sense.strip()]


def loosely(sense: str) -> str | Decimal:
    """Equal for senses that differ only by letter case, or as numbers."""
    return Decimal(sense) if _NUMBER.fullmatch(sense) else sense.casefold()


def twins(senses: Iterable[str]) -> list[list[str]]:
    """The groups of spellings that may be one sense. `1.1` and `1.10` are two senses in many dictionaries."""
    groups: dict[str | Decimal, list[str]] = {}
    for sense in sorted(set(senses)):
        if "." not in sense or not _ONLY_TEXT_KEEPS.fullmatch(sense):
            groups.setdefault(loosely(sense), []).append(sense)
    return [group for group in groups.values() if len(group) > 1]


@dataclass(eq=False)
class SenseColumn:
    """The column that gave a table's senses. It is filled in as the rows are read."""

    header: list[str]
    role: str
    """`predicted`, `gold`, or `sense` for a header that could mean either."""
    places: dict[str, int]
    """The place of each role's column."""
    cells: set[str] = field(default_factory=set)
    numeric_cells: set[str] | None = None
    """Those that were stored as numbers. None if the table is text, which does not tell."""
    blanks: Counter[str] = field(default_factory=Counter)
    """The words that were taken for a blank."""
    rows: list[Sequence[object]] = field(default_factory=list)
    """The whole table, if the reader keeps it."""

    def add(self, cell: str, row: Sequence[object], keeps_row: bool) -> None:
        self.cells.add(cell)
        if self.numeric_cells is not None and cell and not isinstance(row[self.place], str):
            self.numeric_cells.add(cell)
        if keeps_row:
            self.rows.append(row)

    @property
    def place(self) -> int:
        return self.places["sense"]

    @property
    def name(self) -> str:
        return self.header[self.place].strip()

    @property
    def has_unused_columns(self) -> bool:
        return any(name.strip() for place, name in enumerate(self.header) if place not in self.places.values())

    @cached_property
    def numbers(self) -> set[str]:
        """The senses that may have been through a program's numbers, where `1.10` becomes `1.1`."""
        cells = self.cells if self.numeric_cells is None else self.numeric_cells
        numbers = {sense for cell in cells for sense in senses_in_cell(cell) if _NUMBER.fullmatch(sense)}
        is_text = self.numeric_cells is None and any(map(_ONLY_TEXT_KEEPS.fullmatch, numbers))
        return set() if is_text else numbers

    def rival(self, senses: Iterable[str]) -> str | None:
        """The header of another column, many of whose cells hold some of these senses."""
        known = set(map(loosely, senses))
        for place, name in enumerate(self.header):
            if place in (self.place, self.places.get("id")):
                continue
            cells = Counter(
                _text(row[place]) for row in self.rows if place < len(row) and not self._is_lemma(row, place)
            )
            filled = {cell: count for cell, count in cells.items() if senses_in_cell(cell) and cell not in MISSING}
            if name == "candidates" and any(len(senses_in_cell(cell)) > 1 for cell in filled):
                continue  # Our own frames list them.
            holding = sum(count for cell, count in filled.items() if _holds_a_sense(cell, known))
            if holding and holding >= _MANY * sum(filled.values()):
                return name.strip()
        return None

    def _is_lemma(self, row: Sequence[object], place: int) -> bool:
        """A sense may be called by its word, which a table then has beside the item."""
        item = self.places.get("item", place)
        return item != place and item < len(row) and _text(row[item]).rpartition(".")[0] == _text(row[place])

    def notes(self) -> list[str]:
        if not self.blanks:
            return []
        words = ", ".join(map(repr, sorted(self.blanks)))
        return [f"{counted(self.blanks.total(), 'cell')} of the column {self.name!r} taken as blank ({words})"]


def _text(cell: object) -> str:
    try:
        return cell_text(cell, "sense").strip()
    except ValueError:
        return ""


def _holds_a_sense(cell: str, known: set[str | Decimal]) -> bool:
    senses = senses_in_cell(cell)
    unweighted = [field.rpartition("/")[0] or field for field in cell.split()]
    return not known.isdisjoint(map(loosely, [*senses, *unweighted] if "/" in cell else senses))


@dataclass(eq=False)
class Respelling:
    """Gives the senses of a table the spelling that their word has in the task's other files."""

    numbers: Collection[str]
    changes: Counter[tuple[str, str]] = field(default_factory=Counter)
    _indexes: dict[frozenset[str], dict[str | Decimal, list[str]]] = field(default_factory=dict)

    def of(self, sense: str, known: frozenset[str], times: int = 1) -> str:
        """Raises ValueError if it could be either of two."""
        if sense in known and sense not in self.numbers:
            return sense
        alike = self._index(known).get(loosely(sense), [])
        if len(alike) > 1:
            advice = "Save the senses as text, spelt as the task spells them"
            raise ValueError(f"{sense!r} could be the sense {alike[0]!r} or {alike[1]!r}. {advice}")
        if alike and alike[0] != sense:
            self.changes[sense, alike[0]] += times
        return alike[0] if alike else sense

    def _index(self, known: frozenset[str]) -> dict[str | Decimal, list[str]]:
        if known not in self._indexes:
            index = self._indexes[known] = {}
            for sense in sorted(known):
                index.setdefault(loosely(sense), []).append(sense)
        return self._indexes[known]

    def notes(self) -> list[str]:
        if not self.changes:
            return []
        (written, meant), cells = next(iter(self.changes)), counted(self.changes.total(), "cell")
        return [f"{cells} respelt, since only the letter case or a number's form differed ({written!r} is {meant!r})"]
