"""The named feature sets. Each maps the name of a feature type to its template."""

from senseval.systems.features import lexical
from senseval.systems.features.lexical import described, near, nearest
from senseval.systems.features.templates import Template, bag, ngram, of_target, split_ngram
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.util.errors import unknown

FeatureSet = dict[str, Template]

_SHAPES = {
    "bigram-left": (-1, 0),
    "bigram-right": (0, 1),
    "trigram-left": (-2, -1, 0),
    "trigram-centre": (-1, 0, 1),
    "trigram-right": (0, 1, 2),
}
_BAGS: FeatureSet = {"window-lemma": bag(words=4), "context-lemma": bag()}
_SIDES = {"left": -1, "right": 1}
_STEM, _ROOT = 5, 4


def _ngrams(*layers: str) -> FeatureSet:
    return {f"{layer}-{shape}": ngram(layer, *offsets) for layer in layers for shape, offsets in _SHAPES.items()}


def _paper_basque() -> FeatureSet:
    unigrams = {
        "target-form": of_target("form"),
        "target-number": of_target("lemma", "number"),
        "target-case": of_target("lemma", "case"),
        "target-number-case": of_target("lemma", "number", "case"),
    }
    split = {
        f"{layer}-case-{shape}": split_ngram(layer, *offsets)
        for layer in ("analysed", "lemma", "tag")
        for shape, offsets in _SHAPES.items()
    }
    return unigrams | _ngrams("form", "lemma", "tag") | split | _BAGS


def _rich() -> FeatureSet:
    types: FeatureSet = {"multiword": lexical.multiword, "capitals": lexical.capitals}
    types |= {f"target-{layer}": of_target(layer) for layer in ("form", "tag")}
    types["target-case"] = of_target("case", "number")
    for side, sign in _SIDES.items():
        for layer, distances in {"form": (1,), "case": (1,), "lemma": (1, 2), "tag": (1, 2)}.items():
            types |= {f"{layer}-{side}-{distance}": ngram(layer, sign * distance) for distance in distances}
        types |= {f"{layer}-pair-{side}": ngram(layer, sign, 2 * sign) for layer in ("lemma", "tag")}
        for kind, reach in {"noun": 6, "verb": 6, "preposition": 3, "auxiliary": 3}.items():
            types[f"{kind}-{side}"] = described(nearest(kind, sign, reach), lexical.letters(None))
        types[f"root-{side}"] = described(nearest("content", sign, 3), lexical.letters(_ROOT))
        types[f"noun-class-{side}"] = described(nearest("noun", sign, 6), lexical.classes)
    return types | {
        "tag-pair-around": ngram("tag", -1, 1),
        "window-word": bag(words=3, sentences=0, content=False),
        "window-case": bag(words=4, sentences=0, layer="case", content=False),
        "window-letters": described(near(3), lexical.letter_ngrams),
        "window-stem": described(near(5), lexical.letters(_STEM)),
        "window-class": described(near(5), lexical.classes),
        "sentence-stem": described(near(40, 0), lexical.letters(_STEM)),
        "context-stem": described(near(None), lexical.letters(_STEM)),
        "context-root": described(near(None), lexical.letters(_ROOT)),
    }


FEATURE_SETS: dict[str, FeatureSet] = {
    "paper-english": _ngrams("form", "lemma", "tag") | _BAGS,
    "paper-basque": _paper_basque(),
    "rich": _rich(),
}
NAMES = ("paper", *FEATURE_SETS)


def resolve(name: str, analyser: Analyser) -> str:
    """`paper` means the paper's set for the language."""
    if name not in NAMES:
        raise unknown("feature set", name, NAMES)
    return analyser.features if name == "paper" else name
