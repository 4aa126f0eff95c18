"""Sense maps: the hierarchy behind coarse and mixed scoring."""

from dataclasses import dataclass
from functools import cached_property

from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath


@dataclass(frozen=True)
class SenseMap:
    """Lines of `SENSE [N PARENT [N GRANDPARENT]...]`, N being that parent's number of children."""

    file: KeyFile

    @staticmethod
    def read(path: StrPath) -> "SenseMap":
        sense_map = SenseMap(KeyFile.read(path))
        if not sense_map._paths:
            raise bad_file(path, None, "the sense map is empty")
        return sense_map

    @cached_property
    def _paths(self) -> dict[str, list[tuple[int, str]]]:
        paths: dict[str, list[tuple[int, str]]] = {}
        for sense, rest in self.file.entries(unified=True):
            fields = rest.split(" ") if rest else []
            if len(fields) % 2 or not all(n.isdecimal() and len(n) < 9 and int(n) for n in fields[::2]):
                raise self.file.error("a sense map's line runs SENSE [N PARENT]..., with N above 0", sense, rest)
            paths.setdefault(sense, list(zip(map(int, fields[::2]), fields[1::2], strict=True)))
        return paths

    def path(self, sense: str) -> list[tuple[int, str]]:
        """The sense's ancestors, nearest first, as its own first line gives them."""
        return self._paths.get(sense, [])

    def top(self, sense: str) -> str:
        path = self.path(sense)
        return path[-1][1] if path else sense

    def lineage(self, sense: str) -> set[str]:
        """The sense and all its ancestors, following the parents' own lines too."""
        found, waiting = {sense}, [sense]
        while waiting:
            parents = {parent for _, parent in self.path(waiting.pop())} - found
            found |= parents
            waiting += parents
        return found


NO_MAP = SenseMap(KeyFile("", ""))
