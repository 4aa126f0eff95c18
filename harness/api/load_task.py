"""`senseval.load_task`: a task's instances, glosses and scorer, to build a system on."""

from collections.abc import Mapping, Sequence

from senseval.api.arguments import TaskLike, choose_tasks, task_or_corpus
from senseval.benchmark import Benchmark, require_columns
from senseval.tasks.definition import Data, File
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.loading import load
from senseval.tasks.util.errors import UsageError


def load_task(
    task: TaskLike | Data | None = None,
    *,
    train: Data | None = None,
    train_key: File | Sequence[File] | None = None,
    test: Data | None = None,
    key: File | None = None,
    sensemap: File | None = None,
    dictionary: File | None = None,
    inventory: str | Inventory | None = None,
    language: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    blind: bool = False,
    rule: str | None = None,
    granularity: str | None = None,
    seed: int = 0,
    folds: int | None = None,
    limit: int | None = None,
) -> Benchmark:
    """The benchmark that `run` would use with these options."""
    task, train = task_or_corpus(task, train)
    if task is None and train is None and test is None:
        raise UsageError("name a task, or give its data with train= and test=")
    (chosen,) = choose_tasks(
        task,
        train=train,
        train_key=train_key,
        test=test,
        key=key,
        sensemap=sensemap,
        dictionary=dictionary,
        inventory=inventory,
        language=language,
        encoding=encoding,
        columns=columns,
        blind=blind or None,
        rule=rule,
    )
    if not chosen.has_text:
        return Benchmark.of_key(chosen, granularity)
    benchmark = Benchmark.of(Evaluation.of(load(chosen), seed, folds).limited(limit, seed), granularity)
    require_columns([benchmark])
    return benchmark
