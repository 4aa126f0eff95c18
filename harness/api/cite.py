"""`senseval.cite`: BibTeX for tasks' data and their published systems."""

from collections.abc import Sequence

from senseval.api.arguments import TaskLike, each_task, listed
from senseval.reports.cells import plain
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.catalogue.references import reference, references
from senseval.tasks.definition import Task
from senseval.tasks.downloads.nltk_corpora import SEMCOR, NltkFiles
from senseval.tasks.util.errors import UsageError

_CSI, _SEMCOR = "lacerra2020csi", "miller1993concordance"


def cite(tasks: TaskLike | Sequence[TaskLike]) -> str:
    """Each work once, under a comment that says what it is cited for. `csi` names the Coarse Sense Inventory."""
    if not listed(tasks):
        raise UsageError("name the tasks to cite")
    uses: dict[str, list[str]] = {}
    comments = []
    for given in each_task(tasks):
        task = Task(name="csi", references=[_CSI]) if given == "csi" else find_task(given)
        for key, use in _uses(task):
            uses.setdefault(key, []).append(use)
        if not task.references:
            comments.append(_comment(f"{task.name} names no reference. Its credit: {task.credit or 'none'}"))
    entries = [f"{_comment('; '.join(dict.fromkeys(own)))}\n{reference(key).bibtex}" for key, own in uses.items()]
    return "\n\n".join(comments + entries) + "\n"


def _uses(task: Task) -> list[tuple[str, str]]:
    uses = [(key, task.name) for key in task.references]
    if isinstance(task.train, NltkFiles) and task.train == SEMCOR:
        uses.append((_SEMCOR, "SemCor"))
    return uses + [(entry.reference, entry.name) for entry in task.published if entry.reference in references()]


def _comment(text: str) -> str:
    return "% " + plain(text).replace("@", " at ")  # BibTeX starts an entry at any @, even after a %.
