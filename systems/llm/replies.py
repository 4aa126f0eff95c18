"""What the model replied, and which candidate that names. A doubtful reply names none."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from senseval.systems.llm.prompts import Candidate

_NUMBER = r"(?<![\w.,%:/-])([0-9]{1,4})(?![\w%/]|[.,:-][0-9])"
_EMPHASIS = r"[\s*_`\"'#(\[{<>]*"
_SENSE_WORD = r"(?:sense|number|option|choice|meaning|definition|no\.)"
_ANY_NUMBER = re.compile(_NUMBER)
_STATED = re.compile(
    rf"(?:\banswer{_EMPHASIS}(?:is:?|:)|\\boxed){_EMPHASIS}(?:{_SENSE_WORD}{_EMPHASIS}){{0,2}}{_NUMBER}", re.IGNORECASE
)
_OPENS_A_LINE = re.compile(rf"^[ *_#(\[]*{_NUMBER}[*_]*(?:[.):\]]| [-–—] | *$)", re.MULTILINE)
_ANOTHER_FOLLOWS = re.compile(r"[^\w\n]*(?:(?:or|and)\b[^\w\n]*)?(?:sense )?[0-9]", re.IGNORECASE)
_AFTER_SENSE_WORD = re.compile(rf"{_SENSE_WORD}(?: is)?:?{_EMPHASIS}$", re.IGNORECASE)
_DENIAL = re.compile(r"(?:\bnot|n't|\bneither)\W+(?:\w+\W+){0,2}$", re.IGNORECASE)
_COUNTS_SOMETHING = re.compile(r" +[^\W\d]")
_LOOK_BACK = 40
_FEWEST_WORDS_QUOTED = 3


class Reply(NamedTuple):
    text: str
    tokens: list[tuple[str, float]]
    """Each token with its log-probability; empty if the server gave none."""
    was_cut: bool
    prompt_tokens: int
    completion_tokens: int

    @staticmethod
    def of(response: Any) -> Reply:
        """From the JSON of a chat completion. Servers leave out, or set to null, whatever they do not have."""
        choice, usage = response["choices"][0], response.get("usage") or {}
        message, weighed = choice["message"], (choice.get("logprobs") or {}).get("content") or []
        text = message.get("content") or message.get("refusal") or ""
        if isinstance(text, list):  # Some servers give it in parts, with the model's reasoning as one of them.
            text = "".join(part["text"] for part in text if part["type"] == "text")
        return Reply(
            text=str(text),
            tokens=[(str(token["token"]), float(token["logprob"])) for token in weighed],
            was_cut=choice.get("finish_reason") == "length",
            prompt_tokens=int(usage.get("prompt_tokens") or 0),
            completion_tokens=int(usage.get("completion_tokens") or 0),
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


class Named(NamedTuple):
    candidate: Candidate
    start: int
    end: int
    """The characters of the reply that name it."""


def named_in(text: str, candidates: Sequence[Candidate], was_cut: bool = False) -> Named | None:
    """By a number that is plainly the answer; or else by the only number, name or definition that it mentions."""
    text = _without_thoughts(text)
    if number := _plain_answer(text):
        return None if _ANOTHER_FOLLOWS.match(text, number.end(1)) else _numbered(number, candidates)
    if was_cut:  # It might have gone on to mention all the others.
        return None
    if (number := _only_number(text)) and (named := _numbered(number, candidates)):
        return named
    quoted = [named for candidate in candidates if (named := _quoted(text, candidate))]
    return quoted[0] if len(quoted) == 1 else None


def _numbered(number: re.Match[str], candidates: Sequence[Candidate]) -> Named | None:
    place = int(number[1]) - 1
    return Named(candidates[place], *number.span(1)) if 0 <= place < len(candidates) else None


def _without_thoughts(text: str) -> str:
    """A reasoning model weighs every candidate inside <think>. Spaces take its place, so that offsets still hold."""
    thoughts, closed, rest = text.rpartition("</think>")
    return " " * len(thoughts + closed) + rest.partition("<think>")[0]


def _plain_answer(text: str) -> re.Match[str] | None:
    """The last number that is called the answer; or one that opens the reply, if that is no list."""
    if stated := list(_STATED.finditer(text)):
        return stated[-1]
    opening = list(_OPENS_A_LINE.finditer(text))
    return opening[0] if len(opening) == 1 and not text[: opening[0].start()].strip() else None


def _only_number(text: str) -> re.Match[str] | None:
    """Not the 2 of "it has 2 meanings", or of "it is not sense 2"."""
    numbers = list(_ANY_NUMBER.finditer(text))
    if len({int(number[1]) for number in numbers}) != 1:
        return None
    for number in numbers:
        before = text[max(0, number.start() - _LOOK_BACK) : number.start()]
        if _DENIAL.search(before):
            return None
        if _AFTER_SENSE_WORD.search(before) or not _COUNTS_SOMETHING.match(text, number.end()):
            return number
    return None


def _quoted(text: str, candidate: Candidate) -> Named | None:
    """A name or a short definition could turn up in any sentence by chance, so it must be the whole reply."""
    for name in filter(None, (candidate.definition, candidate.sense, candidate.sense.replace("_", " "))):
        pattern = rf"({re.escape(name.rstrip('.'))})"
        is_distinctive = len(name.split()) >= _FEWEST_WORDS_QUOTED or "%" in name
        if found := re.search(pattern if is_distinctive else rf"\A\W*{pattern}\W*\Z", text, re.IGNORECASE):
            return Named(candidate, *found.span(1))
    return None
