import math
import re
from collections import Counter

import numpy as np
import pandas
import pytest
from hypothesis import given
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import MultinomialNB

import senseval
from helpers import answer, frame, labelled_contexts, split_of, write
from senseval.systems.features.system import FeatureSystem
from senseval.systems.linear import ridge
from senseval.systems.naive_bayes import NaiveBayes
from senseval.systems.registry import DEFAULT_SYSTEMS

DICTIONARY = "item,sense,gloss\nw.n,second,a fish of the river\nw.n,first,a low voice\nsong.n,1,music for a voice\n"


def test_mfs_and_first_sense_are_different_baselines():
    train, files = (
        [("first", "a"), ("first", "b"), ("second", "c")],
        {"dictionary": write("d.csv", DICTIONARY)},
    )
    assert answer("mfs", train, ["x"], **files) == ["first"]
    assert answer("first-sense", train, ["x"], **files) == ["second"]
    assert answer("mfs", train[1:], ["x"], **files) == ["second"]  # A tie goes to inventory order.


def test_random_is_uniform_and_seeded():
    train, contexts = [("a", "x"), ("a", "y"), ("b", "z"), ("c", "q")], ["x"] * 900
    answers = answer("random", train, contexts)
    assert all(250 < Counter(answers)[sense] < 350 for sense in "abc")
    assert answers == answer("random", train, contexts) != answer("random", train, contexts, seed=1)


@pytest.mark.parametrize(
    ("variant", "answers"),
    [
        ("simplified", ["first", "second", "second"]),
        ("original", ["second", "first", "second"]),
        ("corpus", ["first", "second", "first"]),
    ],
)
def test_lesk_variants(variant, answers):
    train = [("first", "choir"), ("second", "bait")]
    assert (
        answer(f"lesk(variant={variant})", train, ["low", "song", "choir"], dictionary=write("d.csv", DICTIONARY))
        == answers
    )


@pytest.mark.needs("nltk")
def test_extended_lesk_reads_related_glosses():
    task = senseval.Task(
        test=pandas.DataFrame({"id": ["i"], "item": ["bank.n"], "context": ["the bank by the mountain"]}), language="en"
    )

    def best(variant):
        return senseval.explain(task, "bank", f"lesk(variant={variant})", instance="i").records[0]

    assert (best("simplified")["words"], best("extended")["words"]) == ("", "mountain")


def test_the_textbooks_naive_bayes_example():
    train = [("bass1", "guitar")] * 3 + [("bass1", "other")] * 57 + [("bass2", "guitar")] * 20
    task = senseval.Task(train=frame(train), test=frame([("", "guitar")], "t"))
    posterior, prior, guitar = senseval.explain(
        task, "w", "naive-bayes(event=textbook, k=0, only=context-lemma)", "t0"
    ).records
    assert (prior["P(bass1)"], guitar["P(bass1)"], guitar["P(bass2)"]) == pytest.approx((0.75, 0.05, 1))
    assert posterior["P(bass1)"] == pytest.approx(0.75 * 0.05 / (0.75 * 0.05 + 0.25))


@given(labelled_contexts, labelled_contexts)
def test_multinomial_naive_bayes_equals_scikit_learns(train, test):
    train = [*train, ("x", "ab")]
    split = split_of(None, train=frame(train), test=frame(test, "t"))
    system = NaiveBayes(k=0.3, only="context-lemma")
    senses, texts = zip(*((sense, words) for label, words in train for sense in label.split("|")), strict=True)
    vectoriser = CountVectorizer(binary=True)
    model = MultinomialNB(alpha=0.3).fit(vectoriser.fit_transform(texts), senses)
    joint = model.predict_joint_log_proba(vectoriser.transform([words for _, words in test]))
    _, evidence = system.evidence_for(system.only_batch(split.train, split.test.items[0]), split.test)
    assert system.log_joint(evidence) == pytest.approx(joint)


