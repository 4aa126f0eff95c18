"""Seeded simulations of what the tests, the intervals and the dial promise."""

import itertools
import shutil

import numpy as np
import pytest

import senseval
from helpers import CASES, write
from senseval.scorers.curves import Curve
from senseval.scorers.statistics.clusters import Sums
from senseval.scorers.statistics.comparison import Comparison, PairedTest, Unit
from senseval.scorers.statistics.dial import set_dial
from senseval.tasks.util.arrays import Column

INSTANCES, DOCUMENTS = 7000, 26


def comparison_of_two(generator, seeds, deviation, lead):
    """Two methods that agree on most instances. A seed moves its method's accuracy, and redraws some answers."""
    documents = Column.of(map(str, generator.integers(0, DOCUMENTS, INSTANCES)))
    ease = generator.normal(0, 0.04, DOCUMENTS)[documents.codes]
    ones = np.ones(INSTANCES)

    def redrawn(draws, share):
        return np.where(generator.random(INSTANCES) < share, generator.random(INSTANCES), draws)

    shared, systems = generator.random(INSTANCES), []
    for accuracy in (0.75 + lead, 0.75):
        own = redrawn(shared, 0.1)
        right = [redrawn(own, 0.05) < accuracy + ease + generator.normal(0, deviation) for _ in range(seeds)]
        systems.append([Sums(one.astype(float), ones, ones) for one in right])
    clusters = {Unit.DOCUMENT: documents, Unit.ITEM: documents}
    return Comparison(systems, clusters, Unit.DOCUMENT, None, PairedTest.RANDOMISATION, 0)


@pytest.mark.parametrize("seeds", [2, 3, 5])
@pytest.mark.parametrize("deviation", [0, 0.0043, 0.01])
@pytest.mark.slow
def test_equal_methods_are_seldom_marked_apart(seeds, deviation):
    generator = np.random.default_rng(seeds)
    assert np.mean([comparison_of_two(generator, seeds, deviation, 0).beats.any() for _ in range(300)]) <= 0.07


def test_a_lead_of_two_points_is_found():
    generator = np.random.default_rng(0)
    assert np.mean([comparison_of_two(generator, 3, 0.005, 0.02).beats[0, 1] for _ in range(200)]) >= 0.8


def test_an_interval_allows_for_the_spread_of_seeds():
    generator = np.random.default_rng(0)
    intervals = [comparison_of_two(generator, 3, 0.03, 0).intervals[0] for _ in range(150)]
    assert np.mean([low < 0.75 < high for low, high in intervals]) >= 0.9


def test_a_row_of_seeds_is_one_result_in_any_order_and_any_command():
    shutil.copytree(CASES / "seeds", ".", dirs_exist_ok=True)
    columns, boards = ["system", "f1", "precision", "f1_low", "f1_high", "beats"], []
    for order in itertools.permutations("123"):
        files = [*(f"s{number}.txt(label=Ours)" for number in order), "base.txt"]
        boards.append(senseval.compare("key.txt", files).leaderboard()[columns].round(9).to_dict())
    assert boards == boards[:1] * 6
    cells = {cell["system"]: cell["value"] for cell in senseval.table(files, task="key.txt").records}
    assert cells == pytest.approx(dict(zip(boards[0]["system"].values(), boards[0]["f1"].values(), strict=True)))


def test_macro_f1_has_a_paired_test_of_its_own():
    """Both systems get as many right, but only one of them gets the rare senses."""
    gold = {f"w{word} w{word}.{n}": "rare" if n < 2 else "common" for word in range(20) for n in range(10)}

    def lines(name, answer):
        return write(name, "".join(f"{id} {answer(id, sense)}\n" for id, sense in gold.items()))

    key, common = lines("key", lambda id, sense: sense), lines("common", lambda id, sense: "common")
    rare = lines("rare", lambda id, sense: "rare" if id[-1] in "0123" else sense)
    nearly = lines("nearly", lambda id, sense: "rare" if id[-1] in "0123" or id == "w0 w0.4" else sense)
    for metric, tied in (("f1", {"nearly"}), ("macro-f1", {"nearly"})):
        cells = senseval.table([common, rare, nearly], task=key, metric=metric).records
        assert {cell["system"] for cell in cells if cell["tied_with_best"]} == tied
        assert {cell["system"] for cell in cells if cell["best"]} == (
            {"rare"} if "macro" in metric else {"rare", "common"}
        )


@pytest.mark.parametrize("documents", [20, 50, 100])
@pytest.mark.parametrize("spread", [0, 0.6, 1.2])
def test_the_dial_keeps_its_promise_on_unequal_documents(documents, spread):
    generator, grid = np.random.default_rng(documents), np.linspace(0, 1, 201)

    def chance(confidence, ease):
        return 1 / (1 + np.exp(-(4 * confidence - 0.8 + ease)))

    by_confidence = chance(grid[:, None], generator.normal(0, spread, 20_000)).mean(axis=1)
    true_precision = np.cumsum(by_confidence[::-1])[::-1] / np.arange(len(grid), 0, -1)
    cutoffs = []
    for _ in range(300):
        clusters = np.repeat(np.arange(documents), 1 + generator.lognormal(3.5, 0.8, documents).astype(int))
        confidence = generator.random(len(clusters))
        right = generator.random(len(clusters)) < chance(confidence, generator.normal(0, spread, documents)[clusters])
        cutoffs.append(set_dial(Curve.of(confidence, right.astype(float), np.ones(len(right)), clusters), 0.85).cutoff)
    assert (
        np.mean([cutoff is not None and np.interp(cutoff, grid, true_precision) < 0.85 for cutoff in cutoffs]) <= 0.07
    )
    assert np.mean([cutoff is not None for cutoff in cutoffs]) > (0.75 if documents == 100 else 0.1)
