"""Sense maps: the hierarchy behind coarse and mixed scoring."""

from dataclasses import dataclass
from typing import NamedTuple

from senseval.tasks.keys.key_file import KeyLines
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.keys.reading import read_plain_lines
from senseval.tasks.read_settings import DEFAULTS, ReadSettings
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, sha256


class Ancestor(NamedTuple):
    children: int
    sense: str


@dataclass(frozen=True)
class SenseMap:
    """Lines of `SENSE [N PARENT [N GRANDPARENT]...]`, N being that parent's number of children."""

    lines: KeyLines
    paths: dict[str, list[Ancestor]]

    @staticmethod
    def read(path: StrPath, settings: ReadSettings = DEFAULTS) -> SenseMap:
        sense_map = SenseMap.of(read_plain_lines(path, settings))
        if not sense_map:
            raise bad_file(path, None, "the sense map is empty")
        return sense_map

    @staticmethod
    def of(lines: KeyLines) -> SenseMap:
        rows = lines.parse(KeyFormat.UNIFIED)
        paths: dict[str, list[Ancestor]] = {}
        for row, (sense, rest) in enumerate(zip(rows.ids, rows.senses, strict=True)):
            fields = rest.split(" ") if rest else []
            counts, parents = fields[::2], fields[1::2]
            if len(counts) != len(parents) or not all(map(_is_count, counts)):
                raise rows.error(row, "a sense map's line runs SENSE [N PARENT]..., with N above 0")
            paths.setdefault(str(sense), list(map(Ancestor, map(int, counts), parents, strict=True)))
        return SenseMap(lines, paths)

    @property
    def signature(self) -> str:
        return sha256(self.lines.text.strip("\n"))[:8]  # A sense's first line counts, so their order matters.

    def __bool__(self) -> bool:
        return bool(self.paths)

    def path(self, sense: str) -> list[Ancestor]:
        """The sense's ancestors, nearest first, as its own first line gives them."""
        return self.paths.get(sense, [])

    def top(self, sense: str) -> str:
        path = self.path(sense)
        return path[-1].sense if path else sense

    def are_alike(self, sense: str, other: str) -> bool:
        """Whether two senses are one at the coarse level."""
        return self.top(sense) == self.top(other)

    def lineage(self, sense: str) -> set[str]:
        """The sense and all its ancestors, following the parents' own lines too."""
        found, waiting = {sense}, [sense]
        while waiting:
            parents = {ancestor.sense for ancestor in self.path(waiting.pop())} - found
            found |= parents
            waiting += parents
        return found


def _is_count(field: str) -> bool:
    return field.isdecimal() and len(field) < 9 and int(field) > 0


NO_MAP = SenseMap(KeyLines("", ""), {})
