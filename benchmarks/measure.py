"""Timing whole processes, with the peak memory of the largest, on a cold cache or a warm one."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from senseval.tasks.util.cache import cache_root

# A child starts with its parent's peak memory, so a small process in between does the measuring.
_STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.run(sys.argv[1:]).returncode
print("", time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


@dataclass
class Timing:
    seconds: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


class Bench:
    """Runs commands in a scratch folder, with a cache that shares only the fetched data."""

    def __init__(self, folder, repeats, baseline=None):
        self.folder, self.repeats, self.baseline, self.cache = folder, repeats, baseline, folder / "cache"
        self.cache.mkdir(parents=True, exist_ok=True)
        for section in ("nltk", "downloads"):
            if not (self.cache / section).exists():
                (self.cache / section).symlink_to(cache_root() / section)
        self.environment = os.environ | {"SENSEVAL_CACHE": str(self.cache), "NLTK_DATA": str(folder / "nltk_data")}

    def clear(self, *sections):
        for section in sections:
            shutil.rmtree(self.cache / section, ignore_errors=True)

    def once(self, command, cold=False):
        if cold:
            self.clear("derived", "vectors")
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            arguments = [sys.executable, "-S", "-c", _STOPWATCH, *map(str, command)]
            done = subprocess.run(arguments, cwd=scratch, env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stderr}")
        seconds, kilobytes = map(float, done.stderr.split()[-2:])
        return Timing(seconds, kilobytes / (1024**2 if sys.platform == "darwin" else 1024), done.stdout)

    def time(self, command, cold=False, repeats=None):
        """The median. A warm figure follows a run that has filled the cache."""
        return self.in_turn([command], cold, repeats)[0]

    def in_turn(self, commands, cold=False, repeats=None):
        """Each command's median. They take turns, since a shared machine's speed drifts."""
        rounds = [[self.once(command, cold) for command in commands] for _ in range(repeats or self.repeats)]
        return [
            Timing(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[0].output)
            for runs in zip(*rounds, strict=True)
        ]


def cli(*arguments):
    return [Path(sys.executable).with_name("senseval"), *arguments]


def api(code):
    return [sys.executable, "-c", f"import senseval; {code}"]


def peer(*arguments):
    return [sys.executable, Path(__file__).with_name("peers.py"), *arguments]


def systems(names):
    return [f"-s{name}" for name in names]


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))
