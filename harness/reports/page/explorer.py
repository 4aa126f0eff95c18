"""The data behind the page's explorer of instances. It is columnar, so that 45 systems' answers stay small."""

import math
from typing import Any

import numpy as np

from senseval.reports.page.wording import NO_GLOSS, TAG_GLOSSES
from senseval.runs.board import Board, Standing
from senseval.runs.metadata import STORED_CONTEXTS
from senseval.scorers.metrics import AnsweredSense, Outcome
from senseval.tasks.inventories.choice import has_wordnet_keys
from senseval.tasks.util.arrays import Column, text_hashes

_SENSES_SHOWN, _LONGEST_REPLY = 2, 2000


def heaviest(outcome: Outcome) -> list[AnsweredSense]:
    return sorted(outcome.answered, key=lambda answer: -answer.weight)


def glosses_of(board: Board) -> dict[str, dict[str, str]]:
    """By item, then sense. P and U are explained only where they are Senseval's tags, and not a user's own senses."""
    reach = board.columns.get("in-inventory")
    gold = (senses.split(" ") for senses in set(board.scorer.gold))
    if not (reach and "P or U" in reach.values) and not has_wordnet_keys(map(tuple, gold)):
        return board.metadata.glosses
    return {item: board.metadata.glosses.get(item, {}) | TAG_GLOSSES for item in board.columns["item"].values}


def meaning_of(glosses: dict[str, dict[str, str]], item: str, senses: str) -> str:
    """A sense that was looked up in vain has an empty gloss. One that is absent was never looked up."""
    known = glosses.get(item, {})
    return "; ".join(known[sense] or NO_GLOSS for sense in senses.split(" ") if sense in known)


def explorer_data(board: Board, glosses: dict[str, dict[str, str]]) -> dict[str, Any]:
    rows, all_ids = _rows(board), board.scorer.ids
    ids = [all_ids[row] for row in rows]
    items, parts_of_speech = (board.columns[name].take(np.array(rows)).compact() for name in ("item", "pos"))
    gold = Column.of(board.scorer.gold[row] for row in rows)
    senses: dict[str, int] = {}
    systems = [_system(standing, rows, senses) for standing in board.standings]
    used = {*senses, *(sense for own in gold.values for sense in own.split(" "))}
    return {
        "total": len(all_ids),
        "ids": [id.joined if id.name.isdecimal() else id.name for id in ids],
        "contexts": [board.metadata.contexts.get(id) for id in ids],
        "item": _packed(items),
        "pos": _packed(parts_of_speech),
        "gold": _packed(gold),
        "senses": list(senses),
        "glosses": [
            [(sense, gloss or NO_GLOSS) for sense, gloss in glosses.get(item, {}).items() if sense in used]
            for item in items.values
        ],
        "systems": systems,
    }


def _rows(board: Board) -> list[int]:
    """All the instances; or, of too many, those whose contexts are stored, or else a fixed sample."""
    ids, contexts = board.scorer.ids, board.metadata.contexts
    if len(ids) <= STORED_CONTEXTS:
        return list(range(len(ids)))
    with_context = [row for row, id in enumerate(ids) if id in contexts]
    return with_context or sorted(np.argsort(text_hashes(ids))[:STORED_CONTEXTS].tolist())


def _packed(column: Column[Any]) -> dict[str, list[Any]]:
    return {"values": column.values, "codes": column.codes.tolist()}


def _system(standing: Standing, rows: list[int], senses: dict[str, int]) -> dict[str, Any]:
    """An answer is: credit, attempted, its number of senses, then the heaviest of them, each followed by its weight."""
    score, replies = standing.score, standing.entry.replies

    def answer(code: int) -> tuple[float, ...]:
        outcome = score.outcomes[code]
        fields = [_short(outcome.credit, 6), _short(outcome.attempted, 6), len(outcome.answered)]
        for sense, weight, _ in heaviest(outcome)[:_SENSES_SHOWN]:
            fields += [senses.setdefault(sense, len(senses)), _short(weight, 2)]
        return tuple(fields)

    confidences = standing.entry.confidences([score.ids[row] for row in rows])
    shown = [None if math.isnan(value) else _short(value, 3) for value in confidences]
    return {
        "name": standing.entry.system,
        "replies": [_ending(replies.get(score.ids[row], "")) for row in rows] if replies else None,
        "answers": _packed(Column.of(score.codes[row] for row in rows).map(answer)),
        "confidences": shown if any(value is not None for value in shown) else None,
    }


def _ending(reply: str) -> str:
    return reply if len(reply) <= _LONGEST_REPLY else "…" + reply[-_LONGEST_REPLY:]


def _short(value: float, digits: int) -> float:
    if value in (0, 1):  # Most are.
        return int(value)
    rounded = float(f"{value:.{digits}g}")
    return int(rounded) if rounded.is_integer() else rounded
