"""From the options in a spec, which are text, to the arguments of a system's constructor."""

import ast
import inspect
from annotationlib import Format
from collections.abc import Callable
from types import NoneType
from typing import Any, get_args

from senseval.systems.spec import unquote
from senseval.tasks.util.errors import UsageError, unknown

COMMON_OPTIONS = ("backoff", "pos", "precision", "calibrate", "label")
_TRUTH = {"true": True, "false": False}


def construct(maker: Callable[..., Any], arguments: dict[str, Any], name: str, seed: int | None = None) -> Any:
    """Call a constructor, with the seed if it takes one, and name any option that it lacks or needs."""
    parameters = parameters_of(maker)
    if seed is not None and "seed" in parameters:
        arguments = {"seed": seed} | arguments
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    for option in arguments:
        if option not in parameters and not takes_any:
            raise unknown(f"option of {name.partition('(')[0]}:", option, [*parameters, *COMMON_OPTIONS])
    for option, parameter in parameters.items():
        is_required = parameter.default is parameter.empty and parameter.kind is parameter.POSITIONAL_OR_KEYWORD
        if is_required and option not in arguments:
            raise UsageError(f"{name} needs the option {option}=")
    return maker(**arguments)


def typed_arguments(system: type, options: dict[str, str]) -> dict[str, object]:
    """A built-in system's options, each of the type that its constructor declares. Any others stay as typed."""
    types = {name: parameter.annotation for name, parameter in parameters_of(system).items()}
    return {name: typed(name, value, types[name]) if name in types else value for name, value in options.items()}


def typed(name: str, value: str, declared: Any) -> Any:
    """`declared` is bool, int, float or str, or one of those `| None`. In quotes, "none" is just text."""
    kind, *others = get_args(declared) or (declared,)
    if NoneType in others and value.lower() == "none":
        return None
    value = unquote(value)
    if kind is bool:
        if value.lower() not in _TRUTH:
            raise UsageError(f"{name} must be true or false, not {value!r}")
        return _TRUTH[value.lower()]
    try:
        return kind(value)
    except ValueError:
        raise UsageError(f"{name} must be a {'whole number' if kind is int else 'number'}, not {value!r}") from None


def literal_arguments(options: dict[str, str]) -> dict[str, object]:
    """A plug-in's options: Python literals where they can be read so, and otherwise text."""
    return {name: _literal(value) for name, value in options.items()}


def _literal(value: str) -> object:
    if value in _TRUTH:
        return _TRUTH[value]
    try:
        return ast.literal_eval(value)
    except ValueError, SyntaxError:
        return unquote(value)


def parameters_of(maker: Callable[..., object]) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(maker, annotation_format=Format.FORWARDREF).parameters)
    except ValueError:  # Some classes written in C have no signature.
        return {}
