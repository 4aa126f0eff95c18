"""Which candidate a language model's reply names, and how sure the model was."""

import math

import pytest
from hypothesis import given, strategies

from senseval.systems.llm.prompts import Candidate
from senseval.systems.llm.replies import Reply, named_in

CANDIDATES = [
    Candidate(1, "fish", "a spiny fish of lakes and seas", [], []),
    Candidate(2, "music", "an instrument with 4 strings", [], []),
    Candidate(3, "low_voice", "", [], []),
]


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("2", "music"),
        (" **2**.\n", "music"),
        ("(3)", "low_voice"),
        ("Sense 2 fits best.", "music"),
        ("I think it is 2.", "music"),
        ("2. an instrument with 4 strings", "music"),
        ("2\n\nSense 1 is about fishing, so it does not fit.", "music"),
        ("1 is a fish and 3 is a voice, so the answer is 2.", "music"),
        ("Answer: 1\nNo, wait.\n**Answer:** sense 2", "music"),
        ('{"answer": 2}', "music"),
        ("So we get \\boxed{3}", "low_voice"),
        ("<think>Answer: 1? Or 3?</think>\n2", "music"),
        ("Fish.", "fish"),
        ("low voice", "low_voice"),
        ("It means an instrument with 4 strings here.", "music"),
    ],
)
def test_a_reply_that_names_one_candidate(text, sense):
    assert named_in(text, CANDIDATES).candidate.sense == sense


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I cannot tell.",
        "0",
        "4",
        "-1",
        "2.5",
        "1 or 2",
        "1, 2",
        "1/2",
        "The answer is 1 or 2.",
        "It is not sense 2.",
        "The word has 2 meanings.",
        "Bass have been farmed since 1950, and the fish is popular.",
        "1. a fish\n2. an instrument\n3. a voice",
        "Either a spiny fish of lakes and seas, or an instrument with 4 strings.",
        "<think>It could be 2",
    ],
)
def test_a_doubtful_reply_names_none(text):
    assert named_in(text, CANDIDATES) is None


@given(strategies.text("0123 .,:*\n<>answerthink/", max_size=30))
def test_whatever_is_named_stands_in_the_reply(text):
    if named := named_in(text, CANDIDATES):
        assert int(text[named.start : named.end]) == named.candidate.number


def test_the_confidence_is_that_of_the_tokens_which_spell_the_number():
    tokens = [("<think>", -9.0), ("Answer", -5.0), (": ", -4.0), ("1", -0.5), ("2", -0.25), (".", -3.0), ("</s>", -1.0)]
    assert Reply("Answer: 12.", tokens, False, 0, 0).probability(8, 10) == pytest.approx(math.exp(-0.75))
    assert Reply("Answer: 12.", [], False, 0, 0).probability(8, 10) is None
    assert Reply("Answer: 12.", tokens[:3], False, 0, 0).probability(8, 10) is None


def test_a_reply_that_was_cut_off_counts_only_if_it_had_answered():
    assert named_in("The senses are:\n1. a spiny fish of lakes and seas", CANDIDATES, was_cut=True) is None
    assert named_in("2. It is an instrument, because", CANDIDATES, was_cut=True).candidate.sense == "music"
