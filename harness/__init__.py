"""An evaluation harness for word sense disambiguation, in the style of SENSEVAL.

The names below are the public API. Each is imported on first use, so that `import senseval` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from senseval.version import __version__

if TYPE_CHECKING:  # `as` tells type checkers that a name is public.
    from senseval.api.agreement import agreement as agreement
    from senseval.api.cite import cite as cite
    from senseval.api.compare import compare as compare
    from senseval.api.data.check import check as check
    from senseval.api.data.convert import convert as convert
    from senseval.api.data.pseudowords import pseudowords as pseudowords
    from senseval.api.data.read import read as read
    from senseval.api.data.release import release as release
    from senseval.api.explain import explain as explain
    from senseval.api.reproduce import reproduce as reproduce
    from senseval.api.run import run as run
    from senseval.api.run import system as system
    from senseval.api.score import score as score
    from senseval.api.studies import ablate as ablate
    from senseval.api.studies import learning_curve as learning_curve
    from senseval.api.studies import sweep as sweep
    from senseval.api.table import table as table
    from senseval.api.tag import tag as tag
    from senseval.api.train import train as train
    from senseval.models.model import Model as Model
    from senseval.models.model import load_model as load_model
    from senseval.reports.tables import Table as Table
    from senseval.result import Result as Result
    from senseval.result import open_run as open_run
    from senseval.scorers.metrics import Score as Score
    from senseval.systems.answers import Answer as Answer
    from senseval.systems.base import PerItem as PerItem
    from senseval.tasks.corpus.instances import Example as Example
    from senseval.tasks.corpus.instances import Instance as Instance
    from senseval.tasks.definition import Task as Task
    from senseval.tasks.inventories.inventory import Gloss as Gloss
    from senseval.tasks.inventories.inventory import Inventory as Inventory
    from senseval.tasks.util.errors import DataError as DataError
    from senseval.tasks.util.errors import SensevalError as SensevalError
    from senseval.tasks.util.errors import SystemFailure as SystemFailure
    from senseval.tasks.util.errors import UsageError as UsageError

_MODULE_OF = {
    "Answer": "systems.answers",
    "DataError": "tasks.util.errors",
    "Example": "tasks.corpus.instances",
    "Gloss": "tasks.inventories.inventory",
    "Instance": "tasks.corpus.instances",
    "Inventory": "tasks.inventories.inventory",
    "Model": "models.model",
    "PerItem": "systems.base",
    "Result": "result",
    "Score": "scorers.metrics",
    "SensevalError": "tasks.util.errors",
    "SystemFailure": "tasks.util.errors",
    "Table": "reports.tables",
    "Task": "tasks.definition",
    "UsageError": "tasks.util.errors",
    "ablate": "api.studies",
    "agreement": "api.agreement",
    "check": "api.data.check",
    "cite": "api.cite",
    "compare": "api.compare",
    "convert": "api.data.convert",
    "explain": "api.explain",
    "learning_curve": "api.studies",
    "load_model": "models.model",
    "open_run": "result",
    "pseudowords": "api.data.pseudowords",
    "read": "api.data.read",
    "release": "api.data.release",
    "reproduce": "api.reproduce",
    "run": "api.run",
    "score": "api.score",
    "sweep": "api.studies",
    "system": "api.run",
    "table": "api.table",
    "tag": "api.tag",
    "train": "api.train",
}

__all__ = ["__version__", *_MODULE_OF]


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'senseval' has no attribute {name!r}")
    return getattr(import_module(f"senseval.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
