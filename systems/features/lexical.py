"""Templates that look beyond the annotation: word shapes, multiwords and WordNet's classes."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, product

import numpy as np

from senseval.systems.features.templates import FeatureBlock, Targets, Template
from senseval.tasks.corpus.items import part_of_speech
from senseval.tasks.inventories.sense_keys import uncounted_order
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.languages.english import English
from senseval.tasks.util.arrays import Column, Flags, Hashes, Ints, distinct, offsets, ranges, text_hashes

PositionFinder = Callable[[Targets], tuple[Ints, Ints]]
"""Gives targets, and token positions that belong to them."""
Describer = Callable[[Targets, str, str], Sequence[str]]
"""Gives the features of a word from its lemma and tag."""

_PERSONS = frozenset("i me you he him she her we us who whom someone anyone everyone".split())  # noqa: SIM905
_KINDS = {
    # The parts of speech that each kind covers, and further tags.
    "noun": ("n", {"PRP", "NAME", "PRON"}),
    "verb": ("v", set()),
    "content": ("nvar", {"NAME"}),
    "preposition": ("", {"IN", "TO", "RP", "PREP"}),
    "auxiliary": ("", {"AUX", "MD"}),
}
_NGRAM_LETTERS = 4
_LONGEST_WORD = 30
_LONGEST_COMPOUND = 4


class _Descriptions:
    """What one describer has said of a text's analyses so far. Templates and shards ask about the same words."""

    def __init__(self, analyses: int) -> None:
        self.starts, self.sizes = np.full(analyses, -1), np.zeros(analyses, np.int64)
        self.codes: Ints = np.zeros(0, np.int32)
        self.words: list[str] = []
        self.hashes: Hashes = np.zeros(0, np.uint64)

    def add(self, analyses: Ints, annotation: Annotation, describe: Callable[[str, str], Sequence[str]]) -> None:
        new = distinct(analyses.compress(self.starts[analyses] < 0))
        lemmas, tags = (Column(annotation.symbols, annotation.layers[layer][new]) for layer in ("lemma", "tag"))
        descriptions = list(map(describe, lemmas.tolist(), tags.tolist(), strict=True))
        words, sizes = Column.of(chain.from_iterable(descriptions)), np.fromiter(map(len, descriptions), int)
        self.starts[new], self.sizes[new] = len(self.codes) + offsets(sizes)[:-1], sizes
        self.codes = np.concatenate([self.codes, len(self.words) + words.codes])
        self.words += words.values
        self.hashes = np.concatenate([self.hashes, text_hashes(words.values)])

    def block(self, rows: Ints, analyses: Ints) -> FeatureBlock:
        if self.sizes.max(initial=0) == 1 and len(self.codes) == np.count_nonzero(self.starts >= 0):
            return FeatureBlock(
                rows, [self.codes[self.starts[analyses]]], self.words, self.hashes
            )  # One feature a word.
        sizes = self.sizes[analyses]
        return FeatureBlock(
            np.repeat(rows, sizes), [self.codes[ranges(self.starts[analyses], sizes)]], self.words, self.hashes
        )


def described(find: PositionFinder, describe: Describer) -> Template:
    def extract(targets: Targets) -> FeatureBlock:
        annotation = targets.source.annotation
        rows, positions = find(targets)
        analyses = annotation.tokens[positions]
        memo, key = targets.source.memo, (describe, describe is classes and targets.recounts)
        if key not in memo:
            memo[key] = _Descriptions(len(annotation.content))
        known: _Descriptions = memo[key]
        known.add(analyses, annotation, partial(describe, targets))
        return known.block(rows, analyses)

    return extract


