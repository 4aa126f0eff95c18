"""Encoding several batches at once on a CPU. A batch on each core is quicker than all cores on one batch."""

import copy
import threading
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor

lazy import torch

from senseval.systems.transformer.network import Network, Span
from senseval.tasks.util.arrays import Floats

TextBatch = tuple[list[str], list[list[Span]]]
"""Texts, and the spans of each."""

_FEWEST_BATCHES_A_THREAD = 4


def encoded(network: Network, batches: list[TextBatch]) -> Generator[Floats]:
    """Each batch's vectors, in order."""
    threads = torch.get_num_threads()
    if network.model.device.type != "cpu" or threads == 1 or len(batches) < _FEWEST_BATCHES_A_THREAD * threads:
        yield from (network.encode(*batch) for batch in batches)
        return
    own = threading.local()

    def start_thread() -> None:
        torch.set_num_threads(1)
        own.network = _twin(network)

    pool = ThreadPoolExecutor(threads, initializer=start_thread)
    try:
        yield from pool.map(lambda batch: own.network.encode(*batch), batches)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def _twin(network: Network) -> Network:
    """With the same weights, but layers of its own. Some versions of transformers alter those during a pass."""
    weights = {id(tensor): tensor for tensor in (*network.model.parameters(), *network.model.buffers())}
    twin = copy.copy(network)
    twin.model = copy.deepcopy(network.model, memo=weights)
    return twin
