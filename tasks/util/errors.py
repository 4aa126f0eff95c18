"""The library's errors, and the logger that carries its notes and warnings."""

import logging
from collections.abc import Collection
lazy from difflib import get_close_matches

log = logging.getLogger("senseval")


class SensevalError(Exception):
    """The base of every error that senseval raises on purpose."""


class DataError(SensevalError):
    """A file is missing, damaged or ambiguous. Its arguments are the problems, each with its place."""

    def __str__(self) -> str:
        others = f" (and {len(self.args) - 1:,} more; `senseval check` lists them)" if len(self.args) > 1 else ""
        return f"{self.args[0]}{others}"


class UsageError(SensevalError):
    """A name or an option is unknown, or does not suit the task."""


class SystemFailure(SensevalError):
    """A system crashed, hung or answered nonsense."""


def located(file: object, line: int | None, cause: str) -> str:
    return f"{file}: {cause}" if line is None else f"{file}, line {line}: {cause}"


def bad_file(file: object, line: int | None, cause: str) -> DataError:
    return DataError(located(file, line, cause))


def refuse(problems: list[str]) -> None:
    if problems:
        raise DataError(*problems)


def unknown(kind: str, name: str, known: Collection[str]) -> UsageError:
    """The error for a mistyped name, with the nearest valid one."""
    nearest = get_close_matches(name.lower(), known, n=1, cutoff=0.5)
    shown = ", ".join(list(known)[:20]) + (", ..." if len(known) > 20 else "")
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from: {shown}"
    return UsageError(f"unknown {kind} {name!r}; {hint}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def one_of[Name: str](kind: str, name: str, known: Collection[Name]) -> Name:
    """The member of `known`, which may be an enumeration's, that a user's word names."""
    for member in known:
        if member == name:
            return member
    raise unknown(kind, str(name), [str(member) for member in known])


def wrong_type(what: str, given: object, right: str) -> UsageError:
    return UsageError(f"{what} must be {right}, not {type(given).__name__}")
