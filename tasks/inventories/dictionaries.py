"""Dictionary files: a user's table, a list of BabelNet ids, and the dictionaries of four Senseval tasks."""

import re
from itertools import filterfalse
from pathlib import Path

from senseval.tasks.corpus.items import Item, part_of_speech
from senseval.tasks.formats.markup import declared_encoding, is_markup, parse_markup
from senseval.tasks.inventories.babelnet import BabelNetInventory
from senseval.tasks.inventories.inventory import Dictionary, DictionaryEntry, Gloss, Inventory
from senseval.tasks.inventories.sense_keys import BABELNET_ID, sense_name
from senseval.tasks.inventories.task_dictionaries import (
    basque_entries,
    senseval3_entries,
    spanish_entries,
    split_examples,
    swedish_entries,
)
from senseval.tasks.inventories.wordnet import open_wordnet
from senseval.tasks.read_settings import DEFAULTS, ReadSettings
from senseval.tasks.tables.cells import is_workbook
from senseval.tasks.tables.kinds import DICTIONARY
from senseval.tasks.tables.reader import TableReader, TableRows
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, decode, read_bytes, sha256

_BASQUE_START, _SPANISH_START = b"<!SGML", b"# SENSEVAL DICTIONARY"
_SWEDISH_ENTRY = b"<lemma-entry "
_SENSEVAL_3_ENTRY = re.compile(rb"<sense [^<>\n]{0,500}gloss=")
_SENSE_LIST_START = re.compile(r"\s*[^\t\n]+#(?:NOUN|VERB|ADJ|ADV|[nvar])\t")
_START_BYTES = 4096


def is_dictionary(path: StrPath, settings: ReadSettings = DEFAULTS) -> bool:
    data = read_bytes(path)
    if data.startswith((_BASQUE_START, _SPANISH_START)) or _is_sense_list(data, path, settings):
        return True
    if is_markup(data):
        return _SWEDISH_ENTRY in data or bool(_SENSEVAL_3_ENTRY.search(data))
    content = data if is_workbook(data) else decode(data, path, settings.encoding, errors="replace")
    return TableReader(DICTIONARY, settings.columns, path).find(content) is not None


def read_inventory(path: StrPath, settings: ReadSettings) -> Inventory:
    """A dictionary as a task's inventory. A list of BabelNet ids takes its glosses and its order from WordNet."""
    data = read_bytes(path)
    if _is_sense_list(data, path, settings) and BABELNET_ID.search(text := settings.decode(data, path)):
        return BabelNetInventory(Path(path).name, _sense_lists(text, path), open_wordnet(), sha256(text))
    return read_dictionary(path, settings)


def read_dictionary(path: StrPath, settings: ReadSettings = DEFAULTS) -> Dictionary:
    """The Basque and Spanish dictionaries are Latin-1 by their format."""
    data, header = read_bytes(path), []
    if data.startswith(_BASQUE_START):
        entries = basque_entries(parse_markup(decode(data, path, "latin-1"), path))
    elif data.startswith(_SPANISH_START):
        entries = spanish_entries(decode(data, path, "latin-1"))
    elif is_markup(data) and _SWEDISH_ENTRY in data:
        entries = swedish_entries(parse_markup(settings.decode(data, path, declared_encoding(data)), path))
    elif is_markup(data) and _SENSEVAL_3_ENTRY.search(data):
        entries = senseval3_entries(settings.decode(data, path, declared_encoding(data)), path)
    elif _is_sense_list(data, path, settings):
        lists = _sense_lists(settings.decode(data, path), path)
        entries = [DictionaryEntry(item, sense, Gloss("")) for item, senses in lists.items() for sense in senses]
    else:
        content = data if is_workbook(data) else settings.decode(data, path)
        rows = TableReader(DICTIONARY, settings.columns, path).read(content)
        entries, header = _table_entries(rows, path), rows.header
    if not entries:
        raise bad_file(path, None, "the dictionary has no entries")
    return Dictionary(Path(path).name, entries, header)


def _table_entries(rows: TableRows, path: StrPath) -> list[DictionaryEntry]:
    entries: dict[tuple[Item, str], DictionaryEntry] = {}
    for line, row in rows.numbered:
        name, sense = row.get("item", "").strip() or row.get("word", "").strip(), sense_name(row["sense"])
        if not name or not sense:
            raise bad_file(path, line, "the row needs both an item and a sense")
        gloss = Gloss(row["gloss"].strip(), split_examples(row.get("examples", ""), "|"))
        synonyms = split_examples(row.get("synonyms", ""), "|")
        entry = DictionaryEntry(Item.named(name, row.get("pos", "")), sense, gloss, row["sense"], synonyms)
        if entries.setdefault((entry.item, sense), entry) != entry:
            raise bad_file(path, line, f"sense {sense!r} of {name!r} already has another gloss")
    return list(entries.values())


def _is_sense_list(data: bytes, path: StrPath, settings: ReadSettings) -> bool:
    start = decode(data[:_START_BYTES], path, settings.encoding, errors="replace")
    return not is_workbook(data) and bool(_SENSE_LIST_START.match(start))


def _sense_lists(text: str, path: StrPath) -> dict[Item, list[str]]:
    """The multilingual benchmarks' form: `lemma#POS`, then the senses, parted by tabs. It has no glosses."""
    lists: dict[Item, list[str]] = {}
    is_babelnet = bool(BABELNET_ID.search(text))
    for number, line in enumerate(text.split("\n"), 1):
        name, *cells = line.strip().split("\t")
        if not name:
            continue
        lemma, _, tag = name.rpartition("#")
        if not lemma:
            raise bad_file(path, number, "a line of this dictionary runs lemma#POS, then senses, parted by tabs")
        senses = [sense_name(cell) for cell in cells if cell.strip()]
        if is_babelnet and (stray := next(filterfalse(BABELNET_ID.fullmatch, senses), None)):
            cause = f"{stray!r} is no BabelNet id, unlike other senses here"
            raise bad_file(path, number, f"{cause}; write them like bn:00015267n, and part them by tabs")
        lists.setdefault(Item.of(lemma, part_of_speech(tag)), []).extend(senses)
    return lists
