"""Spec strings: `name`, or `name(option=value, ...)`, where a value may itself be a spec."""

import os
import re
from dataclasses import dataclass, field

from senseval.tasks.util.errors import UsageError
from senseval.tasks.util.files import MAX_NESTING

_JSON_STRING = r'"(?:[^"\\]|\\.)*"(?=\s*(?:[,:\]})]|$))'
# A quoted value, which starts where a value can; or else one character.
_PIECE = re.compile(rf"""(?<![^\s=(,\[{{:])(?:{_JSON_STRING}|"[^"]*"|'[^']*')|.""", re.DOTALL)
_OPTION = re.compile(r"\s*([A-Za-z_][\w-]*)\s*=(.*)", re.DOTALL)
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


@dataclass(frozen=True)
class Spec:
    name: str
    options: dict[str, str] = field(default_factory=dict)
    """Values as typed, quotes included."""

    @staticmethod
    def parse(text: str) -> Spec:
        name, opened, rest = _split_at_options(text.strip())
        if not name.strip() or text.count("(") > MAX_NESTING or (opened and not rest.endswith(")")):
            raise UsageError(f"{text[:200]!r} is not a system; write NAME or NAME(OPTION=VALUE, ...)")
        options: dict[str, str] = {}
        for part in filter(str.strip, split_at_commas(rest[:-1])):
            if not (match := _OPTION.fullmatch(part)) or not match[2].strip():
                raise UsageError(f"in {text!r}, {part.strip()!r} is not OPTION=VALUE")
            if match[1] in options:
                raise UsageError(f"in {text!r}, {match[1]} is given twice")
            options[match[1]] = match[2].strip()
        return Spec(name.strip(), options)

    def with_options(self, **options: str) -> Spec:
        return Spec(self.name, self.options | options)

    def __str__(self) -> str:
        options = ", ".join(f"{name}={value}" for name, value in self.options.items())
        return f"{self.name}({options})" if options else self.name


def _split_at_options(text: str) -> tuple[str, str, str]:
    """The name, the opening bracket and the rest. A plug-in's path may have brackets of its own."""
    path, colon, rest = text.partition(".py:")
    if colon and os.path.isfile(f"{path}.py"):  # noqa: PTH113 - unlike Path's, it takes a name of any length.
        name, opened, rest = rest.partition("(")
        return path + colon + name, opened, rest
    return text.partition("(")


def split_at_commas(text: str) -> list[str]:
    """Split at the commas that stand outside quotes and brackets."""
    parts, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += _DEPTH.get(piece, 0)
        if depth < 0:
            break
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    if depth:
        raise UsageError(f"the brackets in {text!r} do not match")
    return parts


def unquote(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value
