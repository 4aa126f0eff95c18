"""Mapping a function over tasks: in this process, on the machine's cores, or on a Dask cluster."""

import os
import pickle
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from itertools import chain, islice
from threading import Thread
from typing import Any

lazy import cloudpickle  # Unlike pickle, it takes an inventory whose class a script defined.
lazy import psutil
lazy from loky import (
    BrokenProcessPool,
    ProcessPoolExecutor,
    cpu_count,  # Unlike the standard library's, it heeds a container's quota.
)
lazy from threadpoolctl import threadpool_limits

from senseval.tasks.util.errors import SensevalError, SystemFailure, UsageError, log
from senseval.tasks.util.files import rarely_collect

ALL_CORES = -1
MOST_BY_DEFAULT = 4
"""Each process holds its own copy of the data, which for SemCor is most of a gigabyte."""
CONNECT_SECONDS = 10
_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "TQDM_DISABLE": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",  # loky would take the caches of a worker for a leak, and restart it.
}

_function_of_this_worker: Callable[[Any], Any]


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and jobs < 1 and jobs != ALL_CORES:
        raise UsageError(f"jobs is a number of cores, or -1 for all of them, not {jobs}")


def processes_for(jobs: int | None) -> int:
    if jobs is not None and jobs != ALL_CORES:
        return jobs

    return int(cpu_count() if jobs == ALL_CORES else min(cpu_count(), MOST_BY_DEFAULT))


def parallel_map[T, R](
    function: Callable[[T], R], tasks: Iterable[T], jobs: int | None, patience: float = 0
) -> Generator[R]:
    """The results, in order. Workers join in once this process has worked for `patience` seconds.

    `function` is pickled once for all tasks. Tasks that are not in a list are drawn only a few ahead.
    """
    remaining, deadline = iter(tasks), time.monotonic() + patience
    while time.monotonic() < deadline:
        if not (first := list(islice(remaining, 1))):
            return
        yield function(first[0])
    first = list(islice(remaining, 2))
    pool = _pool(function, processes - 1) if len(first) > 1 and (processes := processes_for(jobs)) > 1 else None
    if pool is None:
        yield from map(function, chain(first, remaining))
        return

    try:
        with threadpool_limits(1):
            ahead = len(tasks) if isinstance(tasks, list) else 3 * processes
            yield from _beside_pool(function, chain(first, remaining), pool, processes - 1, ahead)
    finally:
        pool.shutdown(kill_workers=True)


def _pool(function: Callable[[Any], object], workers: int) -> Any:
    try:
        arguments = cloudpickle.dumps(function, protocol=5), os.getpid()
        return ProcessPoolExecutor(workers, initializer=_adopt, initargs=arguments, env=_WORKER_ENVIRONMENT)
    except (pickle.PicklingError, TypeError, OSError, NotImplementedError) as error:
        log.warning("no other process could be started (%s), so one core does the work", error)
        return None


def _beside_pool[T, R](
    function: Callable[[T], R], tasks: Iterator[T], pool: Any, workers: int, ahead: int
) -> Iterator[R]:
    """A task is done here whenever each worker has one at hand and one waiting.

    Leaving it all to the pool makes `run semcor` a fifth slower, since this process has the data warm.
    """

    def oldest_result() -> R:
        task, future = started.popleft()
        try:
            return future.result()
        except BrokenProcessPool:
            log.warning("a worker process failed, so its work is done here")
            return function(task)

    started: deque[tuple[T, Future[R]]] = deque()
    allowance = workers  # At first each process gets one task, since there may be no more.
    for task in tasks:
        future = None
        if sum(not other.done() for _, other in started) < allowance:
            with suppress(BrokenProcessPool):
                future = pool.submit(_call, task)
        if future is None:
            future = Future()
            future.set_result(function(task))
            allowance = 2 * workers
        started.append((task, future))
        while started and (started[0][1].done() or len(started) > ahead):
            yield oldest_result()
    while started:
        yield oldest_result()


def _adopt(packed: bytes, parent: int) -> None:
    global _function_of_this_worker
    Thread(target=_end_with, args=(parent,), daemon=True).start()
    rarely_collect()
    _function_of_this_worker = pickle.loads(packed)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.getppid() == parent and psutil.pid_exists(parent):
        time.sleep(0.5)
    os._exit(1)


def _call(task: object) -> object:
    return _function_of_this_worker(task)


def cluster_map[T, R](function: Callable[[T], R], tasks: list[T], address: str) -> Generator[R | SystemFailure]:
    """The results, in order, from a Dask cluster."""
    try:
        from distributed import Client
    except ImportError:
        raise UsageError('--scheduler needs its extra: run `pip install ".[cluster]"` in the project') from None

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SensevalError(f"no Dask scheduler answers at {address} ({error})") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        if not client.nthreads():
            log.warning("the cluster has no workers yet; waiting for one")
        # As a task, not scattered data: the scheduler can then send it again when a worker is lost.
        packed = client.submit(bytes, cloudpickle.dumps(function, protocol=5), pure=False)
        for future in [client.submit(_call_packed, packed, task, pure=False) for task in tasks]:
            try:
                yield future.result()
            except Exception as error:  # Dask raises whatever the worker did, or its own kinds.
                yield SystemFailure(f"the cluster could not run it: {error!r}")


def _call_packed(packed: bytes, task: object) -> object:
    return pickle.loads(packed)(task)
