"""Plain text as a corpus, and as an all-words task."""

from dataclasses import replace
from functools import cache
from pathlib import Path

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
    known, layers = wordnet.lemmas, annotation.layers
    forms, analyses = annotation.words("form", 0, len(annotation.tokens)), annotation.tokens.tolist()

    @cache
    def lemma_and_pos(analysis: int) -> tuple[str, str]:
        form, lemma, tag = (annotation.symbols[layers[layer][analysis]] for layer in ("form", "lemma", "tag"))
        return _likelier_lemma(form, lemma, part_of_speech(tag), wordnet), part_of_speech(tag)

    item_of = cache(Item.of)
    starts = annotation.content_positions
    limits = np.minimum(starts + _LONGEST_COMPOUND, sentence_starts[segment_of(sentence_starts, starts) + 1])
    targets: list[Span] = []
    for start, limit in zip(starts.tolist(), limits.tolist(), strict=True):
        if targets and start < targets[-1][1]:
            continue
        for end in range(limit, start, -1):
            last, pos = lemma_and_pos(analyses[end - 1])
            if end == start + 1 or pos == "n":
                lemma = "_".join([*forms[start : end - 1], last])
                if lemma in known.get(pos, ()):
                    targets.append((start, end, item_of(lemma, pos)))
                    break
    return targets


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
