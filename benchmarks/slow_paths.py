"""The heaviest kinds of work. With --baseline, another release does each of them too, in the same run."""

import json
import sys
import time
from itertools import islice
from pathlib import Path

import fixtures
import pandas
from fixtures import ENGLISH
from measure import cli, row, table

import senseval
from senseval.api import listings

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))

_LATENCY_SECONDS = 0.1
_ENCODED_INSTANCES = 1500


def _heading(bench):
    table("work, cold", "time", *(["the baseline's time", "speed-up"] if bench.baseline else []))


def _both(bench, name, *words, baseline=True):
    commands = [cli(*words), *([[bench.baseline, *words]] if bench.baseline and baseline else [])]
    ours, *others = bench.in_turn(commands, cold=True)
    row(name, ours, *(cell for theirs in others for cell in (theirs, f"{theirs.seconds / ours.seconds:.1f}x")))
    return ours, *others


def slow_paths(bench):
    _heading(bench)
    _both(bench, "`run semcor`", "run", "semcor")
    _both(bench, "`run semcor --jobs 1`", "run", "semcor", "--jobs", 1)
    _both(bench, "`lesk` on unified-all", "run", "unified-all", "-slesk", "--no-report")
    _both(bench, "`ablate` of `linear`", "ablate", "senseval2-english-lexical", "-slinear")
    task = fixtures.one_item(bench.folder, 10_000, 1000)
    _both(bench, "`linear` on one item with 1,000 senses", "run", task, "-slinear", "--no-report")
    for count in (100, 200):
        key, answers = fixtures.submissions(bench.folder, count)
        for unit in ("item", "instance"):
            words = "compare", key, *answers, "--unit", unit
            _both(bench, f"`compare`, {count} systems, by {unit}", *words, baseline=(count, unit) == (100, "item"))
    bench.once(cli("run"), cold=True)
    size = sum(path.stat().st_size for path in (bench.cache / "derived").iterdir())
    row("derived files in the cache after `senseval run`", f"{size / 1e6:.0f} MB")


def encoder(bench):
    """The corpora are given as files, with no dictionary, since a baseline may not have Senseval-3 in its catalogue."""
    files = dict(listings.paths("senseval3-english-lexical"))
    whole = "--train", files["train"], "--test", files["test"], "--key", files["key"]
    small = _small_sample(bench)
    options = "--language", "en", "--no-report", "--format", "json"
    _heading(bench)
    for name, data in (("Senseval-3's lexical sample", whole), (f"{_ENCODED_INSTANCES:,} instances", small)):
        for timing in _both(bench, f"`transformer`, {name}", "run", *data, *options, "-stransformer"):
            row("its F1; then the baseline's", f"{json.loads(timing.output)[0]['f1']:.2%}")
    for spec in ("transformer(dtype=float32)", "transformer(precision=0.85)"):
        _both(bench, f"`{spec}`, the same", "run", *small, *options, "-s", spec, baseline=False)


def _small_sample(bench):
    """The options for part of the English lexical sample, with a fifth held out."""
    files = dict(listings.paths(ENGLISH))
    corpus = senseval.convert(files["train"], "jsonl", key=files["train_key"])
    frame = pandas.DataFrame(map(json.loads, islice(corpus.splitlines(), _ENCODED_INSTANCES)))
    train, test = bench.folder / "encoder-train.csv", bench.folder / "encoder-test.csv"
    frame.drop(frame.index[::5]).to_csv(train, index=False)
    frame[::5].to_csv(test, index=False)
    return "--train", train, "--test", test


def language_model(bench):
    from chat_server import ChatServer

    table(f"`llm`, 1,000 instances, {_LATENCY_SECONDS * 1000:.0f} ms a reply", "time")
    with ChatServer(lambda request: time.sleep(_LATENCY_SECONDS) or "1") as server:
        bench.once(cli("run", ENGLISH, "-smfs", "--no-report"))
        commands = {
            name: cli("run", ENGLISH, "-s", server.spec(options), "--limit", 1000, "--no-report")
            for name, options in (("one at a time", "concurrency=1"), ("by default", ""))
        }
        for name, command in commands.items():
            bench.clear("replies")
            row(name, bench.once(command))
        row("again, from the cache", bench.once(command))
