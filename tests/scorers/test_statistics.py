from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, binomtest
from sklearn.metrics import cohen_kappa_score

import senseval
from helpers import write
from senseval.scorers.curves import Curve
from senseval.scorers.statistics.clusters import Sums
from senseval.scorers.statistics.intervals import f1_interval
from senseval.scorers.statistics.significance import holm, mcnemar_test, randomisation_test
from senseval.scorers.statistics.tails import Pair


def sums(correct, attempted=None):
    correct = np.array(correct, float)
    return Sums(
        correct, np.ones(len(correct)) if attempted is None else np.array(attempted, float), np.ones(len(correct))
    )


def clustered(generator, clusters, systems):
    """Clusters differ in size and difficulty, and each system has its own luck in each. The true F1 is 0.6."""
    sizes = generator.integers(20, 120, clusters).astype(float)
    difficulty = generator.uniform(0.4, 0.8, clusters)
    rates = difficulty + generator.uniform(-0.15, 0.15, (systems, clusters))
    return [Sums(generator.binomial(sizes.astype(int), own).astype(float), sizes, sizes) for own in rates]


@pytest.mark.parametrize("clusters", [13, 26, 73])
def test_intervals_cover_about_95_percent_of_the_time(clusters):
    generator = np.random.default_rng(clusters)
    intervals = [f1_interval(clustered(generator, clusters, 1)[0], seed) for seed in range(400)]
    assert 0.92 <= np.mean([low <= 0.6 <= high for low, high in intervals]) <= 0.98


def test_tests_reject_about_5_percent_of_true_nulls():
    generator = np.random.default_rng(0)
    p_values = [randomisation_test(clustered(generator, 26, 2), seed)[0, 1] for seed in range(600)]
    assert 0.03 <= np.mean(np.array(p_values) < 0.05) <= 0.07


def test_the_randomisation_test_approaches_the_exact_one():
    first, second = (
        sums([1, 1, 1, 0.5, 0, 1, 1, 0], [1, 1, 1, 1, 0, 1, 1, 1]),
        sums([0, 1, 0, 0, 0, 0, 0, 1], [1, 1, 0, 1, 1, 0, 1, 1]),
    )

    def difference(swapped):
        def f1(own, other):
            return (
                2 * np.where(swapped, other.correct, own.correct).sum() / np.where(swapped, other.size, own.size).sum()
            )

        return abs(f1(first, second) - f1(second, first))

    exact = np.mean(
        [difference(np.array(flips)) >= difference(False) - 1e-12 for flips in product([False, True], repeat=8)]
    )
    assert randomisation_test([first, second], 0)[0, 1] == pytest.approx(exact, abs=0.015)


def test_by_instance_both_tests_agree_with_the_binomial_test():
    pair = [sums([1] * 60 + [0] * 40 + [1] * 100), sums([0] * 60 + [1] * 40 + [1] * 100)]
    wins, p_values = mcnemar_test(pair)
    assert (wins[0, 1], wins[1, 0]) == (60, 40)
    assert p_values[0, 1] == pytest.approx(binomtest(40, 100).pvalue)
    assert randomisation_test(pair, 0)[0, 1] == pytest.approx(p_values[0, 1], abs=0.01)


def test_identical_systems_get_p_1():
    same = [sums([1, 0, 1 / 3, 1])] * 2
    assert randomisation_test([*same, sums([0, 0, 0, 0])], 0)[0, 1] == mcnemar_test(same)[1][0, 1] == 1


def test_holm_by_hand():
    corrected = holm(np.array([[1, 0.01, 0.04], [0.01, 1, 0.03], [0.04, 0.03, 1]]))
    assert corrected[np.triu_indices(3, 1)] == pytest.approx([0.03, 0.06, 0.06])


def test_a_curve_keeps_ties_together():
    curve = Curve.of(np.array([0.9, 0.5, 0.5, np.nan]), np.array([1.0, 0, 1, 1]), np.ones(4))
    assert (curve.coverage.tolist(), curve.precision.tolist()) == ([0.25, 0.75], [1, 2 / 3])
    assert curve.area == pytest.approx(0.25 + 0.5 * 2 / 3)


def keys(*annotators):
    return [
        write(f"key{n}", "".join(f"w w.{at} {sense}\n" for at, sense in enumerate(own)))
        for n, own in enumerate(annotators)
    ]


def test_cohens_kappa_fine_and_coarse():
    first, second = "aabbccabca", "abbbcaabcc"
    fine, coarse = senseval.agreement(keys(first, second), write("map", "c 1 a\n")).records
    assert (fine["observed"], coarse["observed"]) == (0.7, 0.9)
    assert fine["kappa"] == pytest.approx(cohen_kappa_score(list(first), list(second)))


