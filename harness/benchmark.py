"""A task with its split, key and criteria. Every command takes in answers through one, so all judge them alike.

`senseval score` must start without NumPy, so all that reads a corpus is imported lazily.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

lazy import pandas

from senseval.answer_file import AnswerFile
from senseval.answer_reader import AnswerReader
from senseval.scorers.criteria import Criteria
from senseval.scorers.loose_files import settle_key
from senseval.scorers.metrics import Score
from senseval.scorers.rules import rule_named
from senseval.scorers.scorer import Scorer
from senseval.scorers.validity import ANY_SENSE, Invalid, Validator, Word
from senseval.tasks.corpus.items import Item
from senseval.tasks.definition import Task, for_file, locate, sense_map_of
from senseval.tasks.keys.checking import check_encodings, senses_by_word, twin_spellings
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.keys.key_format import Granularity
from senseval.tasks.keys.reading import read_key
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.schema import header_key
from senseval.tasks.util.errors import DataError, UsageError, counted
from senseval.tasks.util.files import bulk_allocation
from senseval.version import __version__
lazy from senseval.tasks.corpus.instances import Examples, Instances
lazy from senseval.tasks.splits import Split, order_for_systems

if TYPE_CHECKING:
    from senseval.tasks.evaluation import Evaluation


class Accepted(NamedTuple):
    """Answers that have passed the checks."""

    score: Score
    """On the whole test set. With no key, it tells only which answers are candidates."""
    invalid: list[Invalid]
    notes: list[str]
    """On how they were read."""
    part: str = ""
    """The part of the task that they answer, if they have that part's own ids."""


