"""Joining a corpus with a key file, and making a key file from a corpus's own labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from senseval.tasks.corpus.columns import Corpus, Labels, Senses
from senseval.tasks.keys.checking import check_key
from senseval.tasks.keys.ids import InstanceId, as_field
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.util.arrays import Column, Ints
from senseval.tasks.util.errors import DataError, bad_file
from senseval.tasks.util.files import undecodable

MOST_UNMATCHED = 0.1
"""If more of a key than this matches no instance, the files do not belong together."""


@dataclass(frozen=True, eq=False)
class MatchedKey:
    """A key, with its lines matched to a corpus by instance id."""

    file: KeyFile
    labels: Labels
    headings: list[str]
    """The key's heading for each instance of the corpus; empty where it has none."""
    only_in_key: list[int]
    """The key's rows that name no instance."""
    second_lines: list[str]
    """Where it gives an instance other senses than before. Only the senseval2 rule allows that: the last stands."""


def match_key(lines: KeyLines, corpus: Corpus, *, split_ids: bool = False, vouched: bool = False) -> MatchedKey:
    """With `split_ids`, the key's `bank 7` is the corpus's `bank.7`. A `vouched` key is known to be the corpus's."""
    if not lines.sample:
        raise bad_file(lines.name, None, "the key is empty")
    if lines.undecoded:
        raise undecodable(lines.name, *lines.undecoded, "utf-8, as its corpus is")
    row_of = {name: row for row, name in enumerate(instance_names(corpus))}
    format = lines.format_for(set(row_of), lines.likely_format() or KeyFormat.SENSEVAL)
    key = lines.parse(KeyFormat.SENSEVAL if split_ids else format)
    check_key(key)
    senses, headings, only_in_key = [""] * len(corpus), [""] * len(corpus), []
    second_lines = []
    for key_row, (id, given) in enumerate(zip(key.ids, key.senses, strict=True)):
        row = row_of.get(id.joined if split_ids else id.name)
        if row is None:
            only_in_key.append(key_row)
        elif not senses[row]:
            senses[row], headings[row] = given, id.heading
        elif not key.format.has_headings:  # The unified scorer merges an instance's lines.
            senses[row] += f" {given}"
        elif senses[row] != given:
            second_lines.append(key.problem(key_row, f"the key gives {id.name!r} a second, different line"))
            senses[row] = given
    if not vouched:
        _require_a_match(key, only_in_key, corpus, senses)
    return MatchedKey(key, Column.of(senses).map(_senses), headings, only_in_key, second_lines)


def _require_a_match(key: KeyFile, only_in_key: list[int], corpus: Corpus, senses: list[str]) -> None:
    if len(only_in_key) < len(key.ids) and len(only_in_key) <= max(1, MOST_UNMATCHED * len(key.ids)):
        return
    cause = f"{len(only_in_key):,} of the key's {len(key.ids):,} ids are not in its corpus"
    examples = f"the key has {key.ids[only_in_key[0]].name!r}"
    if "" in senses:
        examples += f", the corpus has {corpus.ids[senses.index('')]!r}"
    advice = "Do the two belong together, and are they in one encoding (--encoding)?"
    raise DataError(key.problem(only_in_key[0], f"{cause}: {examples}. {advice}"))


def _senses(fields: str) -> Senses:
    return tuple(dict.fromkeys(fields.split(" "))) if fields else ()


def key_path_beside(path: Path) -> Path:
    """The unified benchmark's convention: X.gold.key.txt labels X.data.xml."""
    return path.with_name(path.name.removesuffix(".gz").removesuffix(".xml").removesuffix(".data") + ".gold.key.txt")


def instance_names(corpus: Corpus) -> list[str]:
    """The corpus's ids as key files spell them."""
    return list(map(as_field, corpus.ids))


def instance_ids(corpus: Corpus, rows: Ints, format: KeyFormat, headings: Sequence[str] = ()) -> list[InstanceId]:
    """The ids of some of a corpus's instances. A key's `headings`, one for each instance, win over the corpus's."""
    if not format.has_headings:
        return [InstanceId.of("", corpus.ids[row]) for row in rows.tolist()]
    own = corpus.documents if corpus.running_text else corpus.items.map(lambda item: item.name)
    ids = []
    for row, heading in zip(rows.tolist(), own.take(rows).tolist(), strict=True):
        ids.append(InstanceId.of((headings[row] if headings else "") or heading or "text", corpus.ids[row]))
    return ids


def key_of(name: str, format: KeyFormat, ids: list[InstanceId], labels: Labels) -> KeyFile:
    """A key for those of the instances that have a sense."""
    labelled = [(id, senses) for id, senses in zip(ids, labels.map(" ".join).tolist(), strict=True) if senses]
    return KeyFile.of(name, format, [id for id, _ in labelled], [senses for _, senses in labelled])
