"""`--limit`: a seeded sample of the test, on which all that is compared is scored."""

import pandas
import pytest

import senseval
from helpers import DEMO, answers_of, cli, cli_json, write
from senseval.reports.plots.leaderboard import leaderboard_plot


def ids_in(result):
    return set(result.predictions().id)


def test_samples_are_seeded_and_nested_whatever_the_order_of_the_file():
    five, ten, other = (senseval.run("demo", "mfs", limit=size, seed=seed) for size, seed in ((5, 0), (10, 0), (10, 1)))
    assert len(ids_in(five)) == 5 and ids_in(five) < ids_in(ten) != ids_in(other)
    backwards = pandas.read_csv(DEMO / "test.csv")[::-1]
    assert ids_in(senseval.run("demo", "mfs", test=backwards, limit=5)) == ids_in(five)


def test_a_sample_is_marked_and_keeps_each_answer():
    (row,) = cli_json("run", "demo", "-s", "naive-bayes", "--limit", 7, "--out", "run")
    assert row["total"] == 7 and "|limit:7|" in row["signature"]
    assert cli_json("report", "run")[0]["signature"] == row["signature"]
    assert leaderboard_plot(senseval.open_run("run").boards[0]).get_suptitle() == "demo (a sample of 7)"
    assert "a sample of 7 instances" in cli("table", "run", "--task", "demo").stdout
    whole = answers_of(senseval.run("demo", "naive-bayes"))["naive-bayes"].splitlines()
    assert set(answers_of(senseval.open_run("run"))["naive-bayes"].splitlines()) < set(whole)


def test_a_limit_that_all_fit_in_is_no_sample_and_zero_is_refused():
    assert senseval.run("demo", "mfs", limit=999).render() == senseval.run("demo", "mfs").render()
    assert cli("run", "demo", "--limit", 0).exit_code == 2


def test_whole_runs_and_answer_files_are_scored_on_the_sample():
    expected = senseval.run("demo", "dlist-all", limit=9, seed=3).score("dlist-all").totals
    senseval.run("demo", "mfs", limit=9, seed=3, out="sample", report=False)
    whole = senseval.run("demo", "dlist-all", out="whole", report=False)
    compared = senseval.compare("demo", ["whole", "sample", write("all.txt", answers_of(whole)["dlist-all"])])
    assert compared.score("dlist-all").totals == compared.score("all.txt").totals == expected
    assert senseval.run("demo", ["mfs", "all.txt"], limit=9, seed=3).score("all.txt").totals == expected
    senseval.run("demo", "mfs", limit=9, seed=4, out="other", report=False)
    with pytest.raises(senseval.DataError, match="other instances"):
        senseval.compare("demo", ["sample", "other"])


def test_it_works_with_folds_seeds_and_studies():
    assert senseval.run("demo", "mfs", folds=5, limit=3).leaderboard().total[0] == 3
    assert senseval.run("demo", "mfs", seeds=3, limit=8).leaderboard().f1_sd[0] == 0
    rows = cli_json("sweep", "demo", "-s", "naive-bayes", "--vary", "k=0.1,1", "--limit", 10)
    assert all("|limit:10|" in row["signature"] for row in rows)


@pytest.mark.needs("nltk", "files")
def test_published_answers_are_scored_on_the_sample_and_lose_their_official_figures():
    board = senseval.run("senseval2-basque-lexical", "mfs", published=True, limit=100).leaderboard()
    assert len(board) > 3 and (board.attempted <= 100).all() and board.official_f1.isna().all()
    assert len(senseval.run("senseval3-english-lexical", "mfs", published=True, limit=100).leaderboard()) == 1
