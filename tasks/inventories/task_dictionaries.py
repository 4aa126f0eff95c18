"""The dictionaries of Senseval's Basque, Spanish, Swedish and third English tasks, each in a format of its own."""

import re
import unicodedata
from collections.abc import Iterator

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.formats.markup import Element, Markup, parse_markup, text_of
from senseval.tasks.inventories.inventory import DictionaryEntry, Gloss
from senseval.tasks.util.files import StrPath

_GLOSS = re.compile(r'(?<=gloss=").*?(?="\s*/>)')
_LEVELS = ("hom", "sense", "re")
"""What a Basque entry nests: homographs, senses and phrases."""


def split_examples(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(separator))))


def spanish_entries(text: str) -> list[DictionaryEntry]:
    """Lines run word#tag#sense#gloss: examples#synonyms#synsets, and a blank line ends a word."""
    entries = []
    for block in re.split(r"\n\s*\n", text):
        rows = [[cell.strip() for cell in re.split("#+", line)] for line in block.split("\n")]
        rows = [row for row in rows if len(row) > 3 and row[2].isdigit()]
        for _, tag, sense, gloss, *rest in rows:
            # The first line names the word (`gracias` is filed under `gracia`); items have no accents.
            lemma = unicodedata.normalize("NFD", rows[0][0]).encode("ascii", "ignore").decode()
            definition, _, examples = gloss.partition(":")
            synonyms = [cell[4:].strip("? ") for cell in rest if cell.startswith("SIN:")]
            meaning = Gloss("; ".join(filter(None, [definition, *synonyms])), split_examples(examples, ";"))
            entries.append(DictionaryEntry(Item.of(lemma, tag[0].lower()), sense, meaning))
    return entries


def senseval3_entries(text: str, path: StrPath) -> list[DictionaryEntry]:
    """A <lexelt> for each item, and in it a <sense> for each sense. Examples stand in bare quotes inside its gloss."""
    mended = _GLOSS.sub(lambda gloss: gloss[0].replace('"', "&quot;"), text)
    entries = []
    for lexelt in parse_markup(mended, path).root.iter("lexelt"):
        for sense in lexelt.iter("sense"):
            gloss = sense.get("gloss", "").strip()
            if gloss.startswith("(") and gloss.endswith(")"):
                gloss = gloss[1:-1]
            entries.append(
                DictionaryEntry(Item.named(lexelt.get("item", "")), sense.get("id", ""), Gloss.with_quotes(gloss))
            )
    return entries


def swedish_entries(markup: Markup) -> list[DictionaryEntry]:
    """A <lexeme> is a sense, and each <cycle> in it a sub-sense, which shares its definition. `~` is the headword."""
    entries = []
    for lemma in markup.root.iter("lemma-entry"):
        form = lemma.get("form", "")
        for sense in lemma.iter("lexeme", "cycle"):
            levels = [*sense.iterancestors("lexeme"), sense]
            definitions = [part for level in levels for part in _texts(level, "trans", "definition", "definition-ext")]
            examples = tuple(part.replace("~", form) for part in _texts(sense, "synt-example", "compound"))
            gloss = Gloss("; ".join(definitions).replace("~", form), examples)
            entries.append(DictionaryEntry(Item.of(form, lemma.get("pos", "n")), sense.get("id", ""), gloss))
    return entries


def _texts(element: Element, *tags: str) -> list[str]:
    return [text for child in element.iterchildren(*tags) if (text := " ".join(text_of(child).split()))]


def basque_entries(markup: Markup) -> list[DictionaryEntry]:
    entries = []
    for entry in markup.root.iter("entry"):
        headword = _headword(entry).partition(",")[0].strip()
        for sense, gloss in _glossed_senses(entry, headword):
            entries.append(DictionaryEntry(Item.of(headword, UNKNOWN_POS), sense, gloss))
    return entries


def _glossed_senses(level: Element, sense: str) -> Iterator[tuple[str, Gloss]]:
    parts: dict[str, list[str]] = {"def": [], "ref": [], "q": []}
    inner = []
    for element in _own_elements(level):
        if element.tag in _LEVELS:
            inner.append(element)
        elif element.tag in parts:
            parts[element.tag].append(text_of(element).strip())
    if any(parts.values()):
        gloss = Gloss(" ".join(parts["def"] + parts["ref"]), split_examples(" ".join(parts["q"]), "."))
        # A homograph's own definition is its sense 1, whose nuances stand directly below it.
        yield f"{sense}.A1" if level.tag == "hom" and parts["def"] else sense, gloss
    for element in inner:
        yield from _glossed_senses(element, _sense_id(element, level, sense))


def _own_elements(level: Element) -> Iterator[Element]:
    """The elements of a level, down to the levels inside it, less its antonyms."""
    for child in level:
        if child.tag == "xr" and child.get("type") == "ant":  # An antonym would pull Lesk the wrong way.
            continue
        yield child
        if child.tag not in _LEVELS:
            yield from _own_elements(child)


def _sense_id(level: Element, parent: Element, parent_id: str) -> str:
    """Ids spell the nesting: `bide.H1.A2.N1` is homograph 1, sense 2, nuance 1; `.S` marks a phrase."""
    number = level.get("n", "")
    if level.tag == "re":
        return "_".join(_headword(level).lower().split()) + ".S"
    if level.tag == "hom":
        return f"{parent_id}.H{number}"
    if number.isdigit():
        return f"{parent_id}.A{number}"
    if len(number) == 1:  # Capital letters group senses, and small ones divide them.
        return f"{parent_id}.{'M' if number.isupper() else 'X'}{number}"
    return f"{parent_id}{'.A1' if parent.tag == 'hom' else ''}.{number.upper()}"


def _headword(level: Element) -> str:
    return (level.findtext(".//orth") or "").strip()
