"""`senseval.run`: systems on tasks, from files to a result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from senseval.api.arguments import TaskLike, choose_tasks, each_task, listed
from senseval.execution.runner import Runner, runnable
from senseval.execution.scheduler import Scheduler
from senseval.gathering.answer_file import AnswerFile, names_a_file
from senseval.gathering.archive import published_board
from senseval.gathering.entries import AnswerFiles
from senseval.gathering.venue import Venue
from senseval.result import Result
from senseval.runs.assembly import with_entries
from senseval.runs.board import Entry
from senseval.runs.command import command_of
from senseval.runs.output_folders import check_usable
from senseval.scorers.criteria import Criteria
from senseval.scorers.scorer import Scorer
from senseval.scorers.statistics.comparison import Unit
from senseval.systems.options import COMMON_OPTIONS
from senseval.systems.recipe import Configured, Origin, Recipe
from senseval.systems.registry import BUILT_IN, DEFAULT_SYSTEMS
from senseval.tasks.definition import Data, File, Task
from senseval.tasks.evaluation import Evaluation, SplitKind
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.loading import load, load_for_testing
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
    tasks: "TaskLike | Sequence[TaskLike] | Data | None" = None,
    systems: object = None,
    *,
    train: "Data | None" = None,
    train_key: File | None = None,
    test: "Data | None" = None,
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
    if seeds < 1 or (timeout is not None and timeout <= 0):
        raise UsageError("seeds and timeout must be above 0")
    if published and not any(task.published for task in chosen):
        raise UsageError(f"there are no published answers for {chosen[0].name}")
    if out is not None:
        check_usable(Path(out))
    given = listed(DEFAULT_SYSTEMS if systems is None else systems)
    answer_files = [AnswerFile.of(one) for one in given if _is_answer_file(one)]
    recipes = [Recipe.of(one) for one in given if not _is_answer_file(one)]
    runner = Runner(Scheduler(jobs, scheduler), timeout, single_task=len(chosen) == 1)
    # Every task is loaded and checked before any system runs, so that a mistake shows at once.
    only_compares = not recipes or (published and systems is None)
    has_page = out is not None and report  # It has slices by the training data.
    needs_training = has_page or folds is not None or any(recipe.uses_training for recipe in recipes)
    loader = load if needs_training else load_for_testing
    loaded_tasks = [None if only_compares and not task.has_text else loader(task) for task in chosen]
    plans = [runnable(recipes, loaded, leave_out=systems is None) if loaded else [] for loaded in loaded_tasks]
    boards = []
    for task, loaded, plan in zip(chosen, loaded_tasks, plans, strict=True):
        if limit is not None and not loaded:
            raise UsageError(f"--limit samples a task's text, and {task.name} has none")
        # All seeds share one sample, so that their spread is the system's and not the sample's.
        evaluations = [
            Evaluation.of(loaded, seed + step, folds).limited(limit, seed) for step in range(seeds) if loaded
        ]
        venue = Venue.of(evaluations[0], granularity) if loaded else Venue.of_key(task, granularity)
        files = AnswerFiles(answer_files, venue)
        runner.failures += files.failures
        task.read_settings.require_columns(venue.header + files.header)
        board = replace(published_board(venue) if published and task.published else venue.board, unit=resampled)
        if not (plan or answer_files or board.entries):
            raise UsageError(_why_nothing_runs(task))
        entries = _entries_of_systems(plan, evaluations, board.criteria, runner) if plan else []
        boards.append(with_entries(board, entries + files.entries))
    result = Result(boards, runner.failures, command=command)
    result.log_notes()
    if out is not None:
        result.save(out, report=report)
    runner.finish()
    return result


def _is_answer_file(given: object) -> bool:
    if not isinstance(given, str):
        return isinstance(given, Path)
    name = given.partition("(")[0].strip()
    if len(given) > _LONGEST_PATH or given in BUILT_IN or given.endswith(".py"):
        return False
    return Path(given).is_file() or (name not in BUILT_IN and not name.endswith(".py") and names_a_file(given))


def _why_nothing_runs(task: Task) -> str:
    cause = f"no system can run on {task.name}, which has neither training data nor a dictionary"
    advice = "Supply one with --train FILE or --dictionary FILE"
    return f"{cause}. {advice}" + (", or see its entries with --published" if task.published else "")


def _entries_of_systems(
    plan: list[Recipe], evaluations: list[Evaluation], criteria: Criteria, runner: Runner
) -> list[Entry]:
    # With no training data, a user's own system may know senses that we do not.
    if len(evaluations[0].loaded.examples) or any(Origin.BUILT_IN in recipe.origins for recipe in plan):
        evaluations[0].require_reachable_gold()
    return _with_spread(runner.entries(evaluations, plan, criteria), evaluations, criteria)


def _with_spread(by_seed: list[list[Entry]], evaluations: list[Evaluation], criteria: Criteria) -> list[Entry]:
    """The first seed's entries, each with its F1 under every seed."""
    if len(by_seed) == 1 or evaluations[0].key is None:
        return by_seed[0]
    scorers = [Scorer(evaluation.key, criteria) for evaluation in evaluations if evaluation.key]
    entries = []
    for repeats in zip(*by_seed, strict=True):
        f1 = [scorer.score(entry.answers).f1 for scorer, entry in zip(scorers, repeats, strict=True)]
        others = [entry.answers for entry in repeats[1:]] if evaluations[0].scheme.kind is SplitKind.OFFICIAL else []
        entries.append(replace(repeats[0], repeated_f1=f1, other_seeds=others))
    return entries
