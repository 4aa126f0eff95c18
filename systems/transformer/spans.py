"""The text that an encoder sees for a target, a definition or a dictionary's example."""

import re
from itertools import accumulate

from senseval.systems.transformer.network import Span
from senseval.tasks.corpus.columns import Corpus
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.util.arrays import Ints

_SHORT_SENTENCE = 10
_WINDOW = 60
_ATTACHES_LEFT = re.compile(r"[.,;:!?)%]+|n't|'(?:s|re|ve|ll|d|m)", re.IGNORECASE)
_QUOTES = {"``": '"', "''": '"'}


def target_spans(corpus: Corpus, rows: Ints) -> list[Span]:
    """Each target in its sentence. A short sentence gets its neighbours; a very long one is cropped."""
    heads = corpus.heads[rows]
    bounds = (*corpus.text.sentence_bounds(heads), *corpus.context_bounds(rows, reach=1), heads, corpus.head_ends[rows])
    written: dict[tuple[int, int], tuple[str, list[int], list[int]]] = {}
    spans = []
    for start, stop, low, high, head, end in zip(*(bound.tolist() for bound in bounds), strict=True):
        if stop - start < _SHORT_SENTENCE:
            start, stop = max(low, start - 2 * _SHORT_SENTENCE), min(high, stop + _SHORT_SENTENCE)
        elif stop - start > 2 * _WINDOW:
            start, stop = max(start, head - _WINDOW), min(stop, head + _WINDOW)
        if (start, stop) not in written:
            written[start, stop] = _write(corpus.text.slice(start, stop))
        text, starts, ends = written[start, stop]
        spans.append(Span(text, starts[head - start], ends[min(end, stop) - 1 - start]))
    return spans


def _write(words: list[str]) -> tuple[str, list[int], list[int]]:
    """Tokens as ordinary prose, with where each starts and ends."""
    words = [_QUOTES.get(word, word) for word in words]
    spaced = [word if at == 0 or _ATTACHES_LEFT.fullmatch(word) else f" {word}" for at, word in enumerate(words)]
    ends = list(accumulate(map(len, spaced)))
    return "".join(spaced), [end - len(word) for end, word in zip(ends, words, strict=True)], ends


def definition_spans(lemma: str, gloss: Gloss) -> tuple[Span, Span]:
    """In `lemma: definition`, the lemma and the whole."""
    word = lemma.replace("_", " ")
    text = f"{word}: {gloss.definition}"
    return Span(text, 0, len(word)), Span(text, 0, len(text))


def example_spans(lemma: str, gloss: Gloss) -> list[Span]:
    """The lemma in each of a gloss's examples that shows it, inflected or not."""
    first, *rest = lemma.split("_")
    stem = first[:-1] if len(first) > 3 and first[-1] in "ey" else first
    pattern = rf"\b{re.escape(stem)}\w{{0,4}}" + "".join(rf"[ -]{re.escape(word)}" for word in rest) + r"\b"
    matches = (re.search(pattern, example, re.IGNORECASE) for example in gloss.examples)
    return [Span(match.string, *match.span()) for match in matches if match]
