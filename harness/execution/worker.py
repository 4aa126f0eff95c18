"""A unit of work is one system on one split. Plug-ins run in a process of their own."""

import os
import pickle
import subprocess
import sys
import tempfile
import traceback
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from pathlib import Path

from senseval.execution.pipeline import Output, run_recipe
from senseval.systems.external.processes import DEFAULT_TIMEOUT, run_within
from senseval.systems.recipe import Recipe
from senseval.tasks.splits import Split
from senseval.tasks.util import cache
from senseval.tasks.util.errors import SensevalError, SystemFailure

Stamps = dict[str, tuple[int, int] | None]
_STANDARD_ERROR = 2


@dataclass(frozen=True, eq=False)
class Unit:
    recipe: Recipe
    seed: int
    identity: str
    """A hash of the data and the split, for checkpoints."""
    timeout: float | None = None
    sole: bool = False
    """Whether it is its system's only unit; a system given as an object is then trained in place."""


@dataclass(frozen=True, eq=False)
class Done:
    result: Output | SensevalError
    inputs: Stamps = field(default_factory=dict)
    """The files that a plug-in read. Its checkpoint holds only while they are unchanged."""


def perform(unit: Unit, split: Split) -> Done:
    origins = {link.origin for link in unit.recipe.chain}
    if "plug-in" in origins or (unit.timeout and origins & {"object", "command"}):
        return _perform_apart(unit, split)
    return Done(_perform_here(unit, split))


def _perform_here(unit: Unit, split: Split) -> Output | SensevalError:
    try:
        with redirect_stdout(sys.stderr):  # Standard output is for results.
            return run_recipe(unit.recipe, split, unit.seed, copy=not unit.sole)
    except SensevalError as error:
        return error
    except (Exception, SystemExit) as error:
        ours = str(Path(sys.modules["senseval.systems"].__path__[0]))
        frames = traceback.extract_tb(error.__traceback__)[1:]
        theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
        frame = next((frame for frame in reversed(theirs) if "site-packages" not in frame.filename), frames[-1])
        place = (
            "" if isinstance(error, SyntaxError | OSError) else f" ({Path(frame.filename).name}, line {frame.lineno})"
        )
        return SystemFailure(f"{type(error).__name__}: {error}{place}")


def _perform_apart(unit: Unit, split: Split) -> Done:
    import cloudpickle

    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "unit.pickle"
        try:
            exchange.write_bytes(pickle.dumps((sys.path, cloudpickle.dumps((unit, split)))))
            # -P keeps the user's folder from hiding the libraries that the worker imports.
            command = [sys.executable, "-P", "-c", "import senseval.execution.worker as u; u.serve()", str(exchange)]
            status = run_within(command, unit.timeout or DEFAULT_TIMEOUT, (subprocess.DEVNULL, _STANDARD_ERROR, None))
        except (SystemFailure, pickle.PicklingError, TypeError) as error:
            return Done(SystemFailure(str(error)))
        done = cache.load(exchange)
    return done if isinstance(done, Done) else Done(SystemFailure(f"its process died with status {status}"))


def serve() -> None:
    """The other end of `_perform_apart`."""
    exchange = Path(sys.argv[1])
    paths, work = pickle.loads(exchange.read_bytes())
    sys.path += [path for path in paths if path not in sys.path]
    unit, split = pickle.loads(work)
    opened: set[object] = set()

    def note_reading(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and not int(str(arguments[2])) & (os.O_WRONLY | os.O_RDWR):
            opened.add(arguments[0])

    sys.addaudithook(note_reading)
    result = _perform_here(unit, split)
    files = opened | {
        vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")
    }
    names = {str(Path(file).absolute()) for file in files if isinstance(file, str | Path)}
    derived = str(cache.cache_root())
    inputs = stamps([name for name in names if not name.startswith((derived, "/proc", "/sys")) and ".pyc" not in name])
    cache.store(exchange, Done(result, inputs))
    sys.stdout.flush()
    os._exit(0)  # A thread that the plug-in left running must not hold the process open.


def stamps(files: list[str]) -> Stamps:
    found: Stamps = dict.fromkeys(files)
    for file in files:
        with suppress(OSError):
            status = Path(file).stat()
            found[file] = status.st_size, status.st_mtime_ns
    return found
