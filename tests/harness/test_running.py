import errno
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas
import pytest

import senseval
from helpers import DEMO, ROOT, answers_of, cli, cli_json, frame, lexical_sample, process, write
from senseval import DataError
from senseval.runs import run_folder
from senseval.systems.registry import DEFAULT_SYSTEMS

FIELDS = {
    "task",
    "system",
    "precision",
    "recall",
    "coverage",
    "f1",
    "correct",
    "attempted",
    "total",
    "signature",
    "answers",
}


def test_a_run_prints_a_leaderboard_and_writes_its_folder():
    rows = cli_json("run", "demo")
    (folder,) = Path("results/runs").iterdir()
    assert {row["system"] for row in rows} == set(DEFAULT_SYSTEMS)
    assert [row["f1"] for row in rows] == sorted((row["f1"] for row in rows), reverse=True)
    for row in rows:
        assert set(row) >= FIELDS
        (rescored,) = cli_json("score", row["answers"], folder / "demo" / "key.txt")
        assert set(rescored) >= FIELDS
        assert rescored["f1"] == row["f1"]
    assert len(pandas.read_csv(folder / "demo" / "items.csv")) == 2 * len(rows)
    for plot in ("leaderboard", "precision-coverage"):
        assert {path.suffix for path in folder.glob(f"demo/{plot}.*")} >= {".png", ".svg", ".pdf"}


def test_answers_are_byte_identical_under_any_hash_seed():
    for seed in ("1", "2"):
        done = process(
            "run",
            "demo",
            "--folds",
            3,
            "--no-report",
            "--out",
            seed,
            PYTHONHASHSEED=seed,
            SENSEVAL_CACHE=f"cache{seed}",
        )
        assert done.returncode == 0
    first, second = ([path.read_bytes() for path in sorted(Path(seed).glob("demo/*/*.txt"))] for seed in "12")
    assert len(first) == 2 * len(DEFAULT_SYSTEMS)
    assert first == second


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["run", "semcorr"], 2, "did you mean 'semcor'"),
        (["run", "demo", "--fold", "3"], 2, "--folds"),
        (["run", "demo", "--folds", "1"], 2, "at least 2"),
        (["run", "demo", "--published"], 2, "no published answers"),
        (["run", "demo", "--jobs", "0"], 2, "jobs"),
        (["run", "--train", DEMO / "train.csv", "-s", "lesk"], 2, "lesk needs glosses"),
        (["run", "--train", "absent.csv"], 1, "absent.csv: cannot be read"),
        (["run", "demo", "--out", DEMO / "train.csv"], 2, "is a file"),
        (["report", "."], 1, "not a run folder"),
        (["explain", "demo", "bas"], 2, "did you mean 'bass.n'"),
        (["score", "absent", "absent"], 1, "cannot be read"),
    ],
)
def test_mistakes_get_a_message_and_a_status(arguments, status, message):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


def test_a_default_that_cannot_run_is_left_out_with_a_line():
    result = cli("run", "--train", DEMO / "train.csv", "--no-report")
    assert result.exit_code == 0
    assert "lesk is left out, since it needs glosses" in result.stderr
    assert "64 instances, 5-fold split" in result.stdout


def test_defaults_that_lack_the_same_thing_share_one_line():
    result = cli("run", "--test", DEMO / "test.csv", "--dictionary", DEMO / "dictionary.csv", "--no-report")
    (line,) = [line for line in result.stderr.splitlines() if "left out" in line]
    assert "mfs, naive-bayes, dlist-all, dlist-best and linear are left out, since they need training data" in line


def test_train_beside_a_task_replaces_its_training_data():
    write("own.csv", "item,sense,context\nbass.n,fish,a bass\n")
    (row,) = cli_json("run", "demo", "--train", "own.csv", "-s", "mfs", "--no-report")
    assert (row["correct"], row["attempted"], row["resources"]) == (6, 12, "own.csv")


def test_answers_use_the_keys_item_names_and_ids_with_spaces_survive():
    train = write("train.xml", lexical_sample(("a 1", "group", "<head>x</head> a"), item="colourless.a"))
    test = write("test.xml", lexical_sample(("b 1", "", "<head>x</head> b"), item="colourless.a"))
    files = {"train": train, "train_key": write("train.key", "colorless a%201 real\n"), "test": test}
    unscored = senseval.run(systems="mfs", out="out", **files)
    assert Path(unscored.leaderboard().answers[0]).read_text() == "colorless b%201 real\n"
    assert unscored.leaderboard().f1[0] is None
    assert senseval.open_run("out").report().is_file()
    assert senseval.run(systems="mfs", key=write("test.key", "other b%201 real\n"), **files).score("mfs").f1 == 1


