"""One corpus of a task, read together with its key."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from senseval.tasks.corpus.columns import Labels, Reading, Senses
from senseval.tasks.corpus.items import Item
from senseval.tasks.definition import Data, File, for_file, locate
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.downloads.locating import locate_all, pinned_in, settings_for
from senseval.tasks.downloads.nltk_corpora import SEMCOR, NltkFiles
from senseval.tasks.downloads.pinned import Pinned
from senseval.tasks.file_format import FileFormat
from senseval.tasks.formats.corpus_table import frame_of_nltk, is_nltk_corpus
from senseval.tasks.formats.recognition import corpus_files, corpus_fingerprint, read_corpus, read_frame
from senseval.tasks.keys.checking import twin_spellings
from senseval.tasks.keys.key_file import KeyLines
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.keys.matching import MatchedKey, instance_names, key_path_beside, match_key
from senseval.tasks.keys.reading import read_key
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.senses import Respelling, SenseColumn
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import UsageError, bad_file
from senseval.tasks.util.files import digest


@dataclass(frozen=True, eq=False)
class Part:
    """The training or the test corpus, with its key if it has one."""

    name: str
    reading: Reading
    key: MatchedKey | None = None
    members: tuple[Part, ...] = ()
    """The corpora that it was joined from, if there were several."""
    notes: tuple[str, ...] = ()

    @property
    def labels(self) -> Labels:
        return self.key.labels if self.key else self.reading.labels

    @property
    def key_format(self) -> KeyFormat:
        """A table has no format of its own, so there the corpus decides, as it does with no key at all."""
        if self.key and not self.key.file.lines.stated_format:
            return self.key.file.format
        return KeyFormat.UNIFIED if self.reading.format is FileFormat.UNIFIED else KeyFormat.SENSEVAL

    @property
    def header(self) -> list[str]:
        return self.reading.header + (self.key.file.lines.header if self.key else [])

    @property
    def fingerprint(self) -> str:
        return digest(self.reading.corpus.fingerprint, self.key and self.key.file.lines.fingerprint)

    @property
    def spellings(self) -> dict[str, str]:
        return self.key.file.lines.spellings if self.key else self.reading.spellings

    @property
    def sense_columns(self) -> list[SenseColumn]:
        """Those that gave its senses. With none, they came from lines or markup, and stand letter for letter."""
        if not self.key:
            return self.reading.sense_columns
        return [column] if (column := self.key.file.lines.column) else []

    @property
    def senses_by_item(self) -> dict[Item, set[str]]:
        senses: dict[Item, set[str]] = {}
        for item, own in Column.paired(self.reading.corpus.items, self.labels).values:
            senses.setdefault(item, set()).update(own)
        return senses

    @property
    def twin_spellings(self) -> list[str]:
        return twin_spellings(self.name, self.senses_by_item.values()) if self.sense_columns else []

    def respelt(self, senses_of: Callable[[Item], frozenset[str]]) -> Part:
        """A table's senses, as the task's other files spell them."""
        if not self.sense_columns:
            return self
        respelling = Respelling({number for column in self.sense_columns for number in column.numbers})
        pairs = Column.paired(self.reading.corpus.items, self.labels)
        spelt: list[Senses] = []
        for (item, senses), count in zip(pairs.values, pairs.counts(), strict=True):
            try:
                spelt.append(tuple(respelling.of(sense, senses_of(item), count) for sense in senses))
            except ValueError as error:
                raise bad_file(self.key.file.name if self.key else self.name, None, f"{item.name}: {error}") from None
        if not respelling.changes:
            return self
        labels, notes = Column.of(spelt).take(pairs.codes), tuple(f"{self.name}: {one}" for one in respelling.notes())
        if self.key is None:
            corpus = replace(self.reading.corpus, fingerprint=digest(self.fingerprint, sorted(respelling.changes)))
            return replace(self, reading=replace(self.reading, corpus=corpus, labels=labels), notes=self.notes + notes)
        given = dict(zip(instance_names(self.reading.corpus), labels.map(" ".join).tolist(), strict=True))
        file = self.key.file
        file = file.with_senses([given.get(id.name, own) for id, own in zip(file.ids, file.senses, strict=True)])
        return replace(self, key=replace(self.key, file=file, labels=labels), notes=self.notes + notes)

    def without_own_senses(self) -> Part:
        return replace(self, reading=replace(self.reading, labels=self.reading.labels.map(lambda _: ())))


def read_part(data: Data, key: File | None, role: str, settings: ReadSettings, split_ids: bool = False) -> Part:
    if isinstance(data, str) and data == "semcor" and not Path(data).is_file():
        data = SEMCOR
    if is_nltk_corpus(data):
        data = frame_of_nltk(data)  # type: ignore[arg-type]
    paths: list[Path] = []
    if isinstance(data, Pinned | NltkFiles) or (isinstance(data, list) and pinned_in(data)):
        name = "SemCor" if data == SEMCOR else "task data"
        reading = read_corpus(locate_all(data), settings_for(data, settings))
    elif isinstance(data, str | PurePath | list):
        paths = locate_all(data)
        name, reading = ", ".join(path.name for path in paths), read_corpus(paths, settings)
    elif hasattr(data, "itertuples"):
        name = f"the {role} frame"
        reading = read_frame(data, name, settings)  # type: ignore[arg-type]
    else:
        raise UsageError(
            f"the {role} data must be a path, a pandas frame or NLTK's senseval instances, not {type(data).__name__}"
        )
    settings = for_keys_of(reading, settings)
    lines = (
        read_key(locate(key), for_file(key, settings)) if key is not None else _keys_beside(paths, reading, settings)
    )
    if lines is None:
        return Part(name, reading)
    vouched = bool(pinned_in(data) and pinned_in(key))
    return Part(name, reading, match_key(lines, reading.corpus, split_ids=split_ids, vouched=vouched))


def semcor_fingerprint() -> str:
    """That of its `Part`, without reading it."""
    hashes = nltk_corpora.hashes(SEMCOR.corpus, SEMCOR.pattern)
    return digest(corpus_fingerprint([(path.name, sha256) for path, sha256 in hashes.items()]), None)


def for_keys_of(reading: Reading, settings: ReadSettings) -> ReadSettings:
    """Keys, answers and sense maps state no encoding, and so are in their corpus's."""
    return settings if reading.encoding == "utf-8" else replace(settings, encoding=reading.encoding)


def _keys_beside(paths: list[Path], reading: Reading, settings: ReadSettings) -> KeyLines | None:
    """The keys that stand beside unified files, as one."""
    if reading.format is not FileFormat.UNIFIED or not paths:
        return None
    keys = []
    for path, prefix in zip(map(key_path_beside, corpus_files(paths)), reading.id_prefixes, strict=True):
        if path.is_file():
            key = read_key(path, settings)
            keys.append(replace(key, text=_with_prefix(key.text, prefix)) if prefix else key)
    if len(keys) < 2:
        return keys[0] if keys else None
    return KeyLines(" + ".join(key.name for key in keys), "".join(key.text.rstrip("\n") + "\n" for key in keys))


def _with_prefix(text: str, prefix: str) -> str:
    return "\n".join(prefix + line if line else "" for line in text.split("\n"))
