"""Where a system goes wrong: its commonest confusions, and errors in their context."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from senseval.runs.board import Board, Standing

_CONFUSIONS = 10
_ERRORS = 12

Glossed = list[tuple[str, str]]


class Confusion(NamedTuple):
    item: str
    gold: Glossed
    answer: Glossed
    times: int


class Error(NamedTuple):
    id: str
    context: tuple[str, str, str]
    gold: Glossed
    answer: Glossed


def mistakes(board: Board, standing: Standing) -> tuple[int, list[Confusion], list[Error]]:
    """How many answers earned nothing, the commonest of them, and a sample spread over the test set."""
    score, items, facts = standing.score, board.columns["item"], board.facts
    wrong = np.flatnonzero((standing.sums.attempted > 0) & (standing.sums.correct == 0))
    outcomes = np.array(score.codes)[wrong]

    def glossed(item: str, code: int) -> tuple[Glossed, Glossed]:
        glosses, outcome = facts.glosses.get(item, {}), score.outcomes[code]
        heaviest = sorted(outcome.answered, key=lambda answer: -answer.weight)[:3]
        gold = [(sense, glosses.get(sense, "")) for sense in outcome.gold]
        return gold, [(answer.sense, glosses.get(answer.sense, "")) for answer in heaviest]

    counts = Counter(zip(items.take(wrong).tolist(), outcomes.tolist(), strict=True))
    confusions = [
        Confusion(item, *glossed(item, code), times) for (item, code), times in counts.most_common(_CONFUSIONS)
    ]
    shown = [place for place in wrong.tolist() if score.ids[place] in facts.contexts]
    errors = []
    for place in shown[:: max(1, len(shown) // _ERRORS)][:_ERRORS]:
        id = score.ids[place]
        errors.append(Error(id.name, facts.contexts[id], *glossed(items[place], score.codes[place])))
    return len(wrong), confusions, errors
