"""Plain text as a corpus, and as an all-words task."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import Corpus, Text
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.languages.all_words import WordFinder
from senseval.tasks.languages.tokens import tokenise_passages
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.arrays import Column, segment_of
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, read_bytes, sha256, slug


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
    text = source.corpus.text
    targets = WordFinder(wordnet).targets(source.annotation, text.sentence_starts)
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
