"""The scorer. It sees keys only, so built-in systems, plug-ins and archived entries take one path."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, filterfalse

from senseval.scorers.criteria import Criteria
from senseval.scorers.metrics import AnsweredSense, Outcome, Score
from senseval.scorers.notes import notes_on
from senseval.scorers.rules import UnreadableWeight, Weighted
from senseval.tasks.inventories.sense_keys import SENSE_KEY
from senseval.tasks.keys.checking import check_key
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.joining import with_ids_of
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.errors import UsageError
from senseval.tasks.util.files import bulk_allocation


class Scorer:
    """Scores any number of answer files against one key."""

    def __init__(self, key: KeyFile, criteria: Criteria) -> None:
        check_key(key)
        self.key, self.criteria = key, criteria
        self.ids, self.gold = key.ids, key.senses
        self._key_ids = set(key.ids)
        self._repeats_ids = len(self._key_ids) < len(key.ids)
        if self._repeats_ids or criteria.minimal:
            rows = [(id, gold) for id, gold in criteria.rule.gold_rows(key) if self._is_scored(gold)]
            self.ids, self.gold = [id for id, _ in rows], [gold for _, gold in rows]
        self._senses = key.sense_set
        if criteria.labels and not any(map(SENSE_KEY.match, self._senses)):
            cause = f"the map {criteria.labels.name} labels WordNet's sense keys, and {key.name} has other senses"
            raise UsageError(f"{cause}, such as {min(self._senses)!r}")
        self._weighed: dict[str, Weighted] = {}
        self._judged: dict[tuple[str, str | None], Outcome] = {}

    def _is_scored(self, gold: str) -> bool:
        return not self.criteria.minimal or len(set(map(self.criteria.at_level, gold.split(" ")))) == 1

    @cached_property
    def signature(self) -> str:
        return f"key:{self.key.lines.fingerprint[:8]}|{self.criteria.signature}"

    def score(self, answers: KeyFile) -> Score:
        with bulk_allocation():
            # Most files have the key's ids in the key's order, and then no id need be looked up.
            is_in_step = not self._repeats_ids and answers.ids == self.ids
            score = self._score(answers, answers.senses) if is_in_step else self._score_by_id(answers)
            score.notes.extend(notes_on(score, self.key if self._repeats_ids else None))
            return score

    def _score_by_id(self, answers: KeyFile) -> Score:
        unknown = []
        if not self._key_ids.issuperset(answers.ids):
            answers = with_ids_of(self.key, answers)
            unknown = [id for id in dict.fromkeys(answers.ids) if id not in self._key_ids]
        answer_to, repeated = self._answer_to_each(answers)
        given = list(map(answer_to.get, self.ids))
        if self._repeats_ids:
            last_row = {id: row for row, id in enumerate(self.ids)}
            given = [given[row] if last_row[id] == row else None for row, id in enumerate(self.ids)]
        score = self._score(answers, given)
        # Judging the unknown instances' lines also shows any bad weight on them.
        stray = sum(self._judge("", answer_to[id], answers).attempted for id in unknown)
        return replace(
            score,
            stray=stray if self.criteria.rule.counts_unknown_instances else 0.0,
            unknown=unknown,
            repeated=[id for id in repeated if id in self._key_ids],
        )

    def _score(self, answers: KeyFile, given: Sequence[str | None]) -> Score:
        """`given` holds the answer to each row of the key."""
        # Instances with the same gold and the same answer fare alike, so each such pair is judged once, for all files.
        code_of: defaultdict[tuple[str, str | None], int] = defaultdict(count().__next__)
        codes = list(map(code_of.__getitem__, zip(self.gold, given, strict=True)))
        for gold, answer in filterfalse(self._judged.__contains__, code_of):
            self._judged[gold, answer] = self._judge(gold, answer or "", answers)
        outcomes = list(map(self._judged.__getitem__, code_of))
        return Score(self.criteria, self.ids, codes, outcomes, answers, self.signature)

    def _answer_to_each(self, answers: KeyFile) -> tuple[dict[InstanceId, str], list[InstanceId]]:
        """Each instance's answer, a line for each one that counts; and the instances that have several lines."""
        answer_to = dict(zip(answers.ids, answers.senses, strict=True))
        if len(answer_to) == len(answers.ids):
            return answer_to, []
        lines: dict[InstanceId, list[str]] = {id: [] for id, times in Counter(answers.ids).items() if times > 1}
        for id, answer in zip(answers.ids, answers.senses, strict=True):
            if id in lines:
                lines[id].append(answer)
        for id, own in lines.items():
            answer_to[id] = "\n".join(self.criteria.rule.lines_that_count(own))
        return answer_to, list(lines)

    def _judge(self, gold: str, answer: str, source: KeyFile) -> Outcome:
        criteria, right = self.criteria, tuple(gold.split(" "))
        answered, credit, attempted = [], 0.0, 0.0
        for line in answer.split("\n"):
            for sense, weight in self._weigh(line, source):
                worth = criteria.rule.worth(sense, right, criteria.granularity, criteria.sense_map)
                answered.append(AnsweredSense(sense, weight, worth))
                credit += weight * worth
                attempted += weight
        return Outcome(right, tuple(answered), credit, round(attempted, 12))

    def _weigh(self, line: str, source: KeyFile) -> Weighted:
        if line not in self._weighed:
            try:
                self._weighed[line] = self.criteria.rule.weigh(line, self._senses)
            except UnreadableWeight as error:
                raise source.error(source.senses.index(line), str(error)) from None
        return self._weighed[line]
