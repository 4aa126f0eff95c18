"""An evaluation harness for word sense disambiguation, in the style of SENSEVAL.

The names below are the public API. Each is imported on first use, so that `import senseval` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from senseval.version import __version__

if TYPE_CHECKING:
    from senseval.annotators import agreement
    from senseval.checking import check
    from senseval.comparing import compare
    from senseval.converting import convert
    from senseval.corpora import read
    from senseval.explaining import explain
    from senseval.paper import reproduce
    from senseval.pseudoword_tasks import pseudowords
    from senseval.result import Result, open_run
    from senseval.running import run, system
    from senseval.scorers.score import Score
    from senseval.scoring import score
    from senseval.studies import ablate, learning_curve, sweep
    from senseval.systems.answers import Answer
    from senseval.systems.base import PerItem
    from senseval.tables import Table
    from senseval.tasks.definition import Task
    from senseval.tasks.errors import DataError, SensevalError, SystemFailure, UsageError
    from senseval.tasks.instances import Example, Instance

_MODULES = {
    "annotators": "agreement",
    "checking": "check",
    "comparing": "compare",
    "converting": "convert",
    "corpora": "read",
    "explaining": "explain",
    "paper": "reproduce",
    "pseudoword_tasks": "pseudowords",
    "result": "Result open_run",
    "running": "run system",
    "scorers.score": "Score",
    "scoring": "score",
    "studies": "ablate learning_curve sweep",
    "systems.answers": "Answer",
    "systems.base": "PerItem",
    "tables": "Table",
    "tasks.definition": "Task",
    "tasks.errors": "DataError SensevalError SystemFailure UsageError",
    "tasks.instances": "Example Instance",
}

__all__ = [
    "Answer", "DataError", "Example", "Instance", "PerItem", "Result", "Score", "SensevalError", "SystemFailure",
    "Table", "Task", "UsageError", "__version__", "ablate", "agreement", "check", "compare", "convert", "explain",
    "learning_curve", "open_run", "pseudowords", "read", "reproduce", "run", "score", "sweep", "system",
]  # fmt: skip


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names.split():
            return getattr(import_module(f"senseval.{module}"), name)
    raise AttributeError(f"module 'senseval' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
