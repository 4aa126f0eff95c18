"""Building a columnar corpus. Every format's reader feeds its text and targets to one of these."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path

import numpy as np

from senseval.tasks.corpus.columns import Corpus, Reading, Senses, Text
from senseval.tasks.corpus.items import Item
from senseval.tasks.file_format import FileFormat
from senseval.tasks.keys.ids import as_field
from senseval.tasks.languages.tokens import sentence_starts, split_chunk, tokenise
from senseval.tasks.tables.senses import SenseColumn, spellings_in
from senseval.tasks.util.arrays import Column, Ints, distinct, offsets, owners, ranges, segment_of
from senseval.tasks.util.errors import bad_file, located, refuse
from senseval.tasks.util.files import StrPath, normalised

_ID_DIGITS = 12


@dataclass(slots=True)
class Target:
    """An instance as its file gives it. It spans the pieces of text from `start` up to `end`."""

    id: str
    """Empty if one is to be made."""
    item: Item
    senses: Senses
    document: str
    start: int
    end: int
    line: int
    satellites: Sequence[int] = ()


@dataclass
class CorpusFile:
    """What is known of one file besides its text and targets."""

    path: StrPath
    format: FileFormat
    encoding: str = "utf-8"
    language: str = ""
    header: list[str] = field(default_factory=list)
    sense_column: SenseColumn | None = None
    repairs: Counter[str] = field(default_factory=Counter)
    is_semcor: bool = False
    first_piece: int = 0
    first_target: int = 0


class CorpusBuilder:
    """Collects text in pieces, and splits it into tokens at the end, once for each distinct piece."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.tags: list[str | None] = []
        """For each piece: None if it is raw text; otherwise it is one word, and this is its tag or is empty."""
        self.targets: list[Target] = []
        self.warnings: list[str] = []
        self.sense_cells: set[str] = set()
        self.files: list[CorpusFile] = []
        self._passages: list[int] = []
        self._sentences: list[int] = []
        self._files_with_sentences: set[int] = set()

    @property
    def position(self) -> int:
        """The number of the next piece."""
        return len(self.pieces)

    def start_file(self, file: CorpusFile) -> None:
        if self.files and file.format.running_text != self.files[0].format.running_text:
            raise bad_file(
                file.path, None, f"a lexical sample and running text cannot be one corpus ({self.files[0].path})"
            )
        file.first_piece, file.first_target = self.position, len(self.targets)
        self.files.append(file)
        self.start_passage()

    def start_passage(self) -> None:
        self._passages.append(self.position)

    def start_sentence(self) -> None:
        """For a file that marks its sentences. In any other, punctuation ends them."""
        self._files_with_sentences.add(len(self.files) - 1)
        self.break_sentence()

    def break_sentence(self) -> None:
        self._sentences.append(self.position)

    def add(self, text: str | None, tag: str | None = None) -> None:
        self.pieces.append(text or "")
        self.tags.append(tag)

    def build(self) -> Reading:
        tags = Column.of(self.tags)
        words, token_at = _tokens(Column.of(self.pieces), tags)
        text = self._text(words, token_at, tags)
        id_prefixes = self._tell_unified_files_apart()
        targets = self.targets
        heads, ends = token_at[[target.start for target in targets]], token_at[[target.end for target in targets]]
        refuse([self._problem(row, "the target is empty") for row in np.flatnonzero(heads == ends).tolist()])
        satellites = {}
        for row, target in enumerate(targets):
            if target.satellites:
                positions = {at for piece in target.satellites for at in range(token_at[piece], token_at[piece + 1])}
                satellites[row] = tuple(sorted(positions))
        first = self.files[0]
        corpus = Corpus(
            text=text,
            ids=self._ids(text, heads, ends),
            items=Column.of(target.item for target in targets),
            heads=heads,
            head_ends=ends,
            documents=Column.of(target.document for target in targets),
            running_text=first.format.running_text,
            satellites=satellites,
            language=next((file.language for file in self.files if file.language), ""),
            is_semcor=any(file.is_semcor for file in self.files),
        )
        return Reading(
            corpus=corpus,
            labels=Column.of(target.senses for target in targets),
            format=first.format,
            # Files in pure ASCII fit any encoding, so one that states another speaks for all.
            encoding=next((file.encoding for file in self.files if file.encoding != "utf-8"), "utf-8"),
            header=[cell for file in self.files for cell in file.header],
            sense_columns=[file.sense_column for file in self.files if file.sense_column],
            id_prefixes=id_prefixes,
            warnings=self.warnings,
            spellings=spellings_in(self.sense_cells),
            repairs=sum((file.repairs for file in self.files), Counter()),
        )

    def _tell_unified_files_apart(self) -> list[str]:
        """Every unified file counts its documents from d000. As in the benchmark's ALL, their names go before."""
        are_unified = len(self.files) > 1 and all(file.format is FileFormat.UNIFIED for file in self.files)
        if not are_unified or len({target.id for target in self.targets}) == len(self.targets):
            return [""] * len(self.files)
        prefixes = [as_field(Path(file.path).name.partition(".")[0]) + "." for file in self.files]
        stops = [*(file.first_target for file in self.files[1:]), len(self.targets)]
        for file, stop, prefix in zip(self.files, stops, prefixes, strict=True):
            for target in self.targets[file.first_target : stop]:
                target.id, target.document = prefix + target.id, prefix + target.document
        return prefixes

    def _text(self, words: Column[str], token_at: Ints, tags: Column[str | None]) -> Text:
        passages = distinct(token_at[[*self._passages, self.position]])
        sentences = distinct(np.concatenate([passages, token_at[self._sentences]]))
        file_pieces = [*(file.first_piece for file in self.files), self.position]
        if len(self._files_with_sentences) < len(self.files):
            guessed = sentence_starts(words, sentences)
            is_marked = np.isin(segment_of(token_at[file_pieces], guessed), list(self._files_with_sentences))
            sentences = distinct(np.concatenate([sentences, guessed[~is_marked]]))
        if not all(any(self.tags[start:stop]) for start, stop in pairwise(file_pieces)):
            return Text(words, sentences, passages)
        return Text(words, sentences, passages, tags.map(lambda tag: tag or "").take(owners(np.diff(token_at))))

    def _ids(self, text: Text, heads: Ints, ends: Ints) -> list[str]:
        ids = [target.id for target in self.targets]
        if not "".join(ids).isascii():
            ids = list(map(normalised, ids))
        if all(ids) and len(set(ids)) == len(ids):
            return ids
        row_of: dict[str, int] = {}
        problems = []
        for row, id in enumerate(ids):
            if id and row_of.setdefault(id, row) != row:
                earlier = row_of[id]
                path = self._file_of(earlier).path
                where = "" if self._file_of(earlier) is self._file_of(row) else f" of {path}"
                problems.append(
                    self._problem(row, f"the id {id!r} is also used on line {self.targets[earlier].line}{where}")
                )
        refuse(problems)
        self._make_missing_ids(ids, text, heads, ends)
        return ids

    def _make_missing_ids(self, ids: list[str], text: Text, heads: Ints, ends: Ints) -> None:
        """An id comes from the instance's content, so it survives sorting, and tells neither its row nor its sense."""
        words, taken = text.words.tolist(), set(ids)
        passages = segment_of(text.passage_starts, heads)
        bounds = np.column_stack([text.passage_starts[passages], heads, ends, text.passage_starts[passages + 1]])
        copies: Counter[str] = Counter()
        for row, (target, cuts) in enumerate(zip(self.targets, bounds.tolist(), strict=True)):
            if ids[row]:
                continue
            # Without spaces, the content does not depend on how the text was split into tokens.
            parts = ["".join(words[start:stop]) for start, stop in pairwise(cuts)]
            content = "\n".join([target.item.lemma, target.document, *parts])
            while ids[row] in taken:
                copies[content] += 1
                hashed = blake2b(f"{copies[content]}\n{content}".encode(errors="replace"), digest_size=8).digest()
                ids[row] = f"{target.item.name}.{int.from_bytes(hashed) % 10**_ID_DIGITS:0{_ID_DIGITS}d}"
            taken.add(ids[row])

    def _file_of(self, row: int) -> CorpusFile:
        return next(file for file in reversed(self.files) if file.first_target <= row)

    def _problem(self, row: int, cause: str) -> str:
        return located(self._file_of(row).path, self.targets[row].line, cause)


def _tokens(pieces: Column[str], tags: Column[str | None]) -> tuple[Column[str], Ints]:
    """All the tokens, and how many stand before each piece."""
    is_raw = tags.array(lambda tag: tag is None)
    sizes = np.zeros(len(pieces), np.int64)
    by_kind = []
    for chosen, split in ((is_raw, split_chunk), (~is_raw, _split_word)):
        own = pieces.take(chosen).compact()
        words, lengths = tokenise(own.values, split)
        sizes[chosen] = lengths[own.codes]
        by_kind.append(words.take(ranges(offsets(lengths)[own.codes], sizes[chosen])))
    # The raw pieces' tokens come first in `joined`, and go back between those of the words.
    joined = Column.joined(by_kind)
    from_raw = np.repeat(is_raw, sizes)
    codes = np.empty_like(joined.codes)
    codes[from_raw], codes[~from_raw] = np.split(joined.codes, [len(by_kind[0])])
    return Column(joined.values, codes).compact(), offsets(sizes)


def _split_word(word: str) -> list[str]:
    """How words were grouped into multiwords is annotation, so it is undone."""
    return normalised(word).replace("_", " ").split() or [word]
