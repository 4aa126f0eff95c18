"""Key and answer files. This package's readers stay free of NumPy, so that `senseval score` starts at once."""

import re
import sys
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.tables.senses import SenseColumn, spellings_in
from senseval.tasks.util.errors import DataError, located
from senseval.tasks.util.files import bulk_allocation, sha256

_LINE_START = {
    KeyFormat.UNIFIED: re.compile(r"\n+([^ \n]+) ?"),
    KeyFormat.SENSEVAL: re.compile(r"\n+([^ \n]+(?: [^ \n]+)?) ?"),
}
_WEIGHTED = re.compile(r"/\d*\.\d+$")
_SAMPLE_LINES = 400


@dataclass(frozen=True)
class KeyLines:
    """A key or answer file as lines of fields, one space apart. Tables are read into this form too.

    `i1 a b` is a valid line in both formats, so the format is settled later, with the other files in view.
    """

    name: str
    text: str
    """Blank lines stay, so that each line keeps its number."""
    stated_format: KeyFormat | None = None
    """A table's header says whether its ids have headings."""
    header: list[str] = field(default_factory=list)
    confidences: list[float] | None = None
    """For each line that is not blank; NaN where there is none."""
    undecoded: tuple[int, int] | None = None
    """If the file is compared as bytes: the line and the value of the first byte that is not UTF-8."""
    column: SenseColumn | None = None
    """If it is a table, the column that gave its senses."""

    @property
    def spellings(self) -> dict[str, str]:
        return spellings_in(self.column.cells) if self.column else {}

    def parse(self, format: KeyFormat) -> KeyFile:
        """The lines' ids and senses. A stated format wins over the one given."""
        format = self.stated_format or format
        with bulk_allocation():
            parts = _LINE_START[format].split("\n" + self.text.rstrip("\n"))
            return KeyFile(self, format, list(map(InstanceId, parts[1::2])), parts[2::2])

    @cached_property
    def fingerprint(self) -> str:
        """The same whatever the order of the lines, and with or without blank ones."""
        return sha256("\n".join(sorted(filter(None, self.text.split("\n")))))

    @cached_property
    def sample(self) -> list[list[str]]:
        """The fields of the first few hundred lines."""
        return [line[0].split(" ") for line in islice(re.finditer(".+", self.text), _SAMPLE_LINES)]

    @cached_property
    def has_weights(self) -> bool:
        first_sense = 1 if self.stated_format is KeyFormat.UNIFIED else 2
        return any(_WEIGHTED.search(field) for fields in self.sample for field in fields[first_sense:])

    def likely_format(self) -> KeyFormat | None:
        """The format as far as this file alone shows it; None where both fit."""
        if self.stated_format or not self.sample:
            return self.stated_format
        lines = self.sample
        pairs = [(fields[0], fields[1]) for fields in lines if len(fields) > 1]
        if 2 * len(pairs) < len(lines):  # Only in the unified format is an abstention one field.
            return KeyFormat.UNIFIED
        if _most(["%" in second and ":" in second for _, second in pairs]):  # A WordNet key follows the id.
            return KeyFormat.UNIFIED
        if self.has_weights or _most([second.startswith((f"{first}.", f"{first}-")) for first, second in pairs]):
            return KeyFormat.SENSEVAL
        # First fields that repeat often, with differing second ones, are items.
        firsts = len({fields[0] for fields in lines})
        if any(len(fields) > 2 for fields in lines) and 3 * firsts <= 2 * len(lines) and len(set(pairs)) > firsts:
            return KeyFormat.SENSEVAL
        return None

    def format_for(self, names: set[str], default: KeyFormat) -> KeyFormat:
        """The format in which more lines name one of these instances."""
        if self.stated_format:
            return self.stated_format
        as_unified = sum(fields[0] in names for fields in self.sample)
        as_senseval = sum(fields[1] in names for fields in self.sample if len(fields) > 1)
        if as_unified == as_senseval:
            return default
        return KeyFormat.UNIFIED if as_unified > as_senseval else KeyFormat.SENSEVAL


def _most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


