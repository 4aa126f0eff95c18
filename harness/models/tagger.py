"""Applying a trained system to a corpus, a user's table or plain text."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
lazy import pandas

from senseval.execution.backends import check_jobs, parallel_map
from senseval.execution.predict import Fitted
from senseval.models.contexts import tokenised
from senseval.models.lexicon import Lexicon
from senseval.models.tagged import ADDED, Tagged
from senseval.models.targets import TargetFinder
from senseval.models.text_blocks import TextBlock, blocks_of_strings
from senseval.systems.answers import Answers, Choice
from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import Corpus, Reading
from senseval.tasks.corpus.instances import Instances
from senseval.tasks.corpus.items import UNRESOLVED, Item
from senseval.tasks.corpus.resolving import resolved
from senseval.tasks.file_format import FileFormat
from senseval.tasks.formats.recognition import read_rows
from senseval.tasks.formats.targets import shows_targets
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.keys.matching import instance_ids
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.splits import shard_count, shards
from senseval.tasks.tables.cells import is_workbook, json_objects
from senseval.tasks.tables.kinds import CORPUS
from senseval.tasks.tables.reader import Row, TableReader, TableRows
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import bad_file, counted, log
from senseval.tasks.util.progress import progress

TEXT_COLUMNS = ["line", "start", "end", "target", "item", *ADDED, "gloss"]
# Any senses that a table already has play no part, so their columns need not even be understood.
_UNLABELLED = replace(CORPUS, sense_roles=())
_SHARD_ROWS = 20_000
"""A long text's features and tables of scores would fill the memory."""
Cells = Column[Any] | NDArray[Any]
"""A column of the output. None, or a masked number, stands for a blank."""