@pytest.mark.parametrize(("examples", "senses"), [(40, 35), (1050, 35), (1050, 120)])
def test_all_three_ridge_solvers_equal_scikit_learns(examples, senses):
    generator = np.random.default_rng(0)
    features = sparse.random_array((examples, 3000), density=0.002, rng=generator, format="csr")
    features = sparse.hstack([features, sparse.random_array((examples, 5), density=0.3, rng=generator)], format="csr")
    rows, targets = (
        ridge.Vectors(features, generator.normal(size=(examples, 2))),
        generator.normal(size=(examples, senses)),
    )
    whole = np.hstack([features.toarray(), rows.dense])
    reference = Ridge(alpha=0.7, fit_intercept=False).fit(whole, targets).predict(whole[:9])
    assert whole[:9] @ whole.T @ ridge.solve(rows, targets, 0.7) == pytest.approx(reference, abs=0.01)


@pytest.mark.parametrize("penalty", [1e-3, 1, 1e9])
@pytest.mark.parametrize("width", [0, 3, 300])
def test_the_iterative_solver_copes_with_any_penalty_and_few_features(penalty, width):
    generator = np.random.default_rng(0)
    whole = np.hstack([0.2 * (generator.random((1100, width)) < 0.3), np.ones((1100, 1))])
    targets = generator.normal(size=(1100, 3))
    coefficients = ridge.solve(ridge.Vectors(sparse.csr_array(whole[:, :-1]), whole[:, -1:]), targets, penalty)
    reference = Ridge(alpha=penalty, fit_intercept=False).fit(whole, targets).predict(whole)
    assert whole @ (whole.T @ coefficients.astype(float)) == pytest.approx(reference, abs=0.03)


def vectors_in_one_direction(examples, width, spread=1.0):
    generator = np.random.default_rng(0)
    vectors = spread * generator.normal(size=(examples, width)) + generator.normal(size=width)
    vectors *= 6**0.5 / np.linalg.norm(vectors, axis=1, keepdims=True)
    features = 0.1 * sparse.random_array((examples, 5000), density=0.004, format="csr", rng=0)
    return ridge.Vectors(features, np.hstack([np.full((examples, 1), 0.3**0.5), vectors]))


@pytest.mark.parametrize(
    ("examples", "width", "spread", "senses", "penalty"),
    [
        (3000, 768, 1, 2, 1),
        (1500, 384, 0.01, 3, 1),
        (1500, 64, 0, 2, 1e-3),
        (1100, 1024, 0.3, 20, 1e-3),
        (1100, 32, 0.001, 110, 1e-3),
        (5000, 16, 1, 2, 100),
    ],
)
def test_a_large_word_with_one_dominant_sense_is_solved(examples, width, spread, senses, penalty):
    rows, generator = vectors_in_one_direction(examples, width, spread), np.random.default_rng(1)
    targets = np.eye(senses)[(generator.random(examples) < 0.01) * generator.integers(1, senses, examples)]
    solution = ridge.solve(rows, targets, penalty)
    fitted = rows.sparse @ (rows.sparse.T @ solution) + rows.dense @ (rows.dense.T @ solution) + penalty * solution
    assert np.linalg.norm(fitted - targets) < 0.001 * np.linalg.norm(targets)


def test_a_solver_that_does_not_converge_fails_its_system(monkeypatch):
    monkeypatch.setattr("senseval.systems.linear.ridge.cg", lambda kernel, targets, **options: (0 * targets, 1))
    with pytest.raises(senseval.SystemFailure, match="did not converge"):
        ridge.solve(vectors_in_one_direction(1100, 8), np.ones((1100, 2)), 1)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_score_that_is_not_finite_fails_its_system_and_no_other(monkeypatch, value):
    monkeypatch.setattr(ridge, "solve", lambda train, targets, penalty: np.full(targets.shape, value))
    result = senseval.run("demo", ["linear", "mfs"])
    assert result.leaderboard().system.tolist() == ["mfs"]
    assert "not finite" in result.failures[0].cause


@pytest.mark.parametrize("train", [[("a", "x")], [("a", "x"), ("a", "y")], [("a", "x"), ("b", "y")], [("U", "x")]])
def test_tiny_items(train):
    test = pandas.concat([frame([("a", "x")], "t"), frame([("a", "x")], "u").assign(item="unseen.n")])
    systems = [*DEFAULT_SYSTEMS, "lesk(variant=corpus)", "lesk(variant=original)", "sklearn.svm:LinearSVC"]
    dictionary = write("d.csv", DICTIONARY + "w.n,a,a letter\n")
    result = senseval.run(senseval.Task(frame(train), test, dictionary=dictionary, ignore_senses=["U"]), systems)
    assert not result.failures
    assert result.leaderboard().coverage.max() == 0.5


