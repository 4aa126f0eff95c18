"""Every command, on a small input and a large one, through the command line and through Python."""

import tempfile
from pathlib import Path

import fixtures
from fixtures import ENGLISH, SEVEN
from measure import api, cli, row, systems, table

import senseval
from senseval.api import listings

ITALIAN = "multilingual-semeval2013-it"


def commands(bench):
    scratch = Path(tempfile.mkdtemp(dir=bench.folder))
    table("work", "command, cold", "command, warm", "Python, warm")
    for cases in (_runs, _comparisons, _files, _own_tasks, _models):
        for name, words, call in cases(scratch):
            ways = (cli(*words), True), (cli(*words), False), (api(f"senseval.{call}"), False)
            row(name, *(bench.time(*way) for way in ways))


def _runs(scratch):
    """Each case is a name, a command and the same as a call."""
    yield "`run demo`", ["run", "demo"], "run('demo', out='o')"
    yield "`run`, English, seven systems", ["run", ENGLISH, *systems(SEVEN)], f"run('{ENGLISH}', {SEVEN}, out='o')"
    yield "`run`, English, `linear`", ["run", ENGLISH, "-slinear"], f"run('{ENGLISH}', 'linear', out='o')"
    yield "`run semcor`", ["run", "semcor"], "run('semcor', out='o')"
    yield (
        "`run`, Italian, `first-sense`",
        ["run", ITALIAN, "-sfirst-sense"],
        f"run('{ITALIAN}', 'first-sense', out='o')",
    )
    yield (
        "`run unified-all --limit 100`, `linear`",
        ["run", "unified-all", "-slinear", "--limit", 100],
        "run('unified-all', 'linear', limit=100, out='o')",
    )
    for task in ("demo", ENGLISH):
        yield (
            f"`sweep {task}`, three values",
            ["sweep", task, "-snaive-bayes", "--vary", "k=0.1,0.4,1"],
            f"sweep('{task}', 'naive-bayes', {{'k': [0.1, 0.4, 1]}}).report('o')",
        )
    yield "`explain demo bass`", ["explain", "demo", "bass"], "explain('demo', 'bass')"
    yield "`explain semcor be.v`", ["explain", "semcor", "be.v"], "explain('semcor', 'be.v', top=25)"
    for campaign in ("paper", "semeval2007", "senseval2", "modern"):
        yield f"`reproduce {campaign}`", ["reproduce", campaign], f"reproduce('{campaign}').report('o')"


def _comparisons(scratch):
    for task, size in (("demo", "8 systems, demo"), (ENGLISH, "45 systems, English")):
        run = senseval.run(task, published=task == ENGLISH, out=scratch / task, report=False).folder
        yield f"`compare`, {size}", ["compare", task, run], f"compare('{task}', '{run}').render()"
        yield f"`report`, {size}", ["report", run], f"open_run('{run}').report()"
        yield f"`table`, {size}", ["table", run, "--task", task], f"table('{run}', task='{task}').render()"
    yield (
        "`table --published`, unified-all",
        ["table", "--task", "unified-all", "--published"],
        "table(task='unified-all', published=True).render()",
    )
    yield (
        "`compare --sensemap csi`, unified-all",
        ["compare", "unified-all", "--published", "--sensemap", "csi"],
        "compare('unified-all', published=True, sensemap='csi').render()",
    )
    for tasks in (["demo"], [ENGLISH, "unified-all", "lexen"]):
        yield f"`cite {' '.join(tasks)}`", ["cite", *tasks], f"cite({tasks})"


def _files(scratch):
    demo, english = dict(listings.paths("demo"))["train"], dict(listings.paths(ENGLISH))["train"]
    semcor = dict(listings.paths("semcor"))["train"] / "brown1"
    for file, size in ((demo, "64"), (semcor, "100,000")):
        yield f"`check`, {size} instances", ["check", file], f"check('{file}')"
    for file, size in ((demo, "64"), (english, "8,611")):
        yield f"`convert`, {size} instances", ["convert", file, "--to", "jsonl"], f"convert('{file}', 'jsonl')"


def _own_tasks(scratch):
    for task in ("demo", ENGLISH):
        yield f"`release {task}`", ["release", task, "--out", "o"], f"release('{task}', out='o')"
        public, private = senseval.release(task, out=scratch / f"released-{task}")
        run = senseval.run(public, out=scratch / f"submissions-{task}", report=False).folder
        answers = next(run.glob("*/answers"))
        yield "`check` of 8 submissions to it", ["check", public, answers], f"check('{public}', '{answers}')"
        yield (
            "`compare --public` of those",
            ["compare", private, answers, "--public", "--out", "o"],
            f"compare('{private}', '{answers}', public=True, out='o')",
        )


def _models(scratch):
    """The part `tagging` has SemCor, and a million words."""
    text = fixtures.plain_english(scratch, dict(listings.paths(ENGLISH))["test"], 100_000)
    for task in ("demo", ENGLISH):
        model, test = scratch / f"{task}.model", dict(listings.paths(task))["test"]
        senseval.train(task, out=model)
        yield f"`train {task}`", ["train", task, "-o", "m"], f"train('{task}', out='m')"
        yield "`tag` its test set", ["tag", model, test], f"tag('{model}', '{test}')"
        yield "`tag` 100,000 words with it", ["tag", model, text], f"tag('{model}', '{text}')"
