"""Plain text as a corpus, and as an all-words task."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import Corpus, Text
from senseval.tasks.corpus.items import Item, part_of_speech
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.languages.tokens import tokenise_passages
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.arrays import Column, segment_of
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, read_bytes, sha256, slug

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


def with_every_word_as_target(source: AnnotatedCorpus, wordnet: WordNet, path: StrPath) -> Corpus:
    """Each content word that WordNet lists becomes a target; a compound noun becomes one target."""
    annotation, text, known = source.annotation, source.corpus.text, wordnet.lemmas
    forms, lemmas, tags = (annotation.words(layer, 0, len(text.words)) for layer in ("form", "lemma", "tag"))
    targets: list[tuple[int, int, Item]] = []
    for start in annotation.content_positions.tolist():
        if targets and start < targets[-1][1]:
            continue
        for end in range(min(start + _LONGEST_COMPOUND, len(forms)), start, -1):
            pos = part_of_speech(tags[end - 1])
            last = _likelier_lemma(forms[end - 1], lemmas[end - 1], pos, wordnet)
            lemma = "_".join([*forms[start : end - 1], last])
            if lemma in known.get(pos, ()) and (end == start + 1 or pos == "n"):
                targets.append((start, end, Item.of(lemma, pos)))
                break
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
