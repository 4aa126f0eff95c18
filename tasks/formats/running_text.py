"""The three all-words formats: Senseval's own, the unified one and SemCor's."""

from functools import lru_cache
from pathlib import Path
from sys import intern

from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.items import UNRESOLVED, Item, part_of_speech
from senseval.tasks.formats.builder import CorpusBuilder, Target
from senseval.tasks.formats.marked_text import WORD_ELEMENTS, MarkedText
from senseval.tasks.formats.markup import Element, Markup, attributes, line_of, text_of
from senseval.tasks.inventories.sense_keys import SENSEVAL_TAGS, sense_name
from senseval.tasks.util.errors import refuse

_REMEMBERED = 100_000  # A corpus repeats its lemmas and senses many times.


def read_all_words(markup: Markup, builder: CorpusBuilder) -> None:
    """Senseval's files mark targets with <head>, and the unified ones with <instance>."""
    _read_documents(markup.root, markup, builder)


def _read_documents(element: Element, markup: Markup, builder: CorpusBuilder) -> None:
    """Each <text> is a document. What stands outside any is one too, with no name."""
    text = MarkedText(markup, builder, running_text=True)
    text.add_text(element.text)
    for child in element:
        if child.tag == "text" or next(child.iter("text"), None) is not None:
            builder.start_passage()
            _read_documents(child, markup, builder)
        else:
            text.add_element(child)
        text.add_text(child.tail)
    document = attributes(element).get("id", "") if element.tag == "text" else ""
    problems = []
    for head in text.heads:
        given = attributes(head.element)
        if not given.get("id"):
            problems.append(markup.problem(head.element, "an instance has no id"))
            continue
        target = Target(
            id=given["id"],
            item=_item(given.get("lemma", ""), given.get("pos", "")),
            senses=(),
            document=document,
            start=head.start,
            end=head.end,
            line=line_of(head.element),
            satellites=text.satellites_of(head, given["sats"]) if "sats" in given else (),
        )
        builder.targets.append(target)
    refuse(problems)


def read_semcor(markup: Markup, builder: CorpusBuilder) -> None:
    """An id is made of the document, sentence and word number, so it does not depend on which words are tagged."""
    file_name = Path(markup.path).name.partition(".")[0]
    document, sentence, word = file_name, 0, 0
    id_start = f"{document}.s000.t"
    # This loop runs for each of a million words. So it appends without a call, keeps one copy of each word,
    # and names attributes in bytes, which lxml need not encode.
    pieces, tags, targets = builder.pieces, builder.tags, builder.targets
    for element in markup.root.iter("context", "s", *WORD_ELEMENTS):
        name = element.tag
        if name == "wf":
            pieces.append(intern(text_of(element) if len(element) else element.text or ""))
            tags.append("")
            lemma = element.get(b"lemma")
            # A name's lemma is `group`, `person` or `location`: its class, and not a word to disambiguate.
            if lemma and not element.get(b"pn"):
                item, senses = _annotation(lemma, element.get(b"pos", ""), element.get(b"lexsn", ""))
                id, end = id_start + str(word).zfill(3), len(pieces)
                targets.append(Target(id, item, senses, document, end - 1, end, line_of(element)))
            word += 1
        elif name == "punc":
            builder.add(element.text, "")
        else:
            if name == "s":
                builder.start_sentence()
                sentence += 1
            else:
                builder.start_passage()
                document, sentence = attributes(element).get("filename") or file_name, 0
            id_start, word = f"{document}.s{sentence:03d}.t", 0


@lru_cache(maxsize=_REMEMBERED)
def _item(lemma: str, tag: str) -> Item:
    return Item.of(lemma, part_of_speech(tag)) if lemma else UNRESOLVED


@lru_cache(maxsize=_REMEMBERED)
def _annotation(lemma: str, tag: str, lexsn: str) -> tuple[Item, Senses]:
    """`lexsn` holds what follows the % of a sense key; two senses are parted by a semicolon."""
    endings, start = lexsn.replace(";", " ").split(), sense_name(lemma)
    return _item(lemma, tag), tuple(ending if ending in SENSEVAL_TAGS else f"{start}%{ending}" for ending in endings)
