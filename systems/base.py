"""What a system is."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, Protocol

from senseval.systems.answers import Answers
from senseval.tasks.corpus.instances import Example, Examples, Instance, Instances
from senseval.tasks.util.arrays import groups
from senseval.tasks.util.errors import UsageError

Row = dict[str, Any]


class Need(StrEnum):
    """What a system may need of a task, in the words of the message that says so."""

    TRAINING = "training data"
    INVENTORY = "a sense inventory"
    GLOSSES = "glosses"
    SENSES = "training data or a sense inventory"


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

    def fit(self, examples: Examples) -> None:
        self._examples = examples
        self._places = {examples.items.values[code]: places for code, places in groups(examples.items.codes).items()}

    def predict(self, instances: Instances) -> list[object]:
        answers: list[object] = [None] * len(instances)
        for code, places in groups(instances.items.codes).items():
            if (trained := self._places.get(instances.items.values[code])) is not None:
                model = self.train(self._examples.take(trained))
                for place in places.tolist():
                    answers[place] = self.classify(model, instances[place])
        return answers


class BuiltIn:
    """A system of this package. It trains when asked to answer, and only for the items asked about."""

    kind = "supervised"
    needs: tuple[Need, ...] = (Need.TRAINING,)
    """What the task must have."""
    uses: tuple[Need, ...] = (Need.TRAINING,)
    """What it draws on if the task has it: training data, the inventory or both."""

    def fit(self, examples: Examples) -> None:
        self.examples = examples

    def predict(self, instances: Instances) -> Answers:
        raise NotImplementedError

    def check(self, examples: Examples) -> None:
        """Refuse, before any work is done, options that do not suit the task."""

    def pretrained(self, instances: Instances) -> str:
        """The pretrained model that it would use."""
        return ""

    def explain_item(self, instances: Instances) -> list[Row]:
        """What it has learnt about the item of these instances."""
        raise UsageError("dlist-all, dlist-best and naive-bayes explain an item; lesk needs --instance ID")

    def explain_instance(self, instance: Instances) -> list[Row]:
        """The evidence for its answer to a single instance."""
        raise UsageError("explain works with dlist-all, dlist-best, naive-bayes and lesk")

    def for_people(self, rows: list[Row]) -> tuple[list[Row], list[str]]:
        """An explanation's rows as they are printed, and how to read them."""
        return rows, []


def within(option: str, value: float, low: float, high: float = float("inf")) -> float:
    if not low <= value <= high:
        bounds = f"{low:g} or more" if high == float("inf") else f"from {low:g} to {high:g}"
        raise UsageError(f"{option} must be {bounds}, not {value:g}")
    return value
