"""Pseudowords: real words merged into one ambiguous word, whose senses are the words it stands for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import Corpus, Labels, Text
from senseval.tasks.corpus.items import UNKNOWN_POS, Item, part_of_speech
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.splits import shuffled
from senseval.tasks.util.arrays import Column, Flags, segment_of, text_hashes
from senseval.tasks.util.errors import DataError, UsageError

_BLOCK_SENTENCES = 20


def frequent_words(source: AnnotatedCorpus, fewest: int, seed: int) -> list[tuple[str, str]]:
    """Content lemmas with enough occurrences, each with its commonest part of speech, in a seeded order."""
    annotation = source.annotation
    counts: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
    occurrences = np.bincount(annotation.tokens, minlength=len(annotation.content))
    for analysis in np.flatnonzero(annotation.content).tolist():
        lemma, tag = (annotation.symbols[annotation.layers[layer][analysis]] for layer in ("lemma", "tag"))
        counts[lemma][part_of_speech(tag)] += int(occurrences[analysis])
    lemmas = [
        lemma for lemma, own in counts.items() if sum(own.values()) >= fewest and lemma.isalpha() and len(lemma) > 2
    ]
    ordered = [lemmas[place] for place in np.argsort(shuffled(text_hashes(lemmas), seed))]
    return [(lemma, max(sorted(counts[lemma]), key=counts[lemma].__getitem__)) for lemma in ordered]


def draw(words: list[tuple[str, str]], number: int, size: int, wordnet: WordNet | None) -> list[list[str]]:
    """Groups of words. Given WordNet, a group shares its part of speech and its first sense's category.

    Such words are harder to tell apart, as real senses are (Nakov and Hearst, 2003).
    """
    waiting: defaultdict[object, list[str]] = defaultdict(list)
    drawn = []
    for lemma, pos in words:
        kind: object = None
        if wordnet:
            first = next((sense for sense in wordnet.entries(lemma) if sense.pos == pos), None)
            if first is None:
                continue
            kind = wordnet.synset(pos, first.offset).category
        waiting[kind].append(lemma)
        if len(waiting[kind]) == size:
            drawn.append(waiting.pop(kind))
    if len(drawn) < number:
        raise DataError(f"the text yields only {len(drawn)} of the {number} pseudowords; lower --count or --min-count")
    return drawn[:number]


def merge(source: AnnotatedCorpus, groups: Sequence[Sequence[str]]) -> tuple[Corpus, Labels]:
    """Every occurrence of a group's words, in any inflection, is replaced, so no context gives its sense away."""
    annotation, text = source.annotation, source.corpus.text
    names = {word: "-".join(group) for group in groups for word in group}
    if len(names) < sum(map(len, groups)) or min(map(len, groups)) < 2:
        raise UsageError("a pseudoword needs two or more words, and a word can be in only one")
    forms, lemmas = (Column(annotation.symbols, annotation.at(layer, slice(None))) for layer in ("form", "lemma"))
    senses = Column(annotation.symbols, np.where(forms.array(names.__contains__), forms.codes, lemmas.codes))
    heads = np.flatnonzero(senses.array(names.__contains__))
    senses = senses.take(heads).compact()
    for word in names:
        if word not in senses.values:
            raise DataError(f"the word {word!r} does not occur in the text")
    merged = senses.map(names.__getitem__)
    codes = text.words.codes.copy()
    codes[heads] = len(text.words.values) + merged.codes
    # `a` or `an` would tell the next word's first letter.
    before = heads[heads > 0] - 1
    articles: Flags = text.words.take(before).array(
        lambda word: word.lower() == "an" and source.analyser.language == "en"
    )
    codes[before[articles]] = len(text.words.values) + len(merged.values)
    words = Column([*text.words.values, *merged.values, "a"], codes).map(str)
    # Long documents are cut into blocks, which splits keep whole: neighbours share their contexts.
    sentences = np.arange(len(text.sentence_starts))
    first_of_passage = np.searchsorted(text.sentence_starts, text.passage_starts)
    first = first_of_passage[segment_of(text.passage_starts, text.sentence_starts)]
    blocks = text.sentence_starts[(sentences - first) % _BLOCK_SENTENCES == 0]
    corpus = replace(
        source.corpus,
        text=Text(words, text.sentence_starts, blocks),
        ids=[f"{name}.{number}" for number, name in enumerate(merged.tolist(), 1)],
        items=merged.map(lambda name: Item.of(name, UNKNOWN_POS)),
        heads=heads,
        head_ends=heads + 1,
        documents=Column.of(segment_of(blocks, heads).tolist()).map("block{}".format),
        running_text=True,
        satellites={},
    )
    return corpus, senses.map(lambda word: (word,))
