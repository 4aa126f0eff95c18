import numpy as np
import pandas
import pytest
from scipy.stats import binomtest

import senseval
from helpers import frame, write
from senseval.scorers.curves import Curve
from senseval.scorers.statistics.dial import set_dial


def test_the_cut_off_passes_the_exact_test_and_gives_up_little_coverage():
    generator = np.random.default_rng(0)
    confidence = np.sort(generator.uniform(0.5, 1, 400))[::-1]
    right = (generator.uniform(size=400) < confidence).astype(float)
    bounds = [binomtest(int(right[:n].sum()), n, alternative="greater").proportion_ci(0.95).low for n in range(1, 401)]
    answered = round(400 * set_dial(Curve.of(confidence, right, np.ones(400)), 0.8).coverage)
    assert bounds[answered - 1] >= 0.8
    assert answered >= 0.9 * np.flatnonzero(np.array(bounds) >= 0.8)[-1]


@pytest.mark.parametrize(
    ("lowest", "highest", "size", "fewest_answering"),
    [(0.4, 1, 2000, 0.95), (0.7, 0.9, 1000, 0.02), (0.8, 0.86, 1000, 0), (0.849, 0.8499, 1000, 0), (0.6, 1, 150, 0.1)],
    ids=["easy", "barely reachable", "hardly reachable", "just out of reach", "few examples"],
)
def test_the_target_is_missed_in_at_most_5_percent_of_runs(lowest, highest, size, fewest_answering):
    """An answer is right with the chance that its confidence states, so the true precision is known."""
    generator, cutoffs = np.random.default_rng(1), []
    for _ in range(600):
        confidence = generator.uniform(lowest, highest, size)
        right = (generator.uniform(size=size) < confidence).astype(float)
        cutoffs.append(set_dial(Curve.of(confidence, right, np.ones(size)), 0.85).cutoff)
    precisions = np.array([(highest + cutoff) / 2 for cutoff in cutoffs if cutoff is not None])
    assert (precisions < 0.85).sum() <= 0.05 * 600
    assert len(precisions) >= fewest_answering * 600


def noisy(prefix, size=200):
    """`sure` always means a; `vague` means a or b."""
    rows = [("a", f"sure {prefix}{n}") if n % 2 else ("ab"[n % 4 // 2], f"vague {prefix}{n}") for n in range(size)]
    return frame(rows, prefix)


class Cue:
    def predict(self, instances):
        return [("a", 0.9 if "sure" in instance.words else 0.1) for instance in instances]


def row(system):
    result = senseval.run(systems=[system], train=noisy("i"), test=noisy("t"))
    return result, result.leaderboard().iloc[0] if not result.failures else None


@pytest.mark.parametrize(
    "system", ["dlist-all(precision=0.95)", "linear(precision=0.95)", senseval.system(Cue(), precision=0.95)]
)
def test_any_system_with_confidences_takes_the_dial(system):
    result, scores = row(system)
    assert scores.precision >= 0.95
    assert scores.coverage == pytest.approx(0.5, abs=0.05)
    assert "target" in str(result)
    assert scores.curve_area > 0.8  # The curve goes on past the cut-off.


def test_backoff_answers_pass_the_same_cut_off():
    _, scores = row("dlist-best(threshold=1, backoff=mfs, precision=0.95)")
    assert (scores.coverage, scores.backed_off) == (0, 0)
    _, scores = row("dlist-best(threshold=1, backoff=mfs, precision=0.6)")
    assert (scores.coverage, scores.backed_off) == (1, 200)


def test_a_target_out_of_reach_is_said_so():
    result, scores = row("mfs(precision=0.99)")
    assert scores.coverage == 0
    assert "99.0% is out of reach" in result.notes[-1]


def test_what_the_data_supports_is_always_below_a_missed_target():
    generator, confidence = np.random.default_rng(0), np.linspace(1, 0, 450)
    curves = (Curve.of(confidence, generator.random(450) < 0.55 + 0.43 * confidence, np.ones(450)) for _ in range(500))
    missed = [dial.precision for curve in curves if (dial := set_dial(curve, 0.85)).cutoff is None]
    assert 0.83 < max(missed) < 0.85


def test_a_system_with_no_confidences_is_told_so():
    class Blunt:
        def predict(self, instances):
            return ["a"] * len(instances)

    assert "needs confidences" in row(senseval.system(Blunt(), precision=0.8))[0].failures[0].cause


def test_calibrating_on_a_development_task_but_never_on_the_test():
    for name, prefix in (("dev", "d"), ("same", "t")):
        noisy(prefix).to_csv(f"{name}.csv", index=False)
        write(f"{name}.toml", f'test = "{name}.csv"')
    assert row("dlist-all(precision=0.95, calibrate=dev.toml)")[1].coverage == 0.5
    assert "test data itself" in row("dlist-all(precision=0.95, calibrate=same.toml)")[0].failures[0].cause


def test_training_and_test_instances_never_set_the_cut_off():
    write("dev.toml", 'test = "dev.csv"')

    def calibrated_on(*tables):
        pandas.concat(tables).to_csv("dev.csv", index=False)
        return row("dlist-all(precision=0.95, calibrate=dev.toml)")[0]

    assert "training data itself" in calibrated_on(noisy("i")).failures[0].cause
    assert "test data itself" in calibrated_on(noisy("t")[:100]).failures[0].cause
    mixed = calibrated_on(noisy("d"), noisy("i")[:50], noisy("t")[:30])
    assert "80 instances of dev.toml did not set the cut-off" in mixed.notes[-1]
    assert mixed.boards[0].entries[0].dial == calibrated_on(noisy("d")).boards[0].entries[0].dial


@pytest.mark.needs("nltk", "files")
def test_the_fields_development_set_may_be_part_of_the_test_and_is_named():
    result = senseval.run("unified-all", "mfs(precision=0.5, calibrate=unified-semeval2007)")
    assert "the field's development set, which is part of the test set" in " ".join(result.notes)


class Always:
    def __init__(self, senses):
        self.senses = senses

    def predict(self, instances):
        return [(self.senses, 0.5)] * len(instances)


def test_the_dial_judges_at_the_runs_granularity():
    files = {"train": noisy("i"), "test": noisy("t"), "sensemap": write("map", "a 3 top\nb 3 top\nc 3 top\n")}
    system = senseval.system(Always("c"), precision=0.85)
    boards = [senseval.run(systems=system, granularity=level, **files).leaderboard() for level in ("fine", "coarse")]
    assert [board.coverage[0] for board in boards] == [0, 1]


def test_the_dial_judges_weighted_answers_under_the_runs_rule():
    files = {"train": noisy("i").assign(sense="a"), "test": noisy("t").assign(sense="a")}
    system = senseval.system(Always({"a": 0.6, "b": 0.4}), precision=0.85)
    boards = [senseval.run(systems=system, rule=rule, **files).leaderboard() for rule in ("scorer2", "unified")]
    assert [board.coverage[0] for board in boards] == [0, 1]
