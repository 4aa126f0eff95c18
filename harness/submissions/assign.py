"""Which of several tasks each answer file is for. Many tasks use the same ids, so that is never a guess."""

from typing import NamedTuple

from senseval.answer_file import AnswerFile
from senseval.benchmark import Accepted, Benchmark, require_columns
from senseval.runs.board import Failure
from senseval.tasks.catalogue.lookup import is_catalogued
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.util.errors import DataError, one_of

_NEARLY_ALL = 0.99

Fits = dict[Benchmark, Accepted]


class Assignment(NamedTuple):
    accepted: dict[Benchmark, dict[AnswerFile, Accepted]]
    failures: dict[AnswerFile, Failure]


def assign_to_tasks(files: list[AnswerFile], benchmarks: list[Benchmark]) -> Assignment:
    """Each file goes to the one task that it fits, and to the parts and versions of that task that it answers too.

    A file that is refused is listed as failed, and the others keep their rows.
    """
    require_columns(benchmarks, files)
    assignment = Assignment({benchmark: {} for benchmark in benchmarks}, {})
    also: list[tuple[Benchmark, AnswerFile, Accepted]] = []
    ids: dict[InstanceId, InstanceId] = {}
    for file in files:
        if file.task:
            one_of("task of an answer file", file.task, [benchmark.task.name for benchmark in benchmarks])
        tried = [one for one in benchmarks if file.task in ("", one.task.name)]
        fits = _fits(file, tried)
        meant = fits if isinstance(fits, Failure) else _meant(file, fits)
        if isinstance(meant, Failure):
            assignment.failures[file] = meant
            continue
        assert not isinstance(fits, Failure)
        for benchmark, accepted in fits.items():
            accepted.score.answers.share_strings(ids)
            if benchmark in meant:
                assignment.accepted[benchmark][file] = accepted
            elif _are_related(benchmark, meant[0]) and (accepted.part or _share_answered(accepted) >= _NEARLY_ALL):
                also.append((benchmark, file, accepted))
    taken = {(benchmark, file.name) for benchmark, own in assignment.accepted.items() for file in own}
    for benchmark, file, accepted in also:
        if accepted.part or (benchmark, file.name) not in taken:
            assignment.accepted[benchmark][file] = accepted
    _require_all_parts(assignment)
    return assignment


def _fits(file: AnswerFile, benchmarks: list[Benchmark]) -> Fits | Failure:
    fits, failures = {}, []
    for benchmark in benchmarks:
        try:
            fits[benchmark] = benchmark.accept(file)
        except DataError as error:
            failures.append(Failure(benchmark.task.name, file.name, str(error)))
    if fits:
        return fits
    first = failures[0]
    if len(failures) == 1:
        return first
    return Failure("all tasks", file.name, f"it answers none of the tasks; for {first.task}: {first.cause}")


def _meant(file: AnswerFile, fits: Fits) -> list[Benchmark] | Failure:
    """The tasks with just the file's ids, or else all that accept it. They must all be of one test set."""
    exact = [one for one, accepted in fits.items() if not accepted.score.unknown and _share_answered(accepted) == 1]
    first, *others = exact or fits
    if rival := next((other for other in others if not _are_related(first, other)), None):
        cause = f"it fits both {first.task.name} and {rival.task.name}"
        return Failure("all tasks", file.name, f"{cause}; say which it answers, as in '{file.path}(task=NAME)'")
    likeness = {one: _likeness(fits[one]) for one in (first, *others)}
    return [one for one, own in likeness.items() if own == max(likeness.values())]


def _share_answered(accepted: Accepted) -> float:
    """The share of the key's instances that have a line, be it blank."""
    ids = set(accepted.score.ids)
    return len(ids.intersection(accepted.score.answers.ids)) / len(ids)


def _likeness(accepted: Accepted) -> float:
    own, of_key = set(accepted.score.answers.ids), set(accepted.score.ids)
    return len(own & of_key) / len(own | of_key)


def _are_related(first: Benchmark, second: Benchmark) -> bool:
    """Whether one is a part or a version of the other, as far as they share instances."""
    if is_catalogued(first.task) and is_catalogued(second.task):
        return first.task.language == second.task.language
    one, other = (
        {id.name: set(gold.split(" ")) for id, gold in zip(scorer.ids, scorer.gold, strict=True)}
        for scorer in (first.whole.validator.scorer, second.whole.validator.scorer)
    )
    for prefix in {"", first.task.id_prefix}:
        if shared := [name for name in one if prefix + name in other]:
            return sum(one[name] == other[prefix + name] for name in shared) >= _NEARLY_ALL * len(shared)
    return bool(second.task.id_prefix and not first.task.id_prefix) and _are_related(second, first)


def _require_all_parts(assignment: Assignment) -> None:
    """With a part missing, the score of the whole would be that of another system."""
    for benchmark, own in assignment.accepted.items():
        parts = {file: accepted.part for file, accepted in own.items() if accepted.part}
        for file, part in parts.items():
            given = [other for sibling, other in parts.items() if sibling.name == file.name]
            missing = [name for name in benchmark.task.source_names if given.count(name) < max(map(given.count, given))]
            if not missing:
                continue
            del own[file]
            if not any(file in others for others in assignment.accepted.values()):
                cause = f"{file.path} answers only the part {part}, and no file with its label answers {missing[0]}"
                advice = "give a file for each part, all with one label, as in 'FILE(label=Ours)'"
                assignment.failures[file] = Failure(benchmark.task.name, file.name, f"{cause}; {advice}")
