"""Performing a job so that no fault of its system stops the run. Plug-ins run in a process of their own."""

import os
import pickle
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

lazy import cloudpickle

from senseval.execution.predict import Output, RunConfig, fit
from senseval.systems.external.processes import DEFAULT_TIMEOUT, run_within
from senseval.systems.recipe import Origin, Recipe
from senseval.tasks.splits import Split
from senseval.tasks.util import cache
from senseval.tasks.util.errors import SensevalError, SystemFailure

_STANDARD_ERROR = 2
_OUR_PACKAGES = ("senseval.execution", "senseval.systems")


class JobKey(NamedTuple):
    task: int
    system: int
    """Its recipe's place among the task's."""
    seed: int
    """Its evaluation's place. In a learning curve, evaluations differ in their training data instead."""
    fold: int
    shard: int | None = None
    """None for all items."""


type Results = dict[JobKey, Output | SensevalError]


@dataclass(frozen=True, eq=False)
class Job:
    """One system, trained once, on splits that have the same training data; or on one shard of their items."""

    recipe: Recipe
    config: RunConfig
    splits: dict[JobKey, Split]
    timeout: float | None = None
    in_place: bool = False
    """Whether a system given as an object is itself trained. Only its one job in a run may do that."""

    def failed(self, error: SensevalError) -> Results:
        return dict.fromkeys(self.splits, error)


def perform(job: Job) -> Results:
    origins = job.recipe.origins
    if Origin.PLUG_IN in origins or (job.timeout and origins & {Origin.OBJECT, Origin.COMMAND}):
        return _perform_apart(job)
    return _perform_here(job)


def _perform_here(job: Job) -> Results:
    splits = list(job.splits.values())
    items = list(dict.fromkeys(item for split in splits for item in split.instances.items.values))
    fitted = _guarded(fit, job.recipe, splits[0], job.config, items, job.in_place)
    if isinstance(fitted, SensevalError):
        return job.failed(fitted)
    return {key: _guarded(fitted.predict, split.test, job.config.seed) for key, split in job.splits.items()}


def _guarded[T](work: Callable[..., T], *arguments: object) -> T | SensevalError:
    try:
        with redirect_stdout(sys.stderr):  # Standard output is for results.
            return work(*arguments)
    except SensevalError as error:
        return error
    except (Exception, SystemExit) as error:
        return SystemFailure(f"{type(error).__name__}: {error}{_place_of(error)}")


def _place_of(error: BaseException) -> str:
    """The last line of the user's own code that was running."""
    if isinstance(error, SyntaxError | OSError):  # These name their own file.
        return ""
    ours = tuple(sys.modules[package].__path__[0] for package in _OUR_PACKAGES)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [
        frame for frame in frames if not frame.filename.startswith(ours) and "site-packages" not in frame.filename
    ]
    frame = (theirs or frames)[-1]
    return f" ({Path(frame.filename).name}, line {frame.lineno})"


def _perform_apart(job: Job) -> Results:
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "job.pickle"
        try:
            exchange.write_bytes(pickle.dumps((sys.path, cloudpickle.dumps(job))))
            # -P keeps the user's folder from hiding the libraries that the worker imports.
            command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", str(exchange)]
            status = run_within(command, job.timeout or DEFAULT_TIMEOUT, (subprocess.DEVNULL, _STANDARD_ERROR, None))
        except (SystemFailure, pickle.PicklingError, TypeError) as error:
            return job.failed(SystemFailure(str(error)))
        result = cache.load(exchange)
    return result if isinstance(result, dict) else job.failed(SystemFailure(f"its process died with status {status}"))


def serve() -> None:
    """The other end of `_perform_apart`."""
    exchange = Path(sys.argv[1])
    paths, work = pickle.loads(exchange.read_bytes())
    sys.path += [path for path in paths if path not in sys.path]
    cache.store(exchange, _perform_here(pickle.loads(work)))
    sys.stdout.flush()
    os._exit(0)  # A thread that the plug-in left running must not hold the process open.
