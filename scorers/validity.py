"""Which answers are valid, and which files are refused. A valid sense is one that its own instance can have."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from senseval.scorers.metrics import Outcome, Score
from senseval.scorers.scorer import Scorer
from senseval.tasks.inventories.sense_keys import (
    BABELNET_ID,
    SENSE_KEY,
    SENSEVAL_TAGS,
    SYNSET_BY_NAME,
    SYNSET_BY_OFFSET,
)
from senseval.tasks.keys.checking import WEIGHTED, WEIGHTS_IN_KEY, row_with, senses_by_word
from senseval.tasks.keys.coarse_labels import LabelMap
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.tables.senses import Respelling, loosely
from senseval.tasks.util.errors import DataError, bad_file

ANY_SENSE = "?"
"""In a stand-in for a key, the gold of an instance that has no candidates."""

_WORDNET, _SYNSET, _NUMBER, _NAME = "a WordNet key", "a synset", "a number", "a name"
_KINDS = {
    _WORDNET: SENSE_KEY,
    _SYNSET: re.compile(f"{SYNSET_BY_OFFSET.pattern}|{SYNSET_BY_NAME.pattern}"),
    "a BabelNet id": BABELNET_ID,
    _NUMBER: re.compile(r"[-+]?[\d.]+(?:[eE][-+]?\d+)?"),
    _NAME: re.compile(".*", re.DOTALL),
}
_MUCH = 0.1
_ENOUGH_ANSWERS = 20
_EXAMPLES = 3


class Word(NamedTuple):
    """An instance's item, with its candidates and its gold senses anywhere in the key."""

    name: str
    senses: frozenset[str]


class Invalid(NamedTuple):
    id: InstanceId
    sense: str
    outcome: Outcome


