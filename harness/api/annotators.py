"""Annotators' senses, from their keys or from one table, and the sheet on which they are adjudicated."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from senseval.models.tagged import Tagged
from senseval.scorers.loose_files import settle_key
from senseval.scorers.rules import rule_named
from senseval.tasks.keys.checking import check_encodings, check_key, senses_by_word
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.joining import parse_for, with_ids_of
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.reading import read_key
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.cells import is_workbook
from senseval.tasks.tables.kinds import KEY, has_context
from senseval.tasks.tables.reader import Row, TableReader
from senseval.tasks.tables.schema import role_of
from senseval.tasks.tables.senses import twins
from senseval.tasks.util.errors import UsageError, log
from senseval.tasks.util.files import StrPath, read_bytes

_OF_INSTANCES = replace(KEY, sense_roles=(), is_complete=lambda roles: "id" in roles or has_context(roles))


class Annotator(NamedTuple):
    name: str
    senses: dict[InstanceId, str]
    source: _Source
    file: KeyFile


class _Source(NamedTuple):
    name: str
    path: StrPath
    settings: ReadSettings

    def content(self) -> str | bytes:
        data = read_bytes(self.path)
        return data if is_workbook(data) else self.settings.decode(data, self.path)


def read_annotators(paths: Sequence[StrPath], rule: str | None, settings: ReadSettings) -> list[Annotator]:
    sources = [_Source(str(path), path, settings) for path in paths]
    if len(sources) == 1:
        sources = _columns_of(sources[0])
    if len(sources) < 2:
        raise UsageError("agreement needs two or more keys, or a table with `id` and a column for each annotator")
    first, *others = [read_key(source.path, source.settings) for source in sources]
    settings.require_columns([cell for lines in (first, *others) for cell in lines.header])
    check_encodings(first, *others)
    key, _ = settle_key(first, others[0], rule)
    files = [key, *(with_ids_of(key, parse_for(lines, key)) for lines in others)]
    spelt = _spelt_alike(files) if any(file.lines.column for file in files) else files
    return [
        Annotator(one.name, _labelled(own), one, file) for one, own, file in zip(sources, spelt, files, strict=True)
    ]


def _columns_of(source: _Source) -> list[_Source]:
    """An annotator's column has no other role, and mostly holds what another such column holds. Remarks do not."""
    table = TableReader(_OF_INSTANCES, source.settings.columns, source.path, keeps_cells=True).find(source.content())
    if table is None or not list(table.numbered):
        return []
    values = {
        header: [
            str(cells[place]).strip().lower()
            for cells, _ in table.cells
            if place < len(cells) and cells[place] not in (None, "")
        ]
        for place, header in enumerate(table.header)
        if header.strip() and not role_of(header, source.settings.columns)
    }
    sources = []
    for header, own in values.items():
        others = {value for name, column in values.items() if name != header for value in column}
        if 2 * sum(value in others for value in own) >= len(own) > 0:
            settings = replace(source.settings, columns={**source.settings.columns, "gold": header})
            sources.append(_Source(header, source.path, settings))
        else:
            log.warning(
                "the column %r is not taken for an annotator's, since it has none of the others' senses", header
            )
    return sources


def _spelt_alike(files: list[KeyFile]) -> list[KeyFile]:
    """In tables, a word's senses that differ only by letter case, or as numbers, are one."""
    senses: dict[str, set[str]] = {}
    for file in files:
        for word, own in senses_by_word(file).items():
            senses.setdefault(word, set()).update(own)
    groups = [(word, group) for word, own in senses.items() for group in twins(own)]
    for group in sorted({tuple(group) for _, group in groups}):
        log.warning("%s are taken as one sense", " and ".join(map(repr, group)))
    usual = {(word, sense): group[0] for word, group in groups for sense in group}

    def respelt(id: InstanceId, given: str) -> str:
        word = id.heading if id.heading in senses else ""
        return " ".join(usual.get((word, sense), sense) for sense in given.split())

    return (
        [file.with_senses(list(map(respelt, file.ids, file.senses, strict=True))) for file in files] if usual else files
    )


def _labelled(file: KeyFile) -> dict[InstanceId, str]:
    """An annotator may leave an instance blank."""
    labelled = file.take([row for row, senses in enumerate(file.senses) if senses])
    check_key(labelled)
    return dict(rule_named(file.format.default_rule).gold_rows(labelled))


def adjudication_sheet(annotators: list[Annotator]) -> Tagged:
    """Instances with no majority come first, then those with one, and last those on which all agree."""
    rows_by_annotator = list(map(_rows_as_typed, annotators))
    records = []
    for id in dict.fromkeys(id for annotator in annotators for id in annotator.file.ids):
        about: Row = {}
        typed: list[str | None] = []
        votes: Counter[frozenset[str]] = Counter()
        spellings: dict[frozenset[str], str | None] = {}
        for annotator, rows in zip(annotators, rows_by_annotator, strict=True):
            row = dict(rows.get(id, {}))
            cell, senses = row.pop("sense", ""), annotator.senses.get(id, "").split()
            typed.append((cell.strip() or "|".join(senses)) if senses else None)
            about = row | about if not has_context(about) else about
            if senses:
                votes[frozenset(senses)] += 1
                spellings.setdefault(frozenset(senses), typed[-1])
        majority = next((spellings[label] for label, count in votes.items() if 2 * count > votes.total()), None)
        named = {"id": about.get("id") or id.name} | ({"item": id.heading} if id.heading and not about else {})
        records.append((about | named, typed, majority, len(votes)))
    records.sort(key=lambda record: (record[2] is not None, record[3] == 1))
    roles = [role for role in KEY.roles if any(role in about for about, *_ in records)]
    cells = ([*(about.get(role) for role in roles), *typed, majority] for about, typed, majority, _ in records)
    return Tagged([*roles, *_headers(annotators), "sense"], cells, has_mark=True)


def _rows_as_typed(annotator: Annotator) -> dict[InstanceId, Row]:
    source, file = annotator.source, annotator.file
    if not file.lines.column:
        return {}
    by_line = dict(TableReader(KEY, source.settings.columns, source.path).read(source.content()).numbered)
    return {id: by_line[line] for id, line in zip(file.ids, file.line_numbers, strict=True) if line in by_line}


def _headers(annotators: list[Annotator]) -> list[str]:
    """None may be taken for a column with a role, as that of the file gold.csv would."""
    names = [Path(one.name).stem if one.name == str(one.source.path) else one.name for one in annotators]
    if len(set(names)) < len(names):
        names = [annotator.name for annotator in annotators]
    return [f"by {name}" if role_of(name, {}) else name for name in names]
