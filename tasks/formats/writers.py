"""Writing a corpus as lexical-sample XML, in the unified format, or as the rows of a table."""

import re
from collections.abc import Iterator

from lxml.etree import Element, SubElement, _Element, tostring

from senseval.tasks.corpus.instances import Examples
from senseval.tasks.corpus.items import UNIVERSAL_TAGS, part_of_speech
from senseval.tasks.util.arrays import Column, segment_of

_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CLOSED_CLASSES = {"DT": "DET", "PDT": "DET", "WDT": "DET", "IN": "ADP", "PREP": "ADP", "PRP": "PRON", "PRP$": "PRON",
                   "WP": "PRON", "CC": "CONJ", "CD": "NUM", "TO": "PRT", "RP": "PRT", "POS": "PRT", "MD": "VERB",
                   "AUX": "VERB", "NAME": "NOUN", "DET": "DET", "PRON": "PRON", "CONJ": "CONJ",
                   "NUM": "NUM"}  # fmt: skip


def _add(parent: _Element, name: str, text: str = "", /, **attributes: str) -> _Element:
    element = SubElement(
        parent, name, {key: _FORBIDDEN_IN_XML.sub("", value) for key, value in attributes.items() if value}
    )
    element.text, element.tail = _FORBIDDEN_IN_XML.sub("", text) or None, "\n"
    return element


def _corpus_element(language: str) -> _Element:
    root = Element("corpus", {"lang": language} if language else {})
    root.text = "\n"
    return root


def _serialise(root: _Element) -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _contexts(examples: Examples) -> Iterator[tuple[list[str], int, int, int]]:
    """Each context's words, its target's start and end in them, and its own start in the corpus."""
    corpus = examples.source.corpus
    words = corpus.text.words.tolist()
    bounds = (*corpus.context_bounds(examples.rows), corpus.heads[examples.rows], corpus.head_ends[examples.rows])
    for low, high, head, end in zip(*(bound.tolist() for bound in bounds), strict=True):
        yield words[low:high], head - low, end - low, low


def as_lexical_sample(examples: Examples) -> str:
    corpus, root = examples.source.corpus, _corpus_element(examples.source.analyser.language)
    lexelts = [_add(root, "lexelt", "\n", item=item.name) for item in examples.items.values]
    rows = zip(
        examples.rows.tolist(),
        examples.items.codes.tolist(),
        examples.labels.tolist(),
        _contexts(examples),
        strict=True,
    )
    for row, item, senses, (words, head, end, low) in rows:
        id = corpus.ids[row]
        instance = _add(lexelts[item], "instance", "\n", id=id, docsrc=corpus.documents[row])
        for sense in senses:
            _add(instance, "answer", instance=id, senseid=sense)
        satellites = {
            at - low: f"s{row}.{at - low}" for at in corpus.satellites.get(row, ()) if 0 <= at - low < len(words)
        }
        marks = sorted([(head, end), *((at, at + 1) for at in satellites if not head <= at < end)])
        context = _add(instance, "context", " ".join(["\n", *words[: marks[0][0]], ""]))
        for (start, stop), (following, _) in zip(marks, [*marks[1:], (len(words), 0)], strict=True):
            attributes = {"sats": " ".join(satellites.values())} if start == head else {"id": satellites[start]}
            mark = _add(context, "head" if start == head else "sat", " ".join(words[start:stop]), **attributes)
            mark.tail = _FORBIDDEN_IN_XML.sub(
                "", " ".join(["", *words[stop:following], "\n" * (following == len(words))])
            )
    return _serialise(root)


def as_unified(examples: Examples) -> str:
    """Senses are not part of this format; they go in a key file."""
    corpus, annotation = examples.source.corpus, examples.source.annotation
    root = _corpus_element(examples.source.analyser.language)
    words, lemmas = corpus.text.words.tolist(), annotation.words("lemma", 0, len(corpus.text.words))
    tags = Column(annotation.symbols, annotation.at("tag", slice(None))).compact().map(_universal).tolist()
    row_at = dict(zip(corpus.heads[examples.rows].tolist(), examples.rows.tolist(), strict=True))
    passages = segment_of(corpus.text.passage_starts, corpus.heads[examples.rows]).tolist()
    documents = dict(zip(passages, examples.documents.tolist(), strict=True))
    passage_at = {start: passage for passage, start in enumerate(corpus.text.passage_starts.tolist())}
    sentence_starts = set(corpus.text.sentence_starts.tolist())
    position, number, text, sentence, name = 0, 0, root, root, ""
    while position < len(words):
        if position in passage_at:
            name = documents.get(passage_at[position]) or f"d{passage_at[position]:03d}"
            text, number = _add(root, "text", "\n", id=name), 0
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
    return _serialise(root)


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
