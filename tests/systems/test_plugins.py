import json
import shutil
import sys

import pytest
from sklearn.linear_model import LogisticRegression

import senseval
from helpers import ROOT, answers_of, cli, cli_json, process, write
from senseval import UsageError
from senseval.systems.external.command import split_command
from senseval.systems.options import typed
from senseval.systems.spec import Spec

FIRST = """
class First:
    def __init__(self, rank=0):
        self.rank = rank

    def predict(self, instances):
        print("chatter")
        return [instance.candidates[self.rank] for instance in instances]
"""


def test_specs():
    spec = Spec.parse("""a(x=1, backoff=b(y=2, z=[3, 4]), run="it's, (odd")""")
    assert spec == Spec("a", {"x": "1", "backoff": "b(y=2, z=[3, 4])", "run": '"it\'s, (odd"'})


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("dlist-bset", "did you mean 'dlist-best'"),
        ("dlist-best(treshold=0.9)", "did you mean 'threshold'"),
        ("lesk(variant=extnded)", "did you mean 'extended'"),
        ("mfs(backoff=frist-sense)", "did you mean 'first-sense'"),
        ("dlist-all(without=windowlemma)", "did you mean 'window-lemma'"),
        ("dlist-best(threshold=85)", "from 0 to 1"),
        ("naive-bayes(k=much)", "must be a number"),
        ("naive-bayes(k=nan)", "k must be"),
        ("mfs(precision=85)", "fraction"),
        ("mfs(pos=noun)", "letters n, v, a and r"),
        ("mfs(pos=n", "is not a system"),
        ("mfs(n)", "not OPTION=VALUE"),
        ("command", "needs the option run="),
        ("absent.py:System", "does not exist"),
        ("absent_module:System", "neither installed nor in this folder"),
    ],
)
def test_mistakes_in_a_spec_are_named(spec, message):
    with pytest.raises(UsageError, match=message):
        senseval.run("demo", spec)


def test_pos_limits_what_is_answered():
    assert senseval.run("demo", ["mfs(pos=nv)", "mfs(pos=v, backoff=random)"]).leaderboard().coverage.tolist() == [1, 0]


def test_a_plug_in_runs_from_a_folder_with_its_own_tasks_and_systems():
    for name in ("tasks.py", "systems/__init__.py", "random.py"):
        write(name, "")
    shutil.copy(ROOT / "examples" / "nearest_neighbour.py", "systems/near.py")
    write("first.py", FIRST)
    specs = ["systems.near:NearestNeighbour", "first.py:First(rank=1)", "mfs"]
    done = process("run", "demo", *(f"-s{spec}" for spec in specs), "--no-report", "--format", "json")
    rows = {row["system"]: row for row in json.loads(done.stdout)}
    assert list(rows) == specs
    assert rows[specs[0]]["f1_low"] < rows[specs[0]]["f1"] < rows[specs[0]]["f1_high"]
    assert set(rows[specs[0]]["p_values"]) == set(specs[1:])
    assert "chatter" in done.stderr


