"""Joining a corpus with a key file, and making a key file from a corpus's own labels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from senseval.tasks.corpus.columns import Corpus, Labels, Senses
from senseval.tasks.keys.key_file import KeyFile, escape_id
from senseval.tasks.util.arrays import Column, Ints
from senseval.tasks.util.errors import DataError, bad_file


@dataclass(frozen=True, eq=False)
class Matched:
    """A key's lines, matched to a corpus by instance id."""

    unified: bool
    labels: Labels
    headings: list[str]
    """The key's first field for each instance; empty where it has none."""
    only_in_key: list[str]


def as_fields(ids: list[str]) -> list[str]:
    joined = "".join(ids)
    return ids if escape_id(joined) == joined else list(map(escape_id, ids))


def field_ids(corpus: Corpus) -> list[str]:
    return as_fields(corpus.ids)


def match_key(key: KeyFile, corpus: Corpus) -> Matched:
    if not key.sample:
        raise bad_file(key.name, None, "the key is empty")
    ids = field_ids(corpus)
    rows = {id: row for row, id in enumerate(ids)}
    first, second = (sum(row[at] in rows for row in key.sample if len(row) > at) for at in (0, 1))
    unified = first >= second and (first > 0 or key.looks_unified() is True)
    senses, headings, only_in_key = [""] * len(ids), [""] * len(ids), []
    entries = key.entries(unified)
    for name, rest in entries:
        heading, _, id = name.rpartition(" ")
        if not rest:
            raise key.error("this line of the key has no sense", name, rest)
        if (row := rows.get(id)) is None:
            only_in_key.append(id)
        elif senses[row] not in ("", rest) and not unified:
            raise key.error(f"the key gives {id!r} a second, different line", name, rest)
        else:
            senses[row], headings[row] = f"{senses[row]} {rest}" if senses[row] else rest, heading
    if len(only_in_key) == len(entries):
        raise DataError(
            f"no id in {key.name} occurs in its corpus: the key has {only_in_key[0]!r}, the corpus has {ids[0]!r}"
        )
    return Matched(unified, Column.of(senses).map(_senses), headings, only_in_key)


def _senses(fields: str) -> Senses:
    return tuple(dict.fromkeys(fields.split(" "))) if fields else ()


def key_path_beside(path: Path) -> Path:
    """The unified benchmark's convention: X.gold.key.txt labels X.data.xml."""
    return path.with_name(path.name.removesuffix(".gz").removesuffix(".xml").removesuffix(".data") + ".gold.key.txt")


def line_ids(corpus: Corpus, unified: bool, given: list[str] | None = None, rows: Ints | None = None) -> list[str]:
    """How each instance's line starts in a key or answer file. `given` headings win over the corpus's."""
    rows = np.arange(len(corpus)) if rows is None else rows
    ids = as_fields(Column(corpus.ids, rows).tolist())
    if unified:
        return ids
    own = corpus.documents if corpus.running_text else corpus.items.map(lambda item: item.name)
    headings = own.take(rows).map(lambda name: escape_id(name) or "text").tolist()
    if given:
        headings = [first or second for first, second in zip(given, headings, strict=True)]
    return [f"{heading} {id}" for heading, id in zip(headings, ids, strict=True)]


def key_of(name: str, ids: list[str], labels: Labels) -> KeyFile:
    return KeyFile.of(name, (entry for entry in zip(ids, labels.map(" ".join).tolist(), strict=True) if entry[1]))
