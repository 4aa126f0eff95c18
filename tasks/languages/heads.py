"""Lemma and part of speech for the heads of Senseval's all-words files, which give neither."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from senseval.tasks.corpus.columns import Corpus
from senseval.tasks.corpus.items import UNIVERSAL_TAGS, UNRESOLVED, Item, part_of_speech
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.languages.multiwords import look_up, words_of_target
from senseval.tasks.util.arrays import Column, Ints
from senseval.tasks.util.files import digest

# The weight of each cue: the head's own tag, then the tags and forms to its left and right.
_CUES = {("tag", 0): 0.3, ("tag", -1): 0.3, ("tag", 1): 0.3, ("form", -1): 0.5, ("form", 1): 0.5}
_UNSEEN_ITEM = 0.3
_SMOOTHING = 4


@dataclass(frozen=True)
class HeadModel:
    """What an all-words training corpus shows: the items that each form stands for, and cues to their kind.

    It mends the tagger, which knows only newspaper text, and follows the corpus's habits (`better` is not `good`).
    """

    items: dict[str, dict[str, int]]
    """By form: how often it stands for each item, which is written as its lemma, a space and its part of speech."""
    totals: dict[str, int]
    """By part of speech."""
    cues: list[dict[str, int]]
    """For each cue: how often it has a value, written with a space and the head's part of speech after it."""

    @staticmethod
    def learn(corpus: Corpus, annotation: Annotation) -> HeadModel:
        rows = np.flatnonzero(corpus.head_ends - corpus.heads == 1)
        heads, items = corpus.heads[rows], corpus.items.take(rows)
        parts_of_speech = items.map(lambda item: item.pos).tolist()
        by_form: dict[str, dict[str, int]] = {}
        forms = _cue(annotation, heads, "form", 0)
        for (form, code), count in Counter(zip(forms, items.codes.tolist(), strict=True)).items():
            by_form.setdefault(form, {})[f"{items.values[code].lemma} {items.values[code].pos}"] = count
        pairs = (Counter(zip(_cue(annotation, heads, *cue), parts_of_speech, strict=True)) for cue in _CUES)
        cues = [{" ".join(pair): count for pair, count in own.items()} for own in pairs]
        return HeadModel(by_form, dict(Counter(parts_of_speech)), cues)

    def choose(self, form: str, listed: list[Item], annotation: Annotation, head: int) -> Item | None:
        options: dict[Item, float] = dict.fromkeys(listed, _UNSEEN_ITEM)
        options |= {Item.of(*name.split(" ")): count + _UNSEEN_ITEM for name, count in self.items.get(form, {}).items()}
        values = [_cue(annotation, np.array([head]), *cue)[0] for cue in _CUES]

        def evidence(item: Item) -> float:
            """How often the form stands for the item, times how much each cue favours its part of speech."""
            share = (self.totals.get(item.pos, 0) + 1) / (sum(self.totals.values()) + 1)
            score = math.log(options[item])
            for weight, counts, value in zip(_CUES.values(), self.cues, values, strict=True):
                total = sum(counts.get(f"{value} {pos}", 0) for pos in self.totals)
                given_cue = (counts.get(f"{value} {item.pos}", 0) + _SMOOTHING * share) / (total + _SMOOTHING)
                score += weight * math.log(given_cue / share)
            return score

        return max(options, key=evidence, default=None)


def _cue(annotation: Annotation, heads: Ints, layer: str, offset: int) -> list[str]:
    positions = np.clip(heads + offset, 0, len(annotation.tokens) - 1)
    return Column(annotation.symbols, annotation.at(layer, positions)).tolist()


def resolve_heads(corpus: Corpus, annotation: Annotation, wordnet: WordNet | None, model: HeadModel | None) -> Corpus:
    items = corpus.items.tolist()
    for row in np.flatnonzero(corpus.items.array(UNRESOLVED.__eq__)).tolist():
        head = int(corpus.heads[row])
        forms, lemmas, at = words_of_target(corpus, annotation, row)
        pos = part_of_speech(annotation.words("tag", head, head + 1)[0])
        found = look_up(wordnet, forms, lemmas, pos) if wordnet and len(forms) > 1 else None
        alone = forms[at : at + 1], lemmas[at : at + 1]
        if not found and model:
            listed = [look_up(wordnet, *alone, option, strict=True) for option in UNIVERSAL_TAGS if wordnet]
            found = model.choose(forms[at], list(filter(None, listed)), annotation, head)
        if not found and wordnet:
            found = look_up(wordnet, *alone, pos)
        items[row] = found or Item.of("_".join(lemmas), pos)
    resolved = Column.of(items)
    return replace(
        corpus, items=resolved, fingerprint=digest(corpus.fingerprint, resolved.values, resolved.codes.tolist())
    )
