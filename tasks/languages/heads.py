"""Lemma and part of speech for the heads of Senseval's all-words files, which give neither."""

import math
from collections import Counter, defaultdict
from dataclasses import replace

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


class HeadModel:
    """What an all-words training corpus shows: the items that each form stands for, and cues to their kind.

    It mends the tagger, which knows only newspaper text, and follows the corpus's habits (`better` is not `good`).
    """

    def __init__(self, corpus: Corpus, annotation: Annotation) -> None:
        rows = np.flatnonzero(corpus.head_ends - corpus.heads == 1)
        heads, items = corpus.heads[rows], corpus.items.take(rows)
        parts_of_speech = items.map(lambda item: item.pos).tolist()
        self.items: defaultdict[str, Counter[Item]] = defaultdict(Counter)
        forms = _cue(annotation, heads, "form", 0)
        for (form, code), count in Counter(zip(forms, items.codes.tolist(), strict=True)).items():
            self.items[form][items.values[code]] = count
        self.totals = Counter(parts_of_speech)
        self.cues = {cue: Counter(zip(_cue(annotation, heads, *cue), parts_of_speech, strict=True)) for cue in _CUES}

    def choose(self, form: str, listed: list[Item], annotation: Annotation, head: int) -> Item | None:
        options: dict[Item, float] = dict.fromkeys(listed, _UNSEEN_ITEM)
        options |= {item: count + _UNSEEN_ITEM for item, count in self.items.get(form, {}).items()}
        cues = {cue: _cue(annotation, np.array([head]), *cue)[0] for cue in _CUES}

        def evidence(item: Item) -> float:
            """How often the form stands for the item, times how much each cue favours its part of speech."""
            share = (self.totals[item.pos] + 1) / (self.totals.total() + 1)
            score = math.log(options[item])
            for cue, value in cues.items():
                total = sum(self.cues[cue][value, pos] for pos in self.totals)
                given_cue = (self.cues[cue][value, item.pos] + _SMOOTHING * share) / (total + _SMOOTHING)
                score += _CUES[cue] * math.log(given_cue / share)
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
