"""Rows for a task's published systems: their archived answers, and the figures of those that left none."""

from dataclasses import replace

from senseval.benchmark import Benchmark
from senseval.runs.assembly import counted_on, empty_board
from senseval.runs.board import Board, Entry, Reported, Source
from senseval.tasks.definition import File, for_file, locate
from senseval.tasks.evaluation import SplitKind
from senseval.tasks.keys.collected import read_collected
from senseval.tasks.keys.joining import in_format_of, with_ids_of
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.reading import read_answers
from senseval.tasks.published import Published
from senseval.tasks.util.errors import UsageError


def published_board(benchmark: Benchmark) -> Board:
    """The benchmark's board, with the published systems on it."""
    task, board = benchmark.task, empty_board(benchmark)
    if not task.published:
        raise UsageError(f"there are no published answers for {task.name}")
    if board.scheme.kind is not SplitKind.OFFICIAL:
        raise UsageError(f"there are no published answers for {task.name} under --folds")
    entries, reported = [], []
    for system in task.published:
        source = Source(system.provenance, system.year, system.reference)
        official = system.official.get(board.criteria.granularity)
        if system.file:
            answers = _answers(system, system.file, benchmark)
            entry = Entry(system.name, answers, system.kind, published=True, from_file=True)
            entries.append(counted_on(benchmark, replace(entry, source=source, official=official)))
        elif official and not board.scheme.limit:
            reported.append(Reported(system.name, official, source, system.kind))
    return replace(board, entries=entries, reported=reported)


def _answers(system: Published, file: File, benchmark: Benchmark) -> KeyFile:
    key = benchmark.whole.scorer.key
    if system.system_id:
        lines = read_collected(locate(file), system.system_id)
    else:
        lines = read_answers(locate(file), for_file(file, benchmark.settings))
    answers = lines.parse(key.format).within(benchmark.task.id_prefix)
    if system.ranked:
        answers = answers.first_senses()
    return answers if answers.format is key.format else in_format_of(key, with_ids_of(key, answers))
