"""Giving every target its item, where a file leaves out the lemma or the part of speech."""

from collections import defaultdict
from dataclasses import replace

from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import Corpus
from senseval.tasks.corpus.items import UNKNOWN_POS, UNRESOLVED, Item
from senseval.tasks.languages.english import English
from senseval.tasks.languages.heads import HeadModel, resolve_heads
from senseval.tasks.util.cache import cached
from senseval.tasks.util.files import digest


def with_lemmas(source: AnnotatedCorpus, training: AnnotatedCorpus | None = None) -> AnnotatedCorpus:
    """The corpus, with an item for any head that its file left bare."""
    if UNRESOLVED not in source.corpus.items.values:
        return source
    inputs = source.fingerprint, training and training.fingerprint
    return replace(source, corpus=cached("heads", inputs, lambda: resolved(source, head_model_of(training))))


def head_model_of(training: AnnotatedCorpus | None) -> HeadModel | None:
    return HeadModel.learn(training.corpus, training.annotation) if training and training.corpus.running_text else None


def resolved(source: AnnotatedCorpus, model: HeadModel | None) -> Corpus:
    wordnet = source.analyser.wordnet if isinstance(source.analyser, English) else None
    return resolve_heads(source.corpus, source.annotation, wordnet, model)


def with_parts_of_speech(corpora: list[Corpus]) -> list[Corpus]:
    """In lexical samples, `bank` is `bank.n` if that is the only `bank` with a part of speech in any of them."""
    if all(corpus.running_text for corpus in corpora):
        return corpora
    known: defaultdict[str, set[str]] = defaultdict(set)
    for corpus in corpora:
        for item in corpus.items.values:
            if item.pos != UNKNOWN_POS:
                known[item.lemma].add(item.pos)

    def completed(item: Item) -> Item:
        if item.pos == UNKNOWN_POS and len(known[item.lemma]) == 1:
            return Item(item.lemma, min(known[item.lemma]), item.name)
        return item

    changed = []
    for corpus in corpora:
        items = corpus.items.map(completed)
        if items.values != corpus.items.values:
            corpus = replace(corpus, items=items, fingerprint=digest(corpus.fingerprint, items.values))
        changed.append(corpus)
    return changed
