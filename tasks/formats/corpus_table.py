"""Corpora as tables: a row for each instance, with its target marked in the context."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import regex

from senseval.tasks.corpus.columns import Corpus, Reading, Senses, Text
from senseval.tasks.corpus.items import Item
from senseval.tasks.languages.tokens import sentence_starts, tokenise
from senseval.tasks.tables.reader import Record, Schema
from senseval.tasks.util.arrays import Column, offsets
from senseval.tasks.util.errors import bad_file, located, refuse
from senseval.tasks.util.files import StrPath

CORPUS_TABLE = Schema(
    {
        "id": "id instance instanceid",
        "item": "item lexelt lemma",
        "word": "word",
        "target": "target targetword head",
        "pos": "pos partofspeech",
        "sense": "sense senses senseid sensekey label gold answer",
        "context": "context text sentence",
        "left": "left leftcontext",
        "right": "right rightcontext",
        "start": "start",
        "end": "end",
        "document": "document doc docid docsrc",
        "language": "language lang",
    },
    lambda columns: len(columns) > 1 and ("context" in columns or ("left" in columns and "right" in columns)),
    "a `context` column, and as a rule `item` and `sense`",
)
_MARKS = [("<head>", "</head>"), ("<target>", "</target>"), ("[[", "]]")]
_BOLD = [("<b>", "</b>"), ("**", "**")]


def read_table(records: Iterable[Record], path: StrPath, format: str) -> Reading:
    lines: dict[str, int] = {}
    parts: list[str] = []
    items: list[tuple[str, str]] = []
    labels: list[str] = []
    documents: list[str] = []
    problems: list[str] = []
    language = ""
    for line, row in records:
        cells = {column: cell.strip() for column, cell in row.items()}
        try:
            left, target, right = _split_context(row, cells)
        except ValueError as error:
            problems.append(located(path, line, str(error)))
            continue
        parts += (left, target, right)
        items.append((cells.get("item") or cells.get("word") or target.lower(), cells.get("pos", "")))
        id = cells.get("id") or f"{Item.named(*items[-1]).name}.{len(lines) + 1}"
        if lines.setdefault(id, line) != line:
            problems.append(located(path, line, f"the id {id!r} is also used on line {lines[id]}"))
        labels.append(cells.get("sense", ""))
        documents.append(cells.get("document", ""))
        language = language or cells.get("language", "")
    refuse(problems)
    words, lengths = tokenise(parts)
    for row_number in np.flatnonzero(lengths[1::3] == 0)[:1]:
        raise bad_file(path, list(lines.values())[row_number], "the target is empty")
    starts = offsets(lengths)
    corpus = Corpus(
        Text(words, sentence_starts(words, starts[::3]), starts[::3]),
        list(lines),
        Column.of(items).map(lambda pair: Item.named(*pair)),
        starts[1::3],
        starts[2::3],
        Column.of(documents),
        running_text=False,
        language=language,
    )
    return Reading(corpus, Column.of(labels).map(parse_senses), format)


def parse_senses(cell: str) -> Senses:
    """Senses are parted by `|`. WordNet keys hold no spaces, so spaces part them too."""
    senses = cell.split() if "|" not in cell and all("%" in word for word in cell.split()) else cell.split("|")
    return tuple("_".join(sense.split()) for sense in senses if sense.strip())


def _split_context(row: dict[str, str], cells: dict[str, str]) -> tuple[str, str, str]:
    word = cells.get("target") or cells.get("word") or Item.named(cells.get("item", "")).lemma.replace("_", " ")
    if "context" not in row and "left" in row:
        return row["left"], word, row.get("right", "")
    context = row.get("context", "")
    if not context.strip():
        raise ValueError("the row has no context")
    if cells.get("start") or cells.get("end"):
        return _split_at_offsets(context, cells)
    marked = _split_at_mark(context, _MARKS)
    if marked:
        return marked
    found = list(_pattern(word).finditer(context)) if word else []
    # Bold may be mere emphasis: it marks the target only if it is the word, or if the word is absent.
    bold = _split_at_mark(context, _BOLD)
    if bold and (not found or bold[1].strip().lower() == word.lower()):
        return bold
    if len(found) != 1:
        problem = f"the target {word!r} occurs {len(found)} times in the context" if word else "no target is given"
        raise ValueError(f"{problem}; mark it like <head>this</head>")
    return context[: found[0].start()], found[0][0], context[found[0].end() :]


@lru_cache(maxsize=10_000)
def _pattern(word: str) -> regex.Pattern[str]:
    return regex.compile(rf"(?<!\w){regex.escape(word)}(?!\w)", regex.IGNORECASE)


def _split_at_mark(context: str, marks: list[tuple[str, str]]) -> tuple[str, str, str] | None:
    for opener, closer in marks:
        left, _, rest = context.partition(opener)
        target, closed, right = rest.partition(closer)
        if closed and closer in right.partition(opener)[2]:
            raise ValueError(f"the context has several {opener}marks{closer}; mark one target like <head>this</head>")
        if closed:
            return left, target, right
    return None


def _split_at_offsets(context: str, cells: dict[str, str]) -> tuple[str, str, str]:
    given = [cells.get(name, "").removesuffix(".0") for name in ("start", "end")]
    if not all(number.isdecimal() and len(number) < 10 for number in given):
        raise ValueError(f"start and end must be whole numbers, not {given[0]!r} and {given[1]!r}")
    start, end = map(int, given)
    target = context[start:end]
    cuts_word = any(0 < cut < len(context) and context[cut - 1 : cut + 1].isalpha() for cut in (start, end))
    expected = cells.get("target")
    if end > len(context) or (target.lower() != expected.lower() if expected else cuts_word):
        raise ValueError(f"start and end give {target!r}, which is not the target; they count characters from 0")
    return context[:start], target, context[end:]