def test_fleiss_kappa_by_hand():
    # Pairs agree in 8 of 12 cases; each sense has half the votes, so chance is 1/2.
    everyone, *pairs = senseval.agreement(keys("aabb", "aabb", "abab")).records
    assert (everyone["observed"], everyone["kappa"]) == pytest.approx((2 / 3, 1 / 3))
    assert [pair["observed"] for pair in pairs] == [1, 0.5, 0.5]


def test_kappa_within_items_gives_no_credit_for_knowing_the_word():
    first, second = (
        write("a", "v v.1 a\nv v.2 b\nw w.1 c\nw w.2 d\n"),
        write("b", "v v.1 a\nv v.2 a\nw w.1 c\nw w.2 c\n"),
    )
    (record,) = senseval.agreement([first, second]).records
    assert (record["kappa"], record["kappa_within_items"]) == pytest.approx((1 / 3, 0))


@pytest.mark.parametrize(
    ("size", "accuracy"),
    [
        (4, 0.6),
        (4, 0.9),
        (10, 0.8),
        (24, 0.5),
        (24, 0.85),
        (24, 0.95),
        (24, 0.05),
        (60, 0.97),
        (200, 0.99),
        (200, 0.95),
    ],
)
def test_intervals_cover_at_least_92_percent_at_small_sizes_and_near_the_ends(size, accuracy):
    intervals = [f1_interval(sums([1] * right + [0] * (size - right)), seed=0) for right in range(size + 1)]
    covers = [low <= accuracy <= high for low, high in intervals]
    assert binom.pmf(range(size + 1), size, accuracy) @ covers >= 0.92


@pytest.mark.parametrize(("clusters", "hard_share"), [(13, 0.1), (26, 0.05), (40, 0.2)])
def test_intervals_cover_where_a_few_clusters_hold_all_the_errors(clusters, hard_share):
    generator, covers, sizes = np.random.default_rng(clusters), [], np.full(clusters, 40.0)
    for seed in range(300):
        correct = generator.binomial(40, np.where(generator.uniform(size=clusters) < hard_share, 0.5, 1))
        low, high = f1_interval(Sums(correct.astype(float), sizes, sizes), seed)
        covers.append(low <= 1 - hard_share / 2 <= high)
    assert np.mean(covers) >= 0.92


@pytest.mark.parametrize(("wins", "losses"), [(40, 15), (12, 0), (300, 200)])
def test_a_small_p_value_is_close_to_the_exact_sign_test(wins, losses):
    first = sums([1] * wins + [0] * losses + [1, 0] * 50, [1] * (wins + losses + 100))
    second = sums([0] * wins + [1] * losses + [1, 0] * 50, [1] * (wins + losses + 100))
    pair, exact = Pair.of(first, second), binomtest(wins, wins + losses).pvalue
    assert pair.estimate(np.random.default_rng(0)) == pytest.approx(exact, rel=0.2)
    assert exact <= pair.upper_bound() < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_a_small_p_value_is_close_to_the_exact_one_with_partial_credit_and_coverage(seed):
    generator = np.random.default_rng(seed)
    attempted = generator.uniform(0.6, 1, (2, 16))
    correct = attempted * [generator.uniform(0.4, 1, 16), generator.uniform(0, 0.6, 16)]
    first, second = (Sums(*own, np.ones(16), stray) for *own, stray in zip(correct, attempted, (0, 1), strict=True))
    swaps = (np.arange(2**16)[:, None] >> np.arange(16)) % 2 == 1

    def f1(own, other):
        size = np.where(swaps, other.size, own.size).sum(axis=1) + own.stray
        return np.where(swaps, other.correct, own.correct).sum(axis=1) / size

    differences = np.abs(f1(first, second) - f1(second, first))
    pair, exact = Pair.of(first, second), np.mean(differences >= differences[0] - 1e-12)
    assert pair.estimate(generator) == pytest.approx(exact, rel=0.25)
    assert exact <= pair.upper_bound()


def test_a_board_of_many_systems_can_still_tell_them_apart():
    generator = np.random.default_rng(0)
    board = [sums(generator.random(300) < share, [1] * 300) for share in np.linspace(0.3, 0.9, 60)]
    ours, (_, exact) = randomisation_test(board, 0), mcnemar_test(board)
    assert ours == pytest.approx(np.maximum(exact, ours.min()), rel=0.4)
    assert holm(ours)[0, -1] < 0.05
