import shutil

import pytest

import senseval
from helpers import DEMO, cli, cli_json, write
from senseval import DataError
from senseval.runs.slice_names import SLICES


def lines(right):
    return "".join(f"w{n // 10} w{n // 10}.{n} {'a' if right(n) else 'b'}\n" for n in range(200))


def test_marks_ranks_and_the_oracle_from_a_key_alone():
    files = {"good": lambda n: n % 10 < 8, "twin": lambda n: n % 10 < 8, "poor": lambda n: n % 10 > 6}
    rows = cli_json(
        "compare", write("key", lines(lambda n: True)), *(write(name, lines(right)) for name, right in files.items())
    )
    assert [(row["system"], row["best_rank"], row["worst_rank"], row["beats"]) for row in rows] == [
        ("good", 1, 2, ["poor"]),
        ("twin", 1, 2, ["poor"]),
        ("poor", 3, 3, []),
    ]
    assert (rows[0]["p_values"]["twin"], rows[0]["oracle"], rows[0]["answers"]) == (1, 1, "good")
    assert "unit:item" in rows[0]["signature"]


def test_a_lead_in_few_clusters_is_significant_only_by_instance():
    files = (
        write("key", lines(lambda n: True)),
        [write("a", lines(lambda n: n < 130)), write("b", lines(lambda n: n < 100))],
    )
    assert senseval.compare(*files).leaderboard().beats[0] == []
    assert senseval.compare(*files, unit="instance").leaderboard().beats[0] == ["b"]
    assert senseval.compare(*files, test="mcnemar").leaderboard().beats[0] == ["b"]


def test_too_few_clusters_fall_back_to_a_finer_unit_and_say_so():
    table = str(senseval.run("demo", "mfs"))
    assert "by instance, since the task has only 2 items" in table
    assert "hold for these words only" in table
    assert "words only" not in str(senseval.compare(write("key", lines(bool)), "key"))


@pytest.mark.parametrize("by", SLICES)
def test_slices_add_up_to_the_total(by):
    result = senseval.run("demo", ["lesk", "dlist-best"])
    columns = ["correct", "attempted", "total"]
    assert (
        result.slices(by).groupby("system")[columns].sum().to_dict()
        == result.leaderboard().set_index("system")[columns].to_dict()
    )


def test_what_the_slices_mean():
    train = write("train.csv", "item,sense,context\nbass.n,fish,a bass\n")
    result = senseval.run("demo", "first-sense", train=train)
    assert result.slices("first-sense").set_index("first-sense").recall.to_dict() == {
        "first sense": 1,
        "other sense": 0,
    }
    assert result.slices("seen").set_index("seen").total.to_dict() == {"seen": 6, "unseen": 18}
    assert result.slices("training").set_index("training").total.to_dict() == {"0": 12, "1-4": 12}


def test_run_folders_and_files_together_with_seeds_pooled():
    folders = [senseval.run("demo", ["random", "mfs"], seed=seed, out=f"run{seed}", report=False) for seed in (1, 2)]
    board = senseval.compare("demo", ["run1", "run2", "run1/demo/answers/mfs.txt"]).leaderboard().set_index("system")
    assert sorted(board.index) == ["mfs", "mfs.txt", "random"]
    assert board.f1_mean["random"] == pytest.approx(sum(result.score("random").f1 for result in folders) / 2)


def test_a_run_on_other_instances_is_refused():
    senseval.run(systems="mfs", train=DEMO / "train.csv", out="run", report=False)
    write("key", "bass.n bass.1 a\n")
    with pytest.raises(DataError, match="other instances"):
        senseval.compare("key", "run")


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown", "latex"])
@pytest.mark.parametrize("view", [[], ["--pairs"], ["--by", "item"]])
def test_every_view_prints_in_every_format(format, view):
    result = cli(
        "compare", write("key", lines(lambda n: True)), "key", write("other", lines(bool)), "--format", format, *view
    )
    assert result.exit_code == 0
    assert "other" in result.stdout


