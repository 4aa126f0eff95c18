"""The text that an encoder sees for a target, a definition or a dictionary's example."""

import re

from senseval.systems.prose import Prose, as_prose
from senseval.systems.transformer.network import Span
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.columns import Corpus
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.util.arrays import Ints

_SHORT_SENTENCE = 10
_WINDOW = 60


def spans_of(targets: Examples | Instances) -> list[Span]:
    return target_spans(targets.source.corpus, targets.rows)


def target_spans(corpus: Corpus, rows: Ints) -> list[Span]:
    """Each target in its sentence. A short sentence gets its neighbours; a very long one is cropped."""
    heads = corpus.heads[rows]
    bounds = (*corpus.text.sentence_bounds(heads), *corpus.context_bounds(rows, reach=1), heads, corpus.head_ends[rows])
    written: dict[tuple[int, int], Prose] = {}
    spans = []
    for start, stop, low, high, head, end in zip(*(bound.tolist() for bound in bounds), strict=True):
        if stop - start < _SHORT_SENTENCE:
            start, stop = max(low, start - 2 * _SHORT_SENTENCE), min(high, stop + _SHORT_SENTENCE)
        elif stop - start > 2 * _WINDOW:
            start, stop = max(start, head - _WINDOW), min(stop, head + _WINDOW)
        if (start, stop) not in written:
            written[start, stop] = as_prose(corpus.text.slice(start, stop))
        text, starts, ends = written[start, stop]
        spans.append(Span(text, starts[head - start], ends[min(end, stop) - 1 - start]))
    return spans


def definition_spans(lemma: str, gloss: Gloss) -> tuple[Span, Span]:
    """In `lemma: definition`, the lemma and the whole."""
    word = lemma.replace("_", " ")
    text = f"{word}: {gloss.definition}"
    return Span(text, 0, len(word)), Span(text, 0, len(text))


def example_spans(lemmas: list[str], gloss: Gloss) -> list[Span]:
    """In each of a gloss's examples, the first of these lemmas that it shows, inflected or not."""
    patterns = list(map(_inflected, lemmas)) if gloss.examples else []
    spans = []
    for example in gloss.examples:
        matches = (re.search(pattern, example, re.IGNORECASE) for pattern in patterns)
        if match := next(filter(None, matches), None):
            spans.append(Span(example, *match.span()))
    return spans


def _inflected(lemma: str) -> str:
    first, *rest = lemma.replace(" ", "_").split("_")
    stem = first[:-1] if len(first) > 3 and first[-1] in "ey" else first
    return rf"\b{re.escape(stem)}\w{{0,4}}" + "".join(rf"[ -]{re.escape(word)}" for word in rest) + r"\b"


class GlossSpans:
    """The definitions and examples of some items' candidates. A slot is an item's place and a sense's rank."""

    def __init__(self, items: list[Item], candidates: Candidates, with_synonyms: bool) -> None:
        self.examples: list[Span] = []
        self.example_slots: list[tuple[int, int]] = []
        self.definitions: list[Span] = []
        self.definition_slots: list[tuple[int, int]] = []
        inventory = candidates.inventory
        for place, item in enumerate(items):
            for rank, sense in enumerate(candidates[item]):
                if gloss := inventory.gloss(item, sense):
                    lemma = sense.partition("%")[0] if isinstance(inventory, WordNetInventory) else item.lemma
                    synonyms = inventory.synonyms(item, sense) if with_synonyms else []
                    word, whole = definition_spans(lemma, gloss)
                    spans = [word, *example_spans([lemma, *synonyms], gloss)]
                    self.examples += spans
                    self.example_slots += [(place, rank)] * len(spans)
                    self.definitions.append(whole)
                    self.definition_slots.append((place, rank))
