import numpy as np
import pytest
from scipy.stats import binomtest

import senseval
from helpers import frame, write
from senseval.scorers.curves import Curve
from senseval.scorers.statistics.dial import set_dial


def test_the_cut_off_is_the_lowest_whose_exact_bound_reaches_the_target():
    generator = np.random.default_rng(0)
    confidence = np.sort(generator.uniform(0.5, 1, 400))[::-1]
    right = (generator.uniform(size=400) < confidence).astype(float)
    bounds = [binomtest(int(right[:n].sum()), n, alternative="greater").proportion_ci(0.95).low for n in range(1, 401)]
    dial = set_dial(Curve.of(confidence, right, np.ones(400)), 0.8)
    assert dial.cutoff == confidence[np.flatnonzero(np.array(bounds) >= 0.8)[-1]]


def test_the_target_is_usually_met_on_new_data():
    generator = np.random.default_rng(1)
    met = []
    for _ in range(300):
        confidence = generator.uniform(0.4, 1, 2000)
        dial = set_dial(
            Curve.of(confidence, (generator.uniform(size=2000) < confidence).astype(float), np.ones(2000)), 0.85
        )
        met.append((1 + dial.cutoff) / 2 >= 0.85)  # The true precision above that cut-off.
    assert np.mean(met) > 0.9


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
    "system", ["dlist-all(precision=0.95)", "linear(precision=0.97)", senseval.system(Cue(), precision=0.95)]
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