@dataclass(frozen=True, eq=False)
class KeyFile:
    """A key or answers: a row for each line, with its id and the rest of its fields."""

    lines: KeyLines
    format: KeyFormat
    ids: list[InstanceId]
    senses: list[str]
    """Each row's senses as its line gives them, one space apart; empty for an abstention."""

    @staticmethod
    def of(
        name: str,
        format: KeyFormat,
        ids: Sequence[InstanceId],
        senses: Sequence[str],
        confidences: list[float] | None = None,
    ) -> KeyFile:
        lines = [f"{id} {own}\n" if own else f"{id}\n" for id, own in zip(ids, senses, strict=True)]
        return KeyFile(KeyLines(name, "".join(lines), confidences=confidences), format, list(ids), list(senses))

    @property
    def name(self) -> str:
        return self.lines.name

    @property
    def text(self) -> str:
        return self.lines.text

    def take(self, rows: list[int]) -> KeyFile:
        """Some of the rows, on the lines that they had."""
        kept = {self.line_numbers[row] for row in rows}
        text = "\n".join(line if number in kept else "" for number, line in enumerate(self.text.split("\n"), 1))
        ids, senses = [self.ids[row] for row in rows], [self.senses[row] for row in rows]
        return KeyFile(KeyLines(self.name, text), self.format, ids, senses)

    def with_senses(self, senses: list[str]) -> KeyFile:
        """Its rows with other senses, on the lines that they had."""
        text = on_their_lines(zip(self.line_numbers, self.ids, senses, strict=True))
        return replace(self, lines=replace(self.lines, text=text), senses=senses)

    def share_strings(self, known: dict[InstanceId, InstanceId]) -> None:
        """Files on one task have the same ids and senses, and a copy of each in each would fill the memory."""
        self.ids[:] = [known.setdefault(id, id) for id in self.ids]
        self.senses[:] = map(sys.intern, self.senses)

    def first_senses(self) -> KeyFile:
        """The answers that a ranked list gives."""
        return self.with_senses([own.partition(" ")[0] for own in self.senses])

    def prefixed(self, prefix: str) -> KeyFile:
        """The answers to a part of a task, under the ids that the whole has for it."""
        return replace(self, ids=[InstanceId.of(id.heading, prefix + id.name) for id in self.ids])

    def within(self, prefix: str) -> KeyFile:
        """The rows whose ids have a prefix, less that prefix. A file with no such row stays as it is."""
        rows = [row for row, id in enumerate(self.ids) if id.name.startswith(prefix)] if prefix else []
        if not rows:
            return self
        ids = [InstanceId.of(self.ids[row].heading, self.ids[row].name.removeprefix(prefix)) for row in rows]
        return self._rewritten(rows, ids)

    def followed_by(self, other: KeyFile) -> KeyFile:
        confidences = (
            self.lines.confidences and other.lines.confidences and self.lines.confidences + other.lines.confidences
        )
        return KeyFile.of(self.name, self.format, self.ids + other.ids, self.senses + other.senses, confidences)

    def only(self, ids: Container[InstanceId]) -> KeyFile:
        rows = [row for row, id in enumerate(self.ids) if id in ids]
        return self._rewritten(rows, [self.ids[row] for row in rows])

    def _rewritten(self, rows: list[int], ids: list[InstanceId]) -> KeyFile:
        confidences = self.lines.confidences and [self.lines.confidences[row] for row in rows]
        return KeyFile.of(self.name, self.format, ids, [self.senses[row] for row in rows], confidences)

    @cached_property
    def sense_set(self) -> set[str]:
        return {sense for senses in set(self.senses) for sense in senses.split(" ")}

    def confidence_by_id(self) -> dict[InstanceId, float]:
        """Of an instance's several lines, the first gives its confidence."""
        if self.lines.confidences is None:
            return {}
        return dict(zip(reversed(self.ids), reversed(self.lines.confidences), strict=True))

    @cached_property
    def line_numbers(self) -> list[int]:
        return [number for number, line in enumerate(self.text.split("\n"), 1) if line]

    def problem(self, row: int, cause: str) -> str:
        return located(self.name, self.line_numbers[row], cause)

    def error(self, row: int, cause: str) -> DataError:
        return DataError(self.problem(row, cause))


def on_their_lines(rows: Iterable[tuple[int, InstanceId, str]]) -> str:
    """Each row stands on the line that it has in its file, so that messages name the right one."""
    lines: list[str] = []
    for number, id, senses in rows:
        lines += [""] * (number - 1 - len(lines))
        lines.append(f"{id} {senses}" if senses else id)
    return "".join(f"{line}\n" for line in lines)
