"""Plain text as a corpus, and as an all-words task."""

from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import Corpus, Text
from senseval.tasks.corpus.items import Item, part_of_speech
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.languages.tokens import tokenise_passages
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.arrays import Column, Ints, segment_of
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, read_bytes, sha256, slug

Span = tuple[int, int, Item]
"""A target's first token, the token after its last, and its item."""

_LONGEST_COMPOUND = 3
_IRREGULAR_HEAD_START = 3


class _Word(NamedTuple):
    form: str
    lemma: str
    pos: str


def read_plain_text(path: StrPath, settings: ReadSettings) -> Corpus:
    """One document with no targets. A blank line ends a sentence."""
    content = settings.decode(read_bytes(path), path)
    paragraphs = "\n".join(map(str.strip, content.split("\n"))).split("\n\n")
    text = tokenise_passages(paragraphs)[0]
    if not len(text.words) or "\0" in content:
        raise bad_file(path, None, "the file holds no text")
    none = np.zeros(0, np.int64)
    whole = Text(text.words, text.sentence_starts, np.array([0, len(text.words)]))
    return Corpus(whole, [], Column.of([]), none, none, Column.of([]), True, fingerprint=sha256(content))


def every_word(annotation: Annotation, sentence_starts: Ints, wordnet: WordNet) -> list[Span]:
    """Each content word that WordNet lists; a compound noun is one."""
    layers = (Column(annotation.symbols, annotation.layers[layer]).tolist() for layer in ("form", "lemma", "tag"))
    by_analysis = [_word(form, lemma, tag, wordnet) for form, lemma, tag in zip(*layers, strict=True)]
    words, starts = Column(by_analysis, annotation.tokens), annotation.content_positions
    compounds = _compounds(words, starts, sentence_starts, wordnet)
    items = words.take(starts).compact().map(lambda word: _listed(word.lemma, word.pos, wordnet))
    targets: list[Span] = []
    first_free = 0
    for start, item in zip(starts.tolist(), items.tolist(), strict=True):
        if start < first_free:
            continue
        if start in compounds:
            targets.append(compounds[start])
            first_free = compounds[start][1]
        elif item:
            targets.append((start, start + 1, item))
    return targets


def _word(form: str, lemma: str, tag: str, wordnet: WordNet) -> _Word:
    pos = part_of_speech(tag)
    return _Word(form, _likelier_lemma(form, lemma, pos, wordnet), pos)


def _listed(lemma: str, pos: str, wordnet: WordNet) -> Item | None:
    return Item.of(lemma, pos) if lemma in wordnet.lemmas.get(pos, ()) else None


def _compounds(words: Column[_Word], starts: Ints, sentence_starts: Ints, wordnet: WordNet) -> dict[int, Span]:
    """By its start, the longest compound noun that begins there. Only its last word may be inflected."""
    forms, lemmas = words.map(attrgetter("form")), words.map(attrgetter("lemma"))
    is_noun = words.array(lambda word: word.pos == "n")
    limits = sentence_starts[segment_of(sentence_starts, starts) + 1]
    found = {}
    for size in range(2, _LONGEST_COMPOUND + 1):
        fitting = starts[starts + size <= limits]
        fitting = fitting[is_noun[fitting + size - 1]]
        parts = [forms.take(fitting + step).tolist() for step in range(size - 1)]
        names = map("_".join, zip(*parts, lemmas.take(fitting + size - 1).tolist(), strict=True))
        for start, name in zip(fitting.tolist(), names, strict=True):
            if item := _listed(name, "n", wordnet):
                found[start] = start, start + size, item
    return found


def with_every_word_as_target(source: AnnotatedCorpus, wordnet: WordNet, path: StrPath) -> Corpus:
    text = source.corpus.text
    targets = every_word(source.annotation, text.sentence_starts, wordnet)
    if not targets:
        raise bad_file(path, None, "the text has no word that WordNet lists")
    heads, ends = (np.array([target[side] for target in targets]) for side in (0, 1))
    sentences, name = segment_of(text.sentence_starts, heads), slug(Path(path).name.partition(".")[0])
    numbers = zip(sentences.tolist(), (heads - text.sentence_starts[sentences]).tolist(), strict=True)
    return replace(
        source.corpus,
        ids=[f"{name}.s{sentence:03d}.t{word:03d}" for sentence, word in numbers],
        items=Column.of(item for _, _, item in targets),
        heads=heads,
        head_ends=ends,
        documents=Column.of([name] * len(heads)),
    )


def _likelier_lemma(form: str, lemma: str, pos: str, wordnet: WordNet) -> str:
    """A noun that only looks plural is its own lemma if WordNet has seen it more often: `species`, not `specie`."""

    def times_tagged(word: str) -> int:
        return sum(sense.tag_count for sense in wordnet.entries(word) if sense.pos == pos)

    if pos != "n" or form == lemma or form not in wordnet.lemmas[pos]:
        return lemma
    # A rare word's irregular plural is rarer still, so `stamina` is not taken for the plural of `stamen`.
    head_start = 0 if form.endswith("s") else _IRREGULAR_HEAD_START
    return form if times_tagged(form) + head_start > times_tagged(lemma) else lemma
