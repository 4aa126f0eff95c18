"""The figures that the systems must reach, the leaks that they must not have, and the committed results."""

import random
import re
from functools import cache
from pathlib import Path

import pytest

import senseval
from helpers import ROOT, answers_of, cli, write
from senseval.systems.registry import DEFAULT_SYSTEMS
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.downloads import nltk_corpora

pytestmark = pytest.mark.needs("nltk", "files")
ENGLISH, BASQUE, SPANISH = (f"senseval2-{language}-lexical" for language in ("english", "basque", "spanish"))
ALL_WORDS = "senseval2-english-all-words"


@cache
def score(task, system):
    return senseval.run(task, system).score(system)


@pytest.mark.parametrize(
    ("task", "system", "metric", "low", "high"),
    [
        (ENGLISH, "mfs", "recall", 47.5, 48.5),
        (ENGLISH, "naive-bayes", "recall", 61, 100),
        (ENGLISH, "dlist-all", "precision", 55.3, 59.3),
        (ENGLISH, "dlist-all", "coverage", 98, 100),
        (ENGLISH, "dlist-best", "precision", 80.4, 85.4),
        (ENGLISH, "dlist-best", "coverage", 25, 40),
        (ENGLISH, "lesk(variant=corpus)", "recall", 51.2, 100),
        (ENGLISH, "linear", "recall", 66, 100),
        (ENGLISH, "linear(precision=0.85)", "precision", 85, 100),
        (ENGLISH, "linear(precision=0.85)", "coverage", 47, 100),
        (BASQUE, "mfs", "recall", 64.8, 64.8),
        (BASQUE, "dlist-all", "precision", 71.2, 75.2),
        (BASQUE, "dlist-all", "coverage", 99, 100),
        (BASQUE, "dlist-best", "precision", 82.9, 86.9),
        (BASQUE, "dlist-best", "coverage", 50, 64),
        (BASQUE, "linear", "recall", 78, 100),
        (BASQUE, "linear(precision=0.85)", "precision", 85, 100),
        (SPANISH, "mfs", "recall", 47.6, 47.6),
        (SPANISH, "dlist-all", "recall", 60, 100),
        (SPANISH, "naive-bayes", "recall", 60, 100),
        ("senseval3-english-lexical", "mfs", "recall", 55.2, 55.2),
        ("senseval3-english-lexical", "linear", "recall", 74.5, 100),
        ("senseval3-english-lexical", "lesk", "recall", 30, 100),
        ("senseval2-english-grouped", "linear", "recall", 72.5, 100),
        ("senseval2-swedish-lexical", "lesk", "recall", 30, 100),
        ("senseval3-english-all-words", "first-sense", "f1", 60, 100),
        ("semeval2007-coarse-all-words", "first-sense", "f1", 78, 79),
        (ALL_WORDS, "dlist-all(pos=nv)", "precision", 55.2, 59.2),
        (ALL_WORDS, "dlist-all(pos=nv)", "recall", 29.1, 100),
        (ALL_WORDS, "dlist-all(backoff=first-sense)", "recall", 60, 100),
        ("unified-all", "first-sense", "f1", 65.2, 65.2),
        ("unified-all", "lesk", "f1", 60, 100),
        ("unified-all", "dlist-all(backoff=first-sense)", "f1", 66.5, 100),
        ("unified-all", "linear", "f1", 68.5, 100),
    ],
)
def test_figures(task, system, metric, low, high):
    assert low <= round(100 * getattr(score(task, system), metric), 1) <= high


@pytest.mark.parametrize(
    ("task", "train", "test"),
    [
        (ENGLISH, 8611, 4328),
        (BASQUE, 3444, 1742),
        (SPANISH, 4480, 2225),
        ("unified-semeval2013", 225395, 1644),
        ("hard-all-amended", 225395, 4917),
        ("hard-s10-amended", 225395, 955),
        ("hard-42d", 225395, 370),
        ("hard-soften", 225395, 5766),
        ("hard-harden", 225395, 476),
    ],
)
def test_no_instance_is_lost(task, train, test):
    assert senseval.check(task).records[0]["instances"] == train + test


def test_a_run_with_no_arguments():
    result = cli("run", "--no-report")
    assert result.exit_code == 0
    assert re.findall(r"^(\S+): [\d,]+ instances", result.stdout, re.MULTILINE) == [
        "line-hard-serve-interest",
        "semcor",
    ]
    assert "first-sense is left out" in result.stderr


def test_answer_files_score_the_same_against_the_official_key():
    for row in senseval.run(ENGLISH, out="out", report=False).leaderboard().itertuples():
        assert senseval.score(row.answers, find_task(ENGLISH).key.fetch()).totals == (
            row.correct,
            row.attempted,
            row.total,
        )


def test_answers_do_not_depend_on_test_labels_or_satellite_ids():
    task, systems = find_task(ENGLISH), [*DEFAULT_SYSTEMS, "lesk(variant=corpus)"]
    lines = [line.split(maxsplit=2) for line in task.key.fetch().read_text().splitlines()]
    labels = random.Random(0).sample([line[2] for line in lines], len(lines))
    key = write("key", "".join(f"{item} {id} {label}\n" for (item, id, _), label in zip(lines, labels, strict=True)))
    original = task.test.fetch().read_bytes()
    renamed = re.sub(
        rb'(?:sats|<sat id)="[^"]*"', lambda match: re.sub(rb'(?<=[" ])[^" .]+\.', b"x.", match[0]), original
    )
    assert renamed != original
    changed = senseval.run(ENGLISH, systems, test=write("test.xml", renamed), key=key)
    assert answers_of(changed) == answers_of(senseval.run(ENGLISH, systems))


def test_answers_do_not_depend_on_semcors_annotation_of_test_documents():
    test, *train = nltk_corpora.files("semcor", "brown1/*/*.xml")[:12]
    blanked = re.sub(r'\b(lexsn|wnsn|rdf|ot)="[^"]*"', r'\1=""', test.read_text())
    blanked = re.sub(r'lemma="\w+"(?=[^>]* pn=)', 'lemma="x"', blanked)
    results = [senseval.run(train=train, test=path) for path in (test, write(test.name, blanked))]
    assert answers_of(results[0]) == answers_of(results[1])
    assert results[0].leaderboard().f1.max() > 0.5


def test_the_paper_and_its_committed_tables():
    paper = senseval.reproduce()
    ranks = paper.frame("ranks")
    assert ranks.archived.tolist() == ["1 / 3 of 3", "3 / 2 of 3", "1 / 20 of 20", "9 / 9 of 20", "7 / 14 of 21"]
    assert ranks.paper.tolist() == ranks.archived.tolist()
    figures = paper.frame("experiments").set_index("source")[["precision", "coverage"]].round(3)
    assert figures.loc["archived answers"].to_numpy().tolist() == figures.loc["paper"].to_numpy().tolist()
    folder, committed = paper.report("out"), ROOT / "results" / "paper"
    for path in folder.glob("*.md"):
        assert path.read_text(encoding="utf-8") == (committed / path.name).read_text(encoding="utf-8"), (
            "run results/regenerate"
        )
    for path in folder.glob("*/*.svg"):
        assert labels_in(path) == labels_in(committed / path.relative_to(folder)), "run results/regenerate"


def labels_in(svg):
    """A plot's names and figures, which do not change with matplotlib's version."""
    return sorted(re.findall(r">([^<>]+)</text>", Path(svg).read_text(encoding="utf-8")))
