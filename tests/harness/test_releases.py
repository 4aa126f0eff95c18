"""A shared task of one's own: the release, checking submissions, scoring a folder, and the public page."""

import gzip
import io
import json
import random
import re
import shutil
from pathlib import Path

import pandas
import pytest

import senseval
from helpers import DEMO, UNIFIED, ById, ByOrder, cli, cli_json, write

PUBLIC, PRIVATE = "class/public/task.toml", "class/private/task.toml"


def key():
    return {id: senses for _, id, *senses in map(str.split, Path("class/private/key.txt").read_text().splitlines())}


def text_below(folder):
    return "\n".join(
        f"{path.name} {path.read_bytes().decode('latin-1')}" for path in Path(folder).rglob("*") if path.is_file()
    )


def save(answers, path):
    """In the format that the suffix names."""
    table = pandas.DataFrame({"id": list(answers), "sense": list(answers.values())})
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if path.endswith(".txt"):
        write(path, "".join(f"{id.partition('.test')[0]} {id} {sense}\r\n" for id, sense in answers.items()))
    elif path.endswith(".xlsx"):
        table.to_excel(path, index=False)
    elif path.endswith(".json"):
        table.to_json(path, orient="records")
    else:
        table.to_csv(path, index=False, sep="\t" if path.endswith(".tsv") else ",")


@pytest.mark.needs("nltk")
def test_the_whole_way_on_a_real_corpus(tmp_path, monkeypatch):
    assert cli("release", "line-hard-serve-interest", "--out", "class", "--dev-size", 0.1, "--seed", 1).exit_code == 0
    gold = {id: senses[0] for id, senses in key().items()}
    assert len(gold) == pytest.approx(0.2 * 15225, rel=0.02)

    # A participant has only the public folder, somewhere else.
    monkeypatch.chdir(shutil.copytree("class/public", tmp_path / "student"))
    (blind,) = cli_json("run", "task.toml", "-s", "naive-bayes", "--out", "mine", "--no-report")
    assert blind["f1"] is None and cli_json("run", "dev.toml", "-s", "naive-bayes", "--no-report")[0]["f1"] > 0.85
    assert [row["problems"] for row in cli_json("check", "task.toml", blind["answers"], "sample-submission.csv")] == [
        [],
        [],
    ]
    test = senseval.read("test.xml")
    assert not any(instance.senses or instance.document for instance in test)
    learnt = {(example.item, example.text) for name in ("train.xml", "dev.xml") for example in senseval.read(name)}
    assert learnt.isdisjoint((instance.item, instance.text) for instance in test)
    monkeypatch.chdir(tmp_path)
    for path in Path("class/public").iterdir():
        assert path.name in ("test.xml", "sample-submission.csv") or not re.search(
            r"\.test\.\d", path.read_text(encoding="utf-8")
        )
    assert "senseid" not in Path("class/public/test.xml").read_text(encoding="utf-8")

    draw, senses = random.Random(0), sorted(set(gold.values()))
    for number in range(14):
        answers = {
            id: sense if draw.random() < 0.4 + number / 25 else draw.choice(senses) for id, sense in gold.items()
        }
        save(answers, f"in/student {number}/answers.{('txt', 'csv', 'tsv', 'json', 'xlsx')[number % 5]}")
    save(dict(reversed(answers.items())), "in/copied.csv")
    save(dict(list(gold.items())[:100]) | {"hard-a.test.99999": "HARD1"}, "in/partial.txt")
    shutil.copytree("student/mine", "in/ada")
    some = list(gold.items())[:50]
    malformed = {
        "empty.txt": "",
        "cut.gz": gzip.compress(b"a b c\n" * 99)[:20],
        "other-ids.csv": "id,sense\n" + "".join(f"{n},{sense}\n" for n, (_, sense) in enumerate(some)),
        "numbers.csv": "id,sense\n" + "".join(f"{id},1\n" for id, _ in some),
        "no-header.csv": "".join(f"{id},{sense}\n" for id, sense in some),
        "weights.txt": "".join(
            f"x {id} {sense}/-1\n".replace("x ", id.partition(".test")[0] + " ", 1) for id, sense in some
        ),
        "cut.json": json.dumps([{"id": id, "sense": sense} for id, sense in some])[:-30],
    }
    for name, content in malformed.items():
        write(f"in/{name}", content)
    write("in/.DS_Store", "x")
    write("in/essay.pdf", b"%PDF-1.7\n\0\xff\xfe")

    checked = senseval.check(PUBLIC, tmp_path / "in").records
    result = senseval.compare(PRIVATE, tmp_path / "in", public=True, names=True, out="site")
    assert len(checked) == 24
    refused = {Path(row["file"]).name for row in checked if not row["accepted"]}
    assert refused == {failure.system for failure in result.failures} == set(malformed)
    board = result.leaderboard()
    assert len(board) == 17 and board.system[0].startswith("ada/") and board.f1[0] > 0.88
    assert sum("identical answers: copied.csv, student 13/answers.json" in note for note in result.notes) == 1

    public = text_below("site")
    assert "student 13/answers.json" in public and "cut.json" in public
    secrets = [
        *(sense for sense in senses if sense != "text"),
        str(tmp_path),
        "key.txt",
        "identical",
        result.boards[0].key.lines.fingerprint[:8],
    ]
    secrets += [" ".join(instance.words[:6]) for instance in test if len(instance.words) > 6]
    assert [secret for secret in secrets if re.search(rf"\b{re.escape(secret)}\b", public)] == []
    assert not re.search(r"\.test\.\d", public) and str(tmp_path) not in public
    shown = pandas.read_csv("site/leaderboard.csv")
    assert shown.f1.tolist() == pytest.approx(board.f1.tolist(), abs=0.00051) and shown.f1.equals(shown.f1.round(3))


