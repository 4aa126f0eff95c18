"""The command or the call that made a result, which its report shows."""

import inspect
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from pathlib import PurePath

command_line: ContextVar[Sequence[str] | None] = ContextVar("command_line", default=None)
"""The command line sets this while it runs."""


def command_of(function: Callable[..., object], arguments: Mapping[str, object]) -> str:
    """The command that is running; or else the call, with the arguments that differ from their defaults."""
    if (words := command_line.get()) is not None:
        return shlex.join(["senseval", *words])
    given = [
        f"{name}={_shown(arguments[name])}"
        for name, parameter in inspect.signature(function).parameters.items()
        if _shown(arguments[name]) != _shown(parameter.default)
    ]
    return f"senseval.{function.__name__}({', '.join(given)})"


def _shown(value: object) -> str:
    """A frame or a system object is shown by its type alone."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_shown, value))}]"
    if isinstance(value, PurePath):
        return repr(str(value))
    return repr(value) if isinstance(value, str | int | float | dict | None) else f"<{type(value).__name__}>"
