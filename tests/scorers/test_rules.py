import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import score
from senseval import DataError

MAP = "top\nmid 2 top\nleaf 3 mid 2 top\nother 2 top\n"


@pytest.mark.parametrize(
    ("answer", "credit", "attempted"),
    [
        ("a", 1, 1),
        ("a b c d", 0.25, 1),
        ("a/0.2 b/0.3", 0.2, 0.5),
        ("a/3 b/1", 0.75, 1),
        ("a/0.9 b", 0.5, 1),
        ("b !! a is only a comment", 0, 1),
        ("", 0, 0),
    ],
)
def test_scorer2_weights(answer, credit, attempted):
    assert score(f"w w.1 {answer}", "w w.1 a").totals == pytest.approx((credit, attempted, 1))


@pytest.mark.parametrize(
    ("answer", "gold", "coarse", "mixed"),
    [
        ("leaf", "top", 1, 1),
        ("top", "leaf", 1, 1 / 6),
        ("mid", "leaf", 1, 1 / 3),
        ("other", "leaf", 1, 0),
        ("x", "leaf", 0, 0),
    ],
)
def test_granularities(answer, gold, coarse, mixed):
    credits = [
        score(f"w w.1 {answer}", f"w w.1 {gold}", MAP, granularity=level).correct
        for level in ("fine", "coarse", "mixed")
    ]
    assert credits == pytest.approx([0, coarse, mixed])


def test_minimal_scoring_depends_on_the_granularity():
    files = "w w.1 leaf\nw w.2 x", "w w.1 leaf other\nw w.2 x", MAP
    assert [score(*files, granularity=level, minimal=True).total for level in ("fine", "coarse")] == [1, 2]


def test_the_rules_differ_on_repeats_and_unknown_instances():
    files = "w w.1 b\nw w.1 a\nw w.9 a\nw w.2 a/50", "w w.1 a\nw w.2 a"
    assert score(*files).totals == (1, 2, 2)
    assert score(*files, rule="senseval2").totals == (1.5, 3.5, 2)
    assert (score(*files).repeated, score(*files).unknown) == (["w w.1"], ["w w.9"])


def test_unified_lines_merge():
    assert score("i1 a\ni1 b\ni1 a", "i1 a\ni2 c").totals == (0.5, 1, 2)


def test_macro_f1_by_hand():
    # a: 2 right, 1 false positive, so 0.8; b: missed twice, so 0.
    assert score("i1 a\ni2 a\ni3 a", "i1 a\ni2 a\ni3 b\ni4 b").macro_f1 == pytest.approx(0.4)


def test_macro_f1_keeps_the_items_senses_apart():
    assert score("v v.1 1\nw w.1 2\nw w.2 2", "v v.1 1\nw w.1 1\nw w.2 1").macro_f1 == pytest.approx(0.5)


def test_a_slash_in_a_sense_is_no_weight():
    assert (
        score(
            "w w.1 km/h%1:28:00::\nw w.2 and/or\nw w.3 and/or/0.5", "w w.1 km/h%1:28:00::\nw w.2 and/or\nw w.3 and/or"
        ).correct
        == 2.5
    )


@pytest.mark.parametrize("weight", ["-1", "nan", "inf", "0,5", "1e999", ""])
def test_a_bad_weight_is_located(weight):
    with pytest.raises(DataError, match=r"answers, line 3: the weight"):
        score(f"w w.1 a\n\nw w.2 a/{weight}\n", "w w.1 a\nw w.2 a\n")


def test_senseval2_gives_scorer2s_mixed_credit_to_every_line():
    result = score("w w.1 mid\nw w.1 leaf", "w w.1 leaf", MAP, rule="senseval2", granularity="mixed")
    assert result.totals == pytest.approx((1 / 3 + 1, 2, 1))


def test_under_senseval2_the_last_of_a_keys_lines_is_the_gold():
    assert score("w w.1 b", "w w.1 a\nw w.1 b", rule="senseval2").totals == (1, 1, 2)


def test_a_malformed_sense_map_is_located():
    with pytest.raises(DataError, match="map, line 2"):
        score("w w.1 a", "w w.1 a", "a\nb a\n")


senses = st.lists(st.sampled_from(["top", "mid", "leaf", "other", "x"]), min_size=1, max_size=3).map(" ".join)


@given(st.lists(st.tuples(senses, senses), min_size=1, max_size=12), st.randoms())
def test_credit_grows_with_coarseness_and_ignores_line_order(pairs, random):
    answers, key = ([f"w w.{n} {pair[side]}" for n, pair in enumerate(pairs)] for side in (0, 1))
    fine, mixed, coarse = (
        score("\n".join(answers), "\n".join(key), MAP, granularity=level) for level in ("fine", "mixed", "coarse")
    )
    assert 0 <= fine.correct <= mixed.correct + 1e-9 <= coarse.correct + 2e-9 <= len(pairs) + 3e-9
    random.shuffle(answers)
    assert score("\n".join(answers), "\n".join(key)).totals == fine.totals