def test_ids_that_only_the_key_has_stay_in_the_total():
    key = write("key", "w.n t0 a\nw.n t9 a\n")
    result = senseval.run(
        systems="mfs", train=frame([("a", "x")]), test=frame([("", "y"), ("", "z")], "t"), key=key, out="out"
    )
    assert result.score("mfs").totals == (1, 1, 2)
    assert result.slices("pos").total.tolist() == [1, 1]


def test_the_spreadsheet_example_gives_credit_for_a_narrower_sense_only_coarsely():
    class Heraldic:
        def predict(self, instances):
            return ["heraldic"] * len(instances)

    task = ROOT / "examples" / "spreadsheet" / "task.toml"
    gold = [example.sense for example in senseval.read(task.with_name("sentences.csv"))]
    fine, coarse = (senseval.run(task, Heraldic(), granularity=level).score("Heraldic") for level in ("fine", "coarse"))
    assert fine.correct == gold.count("heraldic") < coarse.correct == gold.count("heraldic") + gold.count("bird")


def test_mean_and_spread_over_folds_and_seeds():
    result = senseval.run("demo", "random", folds=4)
    assert result.leaderboard().f1_sd[0] == pytest.approx(result.slices("fold").f1.std())
    scores = pandas.Series([senseval.run("demo", "random", seed=seed).score("random").f1 for seed in (5, 6, 7)])
    row = senseval.run("demo", "random", seed=5, seeds=3).leaderboard().iloc[0]
    assert (row.f1, row.f1_mean, row.f1_sd) == pytest.approx((scores.mean(), scores.mean(), scores.std()))


def test_changed_data_is_never_answered_from_the_cache():
    for sense in "ab":
        train = write("train.csv", f"item,sense,context\nw.n,{sense},w x\n")
        assert (
            answers_of(senseval.run(systems="dlist-all", train=train, test=frame([("", "x")])))["dlist-all"]
            == f"w.n i0 {sense}\n"
        )


class TestRunFolders:
    def test_a_moved_folder_rebuilds_everything(self, empty_cache):
        senseval.run("demo", ["mfs", "linear(precision=0.7)"], out="first")
        shutil.move("first", "moved")
        derived = {
            path: path.read_bytes() for path in Path("moved").rglob("*") if path.is_file() and path.suffix != ".txt"
        }
        for path in derived:
            if path.name not in ("manifest.json", "instances.json"):
                path.unlink()
        shutil.rmtree(empty_cache)
        assert cli("report", "moved").exit_code == 0
        assert [path for path, content in derived.items() if path.read_bytes() != content] == []
        assert not empty_cache.exists()

    @pytest.mark.parametrize(
        ("file", "old", "new", "message"),
        [
            ("demo/answers/mfs.txt", "music", "fish", "altered"),
            ("manifest.json", '"format": 3', '"format": 9', "format 9"),
            ("manifest.json", '"tasks"', '"x"', "damaged"),
            ("manifest.json", "demo/key.txt", "../key.txt", "outside the run folder"),
        ],
    )
    def test_damage_is_named(self, file, old, new, message):
        path = senseval.run("demo", "mfs", out="out", report=False).folder / file
        path.write_text(path.read_text().replace(old, new))
        with pytest.raises(DataError, match=message):
            senseval.open_run("out")

    def test_runs_at_once_and_later_never_overwrite(self, empty_cache):
        with ThreadPoolExecutor(2) as pool:
            done = list(
                pool.map(lambda seed: process("run", "demo", "--seed", seed, "--no-report", "--out", "out"), [1, 2])
            )
        assert [one.returncode for one in done] == [0, 0]
        senseval.run("demo", "mfs", seed=3, out="out", report=False)
        assert sorted(senseval.open_run(path).boards[0].seed for path in Path().rglob("manifest.json")) == [
            1,
            2,
            3,
        ]

    @pytest.mark.parametrize(
        ("fault", "status", "message"),
        [
            (OSError(errno.ENOSPC, "No space left on device"), 1, "No space left"),
            (KeyboardInterrupt(), 130, "interrupted"),
        ],
    )
    def test_a_full_disk_or_ctrl_c_leaves_nothing_half_written(self, monkeypatch, fault, status, message, empty_cache):
        def fail(path, text):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text[:10])
            raise fault

        monkeypatch.setattr(run_folder, "write_text", fail)
        result = cli("run", "demo", "-s", "mfs")
        assert result.exit_code == status
        assert message in result.stderr
        assert list(Path("results/runs").iterdir()) == []
