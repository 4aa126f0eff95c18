"""A second opinion on a target's part of speech, learnt from a sense-tagged corpus.

The tagger learnt from news, and its tags are not WordNet's: for WordNet, many a participle is an adjective.
"""

from collections.abc import Iterator

import numpy as np
lazy from scipy.sparse import csr_array
lazy from sklearn.linear_model import LogisticRegression

from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.util.arrays import Column, Floats, Ints

PARTS = "anrv"
Weights = dict[str, list[float]]
"""By feature, a weight for each of PARTS."""

_PENALTY = 2.0
_LEAST_WEIGHT = 0.03


def _features(annotation: Annotation, places: Ints, possible: Column[str]) -> Iterator[Column[str]]:
    """`possible` gives the parts of speech that WordNet has for each word."""

    def at(layer: str, step: int) -> Column[str]:
        return Column(annotation.symbols, annotation.at(layer, (places + step) % len(annotation.tokens))).compact()

    form, tag, tag_before, tag_after = at("form", 0), at("tag", 0), at("tag", -1), at("tag", 1)
    pairs = [
        (possible, tag),
        (possible, form),
        (possible, at("lemma", -1)),
        (possible, at("lemma", 1)),
        (tag, form),
        (tag, tag_before),
        (tag, tag_after),
        (tag, at("lemma", -1)),
        (tag, at("tag", -2)),
        (form, tag_before),
        (form, tag_after),
        (tag_before, tag_after),
    ]
    for number, pair in enumerate(pairs):
        yield Column.paired(*pair).map(lambda values, number=number: f"{number} {values[0]} {values[1]}")  # type: ignore[misc]


def learnt_weights(annotation: Annotation, places: Ints, possible: Column[str], chosen: list[str]) -> Weights:
    """Empty if the corpus is too small to show every part of speech."""
    if set(chosen) != set(PARTS):
        return {}
    features = Column.joined(list(_features(annotation, places, possible)))
    rows = np.resize(np.arange(len(places)), len(features))
    matrix = csr_array((np.ones(len(features), np.float32), (rows, features.codes)))
    model = LogisticRegression(alpha=_PENALTY, fit_intercept=False, tol=1e-3, max_iter=1000).fit(matrix, chosen)
    weights = model.coef_.T.astype(float).round(2).tolist()
    return {name: own for name, own in zip(features.values, weights, strict=True) if max(own) >= _LEAST_WEIGHT}


def scores(weights: Weights, annotation: Annotation, places: Ints, possible: Column[str]) -> Floats:
    """For each place and each of PARTS; minus infinity for those that are not possible."""
    total = np.array([[0 if part in own else -np.inf for part in PARTS] for own in possible.values])[possible.codes]
    nothing = [0.0] * len(PARTS)
    for feature in _features(annotation, places, possible):
        total += np.array([weights.get(name, nothing) for name in feature.values])[feature.codes]
    return total
