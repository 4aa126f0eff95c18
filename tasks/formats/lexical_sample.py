"""Senseval lexical-sample XML, raw or with a <wf> element around each word."""

import re

from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.items import Item
from senseval.tasks.formats.builder import CorpusBuilder, Target
from senseval.tasks.formats.marked_text import MarkedText
from senseval.tasks.formats.markup import Element, Markup, attributes, enclosing, line_of, text_of
from senseval.tasks.inventories.sense_keys import sense_name
from senseval.tasks.languages.tokens import split_chunk
from senseval.tasks.util.errors import refuse

_SEVERAL_SENSES = re.compile(r"\d+(/\d+)+")
_ITEM_IN_ID = re.compile(r"[^.]+(\.[nvar](?=\.|$))?")


def read_lexical_sample(markup: Markup, builder: CorpusBuilder) -> None:
    problems = []
    for instance, answers in _instances_with_answers(markup):
        given = attributes(instance)
        id = given.get("id", "")
        builder.start_passage()
        text = MarkedText(markup, builder, running_text=False)
        for context in instance.iter("context"):
            text.add_content(context)
        if not text.heads:
            problems.append(markup.problem(instance, f"instance {id!r} has no <head>"))
            continue
        if len(text.heads) > 1:  # Senseval-3 marks every occurrence of the word in some contexts.
            cause = f"instance {id!r} has several <head>s; the first is the target"
            builder.warnings.append(markup.problem(instance, cause))
        head = text.heads[0]
        labels = [attributes(answer).get("senseid", "") for answer in answers]
        target = Target(
            id=id,
            item=_item(instance, id, head.element),
            senses=tuple(sense for label in labels for sense in parse_label(label)),
            document=given.get("docsrc", ""),
            start=head.start,
            end=head.end,
            line=line_of(instance),
            satellites=text.satellites_of(head, attributes(head.element).get("sats", "")),
        )
        builder.targets.append(target)
        builder.sense_cells.update(labels)
    refuse(problems)
    _drop_name_of_corpus(builder.targets[builder.files[-1].first_target :])


def _drop_name_of_corpus(targets: list[Target]) -> None:
    """Senseval-3 has docsrc="BNC" throughout. One source for all of several items is a corpus, not a document."""
    if len({target.document for target in targets}) == 1 and len({target.item for target in targets}) > 1:
        for target in targets:
            target.document = ""


def parse_label(label: str) -> Senses:
    """A senseid. `a or b` and `1/3` mean both senses."""
    senses = label.split("/") if _SEVERAL_SENSES.fullmatch(label) else label.split(" or ")
    return tuple(sense_name(sense) for sense in senses if sense.strip())


def _instances_with_answers(markup: Markup) -> list[tuple[Element, list[Element]]]:
    """An element in the wrong place is refused. It would be passed over, and its instance or its sense lost."""
    found: list[tuple[Element, list[Element]]] = []
    for element in markup.root.iter("instance", "head", "answer"):
        name, in_instance = element.tag, enclosing(element, "instance") is not None
        if name == "instance":
            if in_instance:
                raise markup.error(element, "<instance> stands inside another of its kind")
            found.append((element, []))
        elif name == "answer":
            if not in_instance:
                raise markup.error(element, "an <answer> stands outside any <instance>")
            found[-1][1].append(element)
        elif not in_instance or enclosing(element, "context") is None:
            raise markup.error(element, "a <head> stands outside the <context> of an <instance>")
    return found


def _item(instance: Element, id: str, head: Element) -> Item:
    lexelt = enclosing(instance, "lexelt")
    given = {} if lexelt is None else attributes(lexelt)
    return Item.named(given.get("item") or _name_without_lexelt(id, head), given.get("pos", ""))


def _name_without_lexelt(id: str, head: Element) -> str:
    """Ids run `bank.n.17` or `bank.17`. If the target does not resemble that stem, its own form is the item."""
    word = next(iter(split_chunk(text_of(head).lower())), "")
    stem = id.rpartition(".")[0]
    name = _ITEM_IN_ID.match(stem)
    if name and len(stem) > 1 and stem[0].lower() == word[:1]:
        return name[0]
    return word