@pytest.mark.parametrize("seed", range(3))
def test_a_corpus_sorted_by_sense_gives_nothing_to_systems_that_read_no_text(seed):
    rows = [f"w.{n},w.n,{'a' if n < 240 else 'b' if n < 340 else 'c'},[[w]] {n * 7919 % 1000}" for n in range(400)]
    senseval.release(write("sorted.csv", "\n".join(["id,item,sense,context", *rows])), out="class", seed=seed)
    test = pandas.read_csv("class/public/test.csv")
    in_file_order = [key()[id] for id in test.id]
    assert test.id.is_monotonic_increasing and in_file_order != sorted(in_file_order)
    assert [in_file_order.count([sense]) for sense in "abc"] == [48, 20, 12]
    board = senseval.run(PRIVATE, ["mfs", ByOrder(), ById()])
    assert not board.failures and board.leaderboard().f1.max() == board.score("mfs").f1


def test_ids_columns_documents_copies_and_quotations_tell_nothing():
    train = "id,item,sense,context\nt1,w,salmon,A [[w]] swims in the cold river!\nt2,w,salmon,[[w]] b\n"
    test = "id,item,sense,context,document,note\n"
    test += "salmon-1,w,salmon,a [[w]] swims  in the cold river,salmon.txt,salmon!\n"
    glosses = "item,sense,gloss,examples\nw,salmon,a fish,A w swims in the cold river.|other\nw,guitar,music,\n"
    files = {"train": train, "test": test, "dictionary": glosses}
    senseval.release(out="class", seed=1, **{role: write(f"{role}.csv", text) for role, text in files.items()})
    assert "salmon" not in Path("class/public/test.csv").read_text()
    assert text_below("class/public").count("cold river") == 1
    assert Path("class/private/ids.csv").read_text() == "released,original\nw.test.00001,salmon-1\n"


@pytest.mark.parametrize(("format", "name"), [("tsv", "tsv"), ("jsonl", "jsonl"), ("lexical-sample", "xml")])
def test_a_release_is_in_the_users_format_and_keeps_an_official_split(format, name):
    files = {
        role: senseval.convert(DEMO / f"{role}.csv", format, f"{role}.{name}") and f"{role}.{name}"
        for role in ("train", "test")
    }
    senseval.release("demo", out="class", seed=1, **files)
    assert {f"train.{name}", f"test.{name}"} < {path.name for path in Path("class/public").iterdir()}
    systems = ["naive-bayes", "lesk", "dlist-all"]
    assert senseval.run(PRIVATE, systems).leaderboard().f1.equals(senseval.run("demo", systems).leaderboard().f1)


