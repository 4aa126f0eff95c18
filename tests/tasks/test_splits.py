from collections import Counter

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import senseval
from helpers import UNIFIED, frame, labelled_contexts, lexical_sample, split_of, write
from senseval import DataError, UsageError
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import load
from senseval.tasks.splits import assign_folds, thinned

ROWS = [("a" if n < 30 else "b", f"word{n}") for n in range(40)]


def folds_by_id(table, folds=5, seed=0):
    examples = senseval.read(table)
    return dict(zip(examples.ids, assign_folds(examples, folds, seed).tolist(), strict=True))


def test_folds_are_stratified_and_seeded():
    folds = folds_by_id(frame(ROWS))
    assert Counter((sense, folds[f"i{n}"]) for n, (sense, _) in enumerate(ROWS)) == {
        (sense, fold): count for sense, count in (("a", 6), ("b", 2)) for fold in range(5)
    }
    assert folds == folds_by_id(frame(ROWS)) != folds_by_id(frame(ROWS), seed=1)


@given(labelled_contexts, st.integers(0, 99))
def test_folds_ignore_file_order_and_keep_copies_together(rows, seed):
    folds = folds_by_id(frame(rows), seed=seed)
    assert folds == folds_by_id(frame(rows).sample(frac=1, random_state=seed), seed=seed)
    assert len({(words, folds[f"i{n}"]) for n, (_, words) in enumerate(rows)}) == len({words for _, words in rows})


def test_a_document_stays_in_one_fold():
    folds = folds_by_id(frame(ROWS).assign(document=[f"d{n // 4}" for n in range(40)]))
    assert len({(n // 4, folds[f"i{n}"]) for n in range(40)}) == 10


def test_shares_of_the_training_data_are_nested():
    examples = senseval.read(frame(ROWS))
    small, large = (set(thinned(examples, share, 0).ids) for share in (0.25, 0.5))
    assert (len(small), len(large), small < large) == (10, 20, True)


def test_overlap_is_found_by_text():
    result = senseval.run(systems="mfs", train=frame(ROWS), test=frame([("a", "new"), ("a", "WORD3")], "t"))
    assert "1 test instance with the same sentence and target as a training instance (first: t1)" in result.notes[-1]


def test_test_instances_hold_no_gold():
    split = split_of(None, train=frame(ROWS), test=pandas.concat([frame([("secret", "x")], "t")]))
    assert not hasattr(split.test[0], "senses")
    assert not hasattr(split.test, "labels")
    assert split.test[0].candidates == ("a", "b")


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        ('trian = "x.csv"', DataError, "did you mean 'train'"),
        ("train = 3", DataError, "train must be a file's path"),
        ("train = ", DataError, "not valid TOML"),
        ("format = 2", DataError, "format 2"),
        ('train = "absent.csv"', DataError, "absent.csv: cannot be read"),
        ('name = "x"', UsageError, "needs training data"),
    ],
)
def test_faults_in_a_task_file(content, error, message):
    with pytest.raises(error, match=message):
        senseval.run(write("own.toml", content))


@pytest.mark.needs("nltk")
def test_semcor_is_split_by_document_and_studies_never_see_its_test_part():
    loaded = load(find_task("semcor"))
    (split,) = Evaluation.of(loaded, seed=0).splits
    tested = set(split.test.documents.tolist())
    assert tested.isdisjoint(split.train.documents.tolist())
    assert len(tested) == 38  # A fifth of the 186 fully tagged documents.
    for inner in Evaluation.within_training(loaded, seed=0, folds=2).splits:
        assert tested.isdisjoint(inner.labelled.documents.tolist() + inner.instances.documents.tolist())


@pytest.mark.needs("nltk")
def test_new_training_data_leaves_a_held_out_test_set_as_it_was():
    own = write("own.csv", "item,sense,context\nline.n,cord,a line\n")
    usual, replaced = (
        senseval.run("line-hard-serve-interest", "mfs", train=train).score("mfs") for train in (None, own)
    )
    assert replaced.ids == usual.ids
    assert 0 < replaced.coverage < 0.3


@pytest.mark.parametrize("seed", range(10))
def test_a_sentence_that_two_documents_share_splits_neither(seed):
    rows = [("a", "shared" if n in (3, 4) else f"word{n}") for n in range(40)]
    folds = folds_by_id(frame(rows).assign(document=[f"d{n // 4}" for n in range(40)]), seed=seed)
    assert len({(n // 4, folds[f"i{n}"]) for n in range(40)}) == 10
    assert folds["i0"] == folds["i7"]


def test_one_document_of_running_text_cannot_be_cross_validated():
    with pytest.raises(DataError, match="from one document"):
        senseval.run(train=write("a.xml", UNIFIED), train_key=write("key", "d000.s000.t000 fish\n"), systems="mfs")


class Recorder:
    def fit(self, examples):
        self.trained = [example.id for example in examples]

    def predict(self, instances):
        self.asked = [instance.id for instance in instances]
        return [None] * len(instances)


def test_systems_get_a_lexical_sample_in_an_order_set_by_the_seed_alone():
    def orders(step, seed):
        system = Recorder()
        senseval.run(systems=system, train=frame(ROWS)[::step], test=frame(ROWS, "t")[::step], seed=seed)
        return system.trained, system.asked

    assert orders(1, 0) == orders(-1, 0)
    assert all(first != second for first, second in zip(orders(1, 0), orders(1, 1), strict=True))


def test_running_text_keeps_its_order():
    words = "".join(f'<instance id="t{n}" lemma="w" pos="NOUN">w</instance>' for n in range(20))
    system = Recorder()
    senseval.run(systems=system, test=write("text.xml", f'<corpus><text id="d">{words}</text></corpus>'))
    assert system.asked == [f"t{n}" for n in range(20)]


def test_an_item_with_no_part_of_speech_takes_the_only_one_that_fits():
    test = frame([("a", "x")], "t").assign(item="w")
    assert senseval.run(systems="mfs", train=frame(ROWS), test=test).score("mfs").f1 == 1
    both = pandas.concat([frame(ROWS), frame(ROWS, "v").assign(item="w.v")])
    with pytest.raises(DataError, match="no test item has training data"):
        senseval.run(systems="mfs", train=both, test=test)


def test_items_with_no_training_data_are_counted():
    test = pandas.concat([frame([("a", "x")], "t"), frame([("a", "x"), ("a", "y")], "u").assign(item="new.n")])
    notes = senseval.run(systems="mfs", train=frame(ROWS), test=test).notes
    assert "no training data for 1 item, with 2 test instances (first: new.n)" in notes[-1]


def test_a_key_much_of_which_matches_no_instance_is_refused():
    key = write("key", "".join(f"w {'ti'[n % 2]}{n} a\n" for n in range(40)))
    with pytest.raises(DataError, match="key, line 2: 20 of the key's 40 ids are not in its corpus"):
        senseval.run(systems="mfs", train=frame(ROWS), test=frame(ROWS, "t"), key=key)


def test_one_docsrc_for_all_of_several_items_names_a_corpus_and_not_a_document():
    items = [lexical_sample(*[(f"{w}.{n}", "a", f"<head>{w}</head> {n}") for n in range(4)], item=w) for w in "xy"]
    train = write("train.xml", "".join(items).replace("<instance ", '<instance docsrc="BNC" '))
    assert senseval.run(train=train, systems="mfs", folds=4).boards[0].scheme.folds == 4
