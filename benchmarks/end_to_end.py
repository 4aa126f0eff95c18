"""Tagging from end to end: a test set is written out as plain text, tagged, and scored by its targets' offsets.

Usage: python benchmarks/end_to_end.py [--nltk FOLDER] TASK...
"""

import argparse
from itertools import pairwise
from pathlib import Path

import fixtures
import nltk
from measure import row, table
from nltk import NLTKWordTokenizer, PunktSentenceTokenizer
from nltk.corpus import wordnet
from nltk.tag import PerceptronTagger
from nltk.wsd import lesk

import senseval
from senseval.execution.predict import RunConfig, fit
from senseval.models.lexicon import Lexicon
from senseval.models.model import Model
from senseval.models.tagger import Tagger
from senseval.systems.prose import as_prose
from senseval.systems.recipe import Recipe
from senseval.tasks.util.arrays import segment_of


def written_out(benchmark):
    """Each document of the test set as a text; and each target's document, offsets, gold senses and item."""
    evaluation = benchmark.evaluation
    test, gold_of = evaluation.splits[0].instances, dict(zip(benchmark.key.ids, benchmark.key.senses, strict=True))
    corpus = test.source.corpus
    bounds = list(pairwise(corpus.text.passage_starts.tolist()))
    passages = segment_of(corpus.text.passage_starts, corpus.heads[test.rows]).tolist()
    prose = {passage: as_prose(corpus.text.slice(*bounds[passage])) for passage in dict.fromkeys(passages)}
    numbers, targets = {passage: number for number, passage in enumerate(prose)}, []
    for place, passage, id in zip(test.rows.tolist(), passages, evaluation.ids[0], strict=True):
        first, last = corpus.heads[place] - bounds[passage][0], corpus.head_ends[place] - 1 - bounds[passage][0]
        span = numbers[passage], prose[passage].starts[first], prose[passage].ends[last]
        targets.append((span, gold_of[id].split(), corpus.items[place]))
    return [one.text for one in prose.values()], targets


def ours(benchmark, texts):
    """The item and sense that `linear` gives to each span."""
    split, recipe = benchmark.evaluation.splits[0], Recipe.of("linear")
    fitted = fit(recipe, split, RunConfig(0, benchmark.criteria))
    tagger = Tagger(Lexicon.of(benchmark.evaluation.loaded, split.train), fitted, 0)
    rows = Model("linear", "", "", [], tagger).tag(texts).itertuples()
    return {(one.line - 1, one.start, one.end): (one.item, one.predicted) for one in rows}


def nltks(texts, with_lesk):
    tagger, parts, found = PerceptronTagger(), {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}, {}
    for number, text in enumerate(texts):
        for first, last in list(PunktSentenceTokenizer().span_tokenize(text)):
            spans = [(first + start, first + end) for start, end in NLTKWordTokenizer().span_tokenize(text[first:last])]
            words = [text[start:end] for start, end in spans]
            for span, (word, tag) in zip(spans, tagger.tag(words), strict=True):
                if (pos := parts.get(tag[:2])) and (lemma := wordnet.morphy(word.lower(), pos)):
                    synsets = wordnet.synsets(lemma, pos)
                    synset = lesk(words, lemma, synsets=synsets) if with_lesk else synsets[0]
                    keys = [one.key() for one in synset.lemmas() if one.name().lower() == lemma]
                    found[number, *span] = f"{lemma}.{pos}", next(iter(keys), None)
    return found


def figures(found, targets):
    """An answer counts only if it has its target's very offsets."""
    answers = [(*found.get(span, (None, None)), gold, item) for span, gold, item in targets]
    phrasal = [name == item.name for name, _, _, item in answers if item.pos == "v" and "_" in item.lemma]
    right = sum(sense in gold for _, sense, gold, _ in answers)
    same_item = sum(name == item.name for name, _, _, item in answers)
    shares = [f"{100 * count / len(answers):.1f}" for count in (right, same_item)]
    return *shares, f"{sum(phrasal)} of {len(phrasal)}"


def end_to_end(tasks, nltk_folder=None):
    for task in tasks:
        benchmark = senseval.load_task(task)
        texts, targets = written_out(benchmark)
        table(f"{task} as plain text", "right", "found with their item", "phrasal verbs found")
        row("`linear`", *figures(ours(benchmark, texts), targets))
        if nltk_folder:
            nltk.data.path.insert(0, str(fixtures.nltk_data(nltk_folder)))
            row("NLTK's tagger, lemmatiser and first sense", *figures(nltks(texts, False), targets))
            row("the same with its `lesk`", *figures(nltks(texts, True), targets))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="+")
    parser.add_argument("--nltk", type=Path, help="run NLTK's pipeline too, with its data in this folder")
    options = parser.parse_args()
    end_to_end(options.tasks, options.nltk)
