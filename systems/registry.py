"""The built-in systems by name. A module is imported only when its system is asked for."""

from importlib import import_module

from senseval.systems.base import BuiltIn

BUILT_IN = {
    "random": "baselines:Random",
    "mfs": "baselines:MostFrequentSense",
    "first-sense": "baselines:FirstSense",
    "lesk": "lesk.variants:Lesk",
    "naive-bayes": "naive_bayes:NaiveBayes",
    "dlist-all": "decision_list.lists:DecisionList",
    "dlist-best": "decision_list.lists:BestDecisionList",
    "linear": "linear.classifier:Linear",
    "transformer": "transformer.system:Transformer",
    "llm": "llm.system:LanguageModel",
    "command": "external.command:Command",
}
DEFAULT_SYSTEMS = ("random", "mfs", "first-sense", "lesk", "naive-bayes", "dlist-all", "dlist-best", "linear")


def built_in(name: str) -> type[BuiltIn]:
    module, _, attribute = BUILT_IN[name].partition(":")
    system: type[BuiltIn] = getattr(import_module(f"senseval.systems.{module}"), attribute)
    return system
