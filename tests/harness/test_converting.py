from pathlib import Path

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import senseval
from helpers import DEMO, LEXICAL_SAMPLE, SEMCOR, UNIFIED, cli, cli_json, lexical_sample, write
from senseval import DataError, UsageError

FORMATS = ["lexical-sample", "unified", "csv", "tsv", "jsonl"]
words = st.lists(
    st.sampled_from(["a", "R&D", "<b", '"', "café", "=1", "it's", ",", "x_y", "\t", ".", "End"]), max_size=6
).map(" ".join)
rows = st.lists(
    st.tuples(
        st.sampled_from(["v.n", "w-a", "x", "y.ADI"]),
        st.sampled_from(["01", "=a", "R&D", "é", "a|b", "a%1:00"]),
        words,
        words,
    ),
    min_size=1,
    max_size=12,
)


@given(rows, rows, st.sampled_from(FORMATS))
@pytest.mark.slow
def test_there_and_back_keeps_the_instances_and_the_mfs_score(train, test, format):
    outcomes, test = [], [*test, train[0]]
    for name, own in (("train", train), ("test", test)):
        records = [(item, sense, f"{left} <head>it</head> {right}") for item, sense, left, right in own]
        pandas.DataFrame(records, columns=["item", "sense", "context"]).to_csv(f"{name}.csv", index=False)
        senseval.convert(f"{name}.csv", format, f"{name}.there", force=True)
        senseval.convert(f"{name}.there", "csv", f"{name}.back", force=True)
    for suffix in ("csv", "there", "back"):
        outcomes.append(senseval.run(systems="mfs", train=f"train.{suffix}", test=f"test.{suffix}").score("mfs").totals)
    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert outcomes[0].total == len(test)


@pytest.mark.parametrize("format", FORMATS)
def test_words_with_no_ids_get_stable_ones(format):
    senseval.convert(write("semcor.sgml", SEMCOR.replace('"', "")), format, "out", language="xx")
    assert [(one.id, one.target, len(one.senses)) for one in senseval.read("out")] == [
        ("doc1.s001.t001", "cut", 2),
        ("doc1.s001.t003", "tax rates", 1),
    ]


def test_satellites_survive_without_their_gold_ids():
    source = write(
        "in.xml",
        lexical_sample(("i", "a", '<head sats="call_off.1">call</head> it <sat id="call_off.1">off</sat> now')),
    )
    assert "call_off" not in senseval.convert(source, "lexical-sample", "out.xml")
    assert (senseval.read("out.xml")[0].text, senseval.read("out.xml")[0].satellites) == ("call it off now", [2])


def test_it_refuses_to_lose_or_overwrite_anything():
    with pytest.raises(DataError, match="cannot carry 1 instance"):
        senseval.convert(write("in.csv", "item,sense,context\nw,1/3,w\n"), "lexical-sample", "out.xml")
    assert not Path("out.xml").exists()
    with pytest.raises(UsageError, match="second file"):
        senseval.convert("in.csv", "unified")
    with pytest.raises(UsageError, match="exists"):
        senseval.convert("in.csv", "csv", "in.csv")


def test_a_key_is_extracted_to_standard_output():
    assert cli("convert", write("in.xml", LEXICAL_SAMPLE), "--to", "key").stdout.splitlines()[0] == "bass.n bass.1 fish"


@pytest.mark.needs("nltk")
class TestWithWordNet:
    def test_plain_text_becomes_an_all_words_task(self):
        senseval.convert(write("story.txt", "The geese ate ice cream.\nThey slept."), "all-words", "story.xml")
        assert [one.item for one in senseval.read("story.xml")] == ["goose.n", "eat.v", "ice_cream.n", "sleep.v"]
        (row,) = cli_json("run", "--test", "story.xml", "-s", "first-sense", "--no-report")
        assert Path(row["answers"]).read_text().splitlines()[0] == "story.s000.t001 goose%1:05:00::"

    def test_synsets_become_keys_through_the_lemma(self):
        answers = write("a", "deal deal.1 06771159-n/0.5 deal.n.01/0.5\ntrade trade.1 deal.n.01\n")
        keys = senseval.convert(answers, "sense-keys", "keys")
        assert keys == "deal deal.1 deal%1:10:00::/0.5 deal%1:04:02::/0.5\ntrade trade.1 trade%1:04:02::\n"
        assert senseval.convert("keys", "synsets").split()[2] == "06771159-n/0.5"
        with pytest.raises(DataError, match="line 1: the lemma 'bass' is not in the synset"):
            senseval.convert(write("a", "d000.s000.t000 deal.n.01\n"), "sense-keys", task=write("c.xml", UNIFIED))


@pytest.mark.parametrize(
    ("content", "format", "instances"),
    [
        (LEXICAL_SAMPLE, "lexical-sample", 3),
        (SEMCOR, "semcor", 2),
        (UNIFIED, "unified", 2),
        ((DEMO / "train.csv").read_text(), "csv", 64),
        ((DEMO / "dictionary.csv").read_text(), "dictionary", None),
        ("w w.1 1\nw w.2 2\n", "senseval key", 2),
        ("w w.1 a/0.5\nw w.2\n", "senseval answers", 2),
        ("i1 a\ni2 a b\n", "unified key", 2),
        ("a\nb 2 a\n", "sense map", None),
    ],
)
def test_check_says_what_a_file_is(content, format, instances):
    (record,) = cli_json("check", write("file", content))
    assert (record["file"], record["format"], record["instances"], record["problems"]) == (
        "file",
        format,
        instances,
        [],
    )


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("w w.1 a/-1\nw w.2 a\nw w.2 b\n", [1, 3]),
        ("item,context\nw,no\nw,w\nw,w w\n", [2, 4]),
        (LEXICAL_SAMPLE.replace("head>", "b>"), [3, 9, 15]),
    ],
)
def test_check_lists_each_problem_with_its_line(content, lines):
    (record,) = senseval.check(write("file", content)).records
    assert [problem.partition(":")[0] for problem in record["problems"]] == [f"file, line {line}" for line in lines]
    assert cli("check", "file").exit_code == 1


def test_check_on_a_task():
    test = write(
        "test.csv", "id,item,context\nt1,bass.n,We caught three bass before the sun came up.\nt2,bass.n,bass\n"
    )
    key = write("key", "bass t1 beer\nbass t3 fish\n")
    result = cli(
        "check", "--train", DEMO / "train.csv", "--test", test, "--key", key, "--dictionary", DEMO / "dictionary.csv"
    )
    for problem in (
        "line 2: 't3' is not in the corpus",
        "'t2' is not in key",
        "line 1: the sense 'beer'",
        "'t1' also occurs in the training",
    ):
        assert problem in result.stdout
