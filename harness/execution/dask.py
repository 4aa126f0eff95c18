"""Running jobs on a Dask cluster."""

import pickle
import warnings
from collections.abc import Iterator

from senseval.execution.worker import Job, JobResult, Work, perform
from senseval.tasks.splits import Split
from senseval.tasks.util.errors import SensevalError, SystemFailure, UsageError, log

_CONNECT_SECONDS = 10


def on_cluster(address: str, waiting: dict[int, Work]) -> Iterator[tuple[int, JobResult]]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise UsageError('--scheduler needs its extra: run `pip install ".[cluster]"` in the project') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SensevalError(f"no Dask scheduler answers at {address} ({error})") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        if not client.nthreads():
            log.warning("the cluster has no workers yet; waiting for one")
        # As tasks, not scattered data: the scheduler can then send a split again when a worker is lost.
        packed = {key: client.submit(bytes, data, pure=False) for key, data in _pack_splits(waiting).items()}
        futures = {
            client.submit(_perform_packed, job, packed[id(split)], pure=False): place
            for place, (job, split) in waiting.items()
        }
        for future in as_completed(futures, loop=client.loop):
            try:
                yield futures[future], future.result()
            except Exception as error:  # Dask raises whatever the worker did, or its own kinds.
                yield futures[future], SystemFailure(f"the cluster could not run it: {error!r}")


def _pack_splits(waiting: dict[int, Work]) -> dict[int, bytes]:
    """Each split pickled once, by its id, however many jobs share it."""
    import cloudpickle  # Unlike pickle, it takes an inventory whose class a script defined.

    splits = {id(split): split for _, split in waiting.values()}
    return {key: cloudpickle.dumps(Split(split.labelled, split.instances), protocol=5) for key, split in splits.items()}


def _perform_packed(job: Job, packed: bytes) -> JobResult:
    return perform(job, pickle.loads(packed))
