"""New ids, document names and order for a set of examples, since the old ones may tell their senses."""

from dataclasses import replace

import numpy as np

from senseval.tasks.corpus.instances import Examples
from senseval.tasks.util.arrays import Column, Ints, segment_of, text_hashes


def anonymised(examples: Examples, role: str, secret: str, keeps_documents: bool) -> Examples:
    """`secret` sets the new order. Without it, nobody can work the old order out."""
    corpus, rows = examples.source.corpus, examples.rows
    if corpus.running_text:
        order, ids, documents = _running_text(examples, role, secret)
    else:
        order, ids, documents = _lexical_sample(examples, role, secret)
        documents = documents if keeps_documents else [""] * len(rows)
    all_ids, all_documents = [""] * len(corpus), [""] * len(corpus)
    for row, id, document in zip(rows[order].tolist(), ids, documents, strict=True):
        all_ids[row], all_documents[row] = id, document
    renamed = replace(corpus, ids=all_ids, documents=Column.of(all_documents))
    return replace(examples.take(order), source=replace(examples.source, corpus=renamed))


def _ranks(names: list[str], secret: str) -> Ints:
    """Each name's place in a secret order; equal names share one."""
    return np.unique(text_hashes(f"{secret} {name}" for name in names), return_inverse=True)[1]


def _lexical_sample(examples: Examples, role: str, secret: str) -> tuple[Ints, list[str], list[str]]:
    names = examples.items.map(lambda item: item.name)
    order = np.lexsort((_ranks(examples.ids, secret), np.array(names.tolist(), str)))
    ids = [f"{name}.{role}.{number:05d}" for number, name in enumerate(names.take(order).tolist(), 1)]
    old = examples.documents.take(order).tolist()
    documents = [f"{role}{rank:05d}" if name else "" for name, rank in zip(old, _ranks(old, secret), strict=True)]
    return order, ids, documents


def _running_text(examples: Examples, role: str, secret: str) -> tuple[Ints, list[str], list[str]]:
    """Documents are shuffled, and each keeps its own order."""
    text, heads = examples.source.corpus.text, examples.source.corpus.heads[examples.rows]
    passages, sentences = segment_of(text.passage_starts, heads), segment_of(text.sentence_starts, heads)
    ranks = _ranks(list(map(str, passages.tolist())), secret)
    order = np.lexsort((heads, ranks))
    in_document = sentences - np.searchsorted(text.sentence_starts, text.passage_starts[passages])
    places = np.column_stack([ranks, in_document, heads - text.sentence_starts[sentences]])[order].tolist()
    ids = [f"{role}{rank:03d}.s{sentence:03d}.t{word:03d}" for rank, sentence, word in places]
    return order, ids, [id.partition(".")[0] for id in ids]
