"""Coarse labels for any of WordNet's senses: its own supersenses, and the Coarse Sense Inventory (CSI)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

from senseval.tasks.inventories.sense_keys import SENSE_KEY
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.keys.key_file import KeyLines
from senseval.tasks.keys.key_format import NAMED_MAPS
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.files import StrPath, read_lines
lazy from senseval.tasks.downloads.pinned import csi_file
lazy from senseval.tasks.inventories.wordnet import open_wordnet

Labels = tuple[str, ...]

_NOUNS = (
    "Tops act animal artifact attribute body cognition communication event feeling food group location motive object "
    "person phenomenon plant possession process quantity relation shape state substance time"
)
_VERBS = (
    "body change cognition communication competition consumption contact creation emotion motion perception "
    "possession social stative weather"
)
SUPERSENSES = (
    "adj.all",
    "adj.pert",
    "adv.all",
    *(f"noun.{name}" for name in _NOUNS.split()),
    *(f"verb.{name}" for name in _VERBS.split()),
    "adj.ppl",
)
"""WordNet's lexicographer files, by their numbers."""


@dataclass(frozen=True)
class LabelMap(SenseMap):
    """A map with no hierarchy. A sense may have several labels, and two senses are alike if they share one."""

    name: str
    look_up: Callable[[str], Labels | None]
    _found: dict[str, Labels] = field(default_factory=dict)

    @staticmethod
    def named(name: str) -> LabelMap:
        return LabelMap(NO_MAP.lines, {}, name, {"supersenses": _supersense, "csi": _csi_labels}[name])

    @staticmethod
    def stored(name: str, lines: KeyLines) -> LabelMap:
        rows = map(str.split, lines.text.splitlines())
        return LabelMap(NO_MAP.lines, {}, name, {sense: tuple(labels) for sense, *labels in rows}.get)

    def text_for(self, senses: Iterable[str]) -> str:
        """Lines of `SENSE LABEL...`, from which a run's scores can be rebuilt with no download."""
        return "".join(f"{sense} {' '.join(self.labels(sense))}\n" for sense in sorted(set(senses)))

    @property
    def signature(self) -> str:
        return self.name

    def __bool__(self) -> bool:
        return True

    def labels(self, sense: str) -> Labels:
        """A sense with no label is a class of its own."""
        if sense not in self._found:
            self._found[sense] = self.look_up(sense) or (sense,)
        return self._found[sense]

    def has_label(self, sense: str) -> bool:
        return not _is_own_class(self.labels(sense)[0], sense)

    def top(self, sense: str) -> str:
        return "+".join(self.labels(sense))

    def are_alike(self, sense: str, other: str) -> bool:
        return not self.lineage(sense).isdisjoint(self.labels(other))

    def lineage(self, sense: str) -> set[str]:
        return set(self.labels(sense))


def read_sense_map(given: StrPath, settings: ReadSettings) -> SenseMap:
    """A name wins over a file of that name, which can be given as ./NAME."""
    if isinstance(given, str) and given in NAMED_MAPS:
        return LabelMap.named(given)
    return SenseMap.read(given, settings)


def _is_own_class(label: str, sense: str) -> bool:
    return label == sense or label.startswith("wn:")


def _supersense(sense: str) -> Labels | None:
    """A key spells its file's number, in every version of WordNet."""
    if not SENSE_KEY.match(sense):
        return None
    number = int(sense.partition("%")[2].split(":")[1])
    return SUPERSENSES[number : number + 1]


def _csi_labels(sense: str) -> Labels | None:
    found = open_wordnet().find(sense) if SENSE_KEY.match(sense) else None
    if found is None:
        return None
    synset = f"wn:{found.offset:08d}{found.pos}"
    return _csi_table().get(synset, (synset,))


@cache
def _csi_table() -> dict[str, Labels]:
    table = {}
    for synset, *labels in map(str.split, read_lines(csi_file().prepared()).splitlines()):
        # It writes a satellite adjective's synset with an s.
        table[synset[:-1] + synset[-1].replace("s", "a")] = tuple(sorted(label.rstrip("_") for label in labels))
    return table
