"""NLTK's objects as answers, systems, corpora and inventories; and our WordNet reader against NLTK's."""

import nltk.classify
import nltk.corpus
import pytest
from sklearn.naive_bayes import MultinomialNB

import senseval
from helpers import cli_json, write
from senseval.tasks.corpus.items import Item
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.inventories.wordnet import open_wordnet
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory

needs_data = pytest.mark.needs("nltk", "files")
TASK = "unified-semeval2007"


@pytest.fixture(scope="module")
def wordnet():
    nltk_corpora.show_to_nltk("wordnet")
    return nltk.corpus.wordnet


@needs_data
def test_synsets_lemmas_and_names_are_answers_by_every_route(wordnet):
    benchmark = senseval.load_task(TASK)
    right = senseval.run(TASK, "first-sense").score("first-sense").totals
    synset_of = {one.id: wordnet.lemma_from_key(one.candidates[0]).synset() for one in benchmark.test}
    forms = [lambda synset: synset, lambda synset: synset.lemmas()[0], lambda synset: synset.name(), wordnet.ss2of]
    for form in forms:
        answers = {id: form(synset) for id, synset in synset_of.items()}
        assert benchmark.score(answers).totals == right
        assert benchmark.score(benchmark.test.frame()[["id"]].assign(predicted=list(answers.values()))).totals == right
        assert senseval.run(TASK, lambda one, answers=answers: answers[one.id]).score("<lambda>").totals == right
    lines = write("names.txt", "".join(f"{id} {synset.name()}\n" for id, synset in synset_of.items()))
    assert (
        senseval.score(lines, TASK).totals
        == senseval.score(synset_of, write("key", benchmark.key.text)).totals
        == right
    )
    assert benchmark.score(synset_of | {benchmark.test[0].id: wordnet.synset("dog.n.01")}).invalid == 1


@needs_data
def test_nltks_lesk_runs_as_it_is():
    (row,) = cli_json("run", "unified-all", "-s", "nltk.wsd:lesk", "--no-report")
    assert row["recall"] == pytest.approx(0.439, abs=0.005)


def test_nltks_classifiers_run_on_our_features():
    systems = [
        "nltk.classify:NaiveBayesClassifier(features=rich)",
        "nltk.classify:MaxentClassifier(max_iter=3, trace=0)",
        nltk.classify.DecisionTreeClassifier,
        nltk.classify.SklearnClassifier(MultinomialNB()),
    ]
    result = senseval.run("demo", systems)
    assert not result.failures and (result.leaderboard().coverage == 1).all()
    assert (result.leaderboard().f1 > 0.5).sum() >= 3


@pytest.mark.needs("nltk")
def test_nltks_senseval_instances_are_a_corpus():
    nltk_corpora.show_to_nltk("senseval")
    instances = nltk.corpus.senseval.instances("interest.pos")
    examples = senseval.read(instances)
    assert [one.senses for one in examples] == [one.senses for one in instances]
    assert all(one.target.lower().startswith("interest") for one in examples)
    some = list(instances)
    assert senseval.run(train=some[::2], test=some[1::2], systems="naive-bayes").leaderboard().f1[0] > 0.8


@pytest.mark.needs("nltk", "files", "wordnets")
@pytest.mark.parametrize(("name", "literally", "unreachable"), [("wordnet31", 4725, 7), ("wordnet2021", 4431, 17)])
def test_first_sense_under_other_wordnets(name, literally, unreachable):
    """The figures are an independent script's, which takes keys literally. Only the mapping may add to them."""
    benchmark = senseval.load_task("unified-all", inventory=name)
    nltk_corpora.show_to_nltk(name)
    own_keys = getattr(nltk.corpus, name).index_sense()
    firsts = {one.id: one.candidates[0] for one in benchmark.test if one.candidates}
    mapped = benchmark.score({id: sense if sense not in own_keys else None for id, sense in firsts.items()})
    assert benchmark.score(firsts).correct - mapped.correct == literally
    result = senseval.run("unified-all", "first-sense", inventory=getattr(nltk.corpus, name))
    assert result.score("first-sense").correct == benchmark.score(firsts).correct
    lost = [int(note.split()[1]) for note in result.notes if "no sense that can be mapped" in note]
    assert 0 < sum(lost) <= unreachable


@pytest.mark.needs("nltk")
def test_our_reader_agrees_with_nltks_over_the_whole_lexicon(wordnet):
    ours, inventory = open_wordnet(), WordNetInventory(open_wordnet())
    glosses_that_differ = 0
    for pos in "nvar":
        assert ours.lemmas[pos] == set(wordnet.all_lemma_names(pos))
        for lemma in ours.lemmas[pos]:
            offsets = [ours.find(key).offset for key in ours.senses(Item(lemma, pos, ""))]
            assert offsets == wordnet._lemma_pos_offset_map[lemma][pos]
    for synset in wordnet.all_synsets():
        own = ours.synset(synset.pos().replace("s", "a"), synset.offset())
        assert own.lemmas == synset.lemma_names()
        assert inventory.keys_of_synset(synset.name())[0] == inventory.keys_of_synset(wordnet.ss2of(synset))[0]
        assert {one.offset for one in ours.related(own, ("@",))} == {one.offset() for one in synset.hypernyms()}
        assert own.gloss.examples == tuple(synset.examples())
        # NLTK's definition keeps what stands between and after the examples, such as their authors.
        glosses_that_differ += own.gloss != Gloss(synset.definition(), tuple(synset.examples()))
        assert synset.definition().startswith(own.gloss.definition)
    assert 0 < glosses_that_differ < 2000


@pytest.mark.needs("nltk")
def test_our_lemmatiser_agrees_with_nltks_over_the_whole_lexicon(wordnet):
    ours = open_wordnet()
    for pos, endings in {"n": ["", "s", "es"], "v": ["", "s", "ed", "ing"], "a": ["", "er", "est"], "r": [""]}.items():
        forms = {lemma + ending for lemma in ours.lemmas[pos] for ending in endings} | set(wordnet._exception_map[pos])
        for form in forms:
            own, theirs = set(ours.base_forms(form, pos)), set(wordnet._morphy(form, pos))
            # We take no `s` off `boss`, as WordNet's own program does not; and NLTK adds a rule from `ves` to `f`.
            assert own == theirs or (own < theirs and form.endswith(("ss", "ves"))), form
