"""The three all-words formats: Senseval's own, SemCor's and the unified one."""

from pathlib import Path

import numpy as np

from senseval.tasks.corpus.columns import Corpus, Labels, Reading, Senses
from senseval.tasks.corpus.items import Item, part_of_speech
from senseval.tasks.formats.layout import WORD_ELEMENTS, declared_language, enclosing, lay_out, require_unique
from senseval.tasks.formats.markup import Markup
from senseval.tasks.util.arrays import Column, Ints, segment_of

UNRESOLVED = Item("", "", "")
"""The item of a head whose file gives no lemma; it is worked out once the text is tagged."""


def read_all_words(markup: Markup) -> Reading:
    heads = markup.opening("head", "instance")
    id_column, lemmas, tags = markup.attributes(heads, "id", "lemma", "pos")
    ids = id_column.tolist()
    require_unique(markup, ids, heads)
    unified = markup.named("instance").any() and not markup.named("head").any()
    # Senseval's files hold one token per line, which the tokeniser leaves as it is.
    whole = markup.inside("instance", *WORD_ELEMENTS)
    layout = lay_out(markup, np.ones(len(whole), bool), whole)
    starts, stops = layout.spans(heads, markup.closing("head", "instance"), ids)
    texts = markup.opening("text")
    warnings: list[str] = []
    corpus = Corpus(
        layout.text(texts, markup.opening("sentence", "s")),
        ids,
        _items(lemmas, tags),
        starts,
        stops,
        enclosing(markup, "text", "id", heads),
        running_text=True,
        satellites=layout.satellites(heads, texts, warnings),
        language=declared_language(markup),
    )
    unlabelled: Labels = Column([()], np.zeros(len(ids), np.int32))
    return Reading(corpus, unlabelled, "unified" if unified else "all-words", warnings)


def read_semcor(markup: Markup) -> Reading:
    words = markup.opening("wf")
    lemmas, names, tags, senses = markup.attributes(words, "lemma", "pn", "pos", "lexsn")
    # A name's lemma is `group`, `person` or `location`: its class, and not a word to disambiguate.
    chosen = lemmas.array(bool) & ~names.array(bool)
    targets, lemmas = words[chosen], lemmas.take(chosen)
    in_word = markup.inside(*WORD_ELEMENTS)
    layout = lay_out(markup, in_word, in_word)
    contexts, sentences = markup.opening("context"), markup.opening("s")
    documents = enclosing(markup, "context", "filename", targets)
    documents = documents.map(lambda name: name or Path(markup.path).name.partition(".")[0])
    ids = _stable_ids(documents, contexts, sentences, words, targets)
    require_unique(markup, ids, targets)
    starts, stops = layout.spans(targets, markup.closing("wf")[chosen], ids)
    items = _items(lemmas, tags.take(chosen))
    corpus = Corpus(layout.text(contexts, sentences), ids, items, starts, stops, documents, True, language="en")
    labels = Column.of(zip(lemmas.tolist(), senses.take(chosen).tolist(), strict=True)).map(_sense_keys)
    return Reading(corpus, labels, "semcor")


def _items(lemmas: Column[str], tags: Column[str]) -> Column[Item]:
    pairs = Column.of(zip(lemmas.tolist(), tags.map(part_of_speech).tolist(), strict=True))
    return pairs.map(lambda pair: Item.of(*pair) if pair[0] else UNRESOLVED)


def _sense_keys(lemma_and_senses: tuple[str, str]) -> Senses:
    lemma, senses = lemma_and_senses
    return tuple(f"{'_'.join(lemma.split())}%{sense}" for sense in senses.replace(";", " ").split())


def _stable_ids(documents: Column[str], contexts: Ints, sentences: Ints, words: Ints, targets: Ints) -> list[str]:
    """Document, sentence and word number, so that an id does not depend on which words are tagged."""
    context_starts = np.concatenate([[-1], contexts])[np.searchsorted(contexts, targets)]
    sentence_numbers = np.searchsorted(sentences, targets) - np.searchsorted(sentences, context_starts)
    starts = np.concatenate([[-1], sentences])
    sentence_starts = np.maximum(starts[segment_of(starts, targets)], context_starts)
    word_numbers = np.searchsorted(words, targets) - np.searchsorted(words, sentence_starts)
    parts = zip(documents.tolist(), sentence_numbers.tolist(), word_numbers.tolist(), strict=True)
    return [f"{document}.s{sentence:03d}.t{word:03d}" for document, sentence, word in parts]
