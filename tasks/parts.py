"""One corpus of a task, read together with its key."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from senseval.tasks.corpus.annotated import Source
from senseval.tasks.corpus.columns import Corpus, Labels, Reading
from senseval.tasks.definition import SEMCOR, Data, File, NltkFiles, locate, locate_all
from senseval.tasks.downloads.pinned import Pinned
from senseval.tasks.formats.recognition import read_corpus, read_frame
from senseval.tasks.formats.running_text import UNRESOLVED
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.matching import Matched, key_path_beside, match_key
from senseval.tasks.languages.english import English
from senseval.tasks.languages.heads import HeadModel, resolve_heads
from senseval.tasks.util.cache import cached
from senseval.tasks.util.errors import UsageError
from senseval.tasks.util.files import digest


@dataclass(frozen=True, eq=False)
class Part:
    """One corpus of a task, with its key file if it has one."""

    name: str
    reading: Reading
    key: KeyFile | None = None
    matched: Matched | None = None

    @property
    def labels(self) -> Labels:
        return self.matched.labels if self.matched else self.reading.labels

    @property
    def unified(self) -> bool:
        return self.matched.unified if self.matched else self.reading.format == "unified"

    @property
    def fingerprint(self) -> str:
        return digest(self.reading.corpus.fingerprint, self.key and self.key.fingerprint)


def read_part(data: Data, key: File | None, role: str) -> Part:
    if isinstance(data, str) and data == "semcor" and not Path(data).exists():
        data = SEMCOR
    if not isinstance(data, str | PurePath | Pinned | NltkFiles | list):
        if not hasattr(data, "itertuples"):
            raise UsageError(f"the {role} data must be a path or a pandas frame, not {type(data).__name__}")
        name, reading = f"the {role} frame", read_frame(data, f"the {role} frame")  # type: ignore[arg-type]
    else:
        paths = locate_all(data)
        name, reading = "SemCor" if data == SEMCOR else paths[0].name, read_corpus(paths)
        name = "task data" if isinstance(data, Pinned | NltkFiles) and data != SEMCOR else name
        if key is None and reading.format == "unified" and len(paths) == 1 and key_path_beside(paths[0]).is_file():
            key = key_path_beside(paths[0])
    if key is None:
        return Part(name, reading)
    key_file = KeyFile.read(locate(key))
    return Part(name, reading, key_file, match_key(key_file, reading.corpus))


def with_items(source: Source, training: Source | None = None) -> Source:
    """The source, with a lemma and a part of speech for any head that its file left bare."""
    if UNRESOLVED not in source.corpus.items.values:
        return source

    def resolve() -> Corpus:
        model = HeadModel(training.corpus, training.annotation) if training and training.corpus.running_text else None
        return resolve_heads(source.corpus, source.annotation, isinstance(source.analyser, English), model)

    return replace(source, corpus=cached("heads", (source.fingerprint, training and training.fingerprint), resolve))
