"""Reading a user's answers, from a file or from memory, with the ids and the spelling of one test set."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from senseval.answer_file import AnswerFile
from senseval.scorers.validity import Validator
from senseval.tasks.inventories.sense_keys import SYNSET_KEYS, is_synset
from senseval.tasks.keys.checking import check_encodings
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.joining import parse_for, with_ids_of
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.senses import MISSING, Respelling, SenseColumn
from senseval.tasks.util.errors import SystemFailure, UsageError, bad_file
lazy from senseval.systems.answers import collect
lazy from senseval.tasks.inventories.inventory import Inventory

if TYPE_CHECKING:
    from senseval.tasks.evaluation import Evaluation


@dataclass(frozen=True, eq=False)
class AnswerReader:
    validator: Validator
    settings: ReadSettings
    id_prefix: str
    evaluation: Evaluation | None
    """None if only the key is known."""

    def read(self, file: AnswerFile) -> tuple[KeyFile, list[str]]:
        """The answers, and notes on how they were read."""
        scorer = self.validator.scorer
        is_mapping = isinstance(file.content, Mapping)
        answers = self._of_mapping(file) if is_mapping else parse_for(self._lines(file), scorer.key)
        lines = answers.lines
        check_encodings(lines, scorer.key.lines, scorer.criteria.sense_map.lines)
        answers = answers.within(self.id_prefix)
        if file.ranked:
            answers = answers.first_senses()
        if not lines.column:
            return answers, []
        notes = self._check_column(lines, lines.column)
        respelling = Respelling(lines.column.numbers)
        answers = self.validator.respelt(with_ids_of(scorer.key, answers), respelling)
        return answers, notes + respelling.notes()

    def _lines(self, file: AnswerFile) -> KeyLines:
        lines = file.lines(self.settings)
        if lines.column and (own := MISSING.intersection(lines.column.blanks, self.validator.task_senses)):
            return file.lines(replace(self.settings, own_senses=own))
        return lines

    @cached_property
    def _id_of(self) -> dict[object, InstanceId]:
        """By the id that an instance has, or that the key has for it."""
        ids: dict[object, InstanceId] = {id: id for id in self.validator.scorer.ids}
        if self.evaluation:
            for split, own in zip(self.evaluation.splits, self.evaluation.ids, strict=True):
                ids.update(zip(split.instances.ids, own, strict=True))
        return ids

    def _of_mapping(self, file: AnswerFile) -> KeyFile:
        """Its values are those that a system's `predict` may give."""
        scorer, given = self.validator.scorer, file.content
        try:
            answers = collect([None if value != value else value for value in given.values()], list(given))
        except SystemFailure as error:
            raise UsageError(f"{file.path}: {error}") from None
        confidences = None if all(map(math.isnan, own := answers.confidence.tolist())) else own
        fields = answers.fields(scorer.criteria.rule.name.key_format)
        if given.keys() <= self._id_of.keys():
            return KeyFile.of(str(file.path), scorer.key.format, [self._id_of[id] for id in given], fields, confidences)
        ids = [InstanceId.of("", str(id)) for id in given]
        return KeyFile.of(str(file.path), KeyFormat.UNIFIED, ids, fields, confidences)

    def without_synsets(self, answers: KeyFile, is_from_file: bool) -> KeyFile:
        """A synset becomes the sense that it holds among its instance's candidates."""
        if not any(is_synset(sense) for sense in answers.sense_set - self.validator.task_senses):
            return answers
        answers, senses = with_ids_of(self.validator.scorer.key, answers), []
        inventory = self.evaluation.loaded.inventory if self.evaluation else Inventory()
        gold = dict(zip(self.validator.scorer.ids, self.validator.scorer.gold, strict=True))
        for row, (id, given) in enumerate(zip(answers.ids, answers.senses, strict=True)):
            candidates = (
                self.evaluation.choices.get(id, ("", ()))[1] if self.evaluation else _of_lemma(given, gold.get(id, ""))
            )
            try:
                senses.append(
                    " ".join(inventory.sense_meant(one, candidates, is_from_file) for one in given.split(" "))
                )
            except ValueError as error:
                raise answers.error(row, str(error)) from None
        return answers.with_senses(senses)

    def _check_column(self, lines: KeyLines, column: SenseColumn) -> list[str]:
        """The answers' column is never a guess."""
        of_key = self.validator.scorer.key.lines
        is_the_key = of_key.name == lines.name and of_key.column is not None and of_key.column.place == column.place
        if (column.role != "predicted" or is_the_key) and (rival := column.rival(self.validator.task_senses)):
            cause = f"the columns {column.name!r} and {rival!r} both hold senses"
            raise bad_file(lines.name, None, f"{cause}; say which has the answers, with --column predicted=HEADER")
        if column.role != "predicted" and not any(map(str.strip, column.cells)):
            raise bad_file(lines.name, None, f"its column {column.name!r} is blank throughout, so it holds no answers")
        used = [f"the answers were read from the column {column.name!r}"] if column.has_unused_columns else []
        return used + column.notes()


def _of_lemma(answer: str, gold: str) -> tuple[str, ...]:
    """With only a key, the candidates among a synset's keys are those with the gold's lemma."""
    lemmas = {sense.partition("%")[0] for sense in gold.split()}
    return tuple(key for key in re.split(f"[ {SYNSET_KEYS}]", answer) if key.partition("%")[0] in lemmas)
