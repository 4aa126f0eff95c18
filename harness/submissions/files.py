"""Entries from answer files that a benchmark has accepted."""

from dataclasses import replace

from senseval.answer_file import AnswerFile
from senseval.benchmark import Accepted, Benchmark
from senseval.runs.assembly import counted_on
from senseval.runs.board import Entry
from senseval.tasks.keys.joining import in_format_of
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.files import sha256


def entries_of_files(accepted: dict[AnswerFile, Accepted], benchmark: Benchmark) -> list[Entry]:
    """Files with one label are one system: its parts if they answer different instances, and otherwise its seeds."""
    groups: dict[str | AnswerFile, list[AnswerFile]] = {}
    for file in accepted:
        groups.setdefault(file.label or file, []).append(file)
    key, entries = benchmark.whole.validator.scorer.key, []
    for files in groups.values():
        first, *others = _seeds([in_format_of(key, accepted[file].score.answers) for file in files])
        entry = Entry(
            files[0].name,
            first,
            files[0].kind,
            from_file=True,
            other_seeds=others,
            has_public_name=bool(files[0].label),
        )
        entry = counted_on(benchmark, entry, accepted[files[0]].invalid if len(files) == 1 else None)
        notes = dict.fromkeys(note for file in files for note in accepted[file].notes)
        entries.append(replace(entry, notes=[*notes, *entry.notes]))
    return entries


def _seeds(files: list[KeyFile]) -> list[KeyFile]:
    seeds: list[KeyFile] = []
    for file in files:
        place = next((place for place, seed in enumerate(seeds) if set(seed.ids).isdisjoint(file.ids)), None)
        if place is None:
            seeds.append(file)
        else:
            seeds[place] = seeds[place].followed_by(file)
    return seeds


def notes_on_twins(accepted: dict[AnswerFile, Accepted]) -> list[str]:
    """Files that give the same answers, whatever their format and order."""
    twins: dict[str, list[str]] = {}
    for file, own in accepted.items() if len(accepted) > 1 else ():
        answers = own.score.answers
        in_order = {senses: " ".join(sorted(set(senses.split(" ")))) for senses in set(answers.senses)}
        lines = {f"{id} {in_order[senses]}" for id, senses in zip(answers.ids, answers.senses, strict=True) if senses}
        twins.setdefault(sha256("\n".join(sorted(lines))), []).append(file.place or str(file.path))
    return [f"these files have identical answers: {', '.join(names)}" for names in twins.values() if len(names) > 1]
