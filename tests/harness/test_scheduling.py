import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import cloudpickle
import pandas
import psutil
import pytest
from distributed import Client, LocalCluster

import senseval
from helpers import DEMO, answers_of, write
from senseval import SensevalError
from senseval.execution import backends
from senseval.execution.backends import parallel_map
from senseval.systems.registry import DEFAULT_SYSTEMS
from senseval.tasks import splits


def noting_the_process(task):
    if task == "crash" and os.environ.get("TQDM_DISABLE"):  # Only workers have this setting.
        os._exit(1)
    return task, os.getpid()


@pytest.fixture
def _this_module_travels():
    cloudpickle.register_pickle_by_value(sys.modules[__name__])


@pytest.mark.usefixtures("_this_module_travels")
def test_work_is_done_in_order_here_and_by_a_worker_which_is_gone_afterwards():
    tasks, processes = zip(*parallel_map(noting_the_process, iter(range(20)), jobs=2), strict=True)
    assert tasks == tuple(range(20))
    assert processes[1] == os.getpid() != processes[0] and not psutil.pid_exists(processes[0])


@pytest.mark.usefixtures("_this_module_travels")
def test_the_task_of_a_worker_that_dies_is_done_here(caplog):
    results = list(parallel_map(noting_the_process, ["crash", 1, 2], jobs=2))
    assert [task for task, _ in results] == ["crash", 1, 2] and results[0][1] == os.getpid()
    assert "a worker process failed" in caplog.text


@pytest.mark.parametrize("jobs", [1, 2])
def test_answers_are_the_same_in_shards_or_whole_and_here_or_in_workers(monkeypatch, empty_cache, jobs):
    words = [pandas.read_csv(DEMO / "train.csv").assign(item=f"w{n}") for n in range(6)]
    train = pandas.concat(words).drop(columns="id")
    systems = [*DEFAULT_SYSTEMS[:2], *DEFAULT_SYSTEMS[4:], "dlist-best(backoff=mfs)", "naive-bayes(precision=0.6)"]
    whole = senseval.run(train, systems, folds=2, seeds=2, jobs=1)
    monkeypatch.setattr(splits, "SHARD_ROWS", 100)
    shutil.rmtree(empty_cache)
    in_shards = senseval.run(train, systems, folds=2, seeds=2, jobs=jobs)
    pandas.testing.assert_frame_equal(in_shards.predictions(), whole.predictions())
    assert in_shards.leaderboard().f1_mean.tolist() == whole.leaderboard().f1_mean.tolist()


def test_a_users_class_is_constructed_once():
    made = []

    class Counted:
        def __init__(self):
            made.append(self)

        def predict(self, instances):
            return [instance.candidates[0] for instance in instances]

    assert not senseval.run("demo", Counted).failures
    assert len(made) == 1


def test_a_backoff_that_cannot_reach_its_precision_says_so():
    result = senseval.run("demo", "dlist-best(backoff=mfs(precision=0.999))")
    assert any("its backoff: a precision of 99.9% is out of reach" in note for note in result.notes)


SLEEPER = """
import os, pathlib, time

class System:
    def predict(self, instances):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(60)
"""


@pytest.mark.parametrize(("signal_number", "jobs"), [(signal.SIGTERM, 1), (signal.SIGHUP, 1), (signal.SIGTERM, 2)])
def test_termination_stops_a_running_plug_in(signal_number, jobs):
    def is_running(pid):
        return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE

    spec = write("sleeper.py", SLEEPER) + ":System"
    command = [sys.executable, "-P", "-m", "senseval", "run", "demo", "-s", spec, "--folds", "2", "--jobs", str(jobs)]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal_number, signal.SIG_DFL)) as run:
        deadline = time.monotonic() + 50
        while len(started := list(Path().glob("*.pid"))) < jobs and time.monotonic() < deadline:
            time.sleep(0.05)
        run.send_signal(signal_number)
        assert run.wait(30) == 130
    assert [is_running(int(path.stem)) for path in started] == [False] * jobs


@pytest.mark.slow
def test_a_cluster_gives_identical_answers_with_a_worker_lost_midway(tmp_path):
    class Slow:
        """Notes which worker has it, and waits until that worker is gone."""

        def predict(self, instances):
            if not (tmp_path / "killed").exists():
                (tmp_path / f"{os.getpid()}.busy").touch()
                while not (tmp_path / "killed").exists():
                    time.sleep(0.05)
            return [instance.candidates[0] for instance in instances]

    def kill_a_busy_worker():
        deadline = time.monotonic() + 60
        while not (busy := list(tmp_path.glob("*.busy"))) and time.monotonic() < deadline:
            time.sleep(0.05)
        os.kill(int(busy[0].stem), 9)
        (tmp_path / "killed").touch()

    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 2, "threads_per_worker": 1}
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

    monkeypatch.setattr(backends, "CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, and never listening.
        with pytest.raises(SensevalError, match="no Dask scheduler answers"):
            senseval.run("demo", "mfs", scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
