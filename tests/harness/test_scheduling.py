import sys
import threading
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import senseval
from helpers import answers_of, write
from senseval import SensevalError
from senseval.execution import scheduler as scheduling
from senseval.systems.registry import DEFAULT_SYSTEMS

LOGGING = """
from pathlib import Path

class System:
    def predict(self, instances):
        with open("calls", "a") as log:
            log.write("x")
        return [Path("model.txt").read_text()] * len(instances)
"""


def test_jobs_give_identical_answers(monkeypatch):
    sequential = answers_of(senseval.run("demo", folds=2))
    monkeypatch.setattr(scheduling, "_LARGE_SPLIT", 0)
    monkeypatch.setattr(scheduling, "perform", None)  # The work must happen in other processes.
    assert answers_of(senseval.run("demo", folds=2, jobs=2)) == sequential
    assert len(sequential) == len(DEFAULT_SYSTEMS)


class Interrupted:
    def predict(self, instances):
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("change", "calls"),
    [(None, "x"), ("plugin.py", "xx"), ("model.txt", "xx")],
    ids=["nothing", "code", "a file that it reads"],
)
def test_an_interrupted_run_resumes_unless_something_changed(empty_cache, change, calls):
    write("model.txt", "fish")
    spec = write("plugin.py", LOGGING) + ":System"
    with pytest.raises(KeyboardInterrupt):
        senseval.run("demo", [spec, "mfs", Interrupted()])
    assert len(list((empty_cache / "checkpoints").iterdir())) == 2
    if change:
        write(change, Path(change).read_text() + "\n")
    assert senseval.run("demo", [spec, "mfs"]).score(spec).correct == 6
    assert Path("calls").read_text() == calls
    assert list((empty_cache / "checkpoints").iterdir()) == []


def test_a_cluster_gives_identical_answers_with_a_worker_lost_midway(tmp_path):
    class Slow:
        """Notes which worker has it, and waits until that worker is gone."""

        def predict(self, instances):
            import os

            if not (tmp_path / "killed").exists():
                (tmp_path / f"{os.getpid()}.busy").touch()
                while not (tmp_path / "killed").exists():
                    time.sleep(0.05)
            return [instance.candidates[0] for instance in instances]

    def kill_a_busy_worker():
        import os

        deadline = time.monotonic() + 60
        while not (busy := list(tmp_path.glob("*.busy"))) and time.monotonic() < deadline:
            time.sleep(0.05)
        os.kill(int(busy[0].stem), 9)
        (tmp_path / "killed").touch()

    import cloudpickle

    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    with LocalCluster(**options) as cluster, Client(cluster):
        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        result = senseval.run("demo", ["dlist-best", Slow(), "linear"], folds=3, scheduler=cluster.scheduler_address)
        killer.join()
    assert (tmp_path / "killed").exists()
    assert not result.failures
    assert answers_of(result) == answers_of(senseval.run("demo", ["dlist-best", Slow(), "linear"], folds=3))


def test_an_absent_scheduler_is_a_clear_error(monkeypatch):
    import socket

    monkeypatch.setattr(scheduling, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, and never listening.
        with pytest.raises(SensevalError, match="no Dask scheduler answers"):
            senseval.run("demo", "mfs", scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
