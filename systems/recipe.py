"""A recipe: how to make a system afresh, with the options that every system takes."""

from copy import deepcopy
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

from senseval.systems.base import BuiltIn, Need, System
from senseval.systems.external import plugins
from senseval.systems.external.functions import as_system
from senseval.systems.options import COMMON_OPTIONS, construct, literal_arguments, typed, typed_arguments
from senseval.systems.registry import BUILT_IN, built_in
from senseval.systems.spec import Spec, unquote
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.errors import UsageError, unknown
lazy from senseval.systems.external.classifiers import Classifier, NltkClassifier

_SIGNS_OF_ESTIMATORS = ("__sklearn_tags__", "fit"), ("classify_many", "train")
_FEATURE_OPTIONS = ("features", "only", "without")


class Origin(Enum):
    BUILT_IN = auto()
    COMMAND = auto()
    PLUG_IN = auto()
    """A user's class, named by a spec."""
    OBJECT = auto()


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
    origin: Origin
    given: object = None
    backoff: Recipe | None = None
    pos: str = ""
    precision: float | None = None
    calibrate: str = ""
    is_labelled: bool = False

    @staticmethod
    def of(system: object) -> Recipe:
        """From a spec string or an object. Mistakes in a built-in system's spec are refused here."""
        if isinstance(system, str):
            spec, name, given, backoff = Spec.parse(system), system.strip(), None, None
        else:
            configured = system if isinstance(system, Configured) else Configured(system, {})
            spec = _spec_of(configured)
            name, given, backoff = str(spec), configured.system, configured.options.get("backoff")
        common = {option: unquote(value) for option, value in spec.options.items() if option in COMMON_OPTIONS}
        own = Spec(spec.name, {option: value for option, value in spec.options.items() if option not in common})
        origin, own = _find(own) if given is None else (Origin.OBJECT, own)
        if not set(common.get("pos", "")) <= set("nvar"):
            raise UsageError(f"pos takes the letters n, v, a and r, as in pos=nv, not {common['pos']!r}")
        recipe = Recipe(
            name=common.get("label") or name,
            spec=own,
            origin=origin,
            given=given,
            backoff=Recipe.of(backoff or common["backoff"]) if "backoff" in common else None,
            pos=common.get("pos", ""),
            precision=_precision(common),
            calibrate=common.get("calibrate", ""),
            is_labelled="label" in common,
        )
        if not recipe._runs_users_code:
            recipe.make(seed=0, copy=False)
        return recipe

    @property
    def _runs_users_code(self) -> bool:
        """Whether making it does. That may load a large model, so it happens only in a job."""
        if self.origin is not Origin.OBJECT:
            return self.origin is Origin.PLUG_IN
        return _is_maker(self.given) and not _is_estimator(self.given)

    def answers_for(self, item: Item) -> bool:
        return not self.pos or item.pos in set(self.pos)

    @property
    def chain(self) -> list[Recipe]:
        """The recipe, its backoff, that one's backoff, and so on."""
        return [self, *(self.backoff.chain if self.backoff else ())]

    @property
    def origins(self) -> set[Origin]:
        return {link.origin for link in self.chain}

    @property
    def has_dial(self) -> bool:
        return any(link.precision is not None for link in self.chain)

    @property
    def runs_anywhere(self) -> bool:
        """Whether its answers depend on our code and the data alone, so that any process gives the same."""
        return self.origins == {Origin.BUILT_IN} and not self.runs_alone

    @property
    def is_sharded(self) -> bool:
        """Whether a large split is run a shard at a time. Only features take that much time and memory.

        A cut-off is pooled over all items, and a user's system may look across them.
        """
        return self.feature_set is not None and self.runs_anywhere and not self.has_dial

    @property
    def shares_fit(self) -> bool:
        """Whether tasks with the same training data can share one fit. `calibrate=` and costs depend on the task."""
        systems = [link.as_built_in() for link in self.chain]
        return not any(link.calibrate for link in self.chain) and not any(
            one and one.most_calibration for one in systems
        )

    @property
    def uses_training(self) -> bool:
        """A user's system may."""
        systems = [link.as_built_in() for link in self.chain]
        return self.has_dial or any(system is None or Need.TRAINING in system.uses for system in systems)

    @cached_property
    def feature_set(self) -> str | None:
        return system.features if self.origin is Origin.BUILT_IN and (system := self.as_built_in()) else None

    @cached_property
    def runs_alone(self) -> bool:
        return any(system.runs_alone for link in self.chain if (system := link.as_built_in()))

    def make(self, seed: int, copy: bool = True) -> System:
        """A system that has learnt nothing yet."""
        options = self.spec.options
        if self.origin in (Origin.BUILT_IN, Origin.COMMAND):
            kind = built_in(self.spec.name)
            return cast(System, construct(kind, typed_arguments(kind, options), self.spec.name, seed))
        maker: Any = plugins.load(self.spec.name) if self.origin is Origin.PLUG_IN else self.given
        if _is_estimator(maker):
            return self._wrap_estimator(maker, seed)
        if _is_maker(maker):
            arguments = literal_arguments(options)
            system: Any = None if isinstance(maker, type) else as_system(maker, arguments, seed)
            system = system or construct(maker, arguments, self.name, seed)
        elif options:
            raise unknown(f"option of {self.spec.name}:", next(iter(options)), COMMON_OPTIONS)
        else:
            system = deepcopy(maker) if copy and hasattr(maker, "fit") else maker
        if not callable(getattr(system, "predict", None)):
            kinds = "a spec, a function of one instance, or a classifier of scikit-learn or NLTK"
            raise UsageError(f"{self.name} is not a system: it has no predict(instances) method, and is not {kinds}")
        return cast(System, system)

    def _wrap_estimator(self, estimator: Any, seed: int) -> System:
        ours = {name: unquote(value) for name, value in self.spec.options.items() if name in _FEATURE_OPTIONS}
        theirs = {name: value for name, value in self.spec.options.items() if name not in ours}
        if hasattr(estimator, "classify_many"):
            return NltkClassifier(partial(estimator.train, **literal_arguments(theirs)), seed=seed, **ours)
        if isinstance(estimator, type):
            estimator = construct(estimator, literal_arguments(theirs), self.name)
        return Classifier(estimator, seed=seed, **ours)

    def as_built_in(self) -> BuiltIn | None:
        """The system itself, if it is built in, to ask what it needs and uses."""
        system = None if self._runs_users_code else self.make(seed=0, copy=False)
        return system if isinstance(system, BuiltIn) else None


