"""Small files on which a harness easily prints a wrong number, or refuses an ordinary input."""

import shutil
from pathlib import Path

import pytest

import senseval
from helpers import CASES, ById, ByOrder, cli, cli_json, split_of


def enter(folder):
    shutil.copytree(CASES / folder, ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("folder", "arguments", "totals"),
    [
        pytest.param("table-keys", "space-wrong.csv space-key.csv", (0, 2, 2), id="senses with spaces"),
        pytest.param("table-keys", "space-right.txt space-key.csv", (2, 2, 2), id="lines against a table"),
        pytest.param("table-keys", "header-answers.tsv header-key.tsv", (3, 3, 3), id="a header is no instance"),
        pytest.param("table-keys", "score-answers.tsv plain-key.tsv", (3, 3, 3), id="a score is no sense"),
        pytest.param("table-keys", "multiword-key.csv multiword-key.csv", (2, 2, 2), id="items with spaces"),
        pytest.param("legacy-encoding", "ans key --rule scorer2", (1, 2, 2), id="two files in one code page"),
        pytest.param("repeated-key-lines", "ans key --rule senseval2", (1, 2, 3), id="repeated key lines"),
        pytest.param("answer-tags", "answers.txt key.txt", (2, 3, 3), id="answer tags"),
    ],
)
def test_scores(folder, arguments, totals):
    enter(folder)
    (row,) = cli_json("score", *arguments.split())
    assert (row["correct"], row["attempted"], row["total"]) == totals


@pytest.mark.parametrize(
    ("folder", "arguments", "figures"),
    [
        pytest.param(
            "legacy-encoding",
            "--train corpus.xml --train-key corpus.key -s mfs --folds 2",
            {"total": 6},
            id="a key has its corpus's encoding",
        ),
        pytest.param("row-ids", "two-files.toml -s mfs", {"total": 10}, id="two files with no ids"),
        pytest.param(
            "unicode",
            "--train nfc-train.csv --test nfd-test.csv -s naive-bayes",
            {"f1": 1},
            id="composed and decomposed letters",
        ),
        pytest.param("sense-p", "--train sense-P.csv -s naive-bayes", {"f1": 1}, id="a user's sense P"),
        pytest.param(
            "columns",
            "--train abbreviations.csv -s mfs "
            "--column item=Abbreviation --column context=Note --column sense=Expansion",
            {"total": 60, "coverage": 1},
            id="named columns",
        ),
        pytest.param(
            "babelnet",
            "--test test.data.xml --dictionary inventory.it.txt -s random",
            {"coverage": 1},
            id="a list of BabelNet ids",
            marks=pytest.mark.needs("nltk", "files"),
        ),
    ],
)
def test_runs(folder, arguments, figures):
    enter(folder)
    (row,) = cli_json("run", *arguments.split(), "--no-report")
    assert {name: row[name] for name in figures} == figures


@pytest.mark.parametrize(
    ("folder", "command", "status", "words"),
    [
        pytest.param("repeated-key-lines", "score ans key --rule senseval2", 0, "several lines for 1 id", id="repeat"),
        pytest.param("quotes", "check quote.tsv", 1, "line 2: a quote opens here", id="a stray quote"),
        pytest.param("placeholder", "run --train train.csv --test blind.xml -s mfs", 1, "--blind", id="placeholders"),
        pytest.param(
            "zero-scores", "score offsets.txt corpus.gold.key.txt", 1, "convert --to sense-keys", id="synsets"
        ),
        pytest.param("zero-scores", "score answers.txt weighted-key.txt", 1, "the key has weights", id="weighted key"),
        pytest.param("java", "score key.txt half.txt", 0, "swapped", id="the Java scorer's order"),
        pytest.param("java", "score answers.txt key.txt", 0, " 6.3 ", id="halves round up"),
        pytest.param(
            "columns",
            "run --train abbreviations.csv",
            1,
            "'Note', 'Expansion'. If those are its headers, say what each holds, as in --column",
            id="unknown headers",
        ),
    ],
)
def test_messages(folder, command, status, words):
    enter(folder)
    result = cli(*command.split())
    assert result.exit_code == status
    assert words in result.output


def test_a_run_still_holds_when_its_test_table_is_sorted():
    enter("row-ids")
    assert senseval.run("rows.toml", "naive-bayes", out="r", report=False).leaderboard().f1[0] == 1
    assert senseval.compare("rows-sorted.toml", "r").leaderboard().f1[0] == 1


