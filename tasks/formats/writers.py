"""Writing a corpus as lexical-sample XML, in the unified format, or as the rows of a table."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from lxml.etree import Element, SubElement, _Element, tostring

from senseval.tasks.corpus.instances import Examples
from senseval.tasks.corpus.items import UNIVERSAL_TAGS, part_of_speech
from senseval.tasks.formats.repair import FORBIDDEN_IN_XML
from senseval.tasks.util.arrays import Column, segment_of

_CLOSED_CLASSES = {
    "DT": "DET",
    "PDT": "DET",
    "WDT": "DET",
    "IN": "ADP",
    "PREP": "ADP",
    "PRP": "PRON",
    "PRP$": "PRON",
    "WP": "PRON",
    "CC": "CONJ",
    "CD": "NUM",
    "TO": "PRT",
    "RP": "PRT",
    "POS": "PRT",
    "MD": "VERB",
    "AUX": "VERB",
    "NAME": "NOUN",
    "DET": "DET",
    "PRON": "PRON",
    "CONJ": "CONJ",
    "NUM": "NUM",
}


def _add(parent: _Element, name: str, text: str = "", /, **attributes: str) -> _Element:
    element = SubElement(
        parent, name, {key: FORBIDDEN_IN_XML.sub("", value) for key, value in attributes.items() if value}
    )
    element.text, element.tail = FORBIDDEN_IN_XML.sub("", text) or None, "\n"
    return element


def _corpus_element(language: str) -> _Element:
    root = Element("corpus", {"lang": language} if language else {})
    root.text = "\n"
    return root


def _serialise(root: _Element) -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


class _Context(NamedTuple):
    words: list[str]
    head: int
    end: int
    satellites: list[int]


def _contexts(examples: Examples) -> Iterator[_Context]:
    """Each example's context, with positions counted from its first word."""
    corpus, rows = examples.source.corpus, examples.rows
    words = corpus.text.words.tolist()
    bounds = (rows, *corpus.context_bounds(rows), corpus.heads[rows], corpus.head_ends[rows])
    for row, low, high, head, end in zip(*(bound.tolist() for bound in bounds), strict=True):
        satellites = [at - low for at in corpus.satellites.get(row, ()) if low <= at < high and not head <= at < end]
        yield _Context(words[low:high], head - low, end - low, satellites)


def as_lexical_sample(examples: Examples) -> str:
    root = _corpus_element(examples.source.analyser.language)
    lexelts = [_add(root, "lexelt", "\n", item=item.name) for item in examples.items.values]
    for row, (example, context) in enumerate(zip(examples, _contexts(examples), strict=True)):
        instance = _add(lexelts[examples.items.codes[row]], "instance", "\n", id=example.id, docsrc=example.document)
        for sense in example.senses:
            _add(instance, "answer", instance=example.id, senseid=sense)
        _add_context(instance, context, row)
    return _serialise(root)


def _add_context(instance: _Element, context: _Context, row: int) -> None:
    words = context.words
    ids = {at: f"s{row}.{at}" for at in context.satellites}
    marks = sorted([(context.head, context.end), *((at, at + 1) for at in ids)])
    element = _add(instance, "context", " ".join(["\n", *words[: marks[0][0]], ""]))
    next_starts = [*(start for start, _ in marks[1:]), len(words)]
    for (start, stop), next_start in zip(marks, next_starts, strict=True):
        marked = " ".join(words[start:stop])
        if start == context.head:
            mark = _add(element, "head", marked, sats=" ".join(ids.values()))
        else:
            mark = _add(element, "sat", marked, id=ids[start])
        ending = "\n" if next_start == len(words) else ""
        mark.tail = FORBIDDEN_IN_XML.sub("", " ".join(["", *words[stop:next_start], ending]))


def as_unified(examples: Examples) -> str:
    """The passages that have examples, in those examples' order. Senses are not part of this format."""
    opening, closing, end = _serialise(_corpus_element(examples.source.analyser.language)).partition("</corpus>")
    whole = opening
    for text in chain(_unified_texts(examples), [closing, end]):
        whole += text  # It grows in place, where `join` would hold it twice.
    return whole


def _unified_texts(examples: Examples) -> Iterator[str]:
    """One at a time, since a tree with an element for every word of a corpus would take gigabytes."""
    corpus, annotation = examples.source.corpus, examples.source.annotation
    words, lemmas = corpus.text.words.tolist(), annotation.words("lemma", 0, len(corpus.text.words))
    tags = Column(annotation.symbols, annotation.at("tag", slice(None))).compact().map(_universal).tolist()
    row_at = dict(zip(corpus.heads[examples.rows].tolist(), examples.rows.tolist(), strict=True))
    passages = segment_of(corpus.text.passage_starts, corpus.heads[examples.rows]).tolist()
    sentence_starts = set(corpus.text.sentence_starts.tolist())
    for passage, document in dict(zip(passages, examples.documents.tolist(), strict=True)).items():
        name = document or f"d{passage:03d}"
        text = sentence = _add(Element("corpus"), "text", "\n", id=name)
        position, stop = corpus.text.passage_starts[passage : passage + 2].tolist()
        number = 0
        while position < stop:
            if position in sentence_starts:
                sentence, number = _add(text, "sentence", "\n", id=f"{name}.s{number:03d}"), number + 1
            if (row := row_at.get(position)) is None:
                tag = tags[position] or ("X" if words[position][0].isalnum() else ".")
                _add(sentence, "wf", words[position], lemma=lemmas[position], pos=tag)
                position += 1
            else:
                item, end = corpus.items[row], int(corpus.head_ends[row])
                pos = UNIVERSAL_TAGS.get(item.pos, "X")
                _add(sentence, "instance", " ".join(words[position:end]), id=corpus.ids[row], lemma=item.lemma, pos=pos)
                position = end
        yield tostring(text, encoding="unicode")


def _universal(tag: str) -> str:
    return UNIVERSAL_TAGS.get(part_of_speech(tag)) or _CLOSED_CLASSES.get(tag, "")


def as_records(examples: Examples) -> list[dict[str, str]]:
    columns = examples.ids, examples.items.tolist(), examples.labels.tolist(), examples.documents.tolist()
    return [
        {
            "id": id,
            "item": item.name,
            "sense": "|".join(senses),
            "context": " ".join([*words[:head], f"<head>{' '.join(words[head:end])}</head>", *words[end:]]),
            "document": document,
            "language": examples.source.analyser.language,
        }
        for id, item, senses, document, (words, head, end, _) in zip(*columns, _contexts(examples), strict=True)
    ]