def test_an_entry_point(monkeypatch, tmp_path):
    write("site/own_package.py", FIRST)
    write("site/own-1.dist-info/METADATA", "Name: own\nVersion: 1\n")
    write("site/own-1.dist-info/entry_points.txt", "[senseval.systems]\nown = own_package:First\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert "own_package:First" in cli("list", "systems").stdout
    answers = answers_of(senseval.run("demo", ["own", "first-sense"]))
    assert answers["own"] == answers["first-sense"]


def test_an_object_is_trained_in_place_and_afresh_for_each_fold():
    class Counting:
        seen = 0

        def fit(self, examples):
            self.seen += len(examples)

        def predict(self, instances):
            return [str(self.seen)] * len(instances)

    system = Counting()
    assert set(senseval.run("demo", system, folds=2).instances().answer) == {"32"}
    senseval.run("demo", system)
    assert system.seen == 64


def test_scikit_learn_classifiers():
    specs = [
        LogisticRegression(),
        "sklearn.naive_bayes:MultinomialNB(alpha=0.4)",
        "sklearn.naive_bayes:GaussianNB",
        "naive-bayes",
    ]
    result = senseval.run("demo", specs)
    assert answers_of(result)[specs[1]] == answers_of(result)["naive-bayes"]
    assert result.leaderboard().f1.min() > 0.7


class Constant:
    def __init__(self, answer, count=24):
        self.answers = [answer] * count

    def predict(self, instances):
        return self.answers


@pytest.mark.parametrize(
    ("answer", "correct", "attempted"),
    [
        ("fish", 6, 24),
        (None, 0, 0),
        (["fish", "music"], 6, 24),
        ({"fish": 0.5}, 3, 12),
        (("fish", 0.3), 6, 24),
        (senseval.Answer({"fish": 3, "odd/one": 1}, 2), 4.5, 24),
    ],
)
def test_the_forms_of_an_answer(answer, correct, attempted):
    assert senseval.run("demo", Constant(answer)).score("Constant").totals == (correct, attempted, 24)


@pytest.mark.parametrize(
    "system", [Constant(3), Constant({"a": -1}), Constant(("a", float("nan"))), Constant("a", 23), Constant("a", 25)]
)
def test_nonsense_is_a_failure(system):
    result = senseval.run("demo", [system, "mfs"])
    assert [failure.system for failure in result.failures] == ["Constant"]
    assert result.leaderboard().system.tolist() == ["mfs"]


def test_answers_outside_the_inventory_are_counted():
    result = senseval.run("demo", Constant("fish"))
    assert result.leaderboard().invalid[0] == 12
    assert "12 invalid answers" in result.notes[0]


def script(code):
    return f'command(run="{sys.executable} {write("script.py", code)}", timeout=2)'


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (
            lambda: write("p.py", "class S:\n def predict(self, x): 1 / 0") + ":S",
            "ZeroDivisionError: division by zero (p.py, line 2)",
        ),
        (lambda: write("p.py", "class S(") + ":S", "SyntaxError"),
        (lambda: write("p.py", "import os\nclass S:\n def predict(self, x): os._exit(9)") + ":S", "died with status 9"),
        (
            lambda: write("p.py", "import time\nclass S:\n def predict(self, x): time.sleep(99)") + ":S",
            "time limit of 5 s",
        ),
        (lambda: script("import time; time.sleep(99)"), "time limit of 2 s"),
        (lambda: script("raise SystemExit('no model')"), "status 1: no model"),
        (lambda: script("print('hello')"), "line 1 of its output is not a JSON object"),
        (lambda: script("""print('{"id": "x", "sense": "a"}')"""), "no test instance"),
        (lambda: script("pass"), "wrote no answers"),
        (lambda: "command(run=./absent)", "could not be started"),
    ],
)
@pytest.mark.slow
def test_a_failed_system_is_named_and_the_others_are_kept(make, cause):
    spec = make()
    result = cli("run", "demo", "-s", spec, "-s", "mfs", "--timeout", 5, "--no-report", "--format", "json")
    assert result.exit_code == 1
    assert f"{spec} failed" in result.stderr
    assert cause in result.stderr
    assert [row["system"] for row in json.loads(result.stdout)] == ["mfs"]


def test_an_answer_file_is_a_system():
    (first,) = cli_json("run", "demo", "-s", "lesk", "--no-report")
    (second,) = cli_json("run", "demo", "-s", first["answers"], "--no-report")
    assert (second["system"], second["f1"]) == ("lesk.txt", first["f1"])


@pytest.mark.parametrize(
    ("value", "declared", "expected"),
    [
        ("True", bool, True),
        ("false", bool, False),
        ("none", str | None, None),
        ('"none"', str | None, "none"),
        ("2", float | None, 2.0),
    ],
)
def test_a_built_in_systems_options_take_their_declared_types(value, declared, expected):
    assert repr(typed("option", value, declared)) == repr(expected)


def test_an_option_that_is_no_boolean_is_refused():
    with pytest.raises(UsageError, match="true or false"):
        typed("option", "maybe", bool)


def test_a_plug_ins_path_may_hold_brackets_and_one_with_no_fit_uses_no_training_data():
    spec = write("work (copy)/first.py", FIRST) + ":First(rank=1)"
    (row,) = senseval.run("demo", spec).leaderboard().itertuples()
    assert (row.coverage, row.resources) == (1, "")


def test_a_windows_command_loses_its_quotes_and_keeps_its_backslashes():
    command = r'"C:\Program Files\python.exe" tools\run.py'
    assert split_command(command, on_windows=True) == [r"C:\Program Files\python.exe", r"tools\run.py"]
