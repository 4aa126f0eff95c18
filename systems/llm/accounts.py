"""What a language model's answers cost, and what the user should know of its replies."""

import re
from collections import Counter
from typing import NamedTuple

from senseval.systems.base import Usage
from senseval.tasks.util.errors import UsageError, counted

_MOST_NAMED = 20


class Price(NamedTuple):
    """Of a million tokens."""

    prompt: float
    completion: float

    @staticmethod
    def parse(text: str) -> Price:
        if not (found := re.fullmatch(r"\s*(\d*\.?\d+)\s*/\s*(\d*\.?\d+)\s*", text)):
            raise UsageError("price is that of a million prompt and completion tokens, as in price=0.15/0.60")
        return Price(float(found[1]), float(found[2]))

    def costs(self, counts: Counter[str], instances: int) -> dict[str, float]:
        """What was spent; and what a thousand instances cost with no cache, so that a rerun shows the same."""
        if counts["requests"] + counts["cached"] and not counts["prompt_tokens"] + counts["cached_prompt_tokens"]:
            return {}  # The server counts no tokens.
        spent, saved = (
            (self.prompt * counts[f"{kind}prompt_tokens"] + self.completion * counts[f"{kind}completion_tokens"]) / 1e6
            for kind in ("", "cached_")
        )
        return {"cost": spent, "cost_per_thousand": 1000 * (spent + saved) / instances}


def notes_on(usage: Usage) -> list[str]:
    counts, cost = usage.counts, counted(usage.counts["requests"], "request")
    if counts["prompt_tokens"] or counts["completion_tokens"]:
        cost += f" used {counts['prompt_tokens']:,} prompt and {counts['completion_tokens']:,} completion tokens"
    notes = [f"{cost}; the cache answered {counts['cached']:,} more"]
    if dropped := usage.settings.get("dropped_parameters"):
        notes.append(f"the server refused our default {' and '.join(dropped)}, so the model was asked without")
    if counts["asked_again"]:
        notes.append(f"{counts['asked_again']:,} of the replies needed the second question")
    if counts["named_nothing"]:
        notes.append(f"{counted(counts['named_nothing'], 'instance')} got no reply that could be read")
    if counts["cut_off"]:
        notes[-1] += f"; {counts['cut_off']:,} of those were cut off by the limit on tokens (max_tokens=)"
    if refused := list(dict.fromkeys(usage.refused)):
        names = ", ".join(refused[:_MOST_NAMED]) + (", ..." if len(refused) > _MOST_NAMED else "")
        notes.append(f"the server refused the prompt of {counted(len(refused), 'instance')}: {names}")
    return notes
