"""Entries from users' answer files."""

from dataclasses import replace
from functools import cache

from senseval.gathering.answer_file import AnswerFile
from senseval.gathering.venue import Venue
from senseval.runs.board import Entry, Failure
from senseval.scorers.metrics import Score
from senseval.scorers.mismatches import check_encodings
from senseval.scorers.rules import UnreadableWeight, rule_named
from senseval.scorers.scorer import Scorer
from senseval.tasks.corpus.items import Item
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.joining import in_format_of
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.reading import read_answers
from senseval.tasks.util.errors import DataError, counted


class AnswerFiles:
    """Reads answer files for a board. A bad one is listed as failed, and the others keep their rows."""

    def __init__(self, files: list[AnswerFile], venue: Venue) -> None:
        self.scored: dict[AnswerFile, Entry] = {}
        self.as_read: dict[AnswerFile, Score] = {}
        """As the gate scored them, on their own lines."""
        self.failed: dict[AnswerFile, Failure] = {}
        self.header: list[str] = []
        for file in files:
            scorer = venue.whole.gate  # A fault in the key is not the file's.
            try:
                entry = self._entry(file, scorer, venue)
            except DataError as error:
                self.failed[file] = Failure(venue.board.task, file.name, str(error))
            else:
                self.scored[file] = with_strangers(entry, venue.evaluation) if venue.evaluation else entry

    @property
    def failures(self) -> list[Failure]:
        return list(self.failed.values())

    @property
    def entries(self) -> list[Entry]:
        """Files with one label are seeds of one system."""
        groups: dict[str | AnswerFile, list[Entry]] = {}
        for file, entry in self.scored.items():
            groups.setdefault(file.label or file, []).append(entry)
        return [replace(first, other_seeds=[entry.answers for entry in others]) for first, *others in groups.values()]

    def _entry(self, file: AnswerFile, scorer: Scorer, venue: Venue) -> Entry:
        lines = read_answers(file.path, venue.settings)
        self.header += lines.header
        check_encodings(lines, scorer.key.lines, scorer.criteria.sense_map.lines)
        score = scorer.score_file(file.answers(lines, scorer.key, venue.task.id_prefix))
        self.as_read[file] = score
        return Entry(file.name, in_format_of(scorer.key, score.answers), file.kind, from_file=True)


def strangers(answers: KeyFile, evaluation: Evaluation) -> dict[int, tuple[Item, str]]:
    """By row: an answered sense that neither the inventory nor the training data knows for its item."""
    loaded, splits = evaluation.loaded, evaluation.splits
    if loaded.inventory.is_empty and not len(loaded.examples):
        return {}
    rule = rule_named(loaded.rule)
    candidates = loaded.examples.for_training().candidates if len(splits) > 1 else splits[0].test.candidates

    @cache
    def stranger(item: Item, answer: str) -> str | None:
        try:
            senses = [sense for sense, _ in rule.weigh(answer, candidates[item])]
        except UnreadableWeight:  # The scorer reports it, with its line.
            return None
        for sense in senses:
            is_known = sense in candidates[item] or sense in loaded.examples.ignored_senses
            if not is_known and not loaded.inventory.knows(item, sense):
                return sense
        return None

    item_of: dict[InstanceId, Item] = {}
    for split, ids in zip(splits, evaluation.ids, strict=True):
        item_of.update(zip(ids, split.test.items.tolist(), strict=True))
    found = {}
    for row, (id, answer) in enumerate(zip(answers.ids, answers.senses, strict=True)):
        if id in item_of and (sense := stranger(item_of[id], answer)):
            found[row] = item_of[id], sense
    return found


def with_strangers(entry: Entry, evaluation: Evaluation) -> Entry:
    """The entry, with a count of its answers that are outside the inventory."""
    found = list(strangers(entry.answers, evaluation).values())
    if not found:
        return entry
    inventory = evaluation.loaded.inventory.name
    note = f"{counted(len(found), 'answer')} outside the inventory, {inventory} (first: {found[0][1]})"
    return replace(entry, outside_inventory=len(found), notes=[*entry.notes, note])
