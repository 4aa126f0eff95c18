"""The scorer. It sees keys only, so built-in systems, plug-ins and archived entries take one path."""

import re
from collections import Counter, defaultdict, deque
from functools import cache, cached_property, partial
from itertools import count, repeat

from senseval.scorers.metrics import Outcome, Score
from senseval.scorers.rules import GRANULARITIES, RULES, Granularity, Rule, UnreadableWeight, weigh, worth
from senseval.tasks.inventories.sense_keys import respell
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.errors import DataError, UsageError, bad_file, counted, unknown
from senseval.tasks.util.files import bulk_allocation

_SWAPPED = "are the two files swapped? ANSWERS comes first, then KEY"


class Scorer:
    """Scores any number of answer files against one key."""

    def __init__(
        self,
        key: KeyFile,
        rule: Rule,
        granularity: Granularity = "fine",
        sense_map: SenseMap = NO_MAP,
        minimal: bool = False,
    ) -> None:
        if rule not in RULES:
            raise unknown("rule", rule, RULES)
        if granularity not in GRANULARITIES:
            raise unknown("granularity", granularity, GRANULARITIES)
        if rule == "senseval2" and granularity == "mixed":
            raise UsageError("the senseval2 rule has fine and coarse granularity only")
        self.key, self.rule, self.granularity, self.sense_map, self.minimal = (
            key,
            rule,
            granularity,
            sense_map,
            minimal,
        )
        self._worth = worth(rule, granularity, sense_map)
        self.ids, self.gold = self._read_key()
        self._weigh = cache(partial(weigh, rule=rule, known=self._senses))

    def _read_key(self) -> tuple[list[str], list[str]]:
        ids, gold = self.key.columns(self.rule == "unified")
        if not ids:
            raise bad_file(self.key.name, None, "the key is empty")
        self._senses = {sense for senses in set(gold) for sense in senses.split(" ")}
        if "" in self._senses:
            raise self.key.error(f"this line of the key has no sense; {_SWAPPED}", ids[gold.index("")], "")
        if self.rule != "unified" and self.key.has_weights:
            place = next(place for place, senses in enumerate(gold) if re.search(r"/\d*\.\d", senses))
            raise self.key.error(f"a key has no weights; {_SWAPPED}", ids[place], gold[place])
        self._line_of = dict(zip(ids, count()))
        # The key's lines that are scored, if not all; each stands for the last line with its id.
        self._scored: list[int] | None = None
        if len(self._line_of) < len(ids) or self.minimal:
            entries = list(zip(ids, gold, strict=True))
            entries = entries if self.rule == "senseval2" else list(self._merge_repeats(entries).items())
            level = self.sense_map.top if self.granularity == "coarse" else str
            entries = [pair for pair in entries if not self.minimal or len(set(map(level, pair[1].split(" ")))) == 1]
            self._scored = [self._line_of[id] for id, _ in entries]
        self._lines = len(ids)
        return (ids, gold) if self._scored is None else ([id for id, _ in entries], [senses for _, senses in entries])

    def _merge_repeats(self, entries: list[tuple[str, str]]) -> dict[str, str]:
        merged: dict[str, str] = {}
        for id, senses in entries:
            if merged.setdefault(id, senses) != senses:
                if self.rule != "unified":
                    raise self.key.error(f"the key gives {id!r} a second, different line", id, senses)
                merged[id] += f" {senses}"
        return merged

    @cached_property
    def signature(self) -> str:
        sense_map = f"|map:{self.sense_map.file.fingerprint[:8]}" if self.granularity != "fine" else ""
        granularity = self.granularity + "-minimal" * self.minimal
        return f"key:{self.key.fingerprint[:8]}{sense_map}|rule:{self.rule}|granularity:{granularity}"

    def score(self, answers: KeyFile) -> Score:
        with bulk_allocation():
            return self._score(answers)

    def _score(self, answers: KeyFile) -> Score:
        ids, fields = answers.columns(self.rule == "unified")
        lines = list(map(self._line_of.get, ids, repeat(-1)))
        strays = (
            [pair for pair, line in zip(zip(ids, fields, strict=True), lines, strict=True) if line < 0]
            if -1 in lines
            else []
        )
        self._check_files_belong_together(answers, ids, len(ids) - len(strays))
        # Filled backwards, so that the first answer to an instance stands. The last slot takes the strays.
        given: list[str | None] = [None] * (self._lines + 1)
        deque(map(given.__setitem__, reversed(lines), reversed(fields)), maxlen=0)
        given.pop()
        repeated = []
        if len(given) - given.count(None) < len(ids) - len(strays):
            repeated = self._join_repeats(ids, fields, given)
        scored = given if self._scored is None else [given[line] for line in self._scored]
        pairs: defaultdict[tuple[str, str | None], int] = defaultdict(count().__next__)
        codes = list(map(pairs.__getitem__, zip(self.gold, scored, strict=True)))
        outcomes = [self._judge(gold, answer or "", answers) for gold, answer in pairs]
        stray = sum(self._judge("", answer, answers).attempted for _, answer in strays) * (self.rule == "senseval2")
        unknown = list(dict(strays))
        score = Score(self.rule, self.granularity, self.ids, codes, outcomes, self.signature, stray, unknown, repeated)
        score.notes.extend(_notes(score))
        return score

    def _join_repeats(self, ids: list[str], fields: list[str], given: list[str | None]) -> list[str]:
        """The instances with several lines. Under the rules where all count, they are joined in `given`."""
        repeats: dict[str, list[str]] = {
            id: [] for id, lines in Counter(ids).items() if lines > 1 and id in self._line_of
        }
        for id, answer in zip(ids, fields, strict=True):
            if answer and id in repeats:
                repeats[id].append(answer)
        for id, answers in repeats.items() if self.rule != "scorer2" else ():
            given[self._line_of[id]] = (" " if self.rule == "unified" else "\n").join(answers)
        return list(repeats)

    def _judge(self, gold: str, answer: str, source: KeyFile) -> Outcome:
        right = tuple(gold.split(" "))
        answered: list[tuple[str, float, float]] = []
        credit = attempted = 0.0
        for line in answer.split("\n"):
            try:
                weighted = self._weigh(line)
            except UnreadableWeight as error:
                if self.rule == "senseval2":
                    continue
                id = next(id for id, rest in source.entries(unified=False) if rest == line)
                raise source.error(str(error), id, line) from None
            for sense, weight in weighted:
                value = float(self._worth(sense, right))
                answered.append((sense, weight, value))
                credit += weight * value
                attempted += weight
        return Outcome(right, tuple(answered), credit, round(attempted, 12))

    def _check_files_belong_together(self, answers: KeyFile, ids: list[str], shared: int) -> None:
        if not ids:
            raise bad_file(answers.name, None, "the answer file is empty")
        if not shared:
            raise DataError(
                f"no id in {answers.name} occurs in {self.key.name}: the answers have {ids[0]!r}, "
                f"the key has {next(iter(self._line_of))!r}. Are they for the same task, and in the same format?"
            )
        for one, other in ((answers, self.key), (self.key, answers)):
            if one.undecoded_line and not other.text.isascii():
                cause = f"this is not UTF-8, unlike {other.name}, so their senses cannot match; save it as UTF-8"
                raise bad_file(one.name, one.undecoded_line, cause)


