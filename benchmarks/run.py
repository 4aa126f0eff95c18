"""Measures senseval beside its peers, in one run. Prints Markdown.

Usage: python benchmarks/run.py [PART]... [--repeats N] [--folder DIR] [--baseline PROGRAM]

peers, tagging        The comparisons with NLTK and scikit-learn
accuracy-of-tagging   No time, but how well plain text is tagged
library               benchmark.score, and SemCor as a frame
commands              Each command on a small and a large input, through the command line and through Python
slow-paths, encoder   The heaviest work, beside another release if there is a baseline
language-model        llm against a mock server on your machine
scale                 Generated corpora of up to two million instances, and words with very many examples or senses
"""

import argparse
import os
import platform
import statistics
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import fixtures
from commands import commands
from end_to_end import end_to_end
from fixtures import ENGLISH, FOUR_WORDS, SEVEN
from measure import Bench, api, cli, peer, row, systems, table
from slow_paths import encoder, language_model, slow_paths

import senseval
from senseval.api import listings
from senseval.systems.decision_list.lists import BestDecisionList, DecisionList
from senseval.tasks.catalogue import lookup
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.languages.analyser import FUNCTION_WORDS
from senseval.tasks.loading import load


def both_ways(task, names):
    call = f"print(senseval.run({task!r}, {names!r}).score({names[0]!r}).recall)"
    return {"command": cli("run", task, *systems(names), "--no-report"), "Python": api(call)}


def beside(bench, work, rivals, ours, tolerance, caches=("cold", "warm"), repeats=None):
    """The last of our ways prints a figure, which each rival's must match within the tolerance."""
    timings = {
        (way, cache): bench.time(command, cache == "cold", repeats) for cache in caches for way, command in ours.items()
    }
    figure = list(timings.values())[-1].output
    for name, command in rivals.items():
        theirs = bench.time(command, repeats=repeats)
        if tolerance is not None:
            assert abs(float(theirs.output) / float(figure) - 1) <= tolerance, (name, theirs.output, figure)
            name += f" (gives {float(theirs.output):.6g}; ours {float(figure):.6g})"
        for place, ((way, cache), timing) in enumerate(timings.items()):
            context = (work, name, theirs) if place == 0 else ("", "", "")
            row(*context, f"{way}, {cache}", timing, f"{theirs.seconds / timing.seconds:.1f}x")


def peers(bench):
    data = fixtures.nltk_data(bench.folder / "nltk_data")
    stop_words, held_out = bench.folder / "stop-words", bench.folder / "held-out"
    stop_words.write_text(" ".join(FUNCTION_WORDS))
    held_out.write_text(Evaluation.of(load(lookup.find_task(FOUR_WORDS)), seed=0).key.text)
    english, unified = dict(listings.paths(ENGLISH)), dict(listings.paths("unified-all"))
    table("work", "peer", "peer's time", "senseval", "time", "speed-up")
    rivals = {
        "NLTK": peer("nltk_naive_bayes", stop_words),
        "lxml and scikit-learn": peer("sklearn_naive_bayes", held_out, stop_words, data / "corpora" / "senseval"),
    }
    beside(bench, "naive Bayes on four words", rivals, both_ways(FOUR_WORDS, ["naive-bayes"]), 0.25)
    ours = {"Python": api("print(len(senseval.read('semcor')))")}
    beside(bench, "loading SemCor", {"NLTK": peer("nltk_semcor")}, ours, 0.05)
    files = [english[role] for role in ("train", "train_key", "test", "key")]
    rivals = {"dictionaries and NLTK": peer("plain_decision_lists", *files, stop_words)}
    beside(bench, "both decision lists, English", rivals, both_ways(ENGLISH, ["dlist-all", "dlist-best"]), 0.03)
    rivals = {"`nltk.wsd.lesk`": peer("nltk_lesk", unified["test"], unified["key"])}
    beside(bench, "Lesk on unified-all", rivals, both_ways("unified-all", ["lesk"]), 0.35)
    answers, key = fixtures.key_and_answers(bench.folder, 1_000_000)
    ours = {"command": cli("score", answers, key), "Python": api(f"print(senseval.score('{answers}', '{key}').total)")}
    beside(bench, "scoring 1,000,000 lines", {"read and split": peer("split_files", answers, key)}, ours, 0, ["cold"])
    ours = {"`score`": cli("score", english["answers"], english["key"]), "`--help`": cli("--help")}
    beside(bench, "start-up", {"import NumPy": [sys.executable, "-c", "import numpy"]}, ours, None, ["cold"], 21)
    table("training and answering, features in hand", "dlist-all", "dlist-best", "ratio")
    for task in (ENGLISH, "semcor"):
        split = Evaluation.of(load(lookup.find_task(task)), seed=0).splits[0]
        every, best = (_training_time(system, split, bench.repeats) for system in (DecisionList(), BestDecisionList()))
        row(task, f"{every:.3f} s", f"{best:.3f} s", f"{best / every:.1f}")