@pytest.mark.needs("nltk", "files")
def test_the_modern_systems():
    result = senseval.compare("unified-all", published=True)
    pairs = result.pairs().set_index(["first", "second"])
    known = {
        ("ESCHER", "BEM"): (465, 342, 1.7e-5),
        ("BEM", "ARES"): (517, 440, 0.014),
        ("BEM", "EWISER"): (470, 423, 0.124),
        ("EWISER", "ARES"): (462, 432, 0.332),
    }
    for pair, (first, second, p) in known.items():
        assert (pairs.only_first[pair], pairs.only_second[pair]) == (first, second)
        assert pairs.mcnemar_p[pair] == pytest.approx(p, rel=0.02)
    assert pairs.p["BEM", "ARES"] == pytest.approx(0.06, abs=0.015)
    sizes = result.slices("source").groupby("source").total.first().to_dict()
    assert sizes == {"semeval2007": 455, "semeval2013": 1644, "semeval2015": 1022, "senseval2": 2282, "senseval3": 1850}


@pytest.mark.needs("nltk", "files")
def test_an_official_figure_is_shown_where_it_differs():
    assert "official P/R" in str(senseval.compare("senseval2-english-all-words", published=True))
    assert "official P/R" not in str(senseval.compare("senseval2-basque-lexical", published=True))


def test_a_p_value_at_the_limit_of_the_trials_is_shown_as_a_bound():
    files = [write("all", lines(lambda n: True)), write("few", lines(lambda n: n % 10 < 2)), write("most", lines(bool))]
    result = senseval.compare("all", files)
    pairs = result.pairs().set_index(["first", "second"])
    assert pairs.p_holm_is_bound.to_dict() == {("all", "most"): False, ("all", "few"): True, ("most", "few"): True}
    assert result.tables(pairs=True)[0].render().count("<1.0e-04") == 2
    assert ": p &lt;" in result.report("out").read_text(encoding="utf-8")


def test_confidences_meet_their_instances_whatever_the_folds():
    runs = [
        senseval.run("demo", name, folds=3, seed=seed, out=name, report=False)
        for seed, name in enumerate(["lesk", "naive-bayes"])
    ]
    together = senseval.compare("demo", ["lesk", "naive-bayes"]).leaderboard().set_index("system")
    for alone in (run.leaderboard().iloc[0] for run in runs):
        assert together.curve_area[alone.system] == pytest.approx(alone.curve_area)
        assert together.f1_sd[alone.system] == pytest.approx(alone.f1_sd)


def test_runs_with_other_training_data_are_not_seeds_of_one_system():
    senseval.run("demo", "mfs", out="first", report=False)
    other = write("other.csv", "item,sense,context\nbass.n,fish,a bass\n")
    senseval.run("demo", "mfs", train=other, seed=1, out="second", report=False)
    board = senseval.compare("demo", ["first", "second"]).leaderboard()
    assert board.resources.tolist() == ["train.csv", "other.csv"]
    assert board.f1_sd.isna().all()


@pytest.mark.parametrize(
    ("old", "new", "message"), [("best part", "worst bit", "other text"), (",music,", ",fish,", "another key")]
)
def test_a_run_whose_ids_agree_and_whose_data_does_not_is_refused(old, new, message):
    test = write("test.csv", (DEMO / "test.csv").read_text().replace(old, new, 1))
    senseval.run("demo", "mfs", test=test, out="run", report=False)
    with pytest.raises(DataError, match=message):
        senseval.compare("demo", "run")


def test_a_folder_that_a_later_run_went_into_is_not_read_unawares():
    senseval.run("demo", "mfs", out="same", report=False)
    later = senseval.run("demo", "lesk", out="same", report=False).folder
    with pytest.raises(DataError, match=f"several runs; give {later}"):
        senseval.compare("demo", "same")
    assert senseval.compare("demo", "same/manifest.json").leaderboard().system.tolist() == ["mfs"]


def test_a_bad_answer_file_fails_alone_in_a_run_and_beside_a_loose_key():
    bad, good = write("bad.txt", "bass.n bass.33 fish/-1\n"), write("good.txt", "bass.n bass.33 music\n")
    key = write("key", "bass.n bass.33 music\nbass.n bass.34 music\nbass.n bass.35 fish\n")
    for result in (senseval.run("demo", [bad, good]), senseval.compare(key, [bad, good])):
        assert result.leaderboard().system.tolist() == ["good.txt"]
        assert "bad.txt, line 1: the weight" in result.failures[0].cause


def test_a_folder_with_a_task_file_is_a_task_to_every_command():
    shutil.copytree(DEMO, "own")
    senseval.run("own", "mfs", out="run", report=False)
    assert senseval.check("own").records[0]["format"] == "task"
    assert senseval.compare("own", "run").score("mfs").total == 24
    assert len(senseval.read(senseval.pseudowords("own", "merged", ["bass,plant"]).parent / "corpus.xml")) >= 64
