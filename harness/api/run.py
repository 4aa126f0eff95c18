"""`senseval.run`: systems on tasks, from files to a result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from senseval.answer_file import AnswerFile, is_in_memory, names_a_file
from senseval.api.arguments import TaskLike, choose_tasks, each_task, listed
from senseval.benchmark import Benchmark
from senseval.execution.entries import run_systems
from senseval.execution.jobs import Scheduler
from senseval.execution.needs import runnable
from senseval.result import Result
from senseval.runs.assembly import empty_board, with_entries
from senseval.runs.board import Entry
from senseval.runs.command import command_of
from senseval.runs.output_folders import check_usable
from senseval.scorers.statistics.comparison import Unit
from senseval.submissions.assign import assign_to_tasks
from senseval.submissions.files import entries_of_files
from senseval.submissions.published import published_board
from senseval.systems.options import COMMON_OPTIONS
from senseval.systems.recipe import Configured, Recipe
from senseval.systems.registry import BUILT_IN, DEFAULT_SYSTEMS
from senseval.tasks.definition import Data, File, Task
from senseval.tasks.evaluation import Evaluation, SplitKind
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.loading import LoadedTask, load, load_for_testing
from senseval.tasks.util.errors import UsageError, one_of
from senseval.tasks.util.files import StrPath

_LONGEST_PATH = 250


def system(given: object, **options: object) -> Configured:
    """A system object with the options that specs take: `system(MySystem(), precision=0.85, backoff="mfs")`."""
    for option in options:
        one_of("option", option, COMMON_OPTIONS)
    if isinstance(given, str):
        raise UsageError(f"a spec takes its options in the string, as in '{given}(backoff=mfs)'")
    return Configured(given, options)


def run(
    tasks: TaskLike | Sequence[TaskLike] | Data | None = None,
    systems: object = None,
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
    seeds: int = 1,
    folds: int | None = None,
    limit: int | None = None,
    published: bool = False,
    unit: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: StrPath | None = None,
    report: bool = True,
) -> Result:
    """Evaluate systems (specs, objects or answer files) on tasks (names, TOML files, `Task`s or a frame).

    Files given by keyword make a task, or replace those of the named tasks. With `out`, a run folder is
    written. A system or answer file that fails is listed in `result.failures`, and the others' results are kept.
    """
    command = command_of(run, locals())
    chosen = choose_tasks(
        each_task(tasks),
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
    resampled = None if unit is None else one_of("unit", unit, list(Unit))
    if seeds < 1:
        raise UsageError("seeds must be above 0")
    if published and not any(task.published for task in chosen):
        raise UsageError(f"there are no published answers for {chosen[0].name}")
    if out is not None:
        check_usable(Path(out))
    given = listed(DEFAULT_SYSTEMS if systems is None else systems)
    answer_files = [AnswerFile.of(one) for one in given if _is_answer_file(one)]
    recipes = [Recipe.of(one) for one in given if not _is_answer_file(one)]
    where = Scheduler(jobs, scheduler, timeout, in_place=True)
    # Every task is loaded and checked before any system runs, so that a mistake shows at once.
    only_compares = not recipes or (published and systems is None)
    has_page = out is not None and report  # It has slices by the training data.
    needs_training = has_page or folds is not None or any(recipe.uses_training for recipe in recipes)
    loader = load if needs_training else load_for_testing
    loaded_tasks = [None if only_compares and not task.has_text else loader(task) for task in chosen]
    plans = [runnable(recipes, loaded, leave_out=systems is None) if loaded else [] for loaded in loaded_tasks]
    by_seed = [
        _benchmarks(loaded, range(seed, seed + seeds), folds, limit, granularity)
        if loaded
        else [_of_key(task, limit, granularity, answer_files)]
        for task, loaded in zip(chosen, loaded_tasks, strict=True)
    ]
    assignment = assign_to_tasks(answer_files, [benchmarks[0] for benchmarks in by_seed])
    boards, failures = [], list(assignment.failures.values())
    for task, benchmarks, plan in zip(chosen, by_seed, plans, strict=True):
        first = benchmarks[0]
        board = replace(published_board(first) if published and task.published else empty_board(first), unit=resampled)
        if not (plan or answer_files or board.entries):
            raise UsageError(_why_nothing_runs(task))
        boards.append(board)
    for place, (entries, failed) in enumerate(run_systems(list(zip(plans, by_seed, strict=True)), where)):
        first = by_seed[place][0]
        from_files = entries_of_files(assignment.accepted[first], first)
        boards[place] = with_entries(boards[place], _with_spread(entries, by_seed[place]) + from_files)
        failures += failed
    result = Result(boards, failures, command=command)
    result.log_notes()
    if out is not None:
        result.save(out, report=report)
    return result


def _is_answer_file(given: object) -> bool:
    if not isinstance(given, str):
        return isinstance(given, Path) or is_in_memory(given)
    name = given.partition("(")[0].strip()
    if len(given) > _LONGEST_PATH or given in BUILT_IN or given.endswith(".py"):
        return False
    return Path(given).is_file() or (name not in BUILT_IN and not name.endswith(".py") and names_a_file(given))


def _why_nothing_runs(task: Task) -> str:
    cause = f"no system can run on {task.name}, which has neither training data nor a dictionary"
    advice = "Supply one with --train FILE or --dictionary FILE"
    return f"{cause}. {advice}" + (", or see its entries with --published" if task.published else "")


def _benchmarks(
    loaded: LoadedTask, seeds: range, folds: int | None, limit: int | None, granularity: str | None
) -> list[Benchmark]:
    # All seeds share one sample, so that their spread is the system's and not the sample's.
    first, *others = (Evaluation.of(loaded, seed, folds).limited(limit, seeds[0]) for seed in seeds)
    benchmark = Benchmark.of(first, granularity)
    return [benchmark, *(replace(benchmark, evaluation=other, key=other.key) for other in others)]


def _of_key(task: Task, limit: int | None, granularity: str | None, files: list[AnswerFile]) -> Benchmark:
    if limit is not None:
        raise UsageError(f"--limit samples a task's text, and {task.name} has none")
    return Benchmark.of_key(task, granularity, files)


def _with_spread(by_seed: list[list[Entry]], benchmarks: list[Benchmark]) -> list[Entry]:
    """The first seed's entries, each with its answers under the others; or its totals, if they held out other data."""
    evaluation = benchmarks[0].evaluation
    if len(by_seed) == 1 or evaluation is None or evaluation.key is None:
        return by_seed[0]
    entries = []
    for repeats in zip(*by_seed, strict=True):
        if evaluation.scheme.kind is SplitKind.HELD_OUT:
            totals = [one.scorer.score(entry.answers).totals for one, entry in zip(benchmarks, repeats, strict=True)]
            entries.append(replace(repeats[0], other_splits=totals[1:]))
        else:
            entries.append(replace(repeats[0], other_seeds=[entry.answers for entry in repeats[1:]]))
    return entries
