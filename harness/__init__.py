"""An evaluation harness for word sense disambiguation, in the style of SENSEVAL.

The names below are the public API. Each is imported on first use, so that `import senseval` is instant.
"""

from senseval.version import __version__
lazy from senseval.api.agreement import agreement
lazy from senseval.api.cite import cite
lazy from senseval.api.compare import compare
lazy from senseval.api.data.check import check
lazy from senseval.api.data.convert import convert
lazy from senseval.api.data.pseudowords import pseudowords
lazy from senseval.api.data.read import read
lazy from senseval.api.data.release import release
lazy from senseval.api.explain import explain
lazy from senseval.api.load_task import load_task
lazy from senseval.api.reproduce import reproduce
lazy from senseval.api.run import run, system
lazy from senseval.api.score import score
lazy from senseval.api.studies import ablate, learning_curve, sweep
lazy from senseval.api.table import table
lazy from senseval.api.tag import tag
lazy from senseval.api.train import train
lazy from senseval.benchmark import Benchmark
lazy from senseval.models.model import Model, load_model
lazy from senseval.reports.tables import Table
lazy from senseval.result import Result, open_run
lazy from senseval.scorers.metrics import Score
lazy from senseval.systems.answers import Answer
lazy from senseval.systems.base import PerItem
lazy from senseval.tasks.corpus.instances import Example, Instance
lazy from senseval.tasks.definition import Task
lazy from senseval.tasks.inventories.inventory import Gloss, Inventory
lazy from senseval.tasks.util.errors import DataError, SensevalError, SystemFailure, UsageError

__all__ = [
    "Answer",
    "Benchmark",
    "DataError",
    "Example",
    "Gloss",
    "Instance",
    "Inventory",
    "Model",
    "PerItem",
    "Result",
    "Score",
    "SensevalError",
    "SystemFailure",
    "Table",
    "Task",
    "UsageError",
    "__version__",
    "ablate",
    "agreement",
    "check",
    "cite",
    "compare",
    "convert",
    "explain",
    "learning_curve",
    "load_model",
    "load_task",
    "open_run",
    "pseudowords",
    "read",
    "release",
    "reproduce",
    "run",
    "score",
    "sweep",
    "system",
    "table",
    "tag",
    "train",
]
