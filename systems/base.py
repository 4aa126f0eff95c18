"""What a system is."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from senseval.systems.answers import Answers
from senseval.tasks.corpus.instances import Example, Examples, Instance, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.arrays import groups
from senseval.tasks.util.errors import UsageError

Row = dict[str, Any]
State = dict[str, Any]
"""What a system has learnt, as NumPy arrays and values that JSON can hold."""


class Need(StrEnum):
    """What a system may need of a task, in the words of the message that says so."""

    TRAINING = "training data"
    ANY_TRAINING = "training data in some language"
    INVENTORY = "a sense inventory"
    GLOSSES = "glosses"
    SENSES = "training data or a sense inventory"


class Usage(NamedTuple):
    """What a run's manifest records of a system, beyond its spec."""

    settings: dict[str, Any]
    counts: Counter[str]
    """What it used up, or came across. They are summed over seeds and folds."""
    refused: Sequence[str] = ()
    """The instances that it was not allowed to ask about."""
    replies: Mapping[int, str] = frozendict()
    """By row of the corpus, a language model's own words."""

    @staticmethod
    def joined(parts: Sequence[Usage]) -> Usage:
        settings: dict[str, Any] = {}
        counts: Counter[str] = Counter()
        for part in parts:
            settings = part.settings | settings
            counts.update(part.counts)
        return Usage(settings, counts, [id for part in parts for id in part.refused])


class System(Protocol):
    """Any object with `predict`. If it has `fit(examples)`, that is called first."""

    def predict(self, instances: Instances, /) -> Iterable[object]: ...


class PerItem:
    """A base for the usual case of one classifier per lexical item. Items with no examples get no answer."""

    def train(self, examples: Sequence[Example]) -> object:
        """Learn one item, and return its model."""
        raise NotImplementedError(f"{type(self).__name__} must define train(examples)")

    def classify(self, model: object, instance: Instance) -> object:
        """Answer one instance with its item's model."""
        raise NotImplementedError(f"{type(self).__name__} must define classify(model, instance)")

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        """Learn some items, or all. The others are learnt if they are ever asked about."""
        wanted = set(examples.items.values if items is None else items)
        self._models: dict[Item, object] = {}
        self._put_off: dict[Item, Examples] = {}
        for code, places in groups(examples.items.codes).items():
            item = examples.items.values[code]
            if item in wanted:
                self._models[item] = self.train(examples.take(places))
            else:
                self._put_off[item] = examples.take(places)

    def predict(self, instances: Instances) -> list[object]:
        answers: list[object] = [None] * len(instances)
        for code, places in groups(instances.items.codes).items():
            item = instances.items.values[code]
            if item in self._put_off:
                self._models[item] = self.train(self._put_off.pop(item))
            if item in self._models:
                for place in places.tolist():
                    answers[place] = self.classify(self._models[item], instances[place])
        return answers


class BuiltIn:
    """A system of this package. `fit` learns, and `predict` only applies what was learnt."""

    kind = "supervised"
    needs: tuple[Need, ...] = (Need.TRAINING,)
    """What the task must have."""
    uses: tuple[Need, ...] = (Need.TRAINING,)
    """What it draws on if the task has it: training data, the inventory or both."""
    features: str | None = None
    """The name of its feature set, if it has one."""
    runs_alone = False
    """True if it uses a whole machine, or a server's quota, and so must not race a copy of itself."""
    most_calibration: int | None = None
    """If each answer is costly: how many of them may be spent on setting a dial's cut-off."""
    why_unsavable = ""

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        """Learn some items, or all, in place of whatever was learnt before."""

    def predict(self, instances: Instances) -> Answers:
        raise NotImplementedError

    def state(self) -> State:
        return {}

    def restore(self, state: State) -> None:
        """Become the system whose `state` this is."""

    def check(self, examples: Examples) -> None:
        """Refuse, before any work is done, options that do not suit the task."""

    def pretrained(self, instances: Examples | Instances) -> str:
        """The pretrained model that it would use."""
        return ""

    def usage(self) -> Usage | None:
        """Of the answers that it has given."""
        return None

    def account_of(self, usage: Usage, instances: int) -> tuple[dict[str, float], list[str]]:
        """What its usage on so many test instances cost, and that usage in words."""
        return {}, []

    def explain_item(self, examples: Examples, item: Item) -> list[Row]:
        """What it learns about an item."""
        raise UsageError("dlist-all, dlist-best and naive-bayes explain an item; lesk needs --instance ID")

    def explain_instance(self, examples: Examples, instance: Instances) -> list[Row]:
        """The evidence for its answer to a single instance."""
        raise UsageError("explain works with dlist-all, dlist-best, naive-bayes, lesk and llm")

    def for_people(self, rows: list[Row]) -> tuple[list[Row], list[str]]:
        """An explanation's rows as they are printed, and how to read them."""
        return rows, []


def within(option: str, value: float, low: float, high: float = float("inf")) -> float:
    if not low <= value <= high:
        bounds = f"{low:g} or more" if high == float("inf") else f"from {low:g} to {high:g}"
        raise UsageError(f"{option} must be {bounds}, not {value:g}")
    return value
