import gzip

import pytest

import senseval
from helpers import cli_json, score
from senseval import DataError, UsageError

KEY = "w w.1 a\nw w.2 b\nw w.3 é\n"
ANSWERS = "w w.1 a\nw w.2 a b\nw w.3 é\n"
SAVED = {
    "tabs": lambda text: text.replace(" ", "\t"),
    "spaces": lambda text: " " + text.replace(" ", "   ").replace("\n", " \n "),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no final newline": str.rstrip,
    "reversed": lambda text: "\n".join(reversed(text.splitlines())),
    "header": lambda text: "Item\tInstance ID\tSense\n" + text.replace("a b", "a|b").replace(" ", "\t"),
    "spaced header": lambda text: "item id sense\n" + text,
    "spreadsheet": lambda text: "item;id;sense\n" + text.replace("a b", "a|b").replace(" ", ";"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(save):
    assert score(save(ANSWERS), KEY).totals == score(ANSWERS, save(KEY)).totals == (2.5, 3, 3)


def test_another_encoding_is_named_with_the_option_that_mends_it():
    with pytest.raises(DataError, match=r"answers, line 3: byte 0xe9 .* --encoding cp1252"):
        score(ANSWERS.encode("cp1252"), KEY)
    assert score(ANSWERS.encode("cp1252"), KEY, encoding="cp1252").correct == 2.5
    assert score(ANSWERS, KEY.encode("cp1252"), encoding="cp1252").correct == 2.5


def test_an_item_may_add_its_part_of_speech_but_not_be_another_word():
    assert score("w.n w.1 a\nv w.2 b\n", KEY).totals == (1, 1, 3)


def test_answers_under_other_ids_are_refused_and_partial_ones_are_not():
    key = "".join(f"w w.{n:02d} a\n" for n in range(30))
    with pytest.raises(DataError, match=r"lacks 10 ids .* 'w w\.0', the key has 'w w\.00'"):
        score("".join(f"w w.{n} a\n" for n in range(30)), key)
    assert score("".join(f"w w.{n} a\n" for n in range(20, 90)), key).totals == (10, 10, 30)


@pytest.mark.parametrize(
    ("answers", "key", "message"),
    [
        ("w w.1 1\n", "w w.1 river\n", "It is a number"),
        ("w w.1 a\n", "w w.1 a/4\n", "the key has weights"),
        ("i1 a%1:00:00::/0.5\n", "i1 a%1:00:00::\n", "the unified rule has none"),
        (
            "".join(f"i{n} RIVER\n" for n in range(20)),
            "".join(f"i{n} river\n" for n in range(20)),
            "The key spells it 'river'",
        ),
        ("".join(f"i{n} shore\n" for n in range(20)), "".join(f"i{n} river\n" for n in range(20)), "no sense in"),
    ],
)
def test_senses_that_could_never_match_are_refused(answers, key, message):
    with pytest.raises(DataError, match=message):
        score(answers, key)


def test_coarse_scores_with_no_map_are_labelled_fine(caplog):
    assert score(ANSWERS, KEY, granularity="coarse").granularity == "fine"
    assert "fine-grained" in str(senseval.run("demo", "mfs", granularity="coarse"))
    assert caplog.text.count("no sense map") == 2


def test_an_unknown_id_is_ignored_with_a_note():
    result = score("i1 a\ni2 b\n", "i1 a\n")
    assert (result.precision, result.recall) == (1, 1)
    assert "1 id not in the key, ignored" in result.notes[0]


def test_no_shared_id_and_an_empty_key_are_errors():
    with pytest.raises(DataError, match=r"'x1'.*'i1'"):
        score("x1 a\n", "i1 a\n")
    with pytest.raises(DataError, match="key is empty"):
        score("i1 a\n", "\n")


@pytest.mark.parametrize(("answers", "key"), [("i1\ni2\n", "i1 a\ni2 b\n"), ("w i1\nw i2\n", "w i1 a\nw i2 b\n")])
def test_abstaining_leaves_precision_undefined(answers, key):
    result = score(answers, key)
    assert (result.precision, result.recall, result.f1) == (None, 0, 0)
    assert cli_json("score", "answers", "key")[0]["precision"] is None


def test_in_the_unified_format():
    assert score("i1 a b c d\n", "i1 a\n").correct == 0.25


@pytest.mark.parametrize("answers", ["w w.1 a/0.5 b/0.5\nw w.2 b\n", "w w.1 a\nw w.2\n", "w i1 a\nw i2\n"])
def test_swapped_files(answers):
    with pytest.raises(DataError, match="swapped"):
        score(KEY if "w.1" in answers else "w i1 a\nw i2 b\n", answers)


def test_different_formats():
    with pytest.raises(DataError, match=r"unified format.*Senseval format"):
        score("w.1 w%1:00:00::\n", "w w.1 w%1:00:00::\n")


def test_a_line_that_fits_both_formats_asks_for_the_rule():
    with pytest.raises(UsageError, match="--rule"):
        score("i1 a b\n", "i1 a c\n")
    assert score("i1 a b\n", "i1 a c\n", rule="unified").correct == 0.5


def test_scoring_is_literal_and_counts_near_misses():
    answers = "i1 typical%3:00:00:normal:01\ni2 North_Celestial_Pole%1:15:00::\ni3 hard1\n"
    result = score(answers, "i1 typical%5:00:00:normal:01\ni2 north_celestial_pole%1:15:00::\ni3 HARD1\n")
    assert result.correct == 0
    assert result.notes[0] == "2 wrong answers would match the gold if WordNet keys were spelt alike"


def test_a_key_that_contradicts_itself_is_refused():
    with pytest.raises(DataError, match="key, line 2"):
        score("w w.1 a\n", "w w.1 a\nw w.1 b\n")
