"""Joining answers to a key, when the two files spell an instance's id differently."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from senseval.tasks.corpus.items import Item
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.util.errors import bad_file


def parse_for(answers: KeyLines, key: KeyFile) -> KeyFile:
    """Answers in whichever format names the key's instances."""
    first_ids = {" ".join(fields[: 2 if key.format.has_headings else 1]) for fields in answers.sample}
    if not first_ids.isdisjoint(key.ids):
        return answers.parse(key.format)
    return answers.parse(answers.format_for({id.name for id in key.ids}, key.format))


def with_ids_of(key: KeyFile, answers: KeyFile) -> KeyFile:
    """The answers, under the key's ids wherever it is plain which instance is meant.

    `bank.n s1` is `bank s1`. If a file has no headings, or is a table, then `s1` is enough. Otherwise a line with
    another item stays unknown, as it does for the official scorers.
    """
    key_ids, answer_ids = set(key.ids), set(answers.ids)
    strays = answer_ids - key_ids
    if not strays:
        return answers
    has_headings = key.format.has_headings and answers.format.has_headings
    if key.format.has_headings and not has_headings:
        _require_unique_names(key, answers, key_ids)

    def lemma_and_name(id: InstanceId) -> Hashable:
        return Item.named(id.heading).lemma, id.name

    def name_alone(id: InstanceId) -> Hashable:
        # A bare number counts within its item, so it says nothing without one.
        return id if has_headings and id.name.isdecimal() else id.name

    ways = [lemma_and_name] if has_headings else []
    if not has_headings or key.lines.header or answers.lines.header:
        ways.append(name_alone)
    renamed: dict[InstanceId, InstanceId] = {}
    for way in ways:
        in_key = _unique_by(way, key_ids)
        for identity, id in _unique_by(way, answer_ids).items():
            if id in strays and identity in in_key:
                renamed.setdefault(id, in_key[identity])
    return replace(answers, ids=[renamed.get(id, id) for id in answers.ids])


def _unique_by(identity: Callable[[InstanceId], Hashable], ids: Iterable[InstanceId]) -> dict[Hashable, InstanceId]:
    pairs = [(identity(id), id) for id in ids]
    counts = Counter(own for own, _ in pairs)
    return {own: id for own, id in pairs if counts[own] == 1}


def _require_unique_names(key: KeyFile, answers: KeyFile, key_ids: set[InstanceId]) -> None:
    counts = Counter(id.name for id in key_ids)
    for id, line in zip(answers.ids, answers.line_numbers, strict=True):
        if counts[id.name] > 1:
            raise bad_file(answers.name, line, f"several items in {key.name} have the id {id.name!r}; add the item")


def in_format_of(key: KeyFile, answers: KeyFile) -> KeyFile:
    """Joined answers as a file of their own, which any scorer can set beside the key."""
    ids = answers.ids
    if key.format is not answers.format:
        known = set(key.ids)
        heading = "unknown" if key.format.has_headings else ""
        ids = [id if id in known else InstanceId.of(heading, id) for id in ids]
    return KeyFile.of(answers.name, key.format, ids, answers.senses, answers.lines.confidences)
