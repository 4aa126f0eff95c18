"""A text's analyses as layers of interned symbols, computed once and cached."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from senseval.tasks.corpus.columns import Text
from senseval.tasks.languages.analyser import Analyser, Analysis
from senseval.tasks.util.arrays import Column, Flags, Hashes, Ints, offsets, text_hashes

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
    def of(text: Text, analyser: Analyser) -> Annotation:
        analyses: Column[Analysis] = analyser.analyse(text) if len(text.words) else Column([], text.words.codes)
        words = analyses.values
        layers = {
            "form": [word.form for word in words],
            "lemma": [word.lemma for word in words],
            "tag": [word.tag for word in words],
        }
        if any(word.case or word.number for word in words):
            layers["case"] = [word.case for word in words]
            layers["number"] = [word.number for word in words]
            layers["ellipsis"] = ["ELLIPSIS" if word.ellipsis else "" for word in words]
            layers["analysed"] = [f"{word.lemma} {word.number}".rstrip() for word in words]
        # All layers share one list of symbols, which starts with the reserved ones.
        symbols = Column.of(chain(_RESERVED, *layers.values()))
        codes = symbols.codes[len(_RESERVED) :].reshape(len(layers), len(words))
        return Annotation(
            tokens=analyses.codes,
            layers=dict(zip(layers, codes, strict=True)),
            content=np.array([word.content for word in words], bool),
            symbols=symbols.values,
            hashes=text_hashes(symbols.values),
        )

    @cached_property
    def content_positions(self) -> Ints:
        return np.flatnonzero(self.content[self.tokens])

    @cached_property
    def content_before(self) -> Ints:
        """For each position, and for the end of the text: how many content words stand before it."""
        return offsets(self.content[self.tokens])

    def at(self, layer: str, positions: Ints | slice) -> Ints:
        """Symbols at token positions. A layer that the language lacks is absent everywhere."""
        analyses = self.tokens[positions]
        return self.layers[layer][analyses] if layer in self.layers else np.zeros_like(analyses)

    def words(self, layer: str, start: int, stop: int) -> list[str]:
        return [self.symbols[symbol] for symbol in self.at(layer, slice(start, stop)).tolist()]