def test_running_text_is_released_by_whole_documents_under_new_names():
    document = UNIFIED[UNIFIED.index("<text") : UNIFIED.index("</corpus")]
    documents = [document.replace("d000", f"fish{n}").replace(">The<", f">word{n}<") for n in range(10)]
    write("all.data.xml", f'<corpus lang="xx">{"".join(documents)}</corpus>')
    write("all.gold.key.txt", "".join(f"fish{n}.s000.t00{t} sense{t}\n" for n in range(10) for t in (0, 1)))
    senseval.release("all.data.xml", out="class", seed=1)
    train, test = (Path(f"class/public/{role}.data.xml").read_text() for role in ("train", "test"))
    assert [text.count("<text ") for text in (train, test)] == [8, 2] and "fish" not in train + test
    assert set(re.findall(r">word\d<", train)).isdisjoint(re.findall(r">word\d<", test))
    assert senseval.compare(PRIVATE, "class/public/sample-submission.csv").leaderboard().f1[0] == 1


def test_a_release_depends_on_its_seed_and_is_never_replaced():
    for out, seed in (("class", 0), ("same", 0), ("other", 1)):
        senseval.release(DEMO / "train.csv", out=out, seed=seed)
    assert text_below("class") == text_below("same") != text_below("other")
    again = cli("release", "demo", "--out", "class")
    assert again.exit_code == 2 and "never replaced" in again.stderr and text_below("class") == text_below("same")


def test_check_names_each_fault_with_its_line():
    senseval.release("demo", out="class", seed=1)
    lines = Path("class/public/sample-submission.csv").read_text().splitlines()
    first, second, missing = (line.partition(",")[0] for line in lines[1:4])
    write("mine.csv", "\n".join([*lines[:2], f"{second},trout", *lines[4:], "nobody,fish", lines[1]]))
    (row,) = cli_json("check", PUBLIC, "mine.csv")
    assert row["accepted"] and row["problems"] == [
        "mine.csv, line 3: 'trout' is not among the senses of bass.n",
        "mine.csv, line 25: 'nobody' is not a test instance, and is ignored",
        f"mine.csv, line 26: '{first}' is also answered on line 2; the first line stands",
        f"mine.csv: '{missing}' is missing, and counts as unanswered",
    ]
    assert not senseval.compare(PRIVATE, "mine.csv").failures


def test_valid_answers_that_are_all_wrong_pass_check_and_compare_alike():
    train = write("train.csv", "item,sense,context\nw,rare,[[w]] x\nw,usual,[[w]] y\n")
    test = write("test.csv", "item,sense,context\n" + "".join(f"w,usual,[[w]] {n}\n" for n in range(30)))
    senseval.release(train=train, test=test, out="class", seed=1)
    for sense, status in (("rare", 0), ("nonsense", 1)):
        save(dict.fromkeys(key(), sense), "mine.csv")
        assert cli("check", PUBLIC, "mine.csv").exit_code == cli("compare", PRIVATE, "mine.csv").exit_code == status


def test_the_public_page_has_no_path_and_a_run_says_that_it_holds_the_key(tmp_path):
    plug_in = write(
        tmp_path / "secret folder" / "mine.py",
        "def system():\n    return type('S', (), {'predict': lambda _, rows: ['fish'] * len(rows)})()",
    )
    done = cli("run", "demo", "-s", f"{plug_in}:system", "-s", "mfs", "--out", "run", "--no-report")
    assert "holds the key" not in done.stderr
    assert cli("run", "--train", DEMO / "train.csv", "-s", "mfs", "--no-report").stderr.count("holds the key") == 1
    copies = [
        shutil.copy("run/demo/answers/mfs.txt", Path(write(tmp_path / f"secret{n}" / "a.txt", ""))) for n in (1, 2)
    ]
    done = cli("compare", "demo", "run", *copies, "--public", "--names", "--out", "site")
    assert done.exit_code == 0 and "holds the key" not in done.stderr and "secret" not in text_below("site")
    names = pandas.read_csv(io.StringIO(Path("site/leaderboard.csv").read_text())).system
    assert set(names) == {"mine.py:system", "mfs", "a.txt", "a.txt #2"}
    assert cli("compare", "demo", *copies, "--public", "--out", "run").exit_code == 2
