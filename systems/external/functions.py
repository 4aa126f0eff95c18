"""A plain function as a system: one of an instance, or one that is called as NLTK's `lesk` is."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from senseval.systems.options import parameters_of
from senseval.tasks.corpus.instances import Instance, Instances
from senseval.tasks.corpus.items import UNKNOWN_POS
from senseval.tasks.downloads import nltk_corpora

_AS_IN_NLTK = ["context_sentence", "ambiguous_word"]


@dataclass(frozen=True)
class Function:
    answer: Callable[[Instance], object]

    def predict(self, instances: Instances) -> list[object]:
        return list(map(self.answer, instances))


def as_system(function: Callable[..., Any], options: dict[str, Any], seed: int) -> Function | None:
    """None if the options give it all its arguments. It is then no system itself, but makes one."""
    parameters = parameters_of(function)
    arguments = ({"seed": seed} if "seed" in parameters else {}) | options
    positional = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    wanted = [
        name
        for name, parameter in parameters.items()
        if parameter.kind in positional and parameter.default is parameter.empty and name not in arguments
    ]
    if wanted == _AS_IN_NLTK:
        nltk_corpora.show_to_nltk("wordnet")
        return Function(partial(_as_in_nltk, partial(function, **arguments)))
    return (
        Function(partial(function, **arguments)) if len(wanted) == 1 and wanted[0] == next(iter(parameters)) else None
    )


def _as_in_nltk(function: Callable[..., object], instance: Instance) -> object:
    pos = None if instance.pos == UNKNOWN_POS else instance.pos
    return function(instance.sentence.split(" "), instance.lemma, pos=pos)
