"""The catalogue's bibliography. references.bib has one field to a line, and a blank line between entries."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from senseval.tasks.util.errors import unknown


@dataclass(frozen=True)
class Reference:
    bibtex: str

    @property
    def key(self) -> str:
        return self.bibtex.partition("{")[2].partition(",")[0]

    @property
    def short(self) -> str:
        """As in `Blevins and Zettlemoyer, 2020`."""
        names = self._surnames
        return f"{' and '.join(names) if len(names) < 3 else names[0] + ' et al.'}, {self._field('year')}"

    @property
    def long(self) -> str:
        parts = [", ".join(self._surnames), *map(self._field, ("year", "title", "booktitle", "journal", "url"))]
        return " ".join(part if part.endswith("?") else f"{part}." for part in parts if part)

    @property
    def _surnames(self) -> list[str]:
        return [author.partition(",")[0] for author in self._field("author").split(" and ")]

    def _field(self, name: str) -> str:
        """Its value, without TeX's markup."""
        found = re.search(rf"^ *{name} = (.*),$", self.bibtex, re.MULTILINE)
        return re.sub(r"[{}\\]", "", found[1]).replace("``", "“").replace("''", "”") if found else ""


@cache
def references() -> dict[str, Reference]:
    entries = Path(__file__).with_suffix(".bib").read_text(encoding="utf-8").strip().split("\n\n")
    return {entry.key: entry for entry in map(Reference, entries)}


def reference(key: str) -> Reference:
    if key not in references():
        raise unknown("reference", key, references())
    return references()[key]


def short_citation(given: str) -> str:
    """A user's task may cite in plain words, which stay as they are."""
    return references()[given].short if given in references() else given
