"""senseval as a library to build a system on: its data, answers in memory, and plain functions."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest

import senseval
from helpers import DEMO, ROOT, cli, write
from senseval import DataError, UsageError

needs_data = pytest.mark.needs("nltk", "files")


@pytest.fixture
def demo():
    return senseval.load_task("demo")


@pytest.mark.parametrize("task", ["demo", pytest.param("unified-semeval2007", marks=needs_data)])
def test_frames_hold_plain_values_that_agree_with_the_instances(task):
    benchmark = senseval.load_task(task)
    for instances in (benchmark.train[:300], benchmark.test):
        for row, one in zip(instances.frame().to_dict("records"), instances, strict=True):
            assert row["text"][row["start"] : row["end"]] == one.sentence[one.start : one.end] == one.target
            assert (row["id"], row["item"], row["text"]) == (one.id, one.item, one.sentence)
            assert row["candidates"] == list(one.candidates)
            assert row.get("senses") == (list(one.senses) if hasattr(one, "senses") else None)
    assert "senses" not in benchmark.test.frame() and not hasattr(benchmark.test[0], "senses")
    glosses, one = benchmark.glosses().set_index(["item", "sense"]), benchmark.test[0]
    assert glosses.definition[one.item, one.candidates[-1]] == one.definition(one.candidates[-1]) != ""


@needs_data
def test_an_instance_pickles_small_and_whole():
    one = senseval.load_task("unified-semeval2007").train[7]
    copy = pickle.loads(packed := pickle.dumps(one))
    assert len(packed) < 10_000 and isinstance(copy, senseval.Example)
    for name in ("id", "item", "words", "lemmas", "tags", "position", "sentence", "start", "candidates", "sense"):
        assert getattr(copy, name) == getattr(one, name)
    assert (copy.gloss(one.sense), copy.synonyms(one.sense)) == (one.gloss(one.sense), one.synonyms(one.sense))


def last_candidate(instance):
    return None if instance.id.endswith("3") else instance.candidates[-1]


@pytest.mark.parametrize("task", ["demo", pytest.param("senseval2-basque-lexical", marks=needs_data)])
def test_every_route_gives_the_same_score(task):
    benchmark, result = senseval.load_task(task), senseval.run(task, last_candidate)
    listed = list(map(last_candidate, benchmark.test))
    by_id = dict(zip(benchmark.test.ids, listed, strict=True))
    frame = benchmark.test.frame().assign(sense=listed)
    forms = [by_id, frame, frame.set_index("id"), pandas.Series(by_id), write("a.csv", frame.to_csv())]
    forms.append({id: (sense, 0.5) for id, sense in by_id.items()})
    scores = [benchmark.score(form).f1 for form in (*forms, listed, np.array(listed), pandas.Series(listed))]
    for form in forms:
        scores.append(senseval.score(form, task).f1)
        scores.append(senseval.compare(task, {"ours": form}).score("ours").f1)
        scores.append(senseval.table({"ours": form}, task=benchmark).records[0]["value"])
    scores += [senseval.table(result).records[0]["value"], senseval.table(result, task=task).records[0]["value"]]
    assert scores == pytest.approx([result.score("last_candidate").f1] * len(scores))


def test_answers_in_memory_pass_the_checks_of_files(demo):
    frame = demo.test.frame()
    with pytest.raises(DataError, match="most of its answers are invalid"):
        demo.score(dict.fromkeys(frame.id, "0"))
    with pytest.raises(DataError, match="no id in the answers"):
        demo.score({str(n): "fish" for n in range(24)})
    with pytest.raises(DataError, match="both hold senses"):
        demo.score(frame[["id"]].assign(label="fish", mine="music"))
    assert demo.score(dict.fromkeys(frame.id, "fish")).invalid == 12
    assert senseval.score({"x": "a", "y": "a"}, write("key", "x a\ny b\n")).totals == (1, 2, 2)


def test_a_list_under_one_name_is_that_systems_seeds(demo):
    seeds = [{one.id: one.candidates[place] for one in demo.test[place:]} for place in (0, 1)]
    (cell,) = senseval.table({"ours (base)": seeds}, task="demo").records
    assert (cell["system"], cell["seeds"]) == ("ours (base)", 2)
    assert cell["value"] == pytest.approx(np.mean([demo.score(one).f1 for one in seeds]))


def test_a_sample_and_each_fold_score_their_own_instances():
    sample = senseval.load_task("demo", limit=10)
    assert sample.score([one.candidates[0] for one in sample.test]).totals[1:] == (10, 10)
    whole = senseval.load_task(DEMO / "train.csv")
    with pytest.raises(UsageError, match=r"benchmark\.folds"):
        len(whole.test)
    scores = [fold.score(list(map(last_candidate, fold.test))) for fold in whole.folds]
    assert (
        sum(one.correct for one in scores)
        == senseval.run(train=DEMO / "train.csv", systems=last_candidate).leaderboard().correct[0]
    )
    assert all(set(fold.train.ids).isdisjoint(fold.test.ids) for fold in whole.folds)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda demo: demo.score(3), "a mapping from id to answer"),
        (lambda demo: demo.score(["fish"]), "each of 24 test instances"),
        (lambda demo: demo.score({"bass.33": 1}), "an answer is a sense"),
        (lambda demo: senseval.score({}, {"bass.33": "fish"}), "a file's path, a task"),
        (lambda demo: senseval.compare("demo", {"bass.33": "fish"}), "under its name"),
        (lambda demo: senseval.compare("demo", {"ours": 3}), "a mapping from id to answer"),
        (lambda demo: senseval.table({"ours": {}}, task=7), "a name from the catalogue"),
        (lambda demo: senseval.run(demo, "mfs"), "a name from the catalogue"),
        (lambda demo: senseval.run("demo", 3), "a function of one instance"),
        (lambda demo: senseval.load_task("demo", inventory=3), "NLTK's reader"),
        (lambda demo: senseval.load_task(train={}), "a pandas frame"),
    ],
)
def test_a_wrong_type_of_argument_shows_the_right_ones(demo, call, message):
    with pytest.raises(UsageError, match=message):
        call(demo)


def test_a_function_in_a_file_takes_options_and_one_that_makes_a_system_still_does():
    code = "def pick(instance, place=0):\n    return instance.candidates[place]\n"
    code += "class First:\n    def predict(self, instances):\n        return map(pick, instances)\n"
    write("mine.py", code + "def make(size):\n    return First()\n")
    result = senseval.run("demo", ["mine.py:pick(place=0)", "mine.py:make(size=2)", "first-sense"])
    assert len({entry.answers.text for entry in result.boards[0].entries}) == 1 and not result.failures


@needs_data
def test_tasks_with_the_same_training_data_and_seed_share_one_fit():
    fits = []

    class Counted:
        def __init__(self, seed):
            self.seed = seed

        def fit(self, examples):
            fits.append(self.seed)

        def predict(self, instances):
            return [one.candidates[0] for one in instances]

    tasks = ["unified-semeval2007", "unified-semeval2013", "unified-semeval2015"]
    together = senseval.run(tasks, [Counted, "mfs"], seeds=3)
    assert sorted(fits) == [0, 1, 2]
    assert together.score("mfs", tasks[1]).totals == senseval.run(tasks[1], "mfs").score("mfs").totals


def test_a_results_instances_have_their_context_and_glosses():
    result = senseval.run("demo", "mfs", out="run", report=False)
    for frame in (result.instances(), senseval.open_run("run").instances()):
        row = frame.set_index("instance").loc["bass.n bass.33"]
        assert row.context.startswith("That [[bass]] line") and "lowest part" in row.gold_gloss
        assert (frame.answer_gloss != "").all()


@needs_data
def test_read_and_convert_take_the_catalogues_names():
    examples = senseval.read("unified-semeval2007")
    assert len(examples) == 455 and examples[0].sense in examples[0].candidates and examples[0].gloss(examples[0].sense)
    assert cli("convert", "demo", "--to", "csv", "-o", "demo.csv").exit_code == 0
    assert len(Path("demo.csv").read_text().splitlines()) == 65


@pytest.mark.needs("nltk", "files", "torch")
def test_the_bi_encoder_trains_and_prints_its_table(small_model):
    options = ["--model", small_model, "--steps", "2", "--seeds", "2", "--limit", "20"]
    done = subprocess.run(
        [sys.executable, ROOT / "examples" / "bi_encoder.py", *options], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "seed 1, step 2" in done.stdout and "bi-encoder" in done.stdout and "over 2 seeds" in done.stdout