def _training_time(system, split, repeats):
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        system.fit(split.train)
        system.predict(split.test)
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def library(bench):
    fixtures.nltk_data(bench.folder / "nltk_data")
    benchmark = senseval.load_task("unified-all")
    answers = {one.id: one.candidates[0] for one in benchmark.test}
    in_memory = statistics.median(timeit.repeat(partial(benchmark.score, answers), number=1, repeat=11))
    path, started = bench.folder / "answers.txt", time.perf_counter()
    path.write_text("".join(f"{id} {sense}\n" for id, sense in answers.items()))
    by_file = time.perf_counter() - started
    by_file += bench.time(cli("score", path, dict(listings.paths("unified-all"))["key"]), repeats=5).seconds
    table("work", "time", "the alternative", "its time", "speed-up")
    times = f"{in_memory * 1000:.0f} ms", "a file and `senseval score`", f"{by_file * 1000:.0f} ms"
    row("`benchmark.score`, 7,253 answers", *times, f"{by_file / in_memory:.1f}x")
    frame = api("print(len(senseval.load_task('unified-all').train.frame()))")
    ours, theirs = bench.in_turn([frame, peer("nltk_semcor")], cold=True)
    row("SemCor's frame, cold", ours, "NLTK's reader, bare tags", theirs, f"{theirs.seconds / ours.seconds:.1f}x")


def tagging(bench):
    """Single runs, except beside NLTK. The text is the English lexical sample's, which the model was not trained on."""
    fixtures.nltk_data(bench.folder / "nltk_data")
    corpus, model = dict(listings.paths(ENGLISH))["train"], bench.folder / "semcor.model"
    small, million, large = (fixtures.plain_english(bench.folder, corpus, words) for words in (1000, 10**6, 3 * 10**6))
    table("a SemCor `linear` model", "time")
    row("`train`", bench.once(cli("train", "semcor", "-o", model, "--force")))
    row("its file", f"{model.stat().st_size / 1e6:.0f} MB")
    started = time.perf_counter()
    opened = senseval.load_model(model)
    row("`load_model`", f"{time.perf_counter() - started:.2f} s")
    sentences = [f"{sentence} ." for sentence in small.read_text(encoding="utf-8").split(" . ")]
    times = [timeit.timeit(partial(opened.tag, sentence), number=1) for sentence in sentences]
    row("one sentence in Python: the first; the median", f"{times[0]:.2f} s; {statistics.median(times) * 1000:.0f} ms")
    row("`tag`, 1,000 words", bench.once(cli("tag", model, small, "-o", "out.csv")))
    ours, theirs = bench.in_turn([cli("tag", model, million, "-o", "out.csv"), peer("nltk_tagging", million)])
    row("`tag`, 1,000,000 words", ours)
    row(
        "the same in Python, into a frame",
        bench.once(api(f"senseval.load_model('{model}').tag(__import__('pathlib').Path('{million}'))")),
    )
    row("the same on one core", bench.once(cli("tag", model, million, "-o", "out.csv", "--jobs", 1)))
    row("`tag`, 3,000,000 words", bench.once(cli("tag", model, large, "-o", "out.csv")))
    row(
        "NLTK's tokeniser, tagger and `lesk`, 1,000,000 words", f"{theirs} ({theirs.seconds / ours.seconds:.1f}x `tag`)"
    )


def accuracy_of_tagging(bench):
    end_to_end(["semcor", "unified-all"], bench.folder / "nltk_data")


def scale(bench):
    """Single runs on a cold cache, since they take minutes."""
    table("generated running text, default systems", "time")
    for instances in (200_000, 2_000_000):
        row(
            f"{instances:,} instances",
            bench.once(cli("run", fixtures.running_text(bench.folder, instances)), cold=True),
        )
    sizes = [(10_000, 10), (100_000, 10), (10_000, 100), (10_000, 1000)]
    tasks = [fixtures.one_item(bench.folder, *size) for size in sizes]
    table("one item", *(f"{examples:,} examples, {senses:,} senses" for examples, senses in sizes))
    for system in [*SEVEN, "lesk(variant=corpus)", "linear"]:
        row(f"`{system}`", *(bench.once(cli("run", task, "-s", system, "--no-report"), cold=True) for task in tasks))


def main():
    parts = {
        part.__name__.replace("_", "-"): part
        for part in (peers, commands, library, tagging, accuracy_of_tagging, slow_paths, encoder, language_model, scale)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="keeps the generated inputs between runs")
    parser.add_argument("--baseline", type=Path, help="another release's `senseval` program, to time beside this one")
    options = parser.parse_args()
    lookup.fetch(list(map(lookup.find_task, lookup.task_names())))
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{machine}; medians of {options.repeats}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench((options.folder or Path(scratch)).absolute(), options.repeats, options.baseline)
        for part in options.parts or parts:
            parts[part](bench)


if __name__ == "__main__":
    main()
