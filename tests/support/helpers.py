"""Small files and calls that many tests share. Every sentence here was written for the tests."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas
from click.testing import CliRunner
from hypothesis import strategies

import senseval
from senseval.cli import senseval as commands
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import load

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
DEMO = ROOT / "tasks" / "catalogue" / "demo"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(path)


def score(answers, key, sensemap=None, **options):
    return senseval.score(write("answers", answers), write("key", key), sensemap and write("map", sensemap), **options)


def cli(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def cli_json(*arguments):
    result = cli(*arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def process(*arguments, **environment):
    """The command line in a process of its own."""
    command = [sys.executable, "-P", "-m", "senseval", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=300)


def compiled(latex):
    """Compile it in a two-column paper in 11 points with the ACL's margins, on whose pages it must fit."""
    preamble = r"\documentclass[11pt,twocolumn]{article}\usepackage{booktabs}\textwidth=16cm\columnsep=0.6cm"
    write("paper.tex", f"{preamble}\n\\begin{{document}}\nText.\n{latex}\n\\end{{document}}\n")
    done = subprocess.run(["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"], capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-800:]
    faults = re.findall(r"Overfull.*|Float too large.*", log)
    assert not faults, faults


def expected(name):
    with (ROOT / "tests" / "expected" / name).open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def archived(task, file_name):
    return next(entry for entry in find_task(task).published if Path(entry.file.path).name == file_name)


def frame(rows, prefix="i"):
    """A table of the item `w.n`, from pairs of sense and context words."""
    records = [(f"{prefix}{n}", "w.n", sense, f"<head>w</head> {words}") for n, (sense, words) in enumerate(rows)]
    return pandas.DataFrame(records, columns=["id", "item", "sense", "context"])


def split_of(task, **files):
    return Evaluation.of(load(find_task(task) if task else senseval.Task(**files)), seed=0).splits[0]


def answers_of(result):
    return {entry.system: entry.answers.text for entry in result.boards[0].entries}


def answer(system, train, contexts, **files):
    """A system's answer fields for contexts of `w.n`, after training on pairs of sense and context."""
    result = senseval.run(
        systems=system, train=frame(train), test=frame([("", words) for words in contexts], "t"), **files
    )
    assert not result.failures
    return [" ".join(line.split()[2:]) for line in answers_of(result)[system].splitlines()]


def lexical_sample(*instances, item="bass.n"):
    """From triples of id, sense and context."""
    body = "".join(
        f'<instance id="{id}">\n<answer instance="{id}" senseid="{sense}"/>\n'
        f"<context>\n{context}\n</context>\n</instance>\n"
        for id, sense, context in instances
    )
    return f'<corpus lang="xx">\n<lexelt item="{item}">\n{body}</lexelt>\n</corpus>\n'


LEXICAL_SAMPLE = lexical_sample(
    ("bass.1", "fish", "We caught a <head>bass</head> at the café."),
    ("bass.2", "music", "She plays <head>bass</head> guitar. It is loud."),
    ("bass.3", "fish", "Sea <head>bass</head> &amp; chips."),
)
SEMCOR = """<contextfile concordance="brown">
<context filename="doc1" paras="yes">
<p pnum="1">
<s snum="1">
<wf cmd="done" rdf="group" pos="NNP" lemma="group" wnsn="1" lexsn="1:03:00::" pn="group">Acme_Works</wf>
<wf cmd="done" pos="VB" lemma="cut" wnsn="1;2" lexsn="2:30:00::;2:35:00::">cut</wf>
<wf cmd="tag" pos="NN">R&amp;D</wf>
<wf cmd="done" pos="NN" lemma="tax_rate" wnsn="1" lexsn="1:21:00::">tax_rates</wf>
<punc>.</punc>
</s>
</p>
</context>
</contextfile>
"""
UNIFIED = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="xx" source="own">
<text id="d000">
<sentence id="d000.s000">
<wf lemma="the" pos="DET">The</wf>
<instance id="d000.s000.t000" lemma="bass" pos="NOUN">bass</instance>
<instance id="d000.s000.t001" lemma="swim_away" pos="VERB">swam away</instance>
</sentence>
</text>
</corpus>
"""
ALL_WORDS = """<corpus lang="en">
<text id="d00">
They
<head id="d00.s00.t01" sats="d00.s00.t01.s0">looked</head>
the
<head id="d00.s00.t03">words</head>
<sat id="d00.s00.t01.s0">up</sat>
.
</text>
</corpus>
"""

_words = strategies.lists(strategies.sampled_from("ab cd ef gh ij kl".split()), max_size=5).map(" ".join)  # noqa: SIM905
labelled_contexts = strategies.lists(
    strategies.tuples(strategies.sampled_from(["x", "x", "y", "z", "x|y"]), _words), min_size=1, max_size=35
)

ODD = ["<script>alert(1)</script>", "=1+1", "art_gallery%1:06:00::", "R&D", "$x^2$ |a| \\b *c* [d](e)", "\x1b[31mred"]


class ByOrder:
    """Never reads the text: an item's first test instances get its first training senses, and so on."""

    def fit(self, examples):
        self.senses = {}
        for example in examples:
            self.senses.setdefault(example.item, []).append(example.sense)

    def predict(self, instances):
        answers = [None] * len(instances)
        for item, senses in self.senses.items():
            places = [place for place, instance in enumerate(instances) if instance.item == item]
            for rank, place in enumerate(places):
                answers[place] = senses[int((rank + 0.5) / len(places) * len(senses))]
        return answers


class ById:
    """Never reads the text: the sense of the example whose id has the nearest number."""

    def fit(self, examples):
        self.senses = {int(example.id.rpartition(".")[2]): example.sense for example in examples}

    def predict(self, instances):
        numbers = [int(instance.id.rpartition(".")[2]) for instance in instances]
        return [self.senses[min(self.senses, key=lambda known: abs(known - number))] for number in numbers]