def test_a_test_table_with_no_ids_is_an_answer_file_once_it_is_filled_in():
    enter("row-ids")
    assert senseval.compare("rows.toml", "rows-test-sorted.csv").leaderboard().f1[0] == 1


def test_neither_order_nor_ids_tell_the_sense_in_a_sorted_table():
    board = senseval.run(systems=[ByOrder(), ById()], train=CASES / "order" / "sorted-noise.csv", seeds=5).leaderboard()
    assert len(board) == 2
    assert board.f1_mean.max() < 0.5  # Chance is a third.


@pytest.mark.needs("nltk")
def test_order_does_not_beat_the_baseline_on_the_default_task():
    assert senseval.run("line-hard-serve-interest", [ByOrder(), "mfs"]).leaderboard().system.tolist() == [
        "mfs",
        "ByOrder",
    ]


def test_four_documents_make_four_folds():
    instances = senseval.run(systems="mfs", train=CASES / "documents" / "four-docs.csv").instances()
    assert instances.fold.nunique() == len(instances[["fold", "document"]].drop_duplicates()) == 4


def test_a_blind_run_writes_a_submission():
    enter("placeholder")
    (row,) = cli_json("run", "--train", "train.csv", "--test", "blind.xml", "-s", "mfs", "--blind", "--no-report")
    assert row["f1"] is None
    assert Path(row["answers"]).read_text().startswith("barn.n b.0 a\n")


@pytest.mark.needs("nltk")
def test_the_inventory_is_chosen_for_each_item():
    table = CASES / "mixed-inventory" / "train.csv"
    candidates = {one.item: one.candidates for one in split_of(None, train=table, test=table).test}
    assert candidates["watch.v"] == ("901", "902")
    assert len(candidates["seal.n"]) == 9


@pytest.mark.needs("nltk")
def test_a_satellites_name_is_read_in_either_of_nltks_numberings():
    enter("satellite-names")
    keys = [
        senseval.convert(name, "sense-keys", task="corpus.data.xml").split()[1]
        for name in ("silent.txt", "refused.txt")
    ]
    assert keys == ["direct%5:00:00:absolute:00", "unintelligible%5:00:00:incomprehensible:00"]
    Path("both.txt").write_text("d0.s0.t0 direct.s.02\n")
    with pytest.raises(senseval.DataError, match="write the one that is meant"):
        senseval.convert("both.txt", "sense-keys", task="corpus.data.xml")


@pytest.mark.needs("nltk")
def test_nouns_that_only_look_plural_keep_their_form():
    senseval.convert(CASES / "lemmas" / "text.txt", "all-words", "text.xml")
    assert [one.lemma for one in senseval.read("text.xml")] == ["species", "great", "stamina"]


def test_the_markup_of_course_editions():
    for path in sorted((CASES / "course-markup").iterdir()):
        (instance,) = senseval.read(path)
        assert instance.target == "seal"
        assert not {"<", "@", "p", "DT"} & set(instance.words)


def test_inflected_targets_are_found_given_the_language():
    path = CASES / "columns" / "de.csv"
    assert [one.target for one in senseval.read(path, language="de")] == ["Bank", "Banken", "Bänken", "Schlösser"]
    assert cli_json("check", path, "--language", "de")[0]["instances"] == 4


def test_a_class_hands_in_any_form_and_one_empty_file():
    enter("class")
    result = cli(
        "compare", "task.toml", "good.txt", "id_sense.csv", "filled_in.csv", "itempos.txt", "empty.txt", "--out", "out"
    )
    assert result.exit_code == 1
    assert "empty.txt failed" in result.stderr
    assert senseval.open_run("out").leaderboard().f1.tolist() == [1] * 4


@pytest.mark.parametrize("path", sorted((CASES / "other-formats").iterdir()), ids=lambda path: path.name)
def test_an_unknown_format_is_not_called_a_key_or_plain_text(path):
    (record,) = senseval.check(path).records
    assert record["format"] == "unknown"
    assert "not supported" in record["problems"][0]


def test_plain_text_is_still_known():
    assert senseval.check(CASES / "lemmas" / "text.txt").records[0]["format"] == "plain text"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [("-v", "v"), ("-m", "m"), ("map.txt -g coarse -v", "coarse-v"), ("-g coarse", "coarse-nomap")],
)
def test_the_c_scorers_lines(arguments, expected):
    enter("scorer2-lines")
    result = cli("score", "answers.txt", "key.txt", *arguments.split(), "--format", "scorer2")
    assert result.stdout == Path(f"expected-{expected}.txt").read_text()
