"""Against the output of the field's own scorers."""

import pytest

import senseval
from fetch_other_files import other_files
from helpers import archived, cli_json, expected
from senseval.tasks.catalogue.lookup import find_task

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


@pytest.mark.needs("other files")
def test_the_organisers_logs_of_the_other_tasks():
    files = other_files()

    def fetched(task, role, name=None):
        file = files.get((task, role, name or role))
        return file and file.fetch()

    rows = expected("senseval2-other-tasks.tsv")
    assert len(rows) == 77
    for row in rows:
        task = row["task"]
        paths = filter(
            None, [fetched(task, "answers", row["answers"]), fetched(task, "key"), fetched(task, "sensemap")]
        )
        (score,) = cli_json("score", *paths, "--rule", row["rule"], "-g", row["granularity"])
        tolerance = 0.01 if row["rule"] == "senseval2" else 0.1
        for name in ("correct", "attempted", "total"):
            assert score[name] == pytest.approx(float(row[name]), abs=tolerance), row
