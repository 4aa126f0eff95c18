"""Sharing work among the cores. This process works too, so no time is lost while the others start."""

import os
import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any, Generic, TypeVar

from senseval.tasks.util.errors import SensevalError, UsageError, log
from senseval.tasks.util.files import rarely_collect

T = TypeVar("T")
R = TypeVar("R")

ALL_CORES = -1
MOST_BY_DEFAULT = 4
"""Each process holds its own copy of the data, which for SemCor is most of a gigabyte."""
_IDLE_SECONDS = 60
"""A worker that waits this long exits, so that none is left behind by a run that is killed."""
_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "TQDM_DISABLE": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",  # loky would take the caches of a worker for a leak, and restart it.
}

_work_of_this_worker: Callable[[Any], Any]


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and jobs < 1 and jobs != ALL_CORES:
        raise UsageError(f"jobs is a number of cores, or -1 for all of them, not {jobs}")


def processes_for(jobs: int | None) -> int:
    if jobs is not None and jobs != ALL_CORES:
        return jobs
    from loky import cpu_count  # Unlike the standard library's, it heeds a container's quota.

    return int(cpu_count() if jobs == ALL_CORES else min(cpu_count(), MOST_BY_DEFAULT))


def shared_out(
    work: Callable[[T], R], tasks: Iterable[T], jobs: int | None, patience: float = 0
) -> Iterator[tuple[int, R]]:
    """Each task's place and result, as they finish. Workers start once this process has worked `patience` seconds.

    `work` is pickled once for all tasks. Tasks that are not in a list are drawn only a few ahead, to bound the memory.
    """
    numbered, started = enumerate(tasks), time.monotonic()
    first = list(islice(numbered, 2))
    if len(first) < 2 or jobs == 1:
        yield from ((place, work(task)) for place, task in chain(first, numbered))
        return
    crew = _Crew(work)
    ahead = len(tasks) if isinstance(tasks, list) else 2 * processes_for(jobs)
    crew.offer(first)
    with crew.running:
        while crew.offer(islice(numbered, ahead - crew.unfinished)):
            if not crew.has_started and crew.unfinished > 1 and time.monotonic() - started >= patience:
                crew.start(min(processes_for(jobs), crew.unfinished) - 1)
            if finished := crew.next_finished():
                yield finished


def in_order(finished: Iterable[tuple[int, R]]) -> Iterator[R]:
    early: dict[int, R] = {}
    wanted = 0
    for place, result in finished:
        early[place] = result
        while wanted in early:
            yield early.pop(wanted)
            wanted += 1


class _Crew(Generic[T, R]):
    """This process and its workers take tasks from one queue. A thread for each worker hands them over."""

    def __init__(self, work: Callable[[T], R]) -> None:
        self._work = work
        self._waiting: SimpleQueue[tuple[int, T] | None] = SimpleQueue()
        self._finished: SimpleQueue[tuple[int, R] | None] = SimpleQueue()
        self._lock, self._is_over = Lock(), False
        self.running = ExitStack()
        self.unfinished, self.has_started = 0, False

    def offer(self, tasks: Iterable[tuple[int, T]]) -> bool:
        """Whether there is still work to do."""
        for task in tasks:
            self._waiting.put(task)
            self.unfinished += 1
        return self.unfinished > 0

    def next_finished(self) -> tuple[int, R] | None:
        """A worker's result; or else that of a task done here. None if a worker has handed its task back."""
        own = None
        if self._finished.empty():
            with suppress(Empty):
                own = self._waiting.get_nowait()
        finished = (own[0], self._work(own[1])) if own else self._finished.get()
        if finished:
            self.unfinished -= 1
        return finished

    def start(self, workers: int) -> None:
        self.has_started = True
        if not workers:
            return
        import cloudpickle  # Unlike pickle, it takes an inventory whose class a script defined.
        from loky import ProcessPoolExecutor
        from threadpoolctl import threadpool_limits

        try:
            packed = cloudpickle.dumps(self._work, protocol=5)
            options = {"initializer": _adopt, "initargs": (packed,), "env": _WORKER_ENVIRONMENT}
            executors = [ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, **options) for _ in range(workers)]
        except (pickle.PicklingError, TypeError, OSError, NotImplementedError) as error:
            log.warning("no other process could be started (%s), so one core does the work", error)
            return
        self.running.enter_context(threadpool_limits(1))
        self.running.callback(self._stop, executors)
        for executor in executors:
            Thread(target=self._serve, args=(executor,), daemon=True).start()

    def _serve(self, executor: Any) -> None:
        task = None
        try:
            self._in_worker(executor, os.getpid)  # No task is promised to a worker until it is ready.
            while task := self._waiting.get():
                self._finished.put((task[0], self._in_worker(executor, _perform, task[1])))
        except Exception as error:  # Whatever it was, this process meets it again or does the task.
            if not self._is_over and not isinstance(error, SensevalError):
                log.warning("a worker process failed (%s), so the others do its work", type(error).__name__)
            if task:
                self._waiting.put(task)
                self._finished.put(None)

    def _in_worker(self, executor: Any, function: Callable[..., Any], *arguments: object) -> Any:
        with self._lock:  # A worker must not start while the others are being stopped.
            future = executor.submit(function, *arguments)
        return future.result()

    def _stop(self, executors: list[Any]) -> None:
        with self._lock:
            self._is_over = True
            for executor in executors:
                executor.shutdown(kill_workers=True)
                self._waiting.put(None)


def _adopt(packed: bytes) -> None:
    global _work_of_this_worker
    rarely_collect()
    _work_of_this_worker = pickle.loads(packed)


def _perform(task: object) -> object:
    return _work_of_this_worker(task)
