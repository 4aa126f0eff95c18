"""Running another process under a time limit."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from senseval.tasks.util.errors import SystemFailure

DEFAULT_TIMEOUT = 3600.0
_NESTED = "SENSEVAL_CHILD"
"""Set in children, whose own children then stay in their group and end with it."""
Stream = IO[bytes] | int | None


@contextmanager
def termination_as_interrupt() -> Iterator[None]:
    """SIGTERM and SIGHUP act as Ctrl-C does. By default they end Python at once, and its children would run on."""
    wanted = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main_thread = threading.current_thread() is threading.main_thread()
    # A handler of the user's own, or nohup's, stays.
    taken = [number for number in wanted if is_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def run_within(
    arguments: Sequence[str],
    timeout: float,
    streams: tuple[Stream, Stream, Stream],
    check: Callable[[], None] = lambda: None,
) -> int:
    """The exit status. However it ends, the process and its children are gone afterwards."""
    try:
        process = subprocess.Popen(
            arguments,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            start_new_session=_NESTED not in os.environ,
            env=os.environ | {_NESTED: "1"},
        )
    except OSError as error:
        raise SystemFailure(f"{arguments[0]} could not be started ({error.strerror})") from None
    deadline = time.monotonic() + timeout
    try:
        while process.poll() is None:
            if time.monotonic() > deadline:
                raise SystemFailure(f"it was stopped at its time limit of {timeout:g} s")
            check()
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    finally:
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
    return process.returncode
