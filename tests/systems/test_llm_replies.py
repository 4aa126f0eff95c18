"""Which number a language model's reply gives, and how sure the model was."""

import math

import pytest
from hypothesis import given, strategies

from senseval.systems.llm.replies import Reply, pick_in

CERTAIN = [
    "3",
    " **3**.\n",
    "(3)",
    "Answer:3",
    "Answer: 1\nNo, wait.\n**Answer:** 3",
    '{"sense_index":3}',
    '```json\n{"reasoning": "Sense 1 does not fit", "answer": "3", "confidence": 1}\n```',
    "<think>Answer: 1? Or 2?</think>\n3",
]


@pytest.mark.parametrize("text", CERTAIN)
def test_a_certain_reply_is_read(text):
    assert pick_in(Reply(text), 3).number == 3


@pytest.mark.parametrize(
    "text",
    [
        *("", "0", "4", "-1", "2.5", "1 or 2", "1, 2", "Answer: 1 or 2", "Sense 2 fits best.", "A wrong answer: 1"),
        "[THINK]Maybe the answer is 1. No, silk is cloth.[/THINK]3",
        "Answer: 1\nBut on reflection it is the cloth.",
        "1. Read the sentence.\n2. Silk is cloth.\nSo the best sense is 3.",
        "<think>Perhaps\nAnswer: 2",
        '{"sense": 1, "answer": 3}',
        '{"sense": "cloth", "confidence": 1}',
        '{"sense": true}',
    ],
)
def test_any_other_is_not(text):
    assert pick_in(Reply(text), 3) is None


THOUGHTS = strategies.lists(
    strategies.sampled_from(
        ["1", "2.", "\n", " ", "The answer is 1. ", "Answer: 2\n", "sense 1", '{"sense": 2}', "[/THINK]", "</think>"]
    )
).map("".join)


@given(
    THOUGHTS, strategies.sampled_from([*CERTAIN, "So it is 3.", "<answer>3</answer>"]), THOUGHTS, strategies.booleans()
)
def test_reasoning_about_other_numbers_is_never_read_as_the_answer(before, answer, after, was_cut):
    for text in (f"{before}\n{answer}", f"{before}\n{answer}\nI ruled out {after}and the rest."):
        pick = pick_in(Reply(text, was_cut=was_cut), 3)
        assert pick is None or pick.number == 3


def test_the_confidence_is_that_of_the_tokens_which_spell_the_number():
    tokens = [("<think>", -9.0), ("Answer", -5.0), (": ", -4.0), ("1", -0.5), ("2", -0.25), (".", -3.0), ("</s>", -1.0)]
    assert pick_in(Reply("Answer: 12.", tokens), 12).probability == pytest.approx(math.exp(-0.75))
    assert pick_in(Reply("Answer: 12."), 12).probability is None
    assert pick_in(Reply("Answer: 12.", tokens[:3]), 12).probability is None


def test_a_reply_that_was_cut_off_counts_only_if_it_is_a_whole_number():
    for text in ("At first sight the answer is 1, but wait", "Hmm.\nAnswer: 2", "2.", "1"):
        assert pick_in(Reply(text, was_cut=True), 12) is None
    assert pick_in(Reply("2", was_cut=True), 12).number == 2
