"""Training once, saving, and opening the file again."""

import json
import shutil
import zipfile
from pathlib import Path

import pandas
import pytest
from hypothesis import given, strategies

import senseval
from helpers import DEMO, ENCODER, answers_of, cli, frame, labelled_contexts, process, write
from senseval.api.listings import paths
from senseval.models import model_file
from senseval.systems.registry import DEFAULT_SYSTEMS

STORED = Path(__file__).parent / "model-format-1"
VARIANTS = [
    "lesk(variant=corpus)",
    "lesk(variant=original)",
    "dlist-all(ties=split)",
    "dlist-best(backoff=mfs)",
    "naive-bayes(precision=0.65)",
]


def answer_lines(text):
    """What each line says, without its confidence."""
    return sorted(line.split("!!")[0].strip() for line in text.splitlines())


def assert_same_as_run(system):
    shutil.copytree(DEMO, "task")
    result = senseval.run("task", system)
    senseval.train("task", system, out="saved.model")
    shutil.move("task/test.csv", "test.csv")
    shutil.rmtree("task")
    done = process("tag", "saved.model", "test.csv", "-o", "tagged.jsonl")
    assert done.returncode == 0, done.stderr
    tagged, run = pandas.read_json("tagged.jsonl", lines=True).set_index("id"), result.predictions().set_index("id")
    assert tagged.predicted.notna().any()
    assert tagged.predicted.dropna().to_dict() == run.predicted.dropna().to_dict()
    assert tagged.confidence.dropna().to_dict() == pytest.approx(run.confidence.dropna().to_dict(), abs=1e-5)


@pytest.mark.parametrize("system", [*DEFAULT_SYSTEMS, *VARIANTS])
def test_a_reopened_model_answers_as_run_does_with_the_training_data_gone(system):
    assert_same_as_run(system)


@pytest.mark.needs("torch")
def test_so_does_the_transformer(encoder):
    assert_same_as_run(f"transformer(model={ENCODER})")
    assert ENCODER in senseval.load_model("saved.model").needs


@pytest.mark.needs("nltk", "files")
@pytest.mark.parametrize(
    ("task", "system"),
    [
        ("senseval2-english-lexical", "linear"),
        ("senseval2-basque-lexical", "dlist-all(backoff=lesk)"),
        ("unified-semeval2007", "dlist-all(backoff=first-sense)"),
    ],
)
def test_on_a_real_task_the_answer_file_is_that_of_run(task, system):
    senseval.train(task, system, out="saved.model")
    senseval.tag("saved.model", dict(paths(task))["test"], "answers.txt")
    (run,) = answers_of(senseval.run(task, system)).values()
    assert answer_lines(Path("answers.txt").read_text(encoding="utf-8")) == answer_lines(run)


@given(labelled_contexts, labelled_contexts, strategies.sampled_from(["naive-bayes", "dlist-all", "linear", "mfs"]))
@pytest.mark.slow
def test_any_small_model_survives_its_file(train, test, system):
    train, test = frame(train), frame([("", words) for _, words in test], "t")
    senseval.train(train, system, language="xx", out="small.model", force=True)
    run = senseval.run(systems=system, train=train, test=test, language="xx").predictions().set_index("id")
    tagged = senseval.load_model("small.model").tag(test).set_index("id")
    assert tagged.predicted.dropna().to_dict() == run.predicted.dropna().to_dict()


def test_the_stored_models_open_and_answer_as_they_did():
    expected = json.loads((STORED / "answers.json").read_text())
    assert len(expected) == len(list(STORED.glob("*.model"))) > 0
    for name, answers in expected.items():
        tagged = senseval.load_model(STORED / name).tag(STORED / "new.csv")
        assert tagged.predicted.fillna("").tolist() == answers["predicted"]
        assert tagged.confidence.fillna(0).tolist() == pytest.approx(answers["confidence"], abs=1e-4)


