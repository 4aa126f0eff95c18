"""Scoring by WordNet's supersenses and by the Coarse Sense Inventory."""

import shutil

import pytest

import senseval
from helpers import cli, cli_json, write
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.keys.coarse_labels import SUPERSENSES, LabelMap

KEY = "d.1 bank%1:14:00::\nd.2 bank%1:17:01::\nd.3 bank%1:06:00:: bank%1:21:00::\nd.4 U\n"
ANSWERS = "d.1 bank%1:14:01::\nd.2 bank%1:14:00::\nd.3 bank%1:21:01::\nd.4 bank%1:14:00::\n"


def test_supersenses_need_no_download_and_imply_coarse_scoring(empty_cache):
    files = write("answers", ANSWERS), write("key", KEY)
    for arguments in (["supersenses"], ["--sensemap", "supersenses", "-g", "coarse"]):
        (row,) = cli_json("score", *files, *arguments)
        assert (row["correct"], row["total"], row["granularity"]) == (2, 4, "coarse")
        assert "map:supersenses" in row["signature"]
    assert senseval.score(*files, "supersenses", "fine").correct == 0
    assert "The gold of 1 instance has no label" in cli("compare", "key", "answers", "--sensemap", "supersenses").stdout
    assert cli("score", *files, "supersenses", "-g", "mixed").exit_code == 2


def test_labels_are_refused_for_senses_that_are_not_wordnets():
    refused = cli("run", "demo", "-s", "mfs", "--sensemap", "supersenses")
    assert refused.exit_code == 2 and "WordNet's sense keys" in refused.stderr


@pytest.mark.needs("nltk")
def test_the_supersenses_are_wordnets_own():
    lines = nltk_corpora.read("wordnet", "lexnames").decode().splitlines()
    assert list(SUPERSENSES) == [line.split()[1] for line in lines]


@pytest.mark.needs("nltk", "files")
@pytest.mark.parametrize("rule", ["scorer2", "senseval2"])
def test_one_shared_csi_label_is_enough_and_an_unlabelled_synset_matches_only_itself(rule):
    labels = LabelMap.named("csi")
    one, two, bare = "bank%1:17:01::", "bank%1:06:00::", "bank%2:38:00::"
    assert [labels.has_label(sense) for sense in (one, two, bare)] == [True, True, False]
    alike = "cent%1:23:00::"
    assert set(labels.labels(alike)) < set(labels.labels(two))
    pairs = [(two, alike), (one, two), (bare, bare), (bare, "bank%2:35:01::")]
    key, answers = ("".join(f"w w.{n} {pair[side]}\n" for n, pair in enumerate(pairs)) for side in (0, 1))
    score = senseval.score(write("answers", answers), write("key", key), "csi", rule=rule)
    assert score.instances().credit.tolist() == [1, 0, 1, 0]


@pytest.mark.needs("nltk", "files")
def test_a_run_scored_by_csi_reopens_with_no_data(monkeypatch):
    rows = cli_json("run", "unified-semeval2007", "-s", "first-sense", "--sensemap", "csi", "--published", "--out", "a")
    fine = senseval.run("unified-semeval2007", "first-sense").score("first-sense").f1
    assert next(row["f1"] for row in rows if row["system"] == "first-sense") > fine + 0.1
    shutil.move("a", "b")
    monkeypatch.setenv("SENSEVAL_CACHE", "nowhere")
    monkeypatch.setenv("SENSEVAL_MIRROR", "nowhere")
    assert [(row["f1"], row["signature"]) for row in cli_json("report", "b")] == [
        (row["f1"], row["signature"]) for row in rows
    ]
