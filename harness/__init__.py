"""An evaluation harness for word sense disambiguation, in the style of SENSEVAL.

The names below are the public API. Each is imported on first use, so that `import senseval` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from senseval.version import __version__

if TYPE_CHECKING:
    from senseval.api.agreement import agreement
    from senseval.api.check import check
    from senseval.api.compare import compare
    from senseval.api.convert import convert
    from senseval.api.explain import explain
    from senseval.api.pseudowords import pseudowords
    from senseval.api.read import read
    from senseval.api.reproduce import reproduce
    from senseval.api.run import run, system
    from senseval.api.score import score
    from senseval.api.studies import ablate, learning_curve, sweep
    from senseval.reports.tables import Table
    from senseval.runs.result import Result, open_run
    from senseval.scorers.metrics import Score
    from senseval.systems.answers import Answer
    from senseval.systems.base import PerItem
    from senseval.tasks.corpus.instances import Example, Instance
    from senseval.tasks.definition import Task
    from senseval.tasks.util.errors import DataError, SensevalError, SystemFailure, UsageError

_MODULES = {
    "api.agreement": "agreement",
    "api.check": "check",
    "api.compare": "compare",
    "api.convert": "convert",
    "api.read": "read",
    "api.explain": "explain",
    "api.reproduce": "reproduce",
    "api.pseudowords": "pseudowords",
    "runs.result": "Result open_run",
    "api.run": "run system",
    "scorers.metrics": "Score",
    "api.score": "score",
    "api.studies": "ablate learning_curve sweep",
    "systems.answers": "Answer",
    "systems.base": "PerItem",
    "reports.tables": "Table",
    "tasks.definition": "Task",
    "tasks.util.errors": "DataError SensevalError SystemFailure UsageError",
    "tasks.corpus.instances": "Example Instance",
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
