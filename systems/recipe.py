"""A recipe: how to make a system afresh, with the options that every system takes."""

import ast
import inspect
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from senseval.systems.base import BuiltIn, System
from senseval.systems.external import plugins
from senseval.systems.registry import BUILT_IN, built_in
from senseval.systems.spec import Spec, unquote
from senseval.tasks.util.errors import UsageError, unknown

COMMON_OPTIONS = ("backoff", "pos", "precision", "calibrate", "label")
_FEATURE_OPTIONS = ("features", "only", "without")


@dataclass(frozen=True)
class Configured:
    """A system object with the common options; made by `senseval.system`."""

    system: object
    options: dict[str, object]


@dataclass(frozen=True, eq=False)
class Recipe:
    name: str
    """How tables show it."""
    spec: Spec
    """Without the common options."""
    origin: str
    """`built-in`, `plug-in` (named by a spec), `command` or `object`."""
    given: object = None
    backoff: "Recipe | None" = None
    pos: str = ""
    precision: float | None = None
    calibrate: str = ""

    @staticmethod
    def of(system: object) -> "Recipe":
        """From a spec string or an object. Mistakes in a built-in system's spec are refused here."""
        if isinstance(system, str):
            spec, given, backoff = Spec.parse(system), None, None
        else:
            configured = system if isinstance(system, Configured) else Configured(system, {})
            given, backoff = configured.system, configured.options.get("backoff")
            options = {
                name: _name_of(value) if name == "backoff" else str(value) for name, value in configured.options.items()
            }
            spec = Spec(_name_of(given), options)
        common = {name: unquote(value) for name, value in spec.options.items() if name in COMMON_OPTIONS}
        own = Spec(spec.name, {name: value for name, value in spec.options.items() if name not in common})
        origin, own = ("object", own) if given is not None else _find(own)
        if not set(common.get("pos", "")) <= set("nvar"):
            raise UsageError(f"pos takes the letters n, v, a and r, as in pos=nv, not {common['pos']!r}")
        precision = _typed("precision", common["precision"], float) if "precision" in common else None
        if precision is not None and not 0 < precision < 1:
            raise UsageError(f"precision is a fraction between 0 and 1, such as 0.85, not {precision:g}")
        if "calibrate" in common and precision is None:
            raise UsageError("calibrate= needs precision=")
        recipe = Recipe(
            common.get("label") or (system.strip() if isinstance(system, str) else str(spec)),
            own,
            origin,
            given,
            Recipe.of(backoff or common["backoff"]) if "backoff" in common else None,
            common.get("pos", ""),
            precision,
            common.get("calibrate", ""),
        )
        if origin != "plug-in":
            recipe.make(seed=0, copy=False)
        return recipe

    @property
    def chain(self) -> "list[Recipe]":
        return [self, *(self.backoff.chain if self.backoff else ())]

    def make(self, seed: int, copy: bool = True) -> System:
        """A system that has learnt nothing yet."""
        options = self.spec.options
        if self.origin in ("built-in", "command"):
            return _construct_built_in(built_in(self.spec.name), self.spec, seed)
        maker = plugins.load(self.spec.name) if self.origin == "plug-in" else self.given
        if hasattr(maker, "__sklearn_tags__") and hasattr(maker, "fit"):
            from senseval.systems.external.scikit import Classifier

            ours = {name: unquote(value) for name, value in options.items() if name in _FEATURE_OPTIONS}
            theirs = {name: _literal(value) for name, value in options.items() if name not in ours}
            return Classifier(_call(maker, theirs, self.name) if isinstance(maker, type) else maker, seed=seed, **ours)
        system: Any = maker
        if isinstance(maker, type) or (callable(maker) and not hasattr(maker, "predict")):
            arguments = {name: _literal(value) for name, value in options.items()}
            system = _call(maker, {"seed": seed} | arguments if "seed" in _parameters(maker) else arguments, self.name)
        elif options:
            raise unknown(f"option of {self.spec.name}:", next(iter(options)), COMMON_OPTIONS)
        elif copy and hasattr(maker, "fit"):
            system = deepcopy(maker)
        if not callable(getattr(system, "predict", None)):
            raise UsageError(f"{self.name} is not a system: it has no predict(instances) method")
        return system  # type: ignore[no-any-return]

    def traits(self) -> BuiltIn | None:
        """The system itself, if it is built in, to ask what it needs and uses."""
        system = None if self.origin == "plug-in" else self.make(seed=0, copy=False)
        return system if isinstance(system, BuiltIn) else None


def _find(spec: Spec) -> tuple[str, Spec]:
    if spec.name in BUILT_IN:
        return "command" if spec.name == "command" else "built-in", spec
    if ":" in spec.name:
        plugins.check_exists(spec.name)
        return "plug-in", spec
    entry_points = plugins.installed()
    if spec.name in entry_points.names:
        return "plug-in", Spec(entry_points[spec.name].value, spec.options)
    if spec.name.endswith(".py") and Path(spec.name).is_file():
        raise UsageError(f"say which class in the file is the system: {spec.name}:MySystem")
    raise unknown("system", spec.name, [*BUILT_IN, *sorted(entry_points.names)])


def _name_of(system: object) -> str:
    name = system if isinstance(system, str) else getattr(system, "name", None)
    return name if isinstance(name, str) and name else getattr(system, "__name__", type(system).__name__)


def _parameters(maker: Callable[..., object]) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(maker).parameters)
    except ValueError:
        return {}


def _call(maker: Callable[..., object], arguments: dict[str, Any], name: str) -> Any:
    parameters = _parameters(maker)
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        for option in (option for option in arguments if option not in parameters):
            raise unknown(f"option of {name.partition('(')[0]}:", option, [*parameters, *COMMON_OPTIONS])
    for option, parameter in parameters.items():
        if (
            parameter.default is parameter.empty
            and parameter.kind is parameter.POSITIONAL_OR_KEYWORD
            and option not in arguments
        ):
            raise UsageError(f"{name} needs the option {option}=")
    return maker(**arguments)


def _construct_built_in(system: type[BuiltIn], spec: Spec, seed: int) -> BuiltIn:
    parameters = _parameters(system)
    arguments: dict[str, object] = {"seed": seed} if "seed" in parameters else {}
    for name, value in spec.options.items():
        annotation = parameters[name].annotation if name in parameters else str
        arguments[name] = _typed(name, unquote(value), annotation if annotation in (str, int) else float)
    made: BuiltIn = _call(system, arguments, spec.name)
    return made


def _typed(name: str, value: str, kind: type) -> Any:
    try:
        return kind(value)
    except ValueError:
        raise UsageError(f"{name} must be a {'whole ' * (kind is int)}number, not {value!r}") from None


def _literal(value: str) -> object:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
    except (ValueError, SyntaxError):
        return unquote(value)
