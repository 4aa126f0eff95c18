"""`senseval.agreement`: how far two or more annotators' keys agree."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from senseval.reports.cells import amount, decimal, percent
from senseval.reports.tables import Field, Record, Table
from senseval.scorers import agreement as measures
from senseval.scorers.loose_files import settle_key
from senseval.scorers.rules import rule_named
from senseval.tasks.keys.checking import check_encodings, check_key, senses_by_word
from senseval.tasks.keys.coarse_labels import read_sense_map
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.joining import parse_for, with_ids_of
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.key_format import Granularity
from senseval.tasks.keys.reading import read_key
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.senses import twins
from senseval.tasks.util.errors import DataError, UsageError, counted, log
from senseval.tasks.util.files import StrPath

_FIELDS = (
    Field("keys"),
    Field("granularity"),
    Field("instances", amount),
    Field("observed", percent),
    Field("overlap", percent, "any sense shared"),
    Field("kappa", decimal),
    Field("kappa_within_items", decimal),
)
_METHOD = (
    "Kappa is Cohen's for two keys and Fleiss's for more. Within items, chance is a guess among one item's senses."
)


class _Annotator(NamedTuple):
    name: str
    senses: dict[InstanceId, str]


def agreement(
    keys: Sequence[StrPath],
    sensemap: StrPath | None = None,
    rule: str | None = None,
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Table:
    """Observed agreement and kappa for all the keys and for each pair; coarse too, given a sense map."""
    if isinstance(keys, str) or len(keys) < 2:
        raise UsageError("agreement needs two or more keys")
    settings = ReadSettings.of(encoding, columns)
    annotators = _read_annotators(keys, rule, settings)
    levels: dict[Granularity, Callable[[str], str]] = {Granularity.FINE: str}
    if sensemap:
        levels[Granularity.COARSE] = read_sense_map(sensemap, settings).top
    pairs = list(combinations(annotators, 2)) if len(annotators) > 2 else []
    records = []
    for granularity, level in levels.items():
        for group in [annotators, *pairs]:
            names = "all" if len(group) > 2 else " & ".join(annotator.name for annotator in group)
            records.append({"keys": names, "granularity": str(granularity)} | _measure(group, level))
    notes = [_METHOD]
    labelled = {id for annotator in annotators for id in annotator.senses}
    if partial := len(labelled) - len(_shared_ids(annotators)):
        notes.append(f"{counted(partial, 'instance')} not in every key, left out where missing.")
    return Table("", records, _FIELDS, notes)


def _read_annotators(paths: Sequence[StrPath], rule: str | None, settings: ReadSettings) -> list[_Annotator]:
    first, *others = [read_key(path, settings) for path in paths]
    settings.require_columns([cell for lines in (first, *others) for cell in lines.header])
    check_encodings(first, *others)
    key, _ = settle_key(first, others[0], rule)
    files = [key, *(with_ids_of(key, parse_for(lines, key)) for lines in others)]
    return list(map(_annotator, _spelt_alike(files) if any(file.lines.column for file in files) else files))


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


def _annotator(file: KeyFile) -> _Annotator:
    """An annotator may leave an instance blank."""
    rows = [row for row, senses in enumerate(file.senses) if senses]
    labelled = file.take(rows)
    check_key(labelled)
    return _Annotator(file.name, dict(rule_named(file.format.default_rule).gold_rows(labelled)))


def _shared_ids(group: Sequence[_Annotator]) -> list[InstanceId]:
    ids = [id for id in group[0].senses if all(id in other.senses for other in group[1:])]
    if not ids:
        examples = "; ".join(f"{annotator.name} has {next(iter(annotator.senses))!r}" for annotator in group)
        raise DataError(f"the keys have no instance in common: {examples}")
    return ids


def _measure(group: Sequence[_Annotator], level: Callable[[str], str]) -> Record:
    ids = _shared_ids(group)
    spellings = {senses for annotator in group for senses in annotator.senses.values()}
    label_of = {senses: frozenset(map(level, senses.split(" "))) for senses in spellings}
    judgements = [[label_of[annotator.senses[id]] for annotator in group] for id in ids]
    observed = measures.observed(judgements)
    items = [id.item(min(labels[0])).name for id, labels in zip(ids, judgements, strict=True)]
    return {
        "instances": len(ids),
        "observed": observed,
        "overlap": measures.overlapping(judgements),
        "kappa": measures.kappa(observed, measures.expected(judgements)),
        "kappa_within_items": measures.kappa(observed, measures.expected_within(judgements, items)),
    }
