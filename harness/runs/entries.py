"""Entries from users' answer files and from the published archive."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from senseval.runs.board import Board, Entry, Failure
from senseval.scorers.mismatches import check_encodings
from senseval.scorers.rules import UnreadableWeight, rule_named
from senseval.scorers.scorer import Scorer
from senseval.tasks.corpus.items import Item
from senseval.tasks.definition import Task
from senseval.tasks.evaluation import Evaluation, SplitKind
from senseval.tasks.keys.joining import in_format_of, parse_for
from senseval.tasks.keys.key_format import RuleName
from senseval.tasks.keys.reading import read_answers
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import DataError, UsageError, counted


class AnswerFiles:
    """Reads answer files for a board. A bad one is listed as failed, and the others keep their rows."""

    def __init__(self, paths: list[Path], board: Board, settings: ReadSettings, evaluation: Evaluation | None) -> None:
        self.entries: list[Entry] = []
        self.failures: list[Failure] = []
        self.header: list[str] = []
        for path in paths:
            scorer = board.scorer  # A fault in the key is not the file's.
            try:
                entry = self._entry(path, scorer, settings)
            except DataError as error:
                self.failures.append(Failure(board.task, path.name, str(error)))
            else:
                self.entries.append(with_strangers(entry, evaluation) if evaluation else entry)

    def _entry(self, path: Path, scorer: Scorer, settings: ReadSettings) -> Entry:
        lines = read_answers(path, settings)
        self.header += lines.header
        check_encodings(lines, scorer.key.lines, scorer.criteria.sense_map.lines)
        score = scorer.score_file(parse_for(lines, scorer.key))
        return Entry(path.name, in_format_of(scorer.key, score.answers), from_file=True)


def with_strangers(entry: Entry, evaluation: Evaluation) -> Entry:
    """The entry, with a count of its answers that neither the inventory nor the training data knows."""
    loaded, splits = evaluation.loaded, evaluation.splits
    if loaded.inventory.is_empty and not len(loaded.examples):
        return entry
    rule = rule_named(loaded.rule)
    candidates = loaded.examples.for_training().candidates if len(splits) > 1 else splits[0].test.candidates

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

    first_answer = dict(zip(reversed(entry.answers.ids), reversed(entry.answers.senses), strict=True))
    answers: Counter[tuple[Item, str]] = Counter()
    for split, ids in zip(splits, evaluation.ids, strict=True):
        answers.update(zip(split.test.items.tolist(), (first_answer.get(id, "") for id in ids), strict=True))
    strangers = [(sense, times) for pair, times in answers.items() if (sense := stranger(*pair))]
    if not strangers:
        return entry
    count = sum(times for _, times in strangers)
    note = f"{counted(count, 'answer')} outside the inventory, {loaded.inventory.name} (first: {strangers[0][0]})"
    return replace(entry, outside_inventory=count, notes=[*entry.notes, note])


def published_entries(task: Task, board: Board) -> list[Entry]:
    if not task.published:
        raise UsageError(f"there are no published answers for {task.name}")
    if board.scheme.kind is not SplitKind.OFFICIAL:
        raise UsageError(f"there are no published answers for {task.name} under --folds")
    key, official = board.scorer.key, None
    if board.criteria.rule.name is RuleName.SCORER2:  # The tables of 2001 came from the senseval2 rule.
        official = Scorer(key, replace(board.criteria, rule=rule_named(RuleName.SENSEVAL2)))
    entries = []
    for published in task.published:
        answers = read_answers(published.file.fetch()).parse(key.format)
        figures = official.score(answers).totals if official and published.official else None
        entries.append(Entry(published.name, answers, published.kind, published=True, from_file=True, official=figures))
    return entries
