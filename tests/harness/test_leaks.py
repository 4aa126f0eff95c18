"""Nothing of a test set reaches what systems learn from, or a release's public folder."""

import csv
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas
import pytest
from lxml import etree

import senseval
from helpers import CASES, DEMO, frame, write
from senseval.benchmark import Benchmark
from senseval.execution.predict import RunConfig, run_recipe
from senseval.systems.recipe import Recipe
from senseval.systems.registry import DEFAULT_SYSTEMS
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.languages.english import English
from senseval.tasks.loading import load

needs_data = pytest.mark.needs("nltk", "files")


def enter(folder):
    shutil.copytree(CASES / folder, ".", dirs_exist_ok=True)


@needs_data
def test_permuting_held_out_labels_and_wordnets_order_changes_no_answer(monkeypatch):
    files = nltk_corpora.files("semcor", "brown1/tagfiles/br-[ab]*.xml")
    loaded = load(senseval.Task(train=list(map(str, files)), inventory="wordnet"))

    def answers(loaded):
        evaluation = Evaluation.of(loaded, seed=0)
        config, split = RunConfig(0, Benchmark.of(evaluation).criteria), evaluation.splits[0]
        specs = [*DEFAULT_SYSTEMS, "linear(precision=0.7)"]
        return split, [list(run_recipe(Recipe.of(spec), split, config).final) for spec in specs]

    split, before = answers(loaded)
    examples, entries = loaded.examples, WordNet.entries
    codes, held_out = examples.labels.codes.copy(), np.isin(examples.rows, split.instances.rows)
    codes[held_out] = np.random.default_rng(0).permutation(codes[held_out])
    # A new fingerprint and a new WordNet, so that nothing cached under the true order is used again.
    corpus = replace(examples.source.corpus, fingerprint="permuted")
    source = replace(examples.source, corpus=corpus, analyser=English(WordNet()))
    permuted = replace(examples, source=source, labels=replace(examples.labels, codes=codes))
    monkeypatch.setattr(WordNet, "entries", lambda self, lemma: entries(self, lemma)[::-1])
    assert answers(replace(loaded, examples=permuted, pool=permuted))[1] == before


@pytest.mark.needs("nltk")
def test_a_source_that_would_leave_nothing_to_train_on_is_no_document():
    enter("sources")
    result = senseval.run(train="corpus.xml", systems="naive-bayes")
    assert result.score("naive-bayes").coverage == 1
    assert "5-fold" in result.render() and "Its documents are divided" in result.render()


@pytest.mark.parametrize(("sizes", "is_whole"), [([30, 30], True), ([45, 15], True), ([58, 2], False), ([60], False)])
def test_a_few_real_documents_stay_whole(sizes, is_whole):
    table = frame([("ab"[n % 2], f"cue{n}") for n in range(60)]).assign(document=np.repeat(range(len(sizes)), sizes))
    assert ("keeps each document whole" in senseval.run(train=table, systems="mfs").render()) == is_whole


def test_near_copies_score_as_exact_ones():
    enter("near-copies")
    dot, exact = (
        senseval.run(train=name, systems="linear").score("linear").f1 for name in ("dup_dot.csv", "dup_exact.csv")
    )
    assert abs(dot - exact) < 0.03 and dot < 0.92


SENTENCE = "Mr. Lee tied the [[line]] to a post, near pier 4."


@pytest.mark.parametrize(
    "copy",
    [
        SENTENCE.upper(),
        "Mr Lee tied the [[line]] to a post near pier 4",
        "“Mr. Lee tied the [[line]] to a post — near pier 4!”",
        f"It was late. {SENTENCE} Then he left.",
        f"it was late . {SENTENCE.lower()} then he left .",
    ],
)
def test_one_test_of_the_same_sentence_serves_check_folds_and_releases(copy):
    others = [("phone", f"She held [[line]] number {n} open.") for n in range(8)]
    rows = [("cord", SENTENCE), ("cord", copy), ("cord", SENTENCE.replace("4", "5")), *others]
    table = pandas.DataFrame(rows, columns=["sense", "context"]).assign(item="line", id=range(len(rows)))
    task = senseval.Task(train=table[1:], test=table[:1])
    assert len(senseval.check(task).records[0]["problems"]) == 1
    for seed in range(3):
        folds = senseval.run(train=table, systems="mfs", seed=seed).instances().set_index("instance").fold
        assert folds["line 0"] == folds["line 1"]
    senseval.release(task, out="out", seed=1)
    assert Path("out/public/train.csv").read_text().count("cord") == 1


