"""Where jobs of work run: here, on several cores through joblib, or on a Dask cluster."""

import os
import pickle
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from senseval.execution import checkpoints
from senseval.execution.worker import Job, JobResult, perform
from senseval.systems.external.processes import termination_as_interrupt
from senseval.systems.recipe import Origin
from senseval.tasks.splits import Split
from senseval.tasks.util.errors import SensevalError, SystemFailure, UsageError, counted, log

Work = tuple[Job, Split]
_WORTH_WORKERS_SECONDS = 3.0
_LARGE_SPLIT = 100_000
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Scheduler:
    jobs: int = 1
    address: str | None = None

    def __post_init__(self) -> None:
        if self.jobs == 0 or self.jobs < -1:
            raise UsageError(f"jobs is a number of cores, or -1 for all of them, not {self.jobs}")

    def complete(self, work: list[Work]) -> list[JobResult]:
        results: dict[int, JobResult] = {
            place: done for place, (job, _) in enumerate(work) if (done := checkpoints.restore(job))
        }
        if results:
            log.warning("resuming an interrupted run: %s already done", counted(len(results), "job"))
        waiting = {place: pair for place, pair in enumerate(work) if place not in results}
        finished: Iterable[tuple[int, JobResult]] = (
            self._on_cluster(waiting) if self.address else self._locally(waiting)
        )
        if sys.stderr.isatty():
            from tqdm import tqdm

            finished = tqdm(finished, "running", len(waiting), leave=False, unit=" systems", delay=1)
        with termination_as_interrupt():
            for place, result in finished:
                checkpoints.keep(work[place][0], result)
                results[place] = result
        return [results[place] for place in range(len(work))]

    def _locally(self, waiting: dict[int, Work]) -> Iterator[tuple[int, JobResult]]:
        """Workers take a second or so to start, so they are called only once the work has proved long."""
        left, started = dict(waiting), time.monotonic()
        while left:
            place = next(iter(left))
            job, split = left[place]
            done = len(waiting) - len(left)
            expected = (time.monotonic() - started) / max(done, 1) * len(left)
            looks_long = len(split.labelled) > _LARGE_SPLIT or job.recipe.origin in (Origin.PLUG_IN, Origin.COMMAND)
            if self.jobs != 1 and len(left) > 1 and (looks_long or (done > 1 and expected > _WORTH_WORKERS_SECONDS)):
                yield from self._in_parallel(left)
                return
            yield place, perform(*left.pop(place))

    def _in_parallel(self, waiting: dict[int, Work]) -> Iterator[tuple[int, JobResult]]:
        from joblib import Parallel, delayed

        # A user's object may not survive the trip to a worker, and it expects to be trained in place.
        here = [place for place, (job, _) in waiting.items() if Origin.OBJECT in job.recipe.origins]
        packed = _pack_splits(waiting)
        calls = [
            delayed(_perform_packed)(place, job, packed[id(split)], _surroundings())
            for place, (job, split) in reversed(waiting.items())
            if place not in here
        ]
        finished = Parallel(self.jobs, return_as="generator_unordered", batch_size=1)(calls)
        yield from ((place, perform(*waiting[place])) for place in here)
        yield from finished

    def _on_cluster(self, waiting: dict[int, Work]) -> Iterator[tuple[int, JobResult]]:
        try:
            from distributed import Client, as_completed
        except ImportError:
            raise UsageError('--scheduler needs its extra: run `pip install ".[cluster]"` in the project') from None
        try:
            client = Client(self.address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SensevalError(f"no Dask scheduler answers at {self.address} ({error})") from None
        with client, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            if not client.nthreads():
                log.warning("the cluster has no workers yet; waiting for one")
            # As tasks, not scattered data: the scheduler can then send a split again when a worker is lost.
            packed = {key: client.submit(bytes, data, pure=False) for key, data in _pack_splits(waiting).items()}
            futures = {
                client.submit(_perform_packed, place, job, packed[id(split)], None, pure=False): place
                for place, (job, split) in waiting.items()
            }
            for future in as_completed(futures, loop=client.loop):
                try:
                    yield future.result()
                except Exception as error:  # Dask raises whatever the worker did, or its own kinds.
                    yield futures[future], SystemFailure(f"the cluster could not run it: {error!r}")


def _pack_splits(waiting: dict[int, Work]) -> dict[int, bytes]:
    """Each split pickled once, by its id, however many jobs share it."""
    import cloudpickle  # Unlike pickle, it takes an inventory whose class a script defined.

    splits = {id(split): split for _, split in waiting.values()}
    return {key: cloudpickle.dumps(Split(split.labelled, split.instances), protocol=5) for key, split in splits.items()}


def _surroundings() -> tuple[str, dict[str, str]]:
    return str(Path.cwd()), dict(os.environ)


def _perform_packed(
    place: int, job: Job, packed: bytes, surroundings: tuple[str, dict[str, str]] | None
) -> tuple[int, JobResult]:
    if surroundings:  # joblib reuses its workers, which may date from another folder or cache.
        os.chdir(surroundings[0])
        os.environ.update({name: value for name, value in surroundings[1].items() if name.startswith("SENSEVAL_")})
    return place, perform(job, pickle.loads(packed))