def _is_estimator(given: object) -> bool:
    """A classifier of scikit-learn or of NLTK."""
    return any(hasattr(given, one) and hasattr(given, other) for one, other in _SIGNS_OF_ESTIMATORS)


def _is_maker(given: object) -> bool:
    """A class or a function."""
    return isinstance(given, type) or (callable(given) and not hasattr(given, "predict"))


def _spec_of(configured: Configured) -> Spec:
    """How an object and its options would read as a spec."""
    options = {name: _name_of(value) if name == "backoff" else str(value) for name, value in configured.options.items()}
    return Spec(_name_of(configured.system), options)


def _precision(common: dict[str, str]) -> float | None:
    if "precision" not in common:
        if "calibrate" in common:
            raise UsageError("calibrate= needs precision=")
        return None
    precision: float = typed("precision", common["precision"], float)
    if not 0 < precision < 1:
        raise UsageError(f"precision is a fraction between 0 and 1, such as 0.85, not {precision:g}")
    return precision


def _find(spec: Spec) -> tuple[Origin, Spec]:
    if spec.name in BUILT_IN:
        return Origin.COMMAND if spec.name == "command" else Origin.BUILT_IN, spec
    if ":" in spec.name:
        plugins.check_exists(spec.name)
        return Origin.PLUG_IN, spec
    entry_points = plugins.installed()
    if spec.name in entry_points.names:
        return Origin.PLUG_IN, Spec(entry_points[spec.name].value, spec.options)
    if spec.name.endswith(".py") and Path(spec.name).is_file():
        raise UsageError(f"say which class in the file is the system: {spec.name}:MySystem")
    raise unknown("system", spec.name, [*BUILT_IN, *sorted(entry_points.names)])


def _name_of(system: object) -> str:
    name = system if isinstance(system, str) else getattr(system, "name", None)
    return name if isinstance(name, str) and name else getattr(system, "__name__", type(system).__name__)