@dataclass(frozen=True, eq=False)
class Validator:
    scorer: Scorer
    words: Mapping[InstanceId, Word] = field(default_factory=dict)
    """For the instances that have candidates. For the others only the form of a sense can be judged."""
    has_other_wordnet: bool = False
    """True if the candidates are from another version of WordNet than the key. Its keys too are then judged by form."""

    def validate(self, answers: KeyFile) -> tuple[Score, list[Invalid]]:
        """The score and the invalid answers, unless the answers do not belong with the key."""
        if not answers.ids:
            raise bad_file(answers.name, None, "the answer file is empty")
        score = self.scorer.score(answers)
        _require_shared_ids(score, self.scorer.key)
        invalid, answered = self.invalid(score), score.total - score.count_unanswered()
        if 2 * len(invalid) > answered:
            examples = ", ".join(f"{one.sense!r} for {one.id.name}" for one in invalid[:_EXAMPLES])
            cause = f"most of its answers are invalid ({len(invalid):,} of {answered:,}), such as {examples}"
            line = score.answers.line_numbers[score.answers.ids.index(invalid[0].id)]
            raise bad_file(answers.name, line, f"{cause}. {self.likely_cause(invalid[0])}")
        self._require_a_shared_sense(score)
        return score, invalid

    def invalid(self, score: Score) -> list[Invalid]:
        """Each instance whose answer has an invalid sense, with the first such."""
        doubtful = {}
        for code, outcome in enumerate(score.outcomes):
            wrong = [sense for sense, weight, worth in outcome.answered if weight and not worth]
            # Most wrong senses pass whatever their instance is, and then no row need be looked at.
            if senses := wrong if self.words else [one for one in wrong if not self._has_form(one, outcome, "")]:
                doubtful[code] = senses
        found = []
        for id, code in zip(score.ids, score.codes, strict=True) if doubtful else ():
            for sense in doubtful.get(code, ()):
                if not self._is_valid(sense, id, score.outcomes[code]):
                    found.append(Invalid(id, sense, score.outcomes[code]))
                    break
        return found

    def _is_valid(self, sense: str, id: InstanceId, outcome: Outcome) -> bool:
        word = self.words.get(id)
        if word is None or (self.has_other_wordnet and "%" in sense and sense not in word.senses):
            return self._has_form(sense, outcome, "" if id.in_running_text else id.item().lemma)
        if sense in word.senses or sense in self._tags:
            return True
        sense_map = self.scorer.criteria.sense_map
        if not sense_map or isinstance(sense_map, LabelMap):
            return False
        return sense_map.top(sense) in map(sense_map.top, word.senses)

    def _has_form(self, sense: str, outcome: Outcome, lemma: str) -> bool:
        if sense in self._tags or outcome.gold == (ANY_SENSE,):
            return True
        if SENSE_KEY.fullmatch(sense):
            lemmas = [gold.partition("%")[0] for gold in outcome.gold if "%" in gold]
            if not lemmas:  # Its gold is P or U, or its word has senses of another kind.
                return _WORDNET in self._kinds
            return any(_words_in(sense.partition("%")[0]) & _words_in(own) for own in (*lemmas, lemma))
        if sense in self._senses:
            return True
        kind = _kind(sense)
        if kind not in self._kinds or loosely(sense) in self._loose_senses:
            return False
        return kind not in (_NAME, _NUMBER) or _marks(sense, kind) <= self._kinds[kind]

    @cached_property
    def _senses(self) -> set[str]:
        paths = self.scorer.criteria.sense_map.paths
        return self.scorer.key.sense_set.union(paths, (parent.sense for path in paths.values() for parent in path))

    @cached_property
    def _loose_senses(self) -> dict[object, str]:
        return {loosely(sense): sense for sense in self._senses if not _is_numbered_subsense(sense)}

    @cached_property
    def _tags(self) -> frozenset[str]:
        """Senseval's P and U fit any word of a task that has them, or whose senses are WordNet's."""
        return SENSEVAL_TAGS if _WORDNET in self._kinds or self._senses & SENSEVAL_TAGS else frozenset()

    @cached_property
    def _kinds(self) -> dict[str, set[str]]:
        """The kinds of the key's senses, each with the punctuation that they have."""
        kinds: dict[str, set[str]] = {}
        for sense in self._senses - SENSEVAL_TAGS or self._senses:
            marks = kinds.setdefault(kind := _kind(sense), set())
            if kind in (_NAME, _NUMBER):
                marks |= _marks(sense, kind)
        return kinds

    def likely_cause(self, invalid: Invalid) -> str:
        sense, gold, rule = invalid.sense, invalid.outcome.gold[0], self.scorer.criteria.rule
        kind, word = _kind(sense), self.words.get(invalid.id)
        if not rule.has_weights and WEIGHTED.fullmatch(sense):
            return f"It has a weight, and the {rule.name} rule has none; give just the senses, or use --rule scorer2"
        if kind == _NUMBER and invalid.outcome.answered[0].sense != sense:
            return "If it is a ranked list with scores, whose first sense is the answer, give it as 'FILE(ranked=true)'"
        if kind == _SYNSET and _WORDNET in self._kinds:
            return "`senseval convert --to sense-keys` turns synsets into keys"
        if (meant := self._loose_senses.get(loosely(sense), sense)) != sense:
            return f"The key spells it {meant!r}, and lines are compared letter for letter"
        if kind == _WORDNET == _kind(gold) and sense.partition("%")[0] != gold.partition("%")[0]:
            return "The sense does not have its instance's lemma. Are the ids shifted, or those of another task?"
        if word and kind in self._kinds:
            return f"It is not among the senses of {word.name}. Are the answers for this task?"
        return f"It is {kind}, and the task's senses are like {min(self._senses - SENSEVAL_TAGS or self._senses)!r}"

    def _require_a_shared_sense(self, score: Score) -> None:
        """A few answers can all be wrong. Many cannot all miss every sense of the key."""
        key, top = self.scorer.key, self.scorer.criteria.sense_map.top
        given = {answer.sense for outcome in score.outcomes for answer in outcome.answered} - self._tags
        if not given or ANY_SENSE in key.sense_set or not set(map(top, given)).isdisjoint(map(top, key.sense_set)):
            return
        for sense in sorted(key.sense_set):
            if (match := WEIGHTED.fullmatch(sense)) and match[1] in given:
                raise key.error(row_with(sense, key), WEIGHTS_IN_KEY)
        if score.attempted >= _ENOUGH_ANSWERS and not self.words:
            examples = f"the answers have {min(given)!r}, and the key has {min(key.sense_set)!r}"
            raise DataError(f"no sense in {score.answers.name} occurs in {key.name}: {examples}")

    @cached_property
    def task_senses(self) -> set[str]:
        return self._senses.union(*{word.senses for word in self.words.values()})

    def respelt(self, answers: KeyFile, respelling: Respelling) -> KeyFile:
        """A table's answers, in the spelling of their words' senses."""
        by_heading, senses = senses_by_word(self.scorer.key), []
        for row, (id, given) in enumerate(zip(answers.ids, answers.senses, strict=True)):
            word = self.words.get(id)
            known = word.senses if word else by_heading.get(id.heading) or by_heading.get("", frozenset())
            try:
                senses.append(" ".join(respelling.of(sense, known) for sense in given.split()))
            except ValueError as error:
                raise answers.error(row, str(error)) from None
        return answers.with_senses(senses) if respelling.changes else answers


def _kind(sense: str) -> str:
    return next(kind for kind, pattern in _KINDS.items() if pattern.fullmatch(sense))


def _marks(sense: str, kind: str) -> set[str]:
    """Any name may join words."""
    return set(re.findall(r"[!-,./:-@\[-^`{-~]" if kind == _NAME else r"\D", sense))


def _is_numbered_subsense(sense: str) -> bool:
    """Beside `1.1`, a dictionary may well have `1.10`."""
    return "." in sense and _kind(sense) == _NUMBER and not sense.endswith(".0")


def _words_in(lemma: str) -> set[str]:
    return set(re.split("[-_]", lemma.lower())) - {""}


def _require_shared_ids(score: Score, key: KeyFile) -> None:
    if not score.unknown:
        return
    answered, name = set(score.answers.ids), score.answers.name
    missing = [id for id in dict.fromkeys(key.ids) if id not in answered]
    if len(score.unknown) == len(answered):
        cause = f"no id in {name} occurs in {key.name}"
    elif _are_renamed(len(score.unknown), len(missing), len(key.ids)):
        cause = f"{name} lacks {len(missing):,} ids of {key.name}, and has {len(score.unknown):,} others"
    else:
        return
    examples = f"the answers have {score.unknown[0]!r}, the key has {missing[0]!r}"
    raise DataError(f"{cause}: {examples}. Are they for the same task, and in the same format?")


def _are_renamed(unknown: int, missing: int, total: int) -> bool:
    """Answers may cover a part of the key, or more than it. To lack many ids and have as many others is neither."""
    return min(unknown, missing) > max(1, _MUCH * total) and abs(unknown - missing) <= _MUCH * missing
