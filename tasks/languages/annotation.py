"""A text's analyses as layers of interned symbols, computed once and cached."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senseval.tasks.corpus.columns import Text
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.util.arrays import Column, Flags, Hashes, Ints, text_hashes
from senseval.tasks.util.cache import cached

ABSENT, START, END = range(3)
_RESERVED = ["", "<s>", "</s>"]


@dataclass(frozen=True, eq=False)
class Annotation:
    """Tokens point to analyses; each layer gives every analysis one symbol."""

    tokens: Ints
    layers: dict[str, Ints]
    content: Flags
    symbols: list[str]
    hashes: Hashes

    @staticmethod
    def of(text: Text, analyser: Analyser) -> "Annotation":
        analyses = analyser.analyse(text) if len(text.words) else Column([], text.words.codes)
        forms, lemmas, tags, content, cases, numbers, elided = list(zip(*analyses.values, strict=True)) or [()] * 7
        layers = {"form": forms, "lemma": lemmas, "tag": tags}
        if any(cases) or any(numbers):
            layers |= {"case": cases, "number": numbers, "ellipsis": tuple("ELLIPSIS" * mark for mark in elided)}
            layers["analysed"] = tuple(map(str.rstrip, map(" ".join, zip(lemmas, numbers, strict=True))))
        symbols = Column.of([*_RESERVED, *(symbol for layer in layers.values() for symbol in layer)])
        codes = dict(zip(layers, symbols.codes[len(_RESERVED) :].reshape(len(layers), len(forms)), strict=True))
        return Annotation(analyses.codes, codes, np.array(content, bool), symbols.values, text_hashes(symbols.values))

    @cached_property
    def content_positions(self) -> Ints:
        return np.flatnonzero(self.content[self.tokens])

    def at(self, layer: str, positions: Ints | slice) -> Ints:
        """Symbols at token positions. A layer that the language lacks is absent everywhere."""
        analyses = self.tokens[positions]
        return self.layers[layer][analyses] if layer in self.layers else np.zeros_like(analyses)

    def words(self, layer: str, start: int, stop: int) -> list[str]:
        return [self.symbols[symbol] for symbol in self.at(layer, slice(start, stop)).tolist()]


def annotate(text: Text, analyser: Analyser, fingerprint: str) -> Annotation:
    inputs = fingerprint, analyser.fingerprint, text.tags is None
    return cached("annotation", inputs, lambda: Annotation.of(text, analyser))
