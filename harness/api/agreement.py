"""`senseval.agreement`: how far two or more annotators' keys agree."""

from collections.abc import Sequence
from itertools import combinations

from senseval.reports.tables import Field, Record, Table, amount, decimal, percent
from senseval.scorers import agreement as measures
from senseval.scorers.rule_choice import choose_rule
from senseval.scorers.rules import Rule
from senseval.scorers.scorer import Scorer
from senseval.tasks.keys.hierarchy import SenseMap
from senseval.tasks.keys.key_file import KeyFile, item_named_by
from senseval.tasks.util.errors import DataError, UsageError, counted
from senseval.tasks.util.files import StrPath


def agreement(keys: Sequence[StrPath], sensemap: StrPath | None = None, rule: Rule | None = None) -> Table:
    """Observed agreement and kappa for all the keys and for each pair; coarse too, given a sense map."""
    if isinstance(keys, str) or len(keys) < 2:
        raise UsageError("agreement needs two or more keys")
    files = [KeyFile.read(key) for key in keys]
    chosen = rule or [choose_rule(other, files[0]) for other in files[1:]][0]  # noqa: RUF015 - each is checked.
    labelled = [_labels(file, chosen) for file in files]
    levels = {"fine": str} | ({"coarse": SenseMap.read(sensemap).top} if sensemap else {})
    everyone = tuple(range(len(files)))
    records = []
    for granularity, level in levels.items():
        for group in [everyone, *(combinations(everyone, 2) if len(files) > 2 else ())]:
            ids = [id for id in labelled[group[0]] if all(id in labelled[member] for member in group[1:])]
            if not ids:
                examples = "; ".join(
                    f"{file.name} has {next(iter(own), '')!r}" for file, own in zip(files, labelled, strict=True)
                )
                raise DataError(f"the keys have no instance in common: {examples}")
            label_of = {
                senses: frozenset(map(level, senses.split(" ")))
                for member in group
                for senses in set(labelled[member].values())
            }
            judgements = [[label_of[labelled[member][id]] for member in group] for id in ids]
            names = "all" if len(group) > 2 else " & ".join(files[member].name for member in group)
            records.append({"keys": names, "granularity": granularity} | _measure(ids, judgements))
    notes = [
        "Kappa is Cohen's for two keys and Fleiss's for more. Within items, chance is a guess among one item's senses."
    ]
    if partial := len(set().union(*labelled)) - records[0]["instances"]:  # type: ignore[operator]
        notes.append(f"{counted(partial, 'instance')} not in every key, left out where missing.")
    fields = [Field("keys"), Field("granularity"), Field("instances", amount), Field("observed", percent)]
    fields += [
        Field("overlap", percent, "any sense shared"),
        Field("kappa", decimal),
        Field("kappa_within_items", decimal),
    ]
    return Table("", records, fields, notes)


def _labels(key: KeyFile, rule: Rule) -> dict[str, str]:
    """An annotator may leave an instance blank."""
    unified = rule == "unified"
    lines = key.text.split("\n")
    scorer = Scorer(
        KeyFile(key.name, "\n".join(line * (line.count(" ") > 1 - unified) for line in lines)),
        "unified" if unified else "scorer2",
    )
    return dict(zip(scorer.ids, scorer.gold, strict=True))


def _measure(ids: list[str], judgements: measures.Judgements) -> Record:
    observed = measures.observed(judgements)
    items = [item_named_by(id, min(labels[0])).name for id, labels in zip(ids, judgements, strict=True)]
    return {
        "instances": len(ids),
        "observed": observed,
        "overlap": measures.overlapping(judgements),
        "kappa": measures.kappa(observed, measures.expected(judgements)),
        "kappa_within_items": measures.kappa(observed, measures.expected_within(judgements, items)),
    }