@dataclass(frozen=True, eq=False)
class Tagger:
    lexicon: Lexicon
    fitted: Fitted
    seed: int
    jobs: int | None = None

    def on_cores(self, jobs: int | None) -> Tagger:
        check_jobs(jobs)
        return self if jobs == self.jobs else replace(self, jobs=jobs)

    @cached_property
    def _finder(self) -> TargetFinder:
        return TargetFinder(self.lexicon)

    def corpus(self, reading: Reading) -> Tagged:
        instances, answers = self._answer(reading)
        predictions = _rows(self._predictions(answers))
        rows = ((one.id, one.item, one.target, *own) for one, own in zip(instances, predictions, strict=True))
        return Tagged(["id", "item", "target", *ADDED], rows, answers=self._answer_file(reading, instances, answers))

    def table(self, data: bytes, path: Path, settings: ReadSettings) -> Tagged:
        content = data if is_workbook(data) else settings.decode(data, path)
        table = TableReader(_UNLABELLED, settings.columns, path, keeps_cells=True).read(content)
        settings.require_columns(table.header)
        numbered = list(table.numbered)
        cells = [own for own, _ in table.cells]
        if isinstance(content, str) and table.format in (FileFormat.JSON, FileFormat.JSON_LINES):
            cells = [[fields.get(name) for name in table.header] for _, fields in json_objects(content, path, None)]
        added, by_row, answer_file = self._for_rows(table, numbered, path, settings)
        rows = (
            [*own, *[None] * (len(table.header) - len(own)), *ours]
            for own, for_row in zip(cells, by_row, strict=True)
            if len(own)
            for ours in for_row
        )
        return Tagged(
            header=[*table.header, *added],
            rows=rows,
            format=FileFormat.CSV if table.format is FileFormat.WORKBOOK else table.format,
            delimiter=table.delimiter,
            answers=answer_file,
            has_mark=data.startswith(codecs.BOM_UTF8),
            users_columns=len(table.header),
        )

    def frame(self, frame: pandas.DataFrame, settings: ReadSettings) -> pandas.DataFrame:
        table = TableReader(_UNLABELLED, settings.columns, "the frame", keeps_cells=True).read_frame(frame)
        settings.require_columns(table.header)
        added, by_row, _ = self._for_rows(table, list(table.numbered), "the frame", settings)
        ours = Tagged(added, chain.from_iterable(by_row)).frame()
        repeated = frame.iloc[np.repeat(np.arange(len(frame)), list(map(len, by_row)))]
        return repeated.assign(**{name: ours[name].array for name in added})

    def _for_rows(
        self, table: TableRows, numbered: list[tuple[int, Row]], name: Path | str, settings: ReadSettings
    ) -> tuple[list[str], list[list[Sequence[object]]], str | None]:
        """The columns that we add to a table, our rows for each of its rows, and the answer file."""
        is_free_text = bool(numbered) and not shows_targets([row for _, row in numbered])
        added = TEXT_COLUMNS[1:] if is_free_text else list(ADDED)
        if taken := [header for header in table.header if header in added]:
            raise bad_file(name, None, f"its column {taken[0]!r} would be overwritten by ours; give it another name")
        found: list[list[Sequence[object]]] = [[] for _ in numbered]
        answer_file = None
        if is_free_text:
            for line, *ours in self.text(blocks_of_strings(row["context"] for _, row in numbered), True).rows:
                found[cast(int, line) - 1].append(ours)
        elif numbered:
            reading = read_rows(numbered, name, replace(settings, language=self.lexicon.language))
            instances, answers = self._answer(reading)
            found = [[ours] for ours in _rows(self._predictions(answers))]
            answer_file = self._answer_file(reading, instances, answers)
        own, blank = iter(found), [None] * len(added)
        return added, [(next(own) if is_instance else []) or [blank] for _, is_instance in table.cells], answer_file

    def text(self, blocks: Iterable[TextBlock], paragraphs: bool | None, names_files: bool = False) -> Tagged:
        jobs = self.jobs if self.fitted.recipe.runs_anywhere else 1
        if paragraphs is None and self.lexicon.running_text:
            paragraphs = True
        finished = parallel_map(partial(self._columns_of, paragraphs=paragraphs), blocks, jobs)
        rows = chain.from_iterable(map(_rows, progress(finished, "tagging", "blocks")))
        return Tagged(["file"] * names_files + TEXT_COLUMNS, rows)

    def _columns_of(self, block: TextBlock, paragraphs: bool | None) -> list[Cells]:
        """Columns, since a block may wait for its turn to be written, and its rows would take much more memory."""
        text, token_starts, token_ends = tokenised(
            block.text, paragraphs, self._finder.is_one_word, self.lexicon.running_text
        )
        none = np.zeros(0, np.int64)
        source = self._annotated(Corpus(text, [], Column.of([]), none, none, Column.of([]), self.lexicon.running_text))
        targets = self._finder.targets(source) if len(text.words) else []
        if not targets:
            return []
        heads, head_ends = (np.array([target[side] for target in targets]) for side in (0, 1))
        starts, ends = token_starts[heads], token_ends[head_ends - 1]
        places, origins = block.places(starts)
        lines = np.array(block.lines)[places]
        corpus = replace(
            source.corpus,
            ids=list(map("{}.{}".format, lines.tolist(), origins.tolist(), strict=True)),
            items=Column.of(item for _, _, item in targets),
            heads=heads,
            head_ends=head_ends,
            documents=Column([""], np.zeros(len(heads), np.int32)),
        )
        answers = self._apply(source.with_targets(corpus))[1]
        glosses = Column.paired(corpus.items, answers.choices).map(lambda pair: self._gloss(*pair))
        written = Column.of(block.text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
        names = corpus.items.map(lambda item: item.name)
        files: list[Cells] = [Column.of(block.files).take(places)] if block.files else []
        return [*files, lines, origins, origins + ends - starts, written, names, *self._predictions(answers), glosses]

    def _annotated(self, corpus: Corpus) -> AnnotatedCorpus:
        if not self.lexicon.uses_given_tags:
            corpus = replace(corpus, text=replace(corpus.text, tags=None))
        return AnnotatedCorpus(corpus, self.lexicon.analyser, self.lexicon.inventory, is_streaming=True)

    def _answer(self, reading: Reading) -> tuple[Instances, Answers]:
        source = self._annotated(reading.corpus)
        if UNRESOLVED in source.corpus.items.values:
            source = source.with_targets(resolved(source, self.lexicon.heads))
        source = source.with_targets(replace(source.corpus, items=self._finder.items_of(source)))
        items = source.corpus.items
        if unknown := items.take(items.array(lambda item: not self.lexicon.candidates[item])).tolist():
            log.warning(
                "the model knows no sense for %s (first: %s)", counted(len(unknown), "instance"), unknown[0].name
            )
        return self._apply(source)

    def _apply(self, source: AnnotatedCorpus) -> tuple[Instances, Answers]:
        instances = Instances(source, np.arange(len(source.corpus)), self.lexicon.candidates)
        count = shard_count(len(instances), _SHARD_ROWS) if self.fitted.recipe.runs_anywhere else 1
        parts = [
            (places, self.fitted.predict(instances.take(places), self.seed).final)
            for places in shards(instances.items, count).values()
        ]
        return instances, Answers.scattered(len(instances), parts)

    def _predictions(self, answers: Answers) -> list[Cells]:
        """The columns `predicted` and `confidence`."""

        def spelt(choice: Choice) -> str | None:
            return "|".join(self.lexicon.spellings.get(sense, sense) for sense, _ in choice) or None

        is_blank = np.isnan(answers.confidence) | ~answers.answered
        return [answers.choices.map(spelt), np.ma.masked_array(answers.confidence, is_blank)]

    def _gloss(self, item: Item, choice: Choice) -> str | None:
        gloss = self.lexicon.inventory.gloss(item, choice[0][0]) if choice else None
        return gloss.definition if gloss else None

    def _answer_file(self, reading: Reading, instances: Instances, answers: Answers) -> str:
        corpus = instances.source.corpus
        format = KeyFormat.UNIFIED if reading.format is FileFormat.UNIFIED else KeyFormat.SENSEVAL
        headings = (
            []
            if corpus.running_text
            else corpus.items.map(lambda item: self.lexicon.headings.get(item.name, "")).tolist()
        )
        return KeyFile.of(
            "", format, instance_ids(corpus, instances.rows, format, headings), answers.fields(format)
        ).text


def _rows(columns: list[Cells]) -> Iterator[tuple[object, ...]]:
    return zip(*(column.tolist() for column in columns), strict=True)
