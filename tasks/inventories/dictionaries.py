"""Dictionary files: a user's table, and the dictionaries of the Basque and Spanish tasks."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.formats.markup import Markup
from senseval.tasks.inventories.inventory import Dictionary, Entry, Gloss
from senseval.tasks.tables.reader import Schema, starts_as_table, text_records
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, check_line_length, decode, read_bytes

DICTIONARY_TABLE = Schema(
    {
        "item": "item lexelt lemma word",
        "pos": "pos partofspeech",
        "sense": "sense senseid sensekey label",
        "gloss": "gloss definition meaning",
        "examples": "example examples",
    },
    lambda columns: {"item", "sense", "gloss"} <= set(columns),
    "the columns `item`, `sense` and `gloss`",
)


_BASQUE_START, _SPANISH_START = b"<!SGML", b"# SENSEVAL DICTIONARY"


def is_dictionary(data: bytes, path: StrPath) -> bool:
    return data.startswith((_BASQUE_START, _SPANISH_START)) or starts_as_table(data, path, DICTIONARY_TABLE)


def read_dictionary(path: StrPath) -> Dictionary:
    """Both tasks' dictionaries are Latin-1 by their format; a table is Unicode."""
    data = read_bytes(path)
    if data.startswith(_BASQUE_START):
        entries = _basque_entries(Markup(decode(data, path, "latin-1"), path, lenient=True))
    elif data.startswith(_SPANISH_START):
        entries = _spanish_entries(decode(data, path, "latin-1"))
    else:
        entries = _table_entries(decode(data, path), path)
    if not entries:
        raise bad_file(path, None, "the dictionary has no entries")
    return Dictionary(Path(path).name, entries)


def _table_entries(text: str, path: StrPath) -> list[Entry]:
    check_line_length(text, path)
    entries: dict[tuple[Item, str], Entry] = {}
    for line, row in text_records(text, path, DICTIONARY_TABLE)[1]:
        name, sense = row.get("item", "").strip(), "_".join(row.get("sense", "").split())
        if not name or not sense:
            raise bad_file(path, line, "the row needs both an item and a sense")
        examples = _split_examples(row.get("examples", ""), "|")
        entry = Entry(Item.named(name, row.get("pos", "")), sense, Gloss(row.get("gloss", "").strip(), examples))
        if entries.setdefault((entry.item, sense), entry) != entry:
            raise bad_file(path, line, f"sense {sense!r} of {name!r} already has another gloss")
    return list(entries.values())


def _spanish_entries(text: str) -> list[Entry]:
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
            meaning = Gloss("; ".join(filter(None, [definition, *synonyms])), _split_examples(examples, ";"))
            entries.append(Entry(Item.of(lemma, tag[0].lower()), sense, meaning))
    return entries


def _split_examples(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(separator))))


@dataclass
class _Node:
    """An entry, homograph, sense or phrase of the Basque dictionary."""

    element: str
    number: str
    parent: "_Node | None"
    headword: str = ""
    parts: dict[str, list[str]] = field(default_factory=lambda: {"def": [], "ref": [], "q": []})

    @property
    def root(self) -> "_Node":
        return self.parent.root if self.parent else self

    @property
    def sense(self) -> str:
        """Ids spell the nesting: `bide.H1.A2.N1` is homograph 1, sense 2, nuance 1; `.S` marks a phrase."""
        if self.parent is None:
            return self.headword
        if self.element == "re":
            return "_".join(self.headword.lower().split()) + ".S"
        if self.element == "hom" or self.number.isdigit():
            return f"{self.parent.sense}.{'H' if self.element == 'hom' else 'A'}{self.number}"
        level = self.number.upper() if self.number[1:] else ("M" if self.number.isupper() else "X") + self.number
        implied = ".A1" if self.parent.element == "hom" and level.startswith("N") else ""
        return f"{self.parent.sense}{implied}.{level}"


def _basque_entries(markup: Markup) -> list[Entry]:
    nodes: list[_Node] = []
    node: _Node | None = None
    part = ""
    for tag, tail in zip(markup.tags.tolist(), markup.tails.tolist(), strict=True):
        text = markup.unescape(tail).strip()
        if tag.step > 0 and (tag.name == "entry" or (node and tag.name in ("hom", "sense", "re"))):
            node = _Node(tag.name, markup.parse_attributes(tag).get("n", ""), None if tag.name == "entry" else node)
            nodes.append(node)
        elif node and tag.step < 0 and tag.name == node.element:
            node = node.parent
        elif node and tag.step > 0 and tag.name == "orth":
            node.headword = node.headword or text
            node.root.headword = (node.root.headword or text).partition(",")[0].strip()
        if node and tag.name in node.parts:
            part = tag.name if tag.step > 0 else ""
        if node and part and text:
            node.parts[part].append(text)
    entries = []
    for node in (node for node in nodes if any(node.parts.values())):
        gloss = Gloss(" ".join(node.parts["def"] + node.parts["ref"]), _split_examples(" ".join(node.parts["q"]), "."))
        entries.append(Entry(Item.of(node.root.headword, UNKNOWN_POS), node.sense, gloss))
        if node.element == "hom" and node.parts["def"]:
            # A homograph's own definition is its sense 1, whose nuances stand directly below it.
            entries[-1] = Entry(entries[-1].item, f"{node.sense}.A1", gloss)
    return entries
