"""Against the output of the field's own scorers."""

import pytest

import senseval
from helpers import archived, expected
from senseval.tasks.catalogue.lookup import find_task

pytestmark = pytest.mark.needs("files", "expected")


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
