"""`senseval.agreement`: how far two or more annotators' keys agree."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from os import PathLike
from pathlib import Path

from senseval.api.annotators import Annotator, adjudication_sheet, read_annotators
from senseval.reports.cells import amount, decimal, percent
from senseval.reports.tables import Field, Record, Table
from senseval.scorers import agreement as measures
from senseval.scorers.alpha import alpha
from senseval.tasks.file_format import FileFormat
from senseval.tasks.keys.coarse_labels import read_sense_map
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_format import Granularity
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import DataError, UsageError, counted, log, one_of
from senseval.tasks.util.files import StrPath, replacing

_FIELDS = (
    Field("keys"),
    Field("granularity"),
    Field("instances", amount),
    Field("observed", percent),
    Field("overlap", percent, "any sense shared"),
    Field("kappa", decimal),
    Field("kappa_within_items", decimal),
    Field("alpha", decimal, "Krippendorff's alpha"),
)
_METHOD = (
    "Kappa is Cohen's for two keys and Fleiss's for more. Within items, chance is a guess among one item's senses."
)


def agreement(
    keys: StrPath | Sequence[StrPath],
    sensemap: StrPath | None = None,
    rule: str | None = None,
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    out: StrPath | None = None,
) -> Table:
    """Agreement of all and of each pair; coarse too, given a sense map. `out` is a sheet to adjudicate."""
    if out is not None:
        one_of("suffix of the sheet", Path(out).suffix.lower(), (".csv", ".tsv", ".xlsx"))
        if Path(out).exists():
            raise UsageError(f"{out} exists, and may hold someone's decisions; give another name")
    settings = ReadSettings.of(encoding, columns)
    annotators = read_annotators([keys] if isinstance(keys, str | PathLike) else keys, rule, settings)
    for annotator in annotators:
        if not any(_shared_ids([annotator, other]) for other in annotators if other is not annotator):
            examples = "; ".join(f"{one.name} has {next(iter(one.senses))!r}" for one in annotators)
            raise DataError(f"{annotator.name} and the other keys have no instance in common: {examples}")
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
        notes.append(f"{counted(partial, 'instance')} not in every key, left out where missing, except by alpha.")
    if out is not None:
        _write_sheet(annotators, Path(out))
    return Table("", records, _FIELDS, notes)


def _write_sheet(annotators: list[Annotator], out: Path) -> None:
    with replacing(out) as scratch, scratch.open("wb") as stream:
        adjudication_sheet(annotators).write(stream, FileFormat(out.suffix.lower()[1:]))
    log.info("wrote %s; fill in its blank senses, and it is a key", out)


def _shared_ids(group: Sequence[Annotator]) -> list[InstanceId]:
    return [id for id in group[0].senses if all(id in other.senses for other in group[1:])]


def _measure(group: Sequence[Annotator], level: Callable[[str], str]) -> Record:
    ids = _shared_ids(group)
    spellings = {senses for annotator in group for senses in annotator.senses.values()}
    label_of = {senses: frozenset(map(level, senses.split(" "))) for senses in spellings}
    labels = [{str(id): label_of[senses] for id, senses in annotator.senses.items()} for annotator in group]
    if not ids:
        return {"instances": 0, "alpha": alpha(labels)}
    judgements = [[own[id] for own in labels] for id in ids]
    observed = measures.observed(judgements)
    items = [id.item(min(given[0])) for id, given in zip(ids, judgements, strict=True)]
    return {
        "instances": len(ids),
        "observed": observed,
        "overlap": measures.overlapping(judgements),
        "kappa": measures.kappa(observed, measures.expected(judgements)),
        "kappa_within_items": measures.kappa(observed, measures.expected_within(judgements, items)),
        "alpha": alpha(labels),
    }
