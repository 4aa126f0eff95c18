from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import senseval
from helpers import frame
from senseval.tasks.corpus.columns import Text
from senseval.tasks.inventories.wordnet import open_wordnet
from senseval.tasks.languages.english import EnglishModel, read_conll2000
from senseval.tasks.languages.pos_tagger import PosTagger
from senseval.tasks.languages.registry import analyser_for
from senseval.tasks.languages.tokens import tokenise_passages
from senseval.tasks.languages.treebanks import BASQUE, SPANISH
from senseval.tasks.util.arrays import Column, offsets


def text_of(sentences):
    starts = offsets([len(sentence) for sentence in sentences])
    return Text(Column.of(word for sentence in sentences for word in sentence), starts, starts)


def analyse(language, sentence):
    return analyser_for(language).analyse(text_of([sentence.split()])).tolist()


def test_tokens_and_sentences():
    text, _ = tokenise_passages(["Mr. Lee didn’t pay $3.50 in the U.S., so it's “well-known.” R&D stopped... Why?"])
    assert (
        " ".join(text.words.tolist())
        == "Mr. Lee did n't pay $ 3.50 in the U.S. , so it 's \" well-known . \" R&D stopped ... Why ?"
    )
    assert text.sentence_starts.tolist() == [0, 18, 23]


def test_combining_marks_stay_in_their_words():
    assert tokenise_passages(["हिन्दी भाषा, cafe\u0301"])[0].words.tolist() == ["हिन्दी", "भाषा", ",", "café"]


@given(
    st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=5), min_size=1, max_size=4),
    st.randoms(use_true_random=True),
)
def test_the_tagger_finds_the_best_path(sentences, random):
    tagger = PosTagger.train(["ABCAB", "BBA", "CAC"])
    options = [{tag: 1 + (word * 7 + ord(tag) * 3) % 5 for tag in "ABC"[: word + 1]} for word in range(4)]
    words, starts = np.concatenate(sentences), offsets(list(map(len, sentences)))
    found = [tag for _, tag in tagger.tag(options, words, starts).tolist()]

    def merit(sentence, tags):
        codes = [tagger.tags[tag] for tag in ("", *tags)]
        return tagger.transitions[codes[:-1], codes[1:]].sum() + sum(
            np.log(options[w][t]) for w, t in zip(sentence, tags, strict=True)
        )

    for sentence, start in zip(sentences, starts, strict=False):
        best = max(merit(sentence, tags) for tags in product(*(options[word] for word in sentence)))
        assert merit(sentence, found[start : start + len(sentence)]) == pytest.approx(best, abs=1e-4)


def test_a_language_with_no_analyser_gets_lemmas_and_stop_words_from_lists():
    words = analyse("de", "Die Kinder saßen auf den Bänken")
    assert [word.lemma for word in words if word.content] == ["kind", "sitzen", "bank"]


def test_a_language_with_no_lists_uses_word_forms_and_says_so():
    result = senseval.run(frame([("a", "one"), ("b", "two"), ("a", "three")]), "dlist-all", language="tlh")
    assert "no lemmas for the language 'tlh'" in result.notes[0]


@pytest.mark.needs("nltk")
class TestAnalysers:
    def test_english(self):
        words = analyse("en", "The geese were running towards larger ponds")
        assert [word.lemma for word in words] == ["the", "goose", "be", "run", "towards", "large", "pond"]
        assert [word.lemma for word in words if word.content] == ["goose", "run", "large", "pond"]

    def test_the_english_tagger_on_held_out_text(self):
        model, held_out = EnglishModel.train(read_conll2000("train.txt"), open_wordnet()), read_conll2000("test.txt")
        text = text_of([words for words, _ in held_out])
        options = [model.options(word, open_wordnet()) for word in text.words.values]
        found = model.tagger.tag(options, text.words.codes, text.sentence_starts).tolist()
        gold = [tag for _, tags in held_out for tag in tags]
        accuracy = np.mean([tag == right for (_, tag), right in zip(found, gold, strict=True)])
        print(f"English tags: {accuracy:.3f}")
        assert accuracy >= 0.971

    def test_the_papers_three_basque_words(self):
        church, directors = analyse("eu", "elizaren arduradunei")
        assert (church.lemma, church.tag, church.number, church.case) == ("eliza", "NOUN", "SING+DET", "GENITIVE")
        assert (directors.lemma, directors.tag, directors.number, directors.case) == (
            "arduradun",
            "NOUN",
            "PLUR+DET",
            "DATIVE",
        )
        (elided,) = analyse("eu", "elizakoa")
        assert (elided.lemma, elided.ellipsis, church.ellipsis) == ("eliza", True, False)

    @pytest.mark.parametrize(
        ("treebank", "documented"),
        [
            (BASQUE, {"lemma": 0.943, "tag": 0.922, "case": 0.933, "number": 0.941, "ellipsis": 0.997}),
            (SPANISH, {"lemma": 0.963, "tag": 0.940}),
        ],
        ids=["basque", "spanish"],
    )
    def test_induced_analysers_on_held_out_text(self, treebank, documented):
        sentences = treebank.sentences("test")
        found = analyser_for(treebank.language).analyse(
            text_of([[word.form for word in sentence] for sentence in sentences])
        )
        gold = [word for sentence in sentences for word in sentence]
        pairs = [pair for pair in zip(found.tolist(), gold, strict=True) if pair[1].form.isalpha()]
        accuracy = {
            name: np.mean([getattr(ours, name) == getattr(right, name) for ours, right in pairs]).round(3).item()
            for name in documented
        }
        print(treebank.language, len(pairs), accuracy)
        assert accuracy == pytest.approx(documented, abs=0.002)