@pytest.mark.parametrize("system", [*DEFAULT_SYSTEMS, "lesk(variant=corpus)"])
def test_a_model_holds_no_training_sentence(system):
    sentence = "Quillon measured seventeen luminous"
    train = pandas.read_csv(DEMO / "train.csv")
    train.loc[0, "context"] = f"{sentence} <head>bass</head> yesterday."
    model = senseval.train("demo", system, train=train, out="saved.model")
    with zipfile.ZipFile("saved.model") as archive:
        assert all(name.endswith((".json", ".npy")) for name in archive.namelist())
        content = b"".join(map(archive.read, archive.namelist())).lower()
    assert b"measured seventeen luminous" not in content
    assert model.data.encode() in content


class TestBadFiles:
    @pytest.fixture
    def data(self):
        return (STORED / "linear.model").read_bytes()

    def test_a_cut_or_altered_file_is_named_as_such(self, data):
        flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(5, len(data), len(data) // 40)]
        for content in [data[:10], data[: len(data) // 2], data[:-1], data + b"\n", *flipped]:
            with pytest.raises(senseval.DataError, match=r"bad\.model: .*(cut off or altered|not a model|limit)"):
                senseval.load_model(write("bad.model", content))

    def test_a_newer_file_asks_for_an_upgrade(self):
        model_file.write({"format": 2}, Path("new.model"))
        with pytest.raises(senseval.DataError, match=r"format 2.*upgrade"):
            senseval.load_model("new.model")

    @pytest.mark.parametrize("content", [b"", b"id,item\n", b"\x80\x04N."])
    def test_another_kind_of_file_is_no_model(self, content):
        with pytest.raises(senseval.DataError, match="not a model"):
            senseval.load_model(write("other", content))

    @pytest.mark.parametrize(
        "spec", ["plug.py:System", "plug:System", "command(touch ran)", "mfs(backoff=plug.py:System)"]
    )
    def test_a_file_cannot_name_code_to_run(self, spec):
        write("plug.py", "open('ran', 'w').close()\nclass System:\n    def predict(self, instances): return []\n")
        model_file.write(model_file.read(STORED / "linear.model") | {"spec": spec}, Path("forged.model"))
        with pytest.raises(senseval.DataError, match="damaged"):
            senseval.load_model("forged.model")
        assert not Path("ran").exists()


class Always:
    def predict(self, instances):
        return ["fish"] * len(instances)


def test_a_plug_in_tags_but_cannot_be_saved():
    model = senseval.train("demo", Always())
    assert model.tag("The bass is loud.").predicted.tolist() == ["fish"]
    with pytest.raises(senseval.UsageError, match="cannot be saved"):
        model.save("plug.model")
    assert not Path("plug.model").exists()


def test_a_per_item_system_learns_in_fit_and_not_again():
    fits = []

    class Counting(senseval.PerItem):
        def train(self, examples):
            fits.append(examples)
            return examples[0].senses[0]

        def classify(self, model, instance):
            return model

    model = senseval.train("demo", Counting())
    learnt = len(fits)
    assert learnt > 0
    assert model.tag(DEMO / "test.csv").predicted.notna().all()
    assert len(fits) == learnt


def test_a_dial_that_would_answer_nothing_is_refused():
    with pytest.raises(senseval.UsageError, match="out of reach"):
        senseval.train("demo", "naive-bayes(precision=0.99)")


def test_a_model_is_one_system():
    assert "--system takes one value" in cli("train", "demo", "-s", "mfs", "-s", "lesk", "-o", "two.model").stderr


def test_nothing_is_replaced_unasked():
    write("mine.model", "precious")
    assert "--force" in cli("train", "demo", "-o", "mine.model").stderr
    assert "--force" in cli("tag", STORED / "linear.model", STORED / "new.csv", "-o", "mine.model").stderr
    assert Path("mine.model").read_text() == "precious"


def test_a_result_gives_predictions_without_a_key():
    test = pandas.read_csv(DEMO / "test.csv")
    with_key = senseval.run("demo", "dlist-best").predictions()
    without = senseval.run("demo", "dlist-best", test=test.drop(columns="sense")).predictions()
    assert with_key.predicted.notna().any()
    assert without.set_index("id").predicted.dropna().to_dict() == with_key.set_index("id").predicted.dropna().to_dict()
