"""A task made ready to receive answers, whether it has text or is only a key."""

from dataclasses import dataclass, replace
from functools import cached_property

from senseval.runs.assembly import criteria_of, described, empty_board
from senseval.runs.board import Board
from senseval.runs.metadata import metadata_of_key
from senseval.scorers.criteria import Criteria
from senseval.scorers.loose_files import settle_key
from senseval.scorers.mismatches import ANY_SENSE, check_encodings
from senseval.scorers.scorer import Scorer
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.keys.key_format import Granularity
from senseval.tasks.loading import sense_map_of
from senseval.tasks.parts import for_file, read_task_key
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import UsageError


@dataclass(frozen=True, eq=False)
class Venue:
    task: Task
    board: Board
    """With no entries yet."""
    settings: ReadSettings
    """How to read answers."""
    header: list[str]
    """The headers of the task's own tables."""
    evaluation: Evaluation | None = None

    @cached_property
    def whole(self) -> "Venue":
        """The venue that this is a sample of, where answer files are read and checked; or else itself."""
        if self.evaluation is None or self.evaluation.whole is None:
            return self
        return Venue.of(self.evaluation.whole, self.board.criteria.granularity)

    @cached_property
    def gate(self) -> Scorer:
        """What accepts or refuses an answer file. Without a key, every candidate sense stands in for the gold."""
        if self.evaluation is None or (self.board.key and not self.task.check_by_candidates):
            return self.board.scorer
        ids = [id for own in self.evaluation.ids for id in own]
        choices = [senses for split in self.evaluation.splits for _, senses in split.test.choices().tolist()]
        senses = [" ".join(own) or ANY_SENSE for own in choices]
        stand_in = KeyFile.of("the test set", self.evaluation.loaded.rule.key_format, ids, senses)
        return Scorer(stand_in, replace(self.board.criteria, granularity=Granularity.FINE))

    @staticmethod
    def of(evaluation: Evaluation, granularity: str | None) -> "Venue":
        loaded = evaluation.loaded
        board = empty_board(evaluation, criteria_of(loaded, granularity))
        return Venue(loaded.task, board, loaded.answer_settings, loaded.header, evaluation)

    @staticmethod
    def of_key(task: Task, granularity: str | None, answers: KeyLines | None = None) -> "Venue":
        """From the task's key alone. Where it names no rule, some `answers` help to settle the key's format."""
        if task.key is None:
            raise UsageError(f"the task {task.name!r} needs a key, training data or test data")
        lines = read_task_key(task.key, task.read_settings)
        settings = replace(task.read_settings, encoding=for_file(task.key, task.read_settings).encoding)
        key, rule = settle_key(lines, answers or lines, task.rule or None)
        criteria = Criteria.of(rule, granularity, sense_map_of(task, settings))
        check_encodings(lines, criteria.sense_map.lines)
        scorer = Scorer(key, criteria)
        board = Board(task.name, key, criteria, metadata_of_key(scorer.ids, scorer.gold), lines.fingerprint)
        return Venue(task, described(board, task), settings, lines.header)
