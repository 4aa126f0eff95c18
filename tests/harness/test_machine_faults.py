"""Disks, consoles and file systems that do not behave as the developer's does."""

import errno
import io
import subprocess
import sys
import tempfile
import time
from os import environ

import pytest

import senseval
from helpers import cli, write
from senseval.execution.jobs import Scheduler
from senseval.tasks.util import progress
from senseval.tasks.util.cache import cached, section_size
from senseval.tasks.util.files import slug, write_text


def test_a_cache_that_cannot_be_written_is_named_and_the_run_goes_on(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("SENSEVAL_CACHE", write(tmp_path / "a-file", "") + "/cache")
    assert senseval.run("demo", "naive-bayes").score("naive-bayes").coverage == 1
    assert caplog.text.count("a-file/cache cannot be written") == 1


def test_a_full_disk_is_reported_with_the_path(tmp_path, monkeypatch):
    def fail(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(type(tmp_path), "write_text", fail)
    with pytest.raises(OSError, match=r"wanted\.txt"):
        write_text(tmp_path / "wanted.txt", "")


@pytest.mark.parametrize("command", ["run demo", "sweep demo -s naive-bayes --vary k=1"])
def test_an_unwritable_output_folder_is_refused_before_any_work(command, monkeypatch):
    def refuse(**options):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    monkeypatch.setattr(Scheduler, "outputs", None)
    result = cli(*command.split(), "--out", "out")
    assert result.exit_code == 2
    assert "Read-only file system" in result.stderr


def test_redirected_csv_is_utf8_whatever_the_consoles_code_page():
    command = [
        sys.executable,
        "-P",
        "-m",
        "senseval",
        "run",
        "demo",
        "-smfs(label=частота)",
        "--no-report",
        "--format=csv",
    ]
    done = subprocess.run(command, capture_output=True, env=environ | {"PYTHONIOENCODING": "cp1252"}, check=True)
    assert "demo/answers/частота.txt" in done.stdout.decode()


def test_file_names_keep_any_script_and_avoid_windows_devices():
    assert list(map(slug, ["AUX", "com1.txt", "auxiliary", "語義 1", "../.."])) == [
        "_aux",
        "_com1.txt",
        "auxiliary",
        "語義-1",
        "unnamed",
    ]


def test_the_cache_keeps_within_its_limit_by_dropping_what_was_used_longest_ago(empty_cache, monkeypatch):
    built = []

    def use(name):
        cached("test", (name,), lambda: built.append(name) or bytes(400_000))
        time.sleep(0.02)  # File times are coarse.

    monkeypatch.setenv("SENSEVAL_CACHE_LIMIT", "1")
    for name in "abacab":
        use(name)
    assert built == list("abcb")
    assert section_size("derived")[0] == 2
    monkeypatch.setenv("SENSEVAL_CACHE_LIMIT", "1GB")
    assert "whole number of megabytes" in cli("run", "demo").stderr


def test_a_slow_step_shows_progress_before_it_ends_and_only_on_a_terminal(monkeypatch):
    screen = io.StringIO()
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0.01)
    steps = [1, 2]
    assert progress.progress(steps, "waiting", "steps") is steps
    screen.isatty = lambda: True
    for _ in progress.progress(steps, "waiting", "steps"):
        deadline = time.monotonic() + 20
        while "0/2" not in screen.getvalue():
            assert time.monotonic() < deadline
            time.sleep(0.02)
