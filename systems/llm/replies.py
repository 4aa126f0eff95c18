"""What the model replied, and which number that gives. Only what is certain is read."""

import json
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_CUT = ("length", "max_tokens", "model_length")
_ENDED = ("", "stop", "eos", "eos_token", "end_turn", "stop_sequence", *_CUT)
_REFUSED = ("content_filter", "refusal", "safety")

_MARKS = r"[ \t*_`\"'()\[\]]*"
_NUMBER = rf"{_MARKS}([0-9]{{1,4}}){_MARKS}\.?{_MARKS}"
_ALONE = re.compile(rf"\s*{_NUMBER}\s*")
_LAST_LINE = re.compile(rf"{_MARKS}answer{_MARKS}:{_NUMBER}", re.IGNORECASE)
_FENCED = re.compile(r"(?:```(?:json)?)?\s*(\{.*\})\s*(?:```)?", re.DOTALL)
_ANSWER_FIELD = re.compile(r"(?:sense|answer|choice|option)(?:[_ ]?(?:number|index|id))?|number", re.IGNORECASE)


class Reply(NamedTuple):
    text: str
    tokens: Sequence[tuple[str, float]] = ()
    """Each token with its log-probability; empty if the server gave none."""
    was_cut: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    is_refusal: bool = False
    """Whether the model or a filter declined this one prompt."""
    dropped: Sequence[str] = ()
    """Those of our default parameters that the server did not take."""

    @staticmethod
    def of(response: Any) -> Reply:
        """From the JSON of a chat completion. A ValueError says that it holds neither an answer nor a refusal."""
        choice, usage = response["choices"][0], response.get("usage") or {}
        ending, message = (choice.get("finish_reason") or "").lower(), choice.get("message") or {}
        is_refusal = ending.startswith(_REFUSED) or bool(message.get("refusal"))
        if not is_refusal and (ending not in _ENDED or not message or choice.get("error") or response.get("error")):
            raise ValueError("the model did not finish")
        text = message.get("refusal") or message.get("content") or ""
        if isinstance(text, list):  # Some servers give it in parts, with the model's reasoning as one of them.
            text = "".join(part["text"] for part in text if part["type"] == "text")
        weighed = (choice.get("logprobs") or {}).get("content") or []
        return Reply(
            text=str(text).encode(errors="replace").decode(),  # JSON can hold half a character, and a file cannot.
            tokens=[(str(token["token"]), float(token["logprob"])) for token in weighed],
            was_cut=ending in _CUT,
            prompt_tokens=int(usage.get("prompt_tokens") or 0),
            completion_tokens=int(usage.get("completion_tokens") or 0),
            is_refusal=is_refusal,
        )

    def probability(self, start: int, end: int) -> float | None:
        """That of the tokens which spell some of the text's characters."""
        text_start = "".join(token for token, _ in self.tokens).rfind(self.text)
        if text_start < 0:  # The tokens do not spell the text, or there are none.
            return None
        position, total = -text_start, 0.0
        for token, log_probability in self.tokens:
            if position < end and position + len(token) > start:
                total += log_probability
            position += len(token)
        return math.exp(min(total, 0))


class Pick(NamedTuple):
    number: int
    probability: float | None


def pick_in(reply: Reply, candidates: int) -> Pick | None:
    """From a reply that is just a number, or ends in the line that the prompt asks for, or is a JSON object."""
    text = reply.text.rstrip()
    start = len("".join(text.rpartition("</think>")[:2]))
    if reply.is_refusal or "<think>" in text[start:]:
        return None
    if reply.was_cut:
        # A limit of one token is a way to get the number alone. But 1 may be the start of 12.
        found = _ALONE.fullmatch(text, start)
        found = found if found and found.end(1) == len(text) and 10 * int(found[1]) > candidates else None
    else:
        last_line = max(start, text.rfind("\n") + 1)
        found = _ALONE.fullmatch(text, start) or _LAST_LINE.fullmatch(text, last_line) or _in_json(text, start)
    if not found or not 1 <= int(found[1]) <= candidates:
        return None
    return Pick(int(found[1]), reply.probability(*found.span(1)))


def _in_json(text: str, start: int) -> re.Match[str] | None:
    """The number in an object's one field for the answer."""
    try:
        fenced = _FENCED.fullmatch(text[start:].strip())
        fields = json.loads(fenced[1], object_pairs_hook=list) if fenced else []
    except ValueError, RecursionError:
        return None
    answers = [(name, str(value)) for name, value in fields if _ANSWER_FIELD.fullmatch(name)]
    if len(answers) != 1 or not re.fullmatch("[0-9]{1,4}", answers[0][1]):
        return None
    name, number = answers[0]
    return re.compile(rf'"{name}"\s*:\s*"?({number})\b').search(text, start)
