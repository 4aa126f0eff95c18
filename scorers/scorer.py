"""The scorer. It sees keys only, so built-in systems, plug-ins and archived entries take one path."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from itertools import count
from operator import itemgetter

from senseval.scorers.rules import GRANULARITIES, RULES, Granularity, Rule, UnreadableWeight, weigh, worth
from senseval.scorers.score import Outcome, Score
from senseval.tasks.errors import DataError, UsageError, bad_file, counted, unknown
from senseval.tasks.files import bulk_allocation
from senseval.tasks.keys import KeyFile
from senseval.tasks.sense_keys import respell
from senseval.tasks.sense_map import NO_MAP, SenseMap

_SWAPPED = "are the two files swapped? ANSWERS comes first, then KEY"


def choose_rule(answers: KeyFile, key: KeyFile) -> Rule:
    """The default rule for the format that the key and the answers show together."""
    if not key.sample:
        raise bad_file(key.name, None, "the key is empty")
    of_key, of_answers = key.looks_unified(), answers.looks_unified() if answers.sample else None
    if of_key is None and any(len(row) < 3 for row in key.sample):
        # A line of a Senseval key has three fields or more; answers that abstain have two.
        of_key = None if of_answers is False and _shares_ids(answers, key, 2) else True
    if of_key is not None and of_answers is not None and of_key != of_answers:
        names = {True: "unified format (INSTANCE SENSE)", False: "Senseval format (ITEM INSTANCE SENSE)"}
        raise DataError(f"{answers.name} is in the {names[of_answers]}, but {key.name} is in the {names[of_key]}")
    unified = of_answers if of_key is None else of_key
    if unified is None and any(len(row) == 1 for row in answers.sample):
        unified = True
    if unified is None and (len({row[0] for row in key.sample}) < len(key.sample) or not _shares_ids(answers, key, 1)):
        unified = False
    if unified is None:
        raise UsageError(
            f"{key.name} can be read as ITEM INSTANCE SENSE or as INSTANCE SENSE SENSE; "
            "say which with --rule scorer2 or --rule unified"
        )
    return "unified" if unified else "scorer2"


def _shares_ids(answers: KeyFile, key: KeyFile, fields: int) -> bool:
    return bool({tuple(row[:fields]) for row in answers.sample} & {tuple(row[:fields]) for row in key.sample})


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
        with bulk_allocation():
            self.ids, self.gold = self._read_key()

    def _read_key(self) -> tuple[list[str], list[str]]:
        entries = self.key.entries(self.rule == "unified")
        if not entries:
            raise bad_file(self.key.name, None, "the key is empty")
        ids, gold = list(map(itemgetter(0), entries)), list(map(itemgetter(1), entries))
        self._known = set(ids)
        self._senses = {sense for senses in set(gold) for sense in senses.split(" ")}
        if "" in self._senses:
            raise self.key.error(f"this line of the key has no sense; {_SWAPPED}", ids[gold.index("")], "")
        if self.rule != "unified" and self.key.has_weights:
            id, rest = next(entry for entry in entries if re.search(r"/\d*\.\d", entry[1]))
            raise self.key.error(f"a key has no weights; {_SWAPPED}", id, rest)
        if len(self._known) < len(ids) and self.rule != "senseval2":
            entries = list(self._merge_repeats(entries).items())
        if self.minimal:
            level = self.sense_map.top if self.granularity == "coarse" else str
            entries = [entry for entry in entries if len(set(map(level, entry[1].split(" ")))) == 1]
        if len(entries) < len(ids):
            return list(map(itemgetter(0), entries)), list(map(itemgetter(1), entries))
        return ids, gold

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
        entries = answers.entries(self.rule == "unified")
        given = dict(reversed(entries))  # The first answer to an instance stands.
        repeated = []
        if len(given) < len(entries):
            repeated = [id for id, lines in Counter(map(itemgetter(0), entries)).items() if lines > 1]
            given = self._join_repeats(entries) if self.rule != "scorer2" else given
        pairs: defaultdict[tuple[str, str | None], int] = defaultdict(count().__next__)
        codes = list(map(pairs.__getitem__, zip(self.gold, map(given.get, self.ids), strict=True)))
        # The look-ups above found every answer unless some are for unknown instances.
        absent = {code for (_, answer), code in pairs.items() if answer is None}
        found = len(codes) - (sum(map(absent.__contains__, codes)) if absent else 0)
        all_known = found == len(given) and len(self.ids) == len(self._known)
        strays = [] if all_known else [id for id in reversed(given) if id not in self._known]
        self._check_files_belong_together(answers, entries, len(given) - len(strays))
        outcomes = [self._judge(gold, answer or "", answers) for gold, answer in pairs]
        stray = sum(self._judge("", given[id], answers).attempted for id in strays)
        stray = stray if self.rule == "senseval2" else 0.0
        score = Score(self.rule, self.granularity, self.ids, codes, outcomes, self.signature, stray, strays, repeated)
        score.notes.extend(_notes(score))
        return score

    def _join_repeats(self, entries: list[tuple[str, str]]) -> dict[str, str]:
        lines: defaultdict[str, list[str]] = defaultdict(list)
        for id, answer in entries:
            lines[id].append(answer)
        separator = " " if self.rule == "unified" else "\n"
        return {id: separator.join(filter(None, answers)) for id, answers in reversed(lines.items())}

    def _judge(self, gold: str, answer: str, source: KeyFile) -> Outcome:
        right = tuple(gold.split(" "))
        answered: list[tuple[str, float, float]] = []
        credit = attempted = 0.0
        for line in answer.split("\n"):
            try:
                weighted = weigh(line, self.rule, self._senses)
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

    def _check_files_belong_together(self, answers: KeyFile, entries: list[tuple[str, str]], shared: int) -> None:
        if not entries:
            raise bad_file(answers.name, None, "the answer file is empty")
        if not shared:
            example = min(self._known)
            raise DataError(
                f"no id in {answers.name} occurs in {self.key.name}: the answers have {entries[0][0]!r}, "
                f"the key has {example!r}. Are they for the same task, and in the same format?"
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
    answered = {respell(sense) for sense, weight, _ in outcome.answered if weight and "%" in sense}
    return bool(answered) and not answered.isdisjoint(map(respell, outcome.gold))
