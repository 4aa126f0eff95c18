"""Against the output of the field's own scorers."""

from functools import cache

import pytest

import senseval
from helpers import archived, cli_json, expected
from senseval.tasks.catalogue.lookup import find_task, task_names

pytestmark = pytest.mark.needs("files")


def rescore(row, **options):
    task = find_task(row["task"])
    answers = archived(row["task"], row["answers"]).file.fetch()
    return senseval.score(answers, task.key.fetch(), task.sensemap and task.sensemap.fetch(), **options)


def test_the_c_scorer():
    rows = expected("scorer2.tsv")
    assert len(rows) == 341
    for row in rows:
        score = rescore(row, granularity=row["granularity"], minimal=row["minimal"] == "yes")
        assert score.rule == "scorer2"
        assert score.totals == pytest.approx(
            [float(row[name]) for name in ("correct", "attempted", "total")], abs=0.1
        ), row


def test_the_organisers_logs():
    rows = expected("senseval2-official.tsv")
    assert len(rows) == 149
    for row in rows:
        score = rescore(row, granularity=row["granularity"], rule="senseval2")
        assert score.totals == pytest.approx(
            [float(row[name]) for name in ("correct", "attempted", "total")], abs=0.01
        ), row


def test_the_unified_scorers():
    rows = expected("unified.tsv")
    assert len(rows) == 38
    for row in rows:
        score = rescore(row)
        assert score.rule == "unified"
        assert [f"{100 * value:.1f}" for value in (score.precision, score.recall, score.f1)] == [
            row["precision"],
            row["recall"],
            row["f1"],
        ]
        assert f"{100 * score.macro_f1:.2f}" == row["macro_f1"]


def test_the_catalogue_names_the_entrants():
    for row in expected("entrants.tsv"):
        entry = archived(row["task"], row["answers"])
        assert (entry.name, entry.kind, entry.superseded) == (row["name"], row["kind"], row["superseded"] == "yes")


def test_the_organisers_logs_of_the_other_tasks():
    rows = expected("senseval2-other-tasks.tsv")
    assert len(rows) == 77
    for row in rows:
        task, answers = find_task(row["task"]), archived(row["task"], row["answers"])
        paths = [file.fetch() for file in (answers.file, task.key, task.sensemap) if file]
        (loose,) = cli_json("score", *paths, "--rule", row["rule"], "-g", row["granularity"])
        assert task.rule == row["rule"]
        tolerance = 0.01 if row["rule"] == "senseval2" else 0.1
        for score in (loose, leaderboard(row["task"], row["granularity"])[answers.name]):
            for name in ("correct", "attempted", "total"):
                assert score[name] == pytest.approx(float(row[name]), abs=tolerance), row


@cache
def leaderboard(task, granularity="fine"):
    return {row["system"]: row for row in cli_json("compare", task, "--published", "-g", granularity)}


@pytest.mark.needs("nltk")
def test_the_later_tasks():
    rows = expected("later-tasks.tsv")
    assert len(rows) == 32
    for row in rows:
        name = row["system"].lower().replace("esc", "escher")
        (score,) = [score for system, score in leaderboard(row["task"]).items() if system.lower() == name]
        for name in ("correct", "attempted", "total"):
            assert score[name] == pytest.approx(float(row[name]), abs=0.01), row


def test_the_catalogues_official_figures_are_the_logs():
    logs = expected("senseval2-official.tsv") + expected("senseval2-other-tasks.tsv")
    tasks = [find_task(name) for name in task_names() if name.startswith("senseval2-")]
    assert sum(len(system.official) for task in tasks for system in task.published) == len(logs)
    for row in logs:
        figures = archived(row["task"], row["answers"]).official[row["granularity"]]
        correct, attempted, total = (float(row[name]) for name in ("correct", "attempted", "total"))
        assert (figures.precision, figures.recall) == (correct / attempted, correct / total)