@dataclass(eq=False, repr=False)
class Benchmark:
    task: Task
    key: KeyFile | None
    """None if the test set is blind."""
    criteria: Criteria
    settings: ReadSettings
    """How to read answers."""
    header: list[str]
    """The headers of the task's own tables."""
    evaluation: Evaluation | None = None
    """None if only the key is known."""
    key_notes: list[str] = field(default_factory=list)

    @staticmethod
    def of(evaluation: Evaluation, granularity: str | None = None, minimal: bool = False) -> Benchmark:
        loaded = evaluation.loaded
        criteria = Criteria.of(rule_named(loaded.rule), granularity, loaded.sense_map, minimal)
        settings = _for_answers(loaded.answer_settings, loaded.header)
        return Benchmark(loaded.task, evaluation.key, criteria, settings, loaded.header, evaluation)

    @staticmethod
    def of_key(
        task: Task, granularity: str | None = None, files: Sequence[AnswerFile] = (), minimal: bool = False
    ) -> Benchmark:
        """From the task's key alone. Where it names no rule, some answer files help to settle the key's format."""
        if task.key is None:
            raise UsageError(f"the task {task.name!r} needs a key, training data or test data")
        of_key = for_file(task.key, task.read_settings)
        lines = read_key(locate(task.key), of_key)
        settings = _for_answers(replace(task.read_settings, encoding=of_key.encoding), lines.header)
        sense_map = sense_map_of(task, settings)
        check_encodings(lines, sense_map.lines)
        key, rule = settle_key(lines, _first_readable(files, settings) or lines, task.rule or None)
        notes = twin_spellings(lines.name, senses_by_word(key).values()) if lines.column else []
        criteria = Criteria.of(rule, granularity, sense_map, minimal)
        return Benchmark(task, key, criteria, settings, lines.header, key_notes=notes)

    def __post_init__(self) -> None:
        # It is made at once, so that a fault in the key is not taken for an answer file's.
        self._scorer = Scorer(self.key, self.criteria) if self.key else None

    @property
    def scorer(self) -> Scorer:
        if self._scorer is None:
            raise UsageError(f"the task {self.task.name} has no key to score against")
        return self._scorer

    @cached_property
    def train(self) -> Examples:
        """As a system's `fit` gets them."""
        split = self._split
        return split.train.take(order_for_systems(split.train, self._evaluation.seed))

    @cached_property
    def test(self) -> Instances:
        """As a system's `predict` gets them. They have no senses."""
        return self._split.test.take(order_for_systems(self._split.test, self._evaluation.seed))

    @property
    def folds(self) -> list[Benchmark]:
        """A benchmark for each fold of a cross-validation."""
        return [replace(self, evaluation=fold, key=fold.key) for fold in self._evaluation.folds()]

    def glosses(self) -> pandas.DataFrame:
        """A row for each candidate sense of the training and the test instances."""
        evaluation = self._evaluation
        inventory, rows = evaluation.loaded.inventory, {}
        for instances in (part for split in evaluation.splits for part in (split.train, split.test)):
            for item, senses in instances.choices().values:
                name = Item.of(item.lemma, item.pos).name
                for sense in (sense for sense in senses if (name, sense) not in rows):
                    definition, examples = inventory.gloss(item, sense) or ("", ())
                    rows[name, sense] = name, sense, definition, list(examples), inventory.synonyms(item, sense)
        return pandas.DataFrame(rows.values(), columns=["item", "sense", "definition", "examples", "synonyms"])

    def score(self, answers: object) -> Score:
        """Answers are a mapping by id, a frame, a list in the order of `test`, or a file."""
        file = answers if isinstance(answers, AnswerFile) else AnswerFile.of(answers)
        signature = f"{self.scorer.signature}|version:{__version__}"
        with bulk_allocation():
            accepted = self.accept(file)
        if accepted.part:
            raise DataError(f"{file.path} answers only the part {accepted.part} of {self.task.name}; score it on that")
        score, invalid, notes, _ = accepted
        if self.whole is not self:
            score, invalid, _, _ = self.judge(score.answers.only(set(self.scorer.ids)))
        notes = self.key_notes + notes + score.notes + self.notes_on(invalid)
        return replace(score, invalid=len(invalid), notes=notes, signature=signature)

    def __repr__(self) -> str:
        split = f", {self.evaluation.scheme} split" if self.evaluation else ""
        return f"Benchmark({self.task.name!r}{split})"

    @property
    def _evaluation(self) -> Evaluation:
        if self.evaluation is None:
            raise UsageError(f"the task {self.task.name} has a key but no text, so answers can only be scored")
        return self.evaluation

    @property
    def _split(self) -> Split:
        if len(self._evaluation.splits) > 1:
            advice = "use `for fold in benchmark.folds`, each of which has its own train, test and score"
            raise UsageError(f"{self.task.name} is cross-validated, so it has no one test set; {advice}")
        return self._evaluation.splits[0]

    @cached_property
    def whole(self) -> Benchmark:
        """The benchmark that this is a sample of, where answer files are read and checked; or else itself."""
        if self.evaluation is None or self.evaluation.whole is None:
            return self
        return replace(self, evaluation=self.evaluation.whole, key=self.evaluation.whole.key)

    @cached_property
    def validator(self) -> Validator:
        if self.key is None:
            return self._without_key
        if self.evaluation is None:
            return Validator(self.scorer)
        whole = self.whole.scorer
        words = self._words(dict(zip(whole.ids, whole.gold, strict=True)))
        return Validator(self.scorer, words, (self.evaluation.whole or self.evaluation).has_other_wordnet)

    @cached_property
    def _without_key(self) -> Validator:
        """Every candidate stands in for the gold."""
        assert self.evaluation is not None
        candidates = self.evaluation.choices
        senses = [" ".join(own) or ANY_SENSE for _, own in candidates.values()]
        stand_in = KeyFile.of("the test set", self.criteria.rule.name.key_format, list(candidates), senses)
        return Validator(Scorer(stand_in, replace(self.criteria, granularity=Granularity.FINE)), self._words({}))

    def _words(self, gold: dict[InstanceId, str]) -> dict[InstanceId, Word]:
        choices = self.whole.evaluation.choices if self.whole.evaluation else {}
        gold_of_item: dict[str, set[str]] = {}
        for id, (item, _) in choices.items():
            gold_of_item.setdefault(item, set()).update(gold.get(id, "").split())
        words = {pair: Word(pair[0], frozenset(gold_of_item[pair[0]].union(pair[1]))) for pair in set(choices.values())}
        return {id: words[pair] for id, pair in choices.items() if pair[1]}

    def validate(self, answers: KeyFile) -> Accepted:
        """Raises DataError if the answers do not belong to the task, or are mostly invalid."""
        if self.key and self.evaluation and self.task.check_by_candidates:  # Its participants have no key.
            self._without_key.validate(answers)
            return self.judge(answers)
        return Accepted(*self.validator.validate(answers), [])

    def judge(self, answers: KeyFile) -> Accepted:
        """For answers that stand as they are: archived ones, those of an earlier run, and a sample of any."""
        score = self.validator.scorer.score(answers)
        return Accepted(score, self.validator.invalid(score), [])

    def notes_on(self, invalid: list[Invalid]) -> list[str]:
        if not invalid:
            return []
        first = f"first: {invalid[0].sense!r} for {invalid[0].id.name}"
        cause = self.validator.likely_cause(invalid[0])
        return [f"{counted(len(invalid), 'invalid answer')}, counted as wrong ({first}). {cause}"]

    def accept(self, file: AnswerFile) -> Accepted:
        """A user's answer file, read and checked."""
        if file.is_sequence:
            file = replace(file, content=self._by_id(file.content))
        if self.whole is not self:
            return self.whole.accept(file)
        answers, notes = self._reader.read(file)
        is_from_file = file.content is None
        may_be_part = self.task.source_names and set(self.validator.scorer.key.ids).isdisjoint(answers.ids)
        if may_be_part and (part := self._as_part(answers, is_from_file)):
            return part._replace(notes=notes)
        return self.validate(self._reader.without_synsets(answers, is_from_file))._replace(notes=notes)

    @cached_property
    def _reader(self) -> AnswerReader:
        return AnswerReader(self.validator, self.settings, self.task.id_prefix, self.evaluation)

    def _by_id(self, answers: Any) -> dict[object, object]:
        is_series_by_id = hasattr(answers, "index") and not callable(answers.index) and answers.index.dtype.kind != "i"
        if is_series_by_id:
            return {id: None if pandas.isna([answer]).all() else answer for id, answer in answers.items()}
        listed = answers.tolist() if hasattr(answers, "tolist") else answers
        if len(listed) != len(self.test):
            raise UsageError(
                f"a list needs an answer for each of {len(self.test):,} test instances, not {len(listed):,}"
            )
        return dict(zip(self.test.ids, listed, strict=True))

    def _as_part(self, answers: KeyFile, is_from_file: bool) -> Accepted | None:
        """Papers release a file for each part of a benchmark. The parts share ids, but not their words."""
        known, fitting = set(self.validator.scorer.ids), []
        for part in self.task.source_names:
            prefixed = answers.prefixed(f"{part}.")
            if known.issuperset(prefixed.ids):
                with suppress(DataError):
                    accepted = self.validate(self._reader.without_synsets(prefixed, is_from_file))
                    fitting.append(accepted._replace(part=part))
        return fitting[0] if len(fitting) == 1 else None


def require_columns(benchmarks: Sequence[Benchmark], files: Sequence[AnswerFile] = ()) -> None:
    """Refuse a named column that neither the tasks nor the answers have."""
    for benchmark in benchmarks:
        if benchmark.task.columns:
            with suppress(DataError):  # A file that cannot be read may have it, and is refused anyway.
                headers = [cell for file in files for cell in file.lines(benchmark.settings).header]
                benchmark.task.read_settings.require_columns(
                    [*(cell for one in benchmarks for cell in one.header), *headers]
                )


def _for_answers(settings: ReadSettings, own_headers: list[str]) -> ReadSettings:
    """A column that is named for the sense, and that the task's own tables lack, is the answers'."""
    columns = dict(settings.columns)
    if "sense" in columns and header_key(columns["sense"]) not in map(header_key, own_headers):
        columns.setdefault("predicted", columns.pop("sense"))
    return replace(settings, columns=columns)


def _first_readable(files: Sequence[AnswerFile], settings: ReadSettings) -> KeyLines | None:
    for file in files:
        with suppress(DataError):
            if (lines := file.lines(settings)).sample:
                return lines
    return None
