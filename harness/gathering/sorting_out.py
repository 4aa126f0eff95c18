"""Which of several tasks each answer file is for. Many tasks use the same ids, so scoring alone does not tell."""

from senseval.gathering.answer_file import AnswerFile
from senseval.gathering.boards import Gathering
from senseval.runs.board import Failure

_NEARLY_ALL = 0.99


def sort_out(files: list[AnswerFile], gatherings: list[Gathering]) -> list[Failure]:
    """Leave each file with the tasks that it answers, and return the failures of those that answer none.

    A file is for the task whose ids are most like its own. It also serves any task of which it answers nearly
    every instance, unless another file with its name is for that task.
    """
    likeness = {file: [_likeness(file, gathering) for gathering in gatherings] for file in files}
    failures = [_failure(file, gatherings) for file in files if not any(likeness[file])]
    for place, gathering in enumerate(gatherings):
        scored, key_ids = gathering.files.scored, set(gathering.venue.board.scorer.ids)
        meant = {file for file in scored if likeness[file][place] == max(likeness[file])}
        taken = {file.name for file in meant}
        for file in set(scored) - meant:
            if file.name in taken or len(key_ids.intersection(scored[file].answers.ids)) < _NEARLY_ALL * len(key_ids):
                del scored[file]
    return failures


def _likeness(file: AnswerFile, gathering: Gathering) -> float:
    if file not in gathering.files.scored:
        return 0.0
    own, of_key = set(gathering.files.scored[file].answers.ids), set(gathering.venue.board.scorer.ids)
    return len(own & of_key) / len(own | of_key)


def _failure(file: AnswerFile, gatherings: list[Gathering]) -> Failure:
    causes = [one.files.failed[file] for one in gatherings if file in one.files.failed]
    if len(causes) == 1:
        return causes[0]
    cause = f"it answers none of the tasks; for {causes[0].task}: {causes[0].cause}"
    return Failure("all tasks", file.name, cause)
