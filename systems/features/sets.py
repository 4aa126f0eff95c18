"""The named feature sets. Each maps the name of a feature type to its template."""

from senseval.systems.features import lexical
from senseval.systems.features.lexical import described, near, nearest
from senseval.systems.features.templates import Template, bag, ngram, of_target, split_ngram
from senseval.tasks.errors import unknown
from senseval.tasks.languages.analyser import Analyser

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


def _ngrams(*layers: str) -> FeatureSet:
    return {
        f"{layer}-{shape}": ngram(layer, *offsets) for layer in layers for shape, offsets in _SHAPES.items()
    }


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
        types |= {f"lemma-{side}-{distance}": ngram("lemma", sign * distance) for distance in (1, 2, 3)}
        types |= {f"tag-{side}-{distance}": ngram("tag", sign * distance) for distance in (1, 2, 3)}
        types |= {f"form-{side}-1": ngram("form", sign), f"case-{side}-1": ngram("case", sign)}
        types |= {f"{layer}-pair-{side}": ngram(layer, sign, 2 * sign) for layer in ("lemma", "tag")}
        for kind in ("noun", "verb", "adjective", "preposition"):
            types[f"{kind}-{side}"] = described(
                nearest(kind, sign, 3 if kind[0] in "ap" else 6), lexical.lemma
            )
        types[f"noun-class-{side}"] = described(nearest("noun", sign), lexical.classes)
    types |= {f"{layer}-pair-around": ngram(layer, -1, 1) for layer in ("lemma", "tag")}
    return types | {
        "window-word": bag(words=3, sentences=0, content=False),
        "window-case": bag(words=4, sentences=0, layer="case", content=False),
        "window-stem": described(near(5), lexical.stem),
        "window-class": described(near(5), lexical.classes),
        "sentence-stem": described(near(40, 0), lexical.stem),
        "context-stem": described(near(None), lexical.stem),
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