def nearest(kind: str, side: int, reach: int) -> PositionFinder:
    """The nearest word of a kind. To the right, a compound noun is represented by its last word."""
    parts_of_speech, tags = _KINDS[kind]

    def is_wanted(tag: str) -> bool:
        return tag in tags or part_of_speech(tag) in set(parts_of_speech)

    def find(targets: Targets) -> tuple[Ints, Ints]:
        annotation = targets.source.annotation
        wanted: Flags = Column(annotation.symbols, annotation.layers["tag"]).compact().array(is_wanted)
        rows, positions = targets.nearest(wanted, side, reach)
        if kind == "noun" and side > 0:
            continues_compound, last = wanted & annotation.content, targets.sentences[1][rows] - 1
            for _ in range(_LONGEST_COMPOUND - 1):
                following = np.minimum(positions + 1, last)
                positions = np.where(continues_compound[annotation.tokens[following]], following, positions)
        return rows, positions

    return find


def near(words: int | None, sentences: int | None = None) -> PositionFinder:
    return lambda targets: targets.around(words, sentences)


@cache
def letters(count: int | None) -> Describer:
    """The lemma, or its first letters: a crude stem joins derivations, and lemmas that an analyser got wrong."""
    return lambda targets, word, tag: (word[:count],)


def letter_ngrams(targets: Targets, word: str, tag: str) -> Sequence[str]:
    marked = f"<{word[:_LONGEST_WORD]}>"
    return [marked[start : start + _NGRAM_LETTERS] for start in range(len(marked) - _NGRAM_LETTERS + 1)]


def classes(targets: Targets, word: str, tag: str) -> Sequence[str]:
    """The hypernyms and the category of the word's first sense in WordNet."""
    analyser = targets.source.analyser
    if not isinstance(analyser, English):
        return ()
    if tag.startswith("NNP"):
        return ("name",)
    return _classes(analyser.wordnet, "person" if word in _PERSONS else word, tag[:2], targets.recounts)


@lru_cache(maxsize=200_000)
def _classes(wordnet: WordNet, word: str, tag: str, recounts: bool) -> tuple[str, ...]:
    pos = "n" if tag == "PR" else part_of_speech(tag)  # A personal pronoun stands for `person`.
    senses = [sense for sense in wordnet.entries(word) if sense.pos == pos]
    if not senses or (tag == "PR" and word != "person"):
        return ()
    sense = min(senses, key=lambda sense: uncounted_order(sense.key)) if recounts else senses[0]
    line = wordnet.ancestors(wordnet.synset(pos, sense.offset))
    names = [f"{synset.words[0]}#{synset.offset}" for synset in (line[:-1] if pos == "n" else line)]
    return f"category#{line[0].category}", *names


def multiword(targets: Targets) -> FeatureBlock:
    """The WordNet multiword that the target is part of, its marked satellites, or that it has neither."""
    source = targets.source

    def describe(row: int) -> str:
        if row in source.multiwords:
            return source.multiwords[row].lemma
        satellites = np.array(source.corpus.satellites.get(row, ()), int)
        return " ".join(source.annotation.symbols[at] for at in source.annotation.at("lemma", satellites)) or "none"

    if not source.may_have_multiwords and not source.corpus.satellites:
        return FeatureBlock.of_words(np.zeros(0, int), Column.of([]))
    return FeatureBlock.of_words(np.arange(len(targets.rows)), Column.of(map(describe, targets.rows.tolist())))


def capitals(targets: Targets) -> FeatureBlock:
    """Which of the target and its two neighbours start with a capital. A sentence's first word does not count."""
    words, (low, high) = targets.source.corpus.text.words, targets.sentences
    answers = []
    for positions in (targets.heads - 1, targets.heads, targets.ends):
        inside = (positions > low) & (positions < high)
        is_capital = words.take(np.where(inside, positions, 0)).compact().array(lambda word: word[0].isupper())
        answers.append((inside & is_capital).astype(int))
    names = [" ".join(shapes) for shapes in product(("x", "Xx"), repeat=3)]
    return FeatureBlock.of_words(np.arange(len(targets.rows)), Column(names, np.ravel_multi_index(answers, (2, 2, 2))))
