"""The benchmarks' inputs: generated corpora and keys, and NLTK's data as NLTK wants it."""

import shutil
from itertools import cycle
from pathlib import Path

import nltk
import numpy as np
from nltk.tag import PerceptronTagger

import senseval
from senseval.tasks.languages.english import read_conll2000
from senseval.tasks.util.cache import cache_root

ENGLISH, FOUR_WORDS = "senseval2-english-lexical", "line-hard-serve-interest"
SEVEN = ["random", "mfs", "first-sense", "lesk", "naive-bayes", "dlist-all", "dlist-best"]
_WORDS_PER_TARGET = 3.6  # As in SemCor.


def nltk_data(folder):
    """A private copy of the corpora, and NLTK's perceptron tagger trained on the text that ours learns from."""
    if not folder.exists():
        for name in ("wordnet", "semcor", "senseval"):
            shutil.copytree(cache_root() / "nltk" / name, folder / "corpora" / name)
        tagger = PerceptronTagger(load=False)
        tagger.train([list(zip(*sentence, strict=True)) for sentence in read_conll2000("train.txt")], nr_iter=3)
        nltk.data.path.append(str(folder))  # NLTK writes only below its own folders.
        (folder / "taggers").mkdir()
        tagger.save_to_json("eng", str(folder / "taggers" / "averaged_perceptron_tagger_eng"))
    return folder


def key_and_answers(folder, lines):
    """WordNet-like keys; the answers are in another order, and two in three are right."""
    generator, paths = np.random.default_rng(0), (folder / f"answers-{lines}", folder / f"key-{lines}")
    items, gold = generator.integers(0, 2000, lines), generator.integers(0, 6, lines)
    given = np.where(generator.random(lines) < 0.6, gold, generator.integers(0, 6, lines))
    for path, senses, order in zip(paths, (given, gold), (generator.permutation(lines), range(lines)), strict=True):
        path.write_text("".join(f"w{items[n]} w{items[n]}.{n} w{items[n]}%1:0{senses[n]}:00::\n" for n in order))
    return paths


def submissions(folder, systems, instances=2000):
    """A key of 100 words, and answer files whose recall runs from 40% to 80%. A third leave some instances out."""
    generator, folder = np.random.default_rng(0), folder / f"submissions-{systems}"
    (folder / "answers").mkdir(parents=True, exist_ok=True)
    ids, hardness = [f"w{n % 100} w{n % 100}.{n}" for n in range(instances)], generator.random(instances)
    (folder / "key.txt").write_text("".join(f"{id} a\n" for id in ids))
    for number, skill in enumerate(np.linspace(0.4, 0.8, systems)):
        is_right = np.where(generator.random(instances) < 0.5, hardness, generator.random(instances)) < skill
        is_answered = generator.random(instances) < (1 if number % 3 else 0.9)
        lines = (
            f"{id} {'a' if right else 'b'}\n"
            for id, right, kept in zip(ids, is_right, is_answered, strict=True)
            if kept
        )
        (folder / "answers" / f"system-{number}.txt").write_text("".join(lines))
    return folder / "key.txt", sorted((folder / "answers").iterdir())


def plain_english(folder, corpus, words):
    """A corpus's contexts as paragraphs, from the start again if they run out."""
    path, left = folder / f"english-{words}.txt", words
    with path.open("w", encoding="utf-8") as stream:
        for instance in cycle(senseval.read(corpus)):
            stream.write(f"{instance.text}\n\n")
            left -= sum(word[0].isalnum() for word in instance.words)
            if left <= 0:
                break
    return path


def _word(number):
    return "".join(chr(97 + number // 26**place % 26) for place in range(4))


def running_text(folder, instances):
    """A unified corpus with Zipfian words, whose senses depend on the word before. Returns its task's file."""
    generator, size = np.random.default_rng(0), int(instances * _WORDS_PER_TARGET)
    names = [_word(number) for number in range(50_000)]
    words = (np.exp(generator.random(size) * np.log(len(names) / 20)) * 20 - 20).astype(int)
    is_target = (generator.permutation(size) < instances).tolist()
    senses = np.where(generator.random(size) < 0.5, np.roll(words, 1), 0) % (2 + words % 5)
    folder = folder / f"running-text-{instances}"
    folder.mkdir(exist_ok=True)
    for name, part in (("train", range(size * 9 // 10)), ("test", range(size * 9 // 10, size))):
        corpus, key = ['<corpus lang="en"><text id="d"><sentence>'], []
        for at, word, sense in zip(part, words[part].tolist(), senses[part].tolist(), strict=True):
            if at % 2200 == 0:
                corpus.append(f'</sentence></text><text id="d{at}"><sentence>')
            if at % 22 == 0:
                corpus.append("</sentence><sentence>")
            if is_target[at]:
                corpus.append(f'<instance id="t{at}" lemma="{names[word]}" pos="NOUN">{names[word]}</instance>\n')
                key.append(f"t{at} {names[word]}.{sense}\n")
            else:
                corpus.append(f"<wf>{names[word]}</wf>\n")
        (folder / f"{name}.data.xml").write_text("".join(corpus) + "</sentence></text></corpus>")
        (folder / f"{name}.gold.key.txt").write_text("".join(key))
    glosses = (
        f"{name},{name}.{sense},{names[sense + word % 50]} {names[word * 7 % 999]}\n"
        for word, name in enumerate(names)
        for sense in range(2 + word % 5)
    )
    return _task(folder, "train.data.xml", "test.data.xml", glosses)


def one_item(folder, examples, senses):
    """A table for one item; a third of each context's 20 words are typical of its sense."""
    generator, names = np.random.default_rng(0), [_word(number) for number in range(50_000)]
    folder = folder / f"one-item-{examples}-{senses}"
    folder.mkdir(exist_ok=True)
    for name, size in (("train", examples), ("test", examples // 10)):
        labels = generator.integers(0, senses, size)
        common = np.exp(generator.random((size, 20)) * np.log(len(names))).astype(int) - 1
        typical = labels[:, None] * 40 + generator.integers(0, 40, (size, 20))
        words = np.where(generator.random((size, 20)) < 1 / 3, typical, common).tolist()
        contexts = (
            " ".join([*(names[word] for word in row[:10]), "[[it]]", *(names[word] for word in row[10:])])
            for row in words
        )
        rows = (f"it.n,s{label},{context}\n" for label, context in zip(labels, contexts, strict=True))
        (folder / f"{name}.csv").write_text("item,sense,context\n" + "".join(rows))
    glosses = (f"it.n,s{sense},{names[sense * 40]} {names[sense * 40 + 1]}\n" for sense in range(senses))
    return _task(folder, "train.csv", "test.csv", glosses)


def _task(folder, train, test, glosses):
    (folder / "dictionary.csv").write_text("item,sense,gloss\n" + "".join(glosses))
    task = Path(folder / "task.toml")
    task.write_text(f'train = "{train}"\ntest = "{test}"\ndictionary = "dictionary.csv"\nlanguage = "en"\n')
    return task