def test_a_test_sentence_is_left_out_of_a_release_wherever_it_stands():
    enter("release-sentence")
    write(
        "train.csv",
        Path("train.csv").read_text() + "post,pole,the old sailor tied the line to a rusty [[post]] on the pier\n",
    )
    senseval.release(train="train.csv", test="test.csv", out="out", seed=1)
    assert "sailor" not in Path("out/public/train.csv").read_text()


def letters(text):
    return "".join(filter(str.isalnum, re.sub("</?head>", "", text).lower()))


def test_a_released_dictionary_quotes_no_test_sentence_and_keeps_its_synonyms():
    enter("release-dictionary")
    senseval.release("all.csv", dictionary="dmarked.csv", out="marked", seed=1)
    dictionary = letters(Path("marked/public/dictionary.csv").read_text())
    shown = [
        [letters(text) in dictionary for text in pandas.read_csv(f"marked/public/{name}.csv").context]
        for name in ("test", "train")
    ]
    assert not any(shown[0]) and any(shown[1])
    senseval.release("all.csv", dictionary="dsyn.csv", out="synonyms", seed=1)
    assert "perch|seabass" in Path("synonyms/public/dictionary.csv").read_text()


def test_a_release_cannot_be_rebuilt_without_its_secret():
    def private(name, **options):
        senseval.release(DEMO / "train.csv", out=name, **options)
        return [Path(name, "private", file).read_text() for file in ("key.txt", "ids.csv", "secret.txt")]

    first = private("first")
    assert private("second")[1] != first[1] and private("third", seed=int(first[2])) == first
    assert not any(first[2].strip() in path.read_text() for path in Path("first/public").iterdir())


@needs_data
@pytest.mark.parametrize("task", ["line-hard-serve-interest", "senseval2-english-lexical", "senseval2-basque-lexical"])
def test_a_search_of_its_own_finds_no_test_sentence_in_a_real_release(task):
    senseval.release(task, out="out", dev_size=0.1, seed=10**15)
    public = ""
    for path in Path("out/public").iterdir():
        if path.suffix == ".csv":
            public += "|".join(letters(cell) for row in csv.reader(path.read_text().splitlines()) for cell in row)
        elif path.name in ("train.xml", "dev.xml"):
            public += "|".join(letters("".join(one.itertext())) for one in etree.parse(path).iter("context"))
    sentences = set()
    for context in etree.parse("out/public/test.xml").iter("context"):
        before, _, after = etree.tostring(context, encoding="unicode").partition("<head")
        marked = re.split(r"\s[.!?]\s", before)[-1] + "<head" + re.split(r"\s[.!?]\s", after)[0]
        sentences.add(letters(re.sub(r"<[^>]*>|&\w+;", "", marked)))
    starts = {public[at : at + 20] for at in range(len(public))}
    assert [one for one in sentences if len(one) >= 20 and one[:20] in starts and one in public] == []
    assert len(sentences) > 500


@pytest.mark.parametrize("system", ["naive-bayes", "linear", "dlist-all"])
def test_an_only_sense_is_as_sure_as_its_examples_are_many(system):
    train = pandas.DataFrame(
        [(f"w{size}", "a", f"[[w{size}]] cue {n}") for size in (1, 3, 30) for n in range(size)],
        columns=["item", "sense", "context"],
    )
    result = senseval.run(train=train, test=train.drop_duplicates("item"), systems=system)
    assert result.predictions().confidence.tolist() == pytest.approx([1 / 2, 3 / 4, 30 / 31])


def test_a_run_says_when_the_test_falls_short_of_the_dials_target():
    train = frame([("ab"[n % 2], f"cue{n % 2} filler{n}") for n in range(200)])
    for wrong, says_so in ((40, True), (7, False)):
        test = frame([("ab"[(n + (n < wrong)) % 2], f"cue{n % 2} other{n}") for n in range(60)], "t")
        result = senseval.run(train=train, test=test, systems="naive-bayes(precision=0.9)")
        assert result.leaderboard().precision[0] < 0.9
        assert (
            ("significantly short" in result.render())
            == any("significantly short" in one for one in result.notes)
            == says_so
        )
