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
from senseval.execution import dask as cluster_module
from senseval.execution import scheduler
from senseval.execution.cores import in_order, shared_out
from senseval.execution.pipeline import RunConfig, run_recipe
from senseval.runs.assembly import criteria_of
from senseval.systems.features import matrix
from senseval.systems.recipe import Recipe
from senseval.systems.registry import DEFAULT_SYSTEMS
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import load

LOGGING = """
from pathlib import Path

class System:
    def predict(self, instances):
        with open("calls", "a") as log:
            log.write("x")
        return [Path("model.txt").read_text()] * len(instances)
"""


def noting_the_process(task):
    """Task 0 is taken here, and lasts until a worker has done another."""
    if task == "crash" and os.environ.get("TQDM_DISABLE"):
        Path("done").touch()
        os._exit(1)
    deadline = time.monotonic() + 60
    while task == 0 and not Path("done").exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    Path("done").touch()
    return task, os.getpid()


@pytest.fixture
def _this_module_travels():
    cloudpickle.register_pickle_by_value(sys.modules[__name__])


@pytest.mark.usefixtures("_this_module_travels")
def test_work_is_shared_with_another_process_which_is_gone_afterwards():
    tasks, processes = zip(*in_order(shared_out(noting_the_process, iter(range(20)), jobs=2)), strict=True)
    assert tasks == tuple(range(20))
    assert processes[0] == os.getpid() != processes[1] and not psutil.pid_exists(processes[1])


@pytest.mark.usefixtures("_this_module_travels")
def test_the_task_of_a_worker_that_dies_is_done_here(caplog):
    assert list(in_order(shared_out(noting_the_process, [0, "crash"], jobs=2)))[1] == ("crash", os.getpid())
    assert "a worker process failed" in caplog.text


def test_answers_are_the_same_divided_or_whole_and_here_or_in_a_worker(monkeypatch, empty_cache):
    train = pandas.concat([pandas.read_csv(DEMO / "train.csv").assign(item=f"w{n}", id=None) for n in range(6)])
    systems = [*DEFAULT_SYSTEMS[:2], *DEFAULT_SYSTEMS[4:], "dlist-best(backoff=mfs)", "mfs(precision=0.6)"]
    whole = senseval.run(train.drop(columns="id"), systems, folds=2, jobs=1).predictions()
    monkeypatch.setattr(matrix, "SHARD_ROWS", 100)
    perform, here = scheduler.perform, []

    def late(job, split):
        here.append(job)
        deadline = time.monotonic() + 60
        while len(here) == 1 and not list(empty_cache.glob("derived/features*")):  # Only a worker can make these.
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return perform(job, split)

    shutil.rmtree(empty_cache)
    monkeypatch.setattr(scheduler, "perform", late)
    assert senseval.run(train.drop(columns="id"), systems, folds=2, jobs=2).predictions().equals(whole)
    assert len({job.part for job in here} - {None}) > 1


def test_a_large_corpus_stores_its_rich_features_for_folds_but_not_for_a_single_split(monkeypatch, empty_cache):
    monkeypatch.setattr(matrix, "SHARD_ROWS", 100)
    monkeypatch.setattr("senseval.systems.features.system.SHARD_ROWS", 100)
    monkeypatch.setattr(matrix, "_MOST_OF_A_SHARD", 1)
    words = [pandas.read_csv(DEMO / "train.csv").assign(item=f"word{n}") for n in range(5)]
    loaded = load(senseval.Task(pandas.concat(words).drop(columns="id")))
    for split, is_stored in zip(Evaluation.of(loaded, 0, folds=2).splits, [False, True], strict=True):
        run_recipe(Recipe.of("linear"), split, RunConfig(0, criteria_of(loaded)))
        assert any(empty_cache.glob("derived/features*")) == is_stored


class Interrupted:
    def predict(self, instances):
        raise KeyboardInterrupt


def test_an_interrupted_run_resumes_its_built_in_systems_and_never_a_plug_in(empty_cache, caplog):
    write("model.txt", "fish")
    spec = write("plugin.py", LOGGING) + ":System"
    with pytest.raises(KeyboardInterrupt):
        senseval.run("demo", [spec, "mfs", Interrupted()])
    senseval.run("demo", [spec, "mfs"])
    assert "1 job already done" in caplog.text
    assert Path("calls").read_text() == "xx"
    assert list((empty_cache / "checkpoints").iterdir()) == []


def test_a_checkpoint_is_not_used_under_other_criteria(empty_cache, caplog):
    write("map", "fish 2 any\nmusic 2 any\n")
    with pytest.raises(KeyboardInterrupt):
        senseval.run("demo", ["mfs(precision=0.6)", Interrupted()], sensemap="map")
    senseval.run("demo", "mfs(precision=0.6)", sensemap="map", granularity="coarse")
    assert "already done" not in caplog.text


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

    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, and never listening.
        with pytest.raises(SensevalError, match="no Dask scheduler answers"):
            senseval.run("demo", "mfs", scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
