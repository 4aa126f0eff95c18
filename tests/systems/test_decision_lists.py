import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given

import senseval
from helpers import answer, frame, labelled_contexts, split_of
from senseval.systems.decision_list.lists import DecisionList, cross_validate_types

ONLY = "dlist-all(only=context-lemma)"
TRAIN = [("fish", "river line"), ("fish", "river line"), ("fish", "river even"), ("music", "line even odd")]
TRAIN += [("beer", "odd"), ("fish", "odd")]


def test_weights_by_hand():
    task = senseval.Task(train=frame(TRAIN), test=frame([("", "x")], "t"))
    rules = [(row["rule"], row["sense"], row["weight"]) for row in senseval.explain(task, "w", ONLY).records]
    # `odd` has three senses once each, so all its weights are below 0; `even` has weight exactly 0.
    assert rules == [
        ("river", "fish", pytest.approx(math.log(3 / 0.1))),
        ("line", "fish", pytest.approx(math.log(2 / 1))),
        ("even", "fish", 0),
        ("even", "music", 0),
    ]


def test_it_abstains_unless_it_backs_off():
    assert answer(ONLY, TRAIN, ["odd", "river even"]) == ["", "fish"]
    assert answer("dlist-all(only=context-lemma, backoff=mfs)", TRAIN, ["odd"]) == ["fish"]


def test_ties_go_by_support_then_order_or_are_split():
    train = (
        [("b", "wide")] * 4 + [("a", "wide")] * 2 + [("a", "thin")] * 2 + [("b", "thin"), ("a", "one"), ("b", "two")]
    )
    assert answer(ONLY, train, ["thin wide", "two one"]) == ["b", "a"]
    assert answer("dlist-all(only=context-lemma, ties=split)", train, ["thin wide", "two one", "one"]) == [
        "a b",
        "a b",
        "a",
    ]


def retrained(examples, features):
    """A plain decision list over pairs of feature set and senses."""
    counts = defaultdict(Counter)
    for own, senses in examples:
        for feature in own:
            counts[feature].update(senses)
    rules = [
        (-10 * count / max(10 * (counts[feature].total() - count), 1), -count, sense)
        for feature in features
        for sense, count in counts[feature].items()
        if 2 * count >= counts[feature].total()
    ]
    return min(rules)[2] if rules else None


@given(labelled_contexts)
def test_fast_cross_validation_equals_retraining_on_each_fold(rows):
    split = split_of(None, train=frame(rows), test=frame([("", "ab")], "t"))
    system = DecisionList()
    batch = system.only_batch(split.train, split.test.items[0])
    folds = np.arange(len(rows)) * 7 % 10
    correct, attempted = cross_validate_types(batch, folds)
    for type in range(len(batch.type_names)):
        examples = [
            ([column for column in batch.train[[row]].indices if batch.types[column] == type], example.senses)
            for row, example in enumerate(batch.examples)
        ]
        guesses = [
            (retrained([other for other, its in zip(examples, folds, strict=True) if its != fold], features), senses)
            for (features, senses), fold in zip(examples, folds, strict=True)
        ]
        assert attempted[0, type] == sum(guess is not None for guess, _ in guesses)
        assert correct[0, type] == sum(guess in senses for guess, senses in guesses)


@given(labelled_contexts, labelled_contexts)
def test_answers_equal_a_plain_implementation(train, test):
    examples = [(set(words.split()), senses.split("|")) for senses, words in train]
    contexts = [words for _, words in test]
    assert answer(ONLY, train, contexts) == [retrained(examples, words.split()) or "" for words in contexts]


def test_dlist_best_keeps_only_precise_types():
    # The next word always tells the sense; the far word is right three times in four.
    train = [("a", "ant . . . . far")] * 15 + [("b", "bee . . . . far")] * 5
    contexts = ["bee", "new . . . . far"]
    assert answer("dlist-all", train, contexts) == ["b", "a"]
    assert answer("dlist-best(without=context-lemma)", train, contexts) == ["b", ""]
    assert answer("dlist-best(threshold=1)", train, contexts) == ["", ""]
