"""Finding users' systems: `module:Class`, `file.py:Class`, and installed packages' entry points."""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any
lazy from importlib.metadata import EntryPoints, entry_points

from senseval.tasks.util.errors import UsageError, unknown
from senseval.tasks.util.files import digest

ENTRY_POINT_GROUP = "senseval.systems"


def installed() -> EntryPoints:
    return entry_points(group=ENTRY_POINT_GROUP)


def check_exists(reference: str) -> None:
    """Refuse a mistyped file or module before any work is done, without running its code."""
    source, _, attribute = reference.rpartition(":")
    if not source or not attribute:
        raise UsageError(f"{reference!r} is not a plug-in; write module:Class or file.py:Class")
    if source.endswith(".py"):
        if not Path(source).is_file():
            raise UsageError(f"the plug-in file {source} does not exist")
        return
    _search(Path.cwd())
    top = source.partition(".")[0]
    if not top.isidentifier() or (top not in sys.modules and find_spec(top) is None):
        raise UsageError(f"the module {top!r} of {reference!r} is neither installed nor in this folder")


def load(reference: str) -> Any:
    source, _, attribute = reference.rpartition(":")
    if source.endswith(".py"):
        path = Path(source).resolve()
        _search(path.parent)
        spec = spec_from_file_location(f"plugin_{digest(str(path))[:8]}", path)
        assert spec is not None and spec.loader is not None
        module = sys.modules[spec.name] = module_from_spec(spec)
        # Compiled from the source, since a .pyc file misses an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    else:
        _search(Path.cwd())
        module = import_module(source)
    if not hasattr(module, attribute):
        raise unknown(f"name in {source}:", attribute, [name for name in vars(module) if not name.startswith("_")])
    return getattr(module, attribute)


def _search(folder: Path) -> None:
    """Last on the path, so that a user's `random.py` cannot hide a library's."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
