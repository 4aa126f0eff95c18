"""What a reader should know about a score: ignored, repeated, missing and nearly right answers."""

from collections import Counter

from senseval.scorers.metrics import Outcome, Score
from senseval.tasks.inventories.sense_keys import respell
from senseval.tasks.keys.checking import SWAPPED
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.errors import counted


def notes_on(score: Score, key_with_repeats: KeyFile | None) -> list[str]:
    notes, rule = [], score.criteria.rule
    unanswered = score.count_unanswered()
    if score.unknown:
        fate = "counted as attempted" if rule.counts_unknown_instances else "ignored"
        notes.append(f"{counted(len(score.unknown), 'id')} not in the key, {fate} (first: {score.unknown[0]})")
        if not unanswered:  # The Java scorer takes the key first, and partial answers then pass for a key.
            notes[-1] += f"; {SWAPPED}"
    if score.repeated:
        repeats = counted(len(score.repeated), "instance")
        notes.append(f"{repeats} answered more than once; {rule.repeated_answers} (first: {score.repeated[0]})")
    if key_with_repeats:
        ids = [id for id, lines in Counter(key_with_repeats.ids).items() if lines > 1]
        fate = "each counts once" if score.total < len(key_with_repeats.ids) else "the last is the gold, and all count"
        notes.append(f"the key has several lines for {counted(len(ids), 'id')}; {fate} (first: {ids[0]})")
    if unanswered:
        notes.append(f"{counted(unanswered, 'instance')} unanswered")
    if misspelt := sum(count for outcome, count in score.tally if not outcome.credit and _only_misspelt(outcome)):
        notes.append(f"{counted(misspelt, 'wrong answer')} would match the gold if WordNet keys were spelt alike")
    return notes


def _only_misspelt(outcome: Outcome) -> bool:
    answered = {respell(answer.sense) for answer in outcome.answered if answer.weight and "%" in answer.sense}
    return bool(answered) and not answered.isdisjoint(map(respell, outcome.gold))
