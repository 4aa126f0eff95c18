"""From annotators' sheets and a class's uploads to a published board."""

import io
import zipfile
from pathlib import Path

import pandas
import pytest
from nltk.metrics.agreement import AnnotationTask

import senseval
from helpers import DEMO, cli, cli_json, write

CORPUS = pandas.read_csv(DEMO / "train.csv")


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def annotated():
    """Three annotators' senses. None has a majority on the sixth instance, and one dissents on the ninth."""
    senses = {name: CORPUS.sense.copy() for name in ("first", "second", "third")}
    senses["second"][5], senses["third"][[5, 8, 12]] = "other", ["unclear", "other", None]
    return senses


def test_from_three_sheets_to_the_public_page():
    for name, senses in annotated().items():
        CORPUS.assign(sense=senses).to_csv(f"{name}.csv", index=False)
    assert cli("agreement", "first.csv", "second.csv", "third.csv", "--out", "sheet.csv").exit_code == 0
    sheet = pandas.read_csv("sheet.csv")
    assert sheet.id[:2].tolist() == CORPUS.id[[5, 8]].tolist() and sheet.sense.isna().tolist()[:2] == [True, False]
    sheet.fillna({"sense": CORPUS.sense[5]}).to_csv("sheet.csv", index=False)
    assert senseval.score("first.csv", "sheet.csv").f1 == 1
    assert cli("release", "sheet.csv", "--out", "class", "--seed", 1).exit_code == 0
    run = senseval.run("class/public/task.toml", ["mfs", "naive-bayes"], out="run", report=False)
    early, late = (Path(path).read_bytes() for path in run.leaderboard().answers)
    uploads = {
        "student-alpha_1001/answers.txt": early,
        "student-alpha_1001/essay.txt": "We tried two systems.\nBoth did well.",
        "student-alpha_1001/code.py": "print(1)",
        "student-alpha_1001/late.zip": zipped({"../answers.txt": late, "work.ipynb": "{}"}),
        "student-beta_1002/answers.csv": "id,sense\nx1,fish\n",
        "student-gamma_1003/sample-submission.csv": Path("class/public/sample-submission.csv").read_bytes(),
        "student-gamma_1003/essay.pdf": b"%PDF\0",
    }
    write("all.zip", zipped(uploads))
    done = cli("compare", "class/private/task.toml", "all.zip", "--out", "marking")
    assert done.exit_code == 1 and done.stderr.count("no submissions") == 1 and "work.ipynb" in done.stderr
    marks = pandas.read_csv(next(Path("marking").glob("*/leaderboard.csv"))).set_index("system")
    assert sorted(marks.dropna(subset="f1").index) == [
        f"student-alpha_1001/{own}answers.txt" for own in ("", "late.zip/")
    ]
    assert marks.dropna(subset="cause").index.tolist() == ["student-beta_1002/answers.csv", "student-gamma_1003"]
    assert [row["accepted"] for row in senseval.check("class/public/task.toml", "all.zip").records] == [
        True,
        True,
        False,
    ]

    done = cli("compare", "class/private/task.toml", "all.zip", "--public", "--out", "site")
    assert "entry 1 is student-alpha_1001/" in done.stderr
    for path in Path("site").iterdir():
        assert not [word for word in (b"student-", b"_1001", b"_1002", b"_1003") if word in path.read_bytes()]
    cli("compare", "class/private/task.toml", "all.zip", "--public", "--names", "--out", "named")
    assert "student-alpha_1001" in Path("named/index.html").read_text(encoding="utf-8")

    del uploads["student-beta_1002/answers.csv"]
    assert cli("compare", "class/private/task.toml", write("rest.zip", zipped(uploads))).exit_code == 0
    assert (
        "[["
        in cli_json("score", "-v", write("own.txt", early), "class/private/task.toml")[0]["instances"][0]["sentence"]
    )


def test_labels_and_built_in_systems_keep_their_names_in_public():
    answers = senseval.run("demo", "lesk", out="lesk", report=False).leaderboard().answers[0]
    given = [senseval.run("demo", "mfs"), f"{answers}(label=Team One)", answers]
    result = senseval.compare("demo", given, public=True, out="site")
    assert set(pandas.read_csv("site/leaderboard.csv").system) == {"mfs", "Team One", "entry 1"}
    assert result.aliases == {"entry 1": "lesk.txt"}


def test_a_zip_past_the_limit_is_refused_and_a_damaged_one_inside_is_one_failure():
    with pytest.raises(senseval.DataError, match="over its limit"):
        senseval.compare("demo", write("large.zip", zipped({"a.txt": bytes(70 << 20)})))
    (failure,) = senseval.compare("demo", write("all.zip", zipped({"a.zip": "cut"}))).failures
    assert failure.system == "a.zip" and "cannot be opened" in failure.cause


def test_one_table_gives_what_separate_keys_give_and_alpha_is_nltks():
    senses = annotated()
    CORPUS.drop(columns="sense").assign(**senses, remarks="seen").to_csv("all.csv", index=False)
    whole = senseval.agreement("all.csv", out="sheet.xlsx").records[0]
    triples = [(who, row, sense) for who, own in senses.items() for row, sense in own.dropna().items()]
    assert whole["alpha"] == pytest.approx(AnnotationTask(triples).alpha())
    assert whole["instances"] == len(CORPUS) - 1
    assert senseval.agreement("sheet.xlsx").records[0] == pytest.approx(whole)