def _notes(score: Score) -> list[str]:
    notes = []
    if score.unknown:
        fate = "counted as attempted" if score.rule == "senseval2" else "ignored"
        notes.append(f"{counted(len(score.unknown), 'id')} not in the key, {fate} (first: {score.unknown[0]})")
    if score.repeated:
        fates = {"scorer2": "the first line stands", "senseval2": "every line counts", "unified": "lines merge"}
        repeats = counted(len(score.repeated), "instance")
        notes.append(f"{repeats} answered more than once; {fates[score.rule]} (first: {score.repeated[0]})")
    if unanswered := sum(count for outcome, count in score.tally if not outcome.answered):
        notes.append(f"{counted(unanswered, 'instance')} unanswered")
    if misspelt := sum(count for outcome, count in score.tally if not outcome.credit and _only_misspelt(outcome)):
        notes.append(f"{counted(misspelt, 'wrong answer')} would match the gold if WordNet keys were spelt alike")
    return notes


def _only_misspelt(outcome: Outcome) -> bool:
    # Most misses are other senses, which a difference in the lexicographer file or id shows at once.
    if (
        len(outcome.gold) == len(outcome.answered) == 1
        and outcome.gold[0].split(":")[1:3] != outcome.answered[0][0].split(":")[1:3]
    ):
        return False
    answered = {respell(sense) for sense, weight, _ in outcome.answered if weight and "%" in sense}
    return bool(answered) and not answered.isdisjoint(map(respell, outcome.gold))
