"""The parameters of a request that the user adds to the spec."""

import json
from difflib import get_close_matches
from typing import Any

from senseval.systems.spec import unquote
from senseval.tasks.util.errors import UsageError, unknown

_OURS_TO_SET = ("messages", "stream", "n")
_SECRETS = ("key", "apikey", "token", "apitoken", "accesstoken", "authorization", "password", "secret", "headers")
_LIKE_A_TYPO = 0.8


def request_parameters(given: dict[str, str], own_options: list[str]) -> dict[str, Any]:
    """Servers have parameters of their own, so any name will do, unless it looks like a mistake."""
    parameters: dict[str, Any] = {}
    for name, text in given.items():
        if name.lower().replace("_", "").replace("-", "") in _SECRETS:
            raise UsageError("a spec is recorded with the run, so it may hold no key; see key_env= in docs/llm.md")
        if name in _OURS_TO_SET:
            raise UsageError(f"llm sets the parameter {name} itself")
        if get_close_matches(name.lower(), own_options, cutoff=_LIKE_A_TYPO):
            raise unknown("option of llm:", name, own_options)
        parameters[name] = _value(text)
    return parameters


def _value(text: str) -> Any:
    """JSON where it can be read so, and otherwise text. `none` leaves a default out."""
    text = unquote(text) if text.startswith("'") else text
    words = {"none": None, "true": True, "false": False}
    try:
        return words[text.lower()] if text.lower() in words else json.loads(text, parse_constant=str)
    except ValueError:
        return unquote(text)
