import shutil
from pathlib import Path

import pytest

import senseval
from helpers import DEMO, cli, cli_json, write
from senseval import DataError
from senseval.tasks.inventories.wordnet import open_wordnet


def test_a_sweep_cross_validates_unless_asked_for_the_test():
    arguments = ["sweep", "demo", "-s", "dlist-best", "--vary", "threshold=0.5,1", "--vary", "ties=first,split"]
    rows = cli_json(*arguments, "--out", "out")
    assert len(rows) == 4
    assert rows[0]["f1"] == senseval.run("demo", rows[0]["system"], folds=5).leaderboard().f1[0]
    assert rows[-1]["coverage"] == 0
    assert {path.name for path in Path("out").iterdir()} >= {"sweep.csv", "sweep.png"}
    assert cli_json(*arguments, "--on-test")[0]["f1"] == senseval.run("demo", rows[0]["system"]).leaderboard().f1[0]


def test_a_learning_curve_rises():
    rows = cli_json("curve", "demo", "-s", "naive-bayes", "--fractions", "1,0.1", "--out", "out")
    assert [row["examples"] for row in rows] == [6, 51]
    assert rows[0]["f1"] < rows[1]["f1"]
    assert Path("out/learning-curve.svg").is_file()


def test_ablation_finds_the_type_that_matters():
    rows = [f"w,{sense},w x x x x x {sense}cue {n}x\n" for n in range(10) for sense in "ab"]
    write("train.csv", "item,sense,context\n" + "".join(rows))
    whole, worst, *others = cli_json(
        "ablate", write("own.toml", 'train = "train.csv"'), "-s", "naive-bayes", "--out", "out"
    )
    assert (whole["f1"], worst["type"], worst["f1"], worst["alone_f1"]) == (1, "context-lemma", 0.5, 1)
    assert {row["f1_change"] for row in others} == {0}
    assert Path("out/ablation.pdf").is_file()


def scores_one_by_one(task, system, types, **settings):
    by_option = {}
    for option in ("without", "only"):
        rows = senseval.sweep(task, system, {option: types}, **settings).tables["sweep"].records
        by_option[option] = {row[f"option_{option}"]: row["f1"] for row in rows}
    return {name: (by_option["without"][name], by_option["only"][name]) for name in types}


@pytest.mark.parametrize(
    ("system", "settings"),
    [("linear", {"on_test": True}), ("linear(features=paper, penalty=0.1)", {"folds": 2, "seed": 3})],
)
def test_an_ablation_of_linear_scores_as_separate_runs_do(system, settings):
    _, *rows = senseval.ablate("demo", system, jobs=1, **settings).tables["ablation"].records
    found = {row["type"]: (row["f1"], row["alone_f1"]) for row in rows}
    assert len(set(found.values())) > 1
    assert found == scores_one_by_one("demo", system, list(found), jobs=1, **settings)


def test_an_ablation_of_linear_heeds_the_common_options():
    rows = senseval.ablate("demo", "linear(features=paper, pos=v)", folds=2, jobs=1).tables["ablation"].records
    assert {row["coverage"] for row in rows} == {0}  # The demo has only nouns.


@pytest.mark.parametrize(("system", "column"), [("dlist-all", "rule"), ("naive-bayes", "feature"), ("lesk", "words")])
def test_explaining_one_instance(system, column):
    result = senseval.run("demo", system).instances().iloc[0]
    table = senseval.explain("demo", "bass", system, instance=result.instance.split()[1])
    assert column in table.header
    assert {f"Answer: {result.answer}", f"Gold: {result.gold}"} <= set(table.notes)
    assert table.records[0].get("sense", result.answer) == result.answer


def test_the_decision_list_for_bass_reads_like_the_textbooks():
    rules = {row["rule"]: row["sense"] for row in cli_json("explain", "demo", "bass", "--top", 40)}
    assert (rules["striped bass"], rules["bass player"]) == ("fish", "music")


TEXT = "\n\n".join(
    f"I ate a banana for lunch {n}. She shut the door at night {n}. An apple fell {n}." for n in range(30)
)


def test_pseudowords_from_plain_text():
    result = cli(
        "pseudowords",
        write("text.txt", TEXT),
        "--words",
        "banana,door",
        "--words",
        "apple,night",
        "--language",
        "xx",
        "--out",
        "task",
    )
    examples = senseval.read("task/corpus.xml")
    assert len(examples) == 120
    assert not {"banana", "door"} & {word for example in examples for word in example.words}
    assert senseval.run(result.stdout.strip(), "naive-bayes").score("naive-bayes").f1 == 1
    with pytest.raises(DataError, match="'zebra' does not occur"):
        senseval.pseudowords("text.txt", "other", ["banana,zebra"])


def test_drawn_pseudowords_are_seeded():
    shutil.copy(DEMO / "train.csv", "train.csv")
    drawn = [
        senseval.pseudowords("train.csv", f"t{n}", count=3, min_count=3, seed=seed).read_text()
        for n, seed in enumerate([0, 0, 1])
    ]
    assert drawn[0] == drawn[1] != drawn[2]


@pytest.mark.needs("nltk")
def test_matched_pseudowords_share_a_category():
    task = senseval.pseudowords("line-hard-serve-interest", "task", choose="matched", count=4)
    items = {example.lemma for example in senseval.read(task.parent / "corpus.xml", language="xx")}
    assert len(items) == 4
    for item in items:
        firsts = [
            {sense.key.split(":")[1] for sense in open_wordnet().entries(word) if sense.number == 1}
            for word in item.split("-")
        ]
        assert set.intersection(*firsts)