@pytest.mark.needs("nltk")
def test_an_unknown_lemma_lowers_coverage_and_backoff_is_counted_apart():
    senses = ["plant%1:06:01::", "bass%1:07:01::", "zzyzxq%1:00:00::"]
    test = pandas.DataFrame(
        {"item": ["plant.n", "bass.n", "zzyzxq.n"], "sense": senses, "context": ["a plant", "a bass", "a zzyzxq"]}
    )
    board = senseval.run(
        systems=["mfs(backoff=first-sense)", "lesk", "linear"], train=test[:1], test=test
    ).leaderboard()
    assert board.coverage.tolist() == [2 / 3] * 3
    assert board.set_index("system").backed_off["mfs(backoff=first-sense)"] == 1


def features_of(context, **task):
    table = pandas.DataFrame({"item": ["w.n"], "sense": ["a"], "context": [context]})
    split = split_of(None, train=table, test=table, **task)
    system = FeatureSystem()
    return set(system.only_batch(split.train, split.test.items[0]).feature_names().values())


@pytest.mark.needs("nltk")
def test_the_papers_english_features():
    features = features_of("Rivers flood. The old men caught the [[basses]] yesterday", language="en")
    assert len({type for type, _ in features}) == 17
    assert {
        ("form-bigram-left", "the basses"),
        ("lemma-trigram-left", "catch the bass"),
        ("tag-bigram-left", "DT NNS"),
    } < features
    assert ("lemma-trigram-right", "bass yesterday </s>") in features
    assert {words for type, words in features if type == "window-lemma"} == {"old", "man", "catch", "yesterday"}
    assert ("context-lemma", "river") in features


@pytest.mark.needs("nltk")
def test_the_papers_basque_features():
    features = features_of("[[elizaren]] arduradunei", language="eu")
    assert {words for type, words in features if type.startswith("target")} == {
        "elizaren",
        "eliza SING+DET",
        "eliza GENITIVE",
        "eliza SING+DET GENITIVE",
    }
    assert {words for type, words in features if type == "tag-case-bigram-right"} == {
        "NOUN GENITIVE",
        "GENITIVE NOUN",
        "NOUN DATIVE",
    }
    assert ("lemma-case-bigram-right", "eliza ELLIPSIS") in features_of("[[elizakoa]] da", language="eu")


@pytest.mark.parametrize(
    ("sense", "settings", "answered"),
    [("a", {}, "P"), ("a", {"ignore_senses": ["P"]}, "a"), ("w%1:00:00::", {"inventory": "none"}, "w%1:00:00::")],
)
def test_p_is_a_sense_unless_the_task_or_wordnets_keys_say_otherwise(sense, settings, answered):
    task = senseval.Task(frame([(sense, "x"), ("P", "y"), ("P", "z")]), frame([(sense, "q")], "t"), **settings)
    assert senseval.run(task, "mfs").instances().answer[0] == answered


@pytest.mark.parametrize("system", ["naive-bayes", "naive-bayes(event=textbook, k=0.5)"])
def test_naive_bayes_can_be_redone_from_what_explain_prints(system):
    posterior, *rows = senseval.explain("demo", "bass", system, "bass.33").cells
    for column in (2, 3):
        fractions = [
            re.fullmatch(r"\(?(\d+)(?: \+ ([\d.]+)\))? / ([\d.]+) = .*", row[column]).groups("0") for row in rows
        ]
        by_hand = sum(math.log((float(count) + float(k)) / float(total)) for count, k, total in fractions)
        assert posterior[column].endswith(f"(log sum {by_hand:.2f})")


def test_naive_bayes_shows_a_words_counts_with_the_most_telling_feature_first():
    train = [("fish", "river the")] * 3 + [("music", "guitar the"), ("music", "the")]
    prior, *features = senseval.explain(
        senseval.Task(train=frame(train)), "w", "naive-bayes(k=1, only=context-lemma)"
    ).records
    assert (prior["count(fish)"], prior["denominator(fish)"]) == (3, 5)
    assert [(row["feature"], row["count(fish)"], row["count(music)"]) for row in features] == [
        ("guitar", 0, 1),
        ("river", 3, 0),
        ("the", 3, 2),
    ]
    assert (features[0]["denominator(fish)"], features[0]["denominator(music)"]) == (6 + 3, 3 + 3)
