"""What one file is, what it holds, and what is wrong with it."""

import re
from pathlib import Path

from senseval.checks.finding import Finding
from senseval.scorers.rules import UnreadableWeight, rule_named
from senseval.tasks.formats.markup import is_markup
from senseval.tasks.formats.recognition import is_corpus, read_corpus
from senseval.tasks.inventories.dictionaries import is_dictionary, read_dictionary
from senseval.tasks.keys.checking import senses_by_word, twin_spellings
from senseval.tasks.keys.hierarchy import SenseMap
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.keys.reading import has_answer_tags, read_key_or_answers
from senseval.tasks.parts import Part
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.reader import HeaderNotFound
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import decode, read_bytes

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl")
_START = 20_000
_MARKUP_OR_DATA = re.compile(r"\t|</?\w[^<>]*>|^\s*[@{\[]|\w,\S*,\w", re.MULTILINE)
_ENDS_A_SENTENCE = re.compile(r"""(?:^|[^\W\d])[.!?,]["”')]?$""")
_MOST_NAMES = 3


def check_file(path: Path, settings: ReadSettings, finding: Finding) -> None:
    start = b"" if path.is_dir() else read_bytes(path)[:_START]
    if not path.is_dir() and is_dictionary(path, settings):
        finding.format = "dictionary"
        entries = read_dictionary(path, settings).entries
        finding.items, finding.senses = len({entry.item for entry in entries}), len(entries)
    elif is_corpus(path, settings) and not (
        is_markup(start) and has_answer_tags(decode(start, path, errors="replace"))
    ):
        _check_corpus(path, settings, finding)
    else:
        _check_other(path, decode(start, path, settings.encoding, errors="replace"), settings, finding)


def _check_corpus(path: Path, settings: ReadSettings, finding: Finding) -> None:
    reading = read_corpus([path], settings)
    corpus = reading.corpus
    finding.format, finding.instances, finding.problems = str(reading.format), len(corpus), list(reading.warnings)
    part = Part(str(path), reading)
    finding.problems += part.twin_spellings
    finding.notes += [f"{path}: {note}" for column in reading.sense_columns for note in column.notes()]
    finding.items = sum(bool(item.lemma) for item in corpus.items.values) or None
    finding.senses = sum(map(len, part.senses_by_item.values()))
    if 0 < (bare := int((~reading.labelled).sum())) < len(corpus):
        finding.notes.append(f"{path}: {bare:,} of the instances have no sense")
    if reading.repairs:
        faults = ", ".join(f"{fault} ({count:,})" for fault, count in reading.repairs.items())
        finding.notes.append(f"{path}: read after mending {faults}")


def _check_other(path: Path, start: str, settings: ReadSettings, finding: Finding) -> None:
    """A file is called plain text, a sense map or a key only if it shows the marks of one."""
    if _is_prose(start) and path.suffix.lower() not in _TABLE_SUFFIXES:
        finding.format = "plain text"
        finding.notes.append(f"{path}: `senseval convert --to all-words` makes a task of it")
        return
    try:
        lines = read_key_or_answers(path, settings)
    except HeaderNotFound:
        read_corpus([path], settings)  # Most tables are corpora, so that reader's advice is the more useful.
        raise
    if not lines.sample:
        raise bad_file(path, None, "the file is empty")
    if not lines.stated_format and _is_sense_map(lines):
        finding.format = "sense map"
        finding.senses = len(SenseMap.of(lines).paths)
    elif lines.stated_format or _has_ids_and_senses(lines):
        _check_key(lines.parse(_format_of(lines)), finding)
    else:
        raise bad_file(path, None, "this format is not supported; docs/own-data.md lists those that are")


def _is_prose(start: str) -> bool:
    words = start.split()
    if not words or _MARKUP_OR_DATA.search(start):
        return False
    plain_words = sum(word.strip(".,;:!?\"'()“”").isalpha() for word in words)
    has_sentences = any(map(_ENDS_A_SENTENCE.search, words)) or len(words) > 8 * len(start.strip().splitlines())
    starts_with_ids = all(any(map(str.isdigit, line.split()[0])) for line in start.splitlines() if line.strip())
    return has_sentences and plain_words >= 0.7 * len(words) and not starts_with_ids


def _is_sense_map(lines: KeyLines) -> bool:
    rows = lines.sample
    has_parents, firsts_differ = any(len(row) > 2 for row in rows), 2 * len({row[0] for row in rows}) > len(rows)
    return has_parents and firsts_differ and all(len(row) == 1 or (row[1].isdecimal() and len(row) % 2) for row in rows)


def _has_ids_and_senses(lines: KeyLines) -> bool:
    """Most lines start with an id, which has a digit, and none reads as a sentence."""

    def is_entry(fields: list[str]) -> bool:
        has_id = any(character.isdigit() for field in fields[:2] for character in field)
        return has_id and sum(field.isalpha() for field in fields[1:]) <= _MOST_NAMES

    if any(_ENDS_A_SENTENCE.search(field) or re.search(r"</?\w*>", field) for row in lines.sample for field in row):
        return False
    return 2 * sum(map(is_entry, lines.sample)) > len(lines.sample)


def _format_of(lines: KeyLines) -> KeyFormat:
    if format := lines.likely_format():
        return format
    firsts_differ = len({fields[0] for fields in lines.sample}) == len(lines.sample)
    return KeyFormat.UNIFIED if firsts_differ and min(map(len, lines.sample)) < 3 else KeyFormat.SENSEVAL


def _check_key(key: KeyFile, finding: Finding) -> None:
    rule = rule_named(key.format.default_rule)
    first_lines: dict[str, int] = {}
    senses: dict[str, list[str]] = {}
    for row, (id, given, line) in enumerate(zip(key.ids, key.senses, key.line_numbers, strict=True)):
        if first_lines.setdefault(id, line) != line:
            finding.problems.append(key.problem(row, f"{id!r} is also on line {first_lines[id]}"))
        if key.format.has_headings and not id.heading:
            finding.problems.append(key.problem(row, "a line needs an item and an instance id"))
        try:
            if given not in senses:
                senses[given] = [sense for sense, _ in rule.weigh(given)]
        except UnreadableWeight as error:
            finding.problems.append(key.problem(row, str(error)))
    blank = key.senses.count("")
    is_answers = blank or key.lines.has_weights or key.lines.confidences
    finding.format = f"{key.format} {'answers' if is_answers else 'key'}"
    finding.instances, finding.senses = len(first_lines), len({sense for own in senses.values() for sense in own})
    finding.items = len({id.heading for id in key.ids}) if key.format.has_headings else None
    if key.lines.column:
        finding.problems += twin_spellings(key.name, senses_by_word(key).values())
        finding.notes += [f"{key.name}: {note}" for note in key.lines.column.notes()]
    if blank == len(key.ids):
        finding.problems.append(f"{key.name}: no row has a sense, so it is neither a key nor answers")
    elif blank:
        finding.notes.append(f"{key.name}: {blank:,} of the lines have no sense, so it is no key")
