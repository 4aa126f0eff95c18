"""What users would write instead, each as a careful user would. Run as: peers.py NAME ARGUMENTS...

Each prints a figure that shows it did the same job as senseval. They read the files in senseval's cache.
"""

import math
import sys
from collections import Counter, defaultdict
from pathlib import Path

SHAPES = [(-1, 0), (0, 1), (-2, -1, 0), (-1, 0, 1), (0, 1, 2)]
POS = {"N": "n", "V": "v", "J": "a", "R": "r"}


def lemmatiser():
    from functools import cache

    from nltk.stem import WordNetLemmatizer

    lemmatise = WordNetLemmatizer().lemmatize
    return cache(lambda word, tag: lemmatise(word, POS[tag[0]]) if tag[:1] in POS else word)


def paper_features(words, tags, lemmas, at, stop_words):
    """The paper's 17 feature types, as pairs of type and value."""
    features = set()
    for name, layer in (("form", words), ("lemma", lemmas), ("tag", tags)):
        padded = ["<s>", "<s>", *layer[max(0, at - 2) : at + 3], "</s>", "</s>"]
        centre = 2 + min(at, 2)
        features.update(((name, shape), " ".join([padded[centre + step] for step in shape])) for shape in SHAPES)
    for place, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if place != at and tag[:1] in POS and word not in stop_words:
            features.add(("context", lemmas[place]))
            if abs(place - at) <= 4:
                features.add(("window", lemmas[place]))
    return features


def stop_list(path):
    return set(Path(path).read_text().split())


def held_out_ids(key):
    return {line.split()[1].replace("%20", " ") for line in Path(key).read_text().splitlines()}


def nltk_naive_bayes(stop_words):
    import nltk
    from nltk.corpus import senseval

    # NLTK's reader drops ids, so every fifth instance is held out: the same share, and as stratified.
    lemmatise, stop_words, right, total = lemmatiser(), stop_list(stop_words), 0, 0
    for file in senseval.fileids():
        rows = []
        for instance in senseval.instances(file):
            pairs = [pair if isinstance(pair, tuple) else (pair, "") for pair in instance.context]
            words, tags = zip(*pairs, strict=True)
            features = paper_features(words, tags, [lemmatise(*pair) for pair in pairs], instance.position, stop_words)
            rows.append((dict.fromkeys(features, True), instance.senses[0]))
        classifier = nltk.NaiveBayesClassifier.train([row for place, row in enumerate(rows) if place % 5])
        right += sum(classifier.classify(features) == sense for features, sense in rows[::5])
        total += len(rows[::5])
    return right / total


def sklearn_naive_bayes(key, stop_words, folder):
    from lxml import etree
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.naive_bayes import MultinomialNB

    lemmatise, stop_words, held_out, right = lemmatiser(), stop_list(stop_words), held_out_ids(key), 0
    for file in sorted(Path(folder).glob("*.pos")):
        parts = [[], []], [[], []]
        for instance in etree.parse(file).iter("instance"):
            elements = list(instance.iter("wf"))
            words, tags = [element.text for element in elements], [element.get("pos") for element in elements]
            at = elements.index(instance.find(".//head/wf"))
            features = paper_features(words, tags, list(map(lemmatise, words, tags, strict=False)), at, stop_words)
            rows, senses = parts[instance.get("id") in held_out]
            rows.append(dict.fromkeys(features, 1))
            senses.append(instance.find("answer").get("senseid"))
        vectoriser = DictVectorizer(sort=False)
        model = MultinomialNB(alpha=0.4).fit(vectoriser.fit_transform(parts[0][0]), parts[0][1])
        right += (model.predict(vectoriser.transform(parts[1][0])) == parts[1][1]).sum()
    return right / len(held_out)


def nltk_semcor():
    from nltk import Tree
    from nltk.corpus import semcor

    tagged = (chunk for sentence in semcor.tagged_sents(tag="both") for chunk in sentence)
    return sum(isinstance(chunk[0], Tree) for chunk in tagged)


def read_key(path):
    with Path(path).open() as lines:
        return {(fields[0], fields[1]): fields[2:] for fields in map(str.split, lines)}


def split_files(answers, key):
    read_key(answers)
    return len(read_key(key))


def plain_decision_lists(train, train_key, test, key, stop_words):
    """Prints the recall of dlist-all; dlist-best is trained and scored too."""
    import gzip
    import re

    from nltk.tag import PerceptronTagger
    from nltk.tokenize import NLTKWordTokenizer

    tagger, lemmatise, stop_words = PerceptronTagger(), lemmatiser(), stop_list(stop_words)
    tokenise, markup = NLTKWordTokenizer().tokenize, re.compile(r"</?sat[^>]*>|\[/?\w+\]|&\w+;")

    def instances(text):
        for id, context in re.findall(r'<instance id="([^"]+)".*?<context>(.*?)</context>', text, re.DOTALL):
            before, target, after = re.split(r"</?head[^>]*>", markup.sub(" ", context), maxsplit=2)
            (earlier, _, left), (right, _, later) = before.rpartition("\n"), after.partition("\n")
            left = tokenise(left)
            sentence = [*left, target.strip(), *tokenise(right)]
            # Only the target's sentence is tagged; the rest needs just lemmas.
            words, tags = [word.lower() for word in sentence], [tag for _, tag in tagger.tag(sentence)]
            features = paper_features(
                words, tags, list(map(lemmatise, words, tags, strict=False)), len(left), stop_words
            )
            others = set(re.findall(r"[a-z]+", f"{earlier} {later}".lower())) - stop_words
            yield id, features | {("context", lemmatise(word, "N")) for word in others}

    def learn(examples):
        counts = defaultdict(Counter)
        for features, senses in examples:
            for feature in features:
                counts[feature].update(senses)
        rules = {}
        for feature, own in counts.items():
            sense, count = max(own.items(), key=lambda pair: pair[1])
            if (weight := math.log(count / (own.total() - count or 0.1))) >= 0:
                rules[feature] = weight, count, sense
        return rules

    def decide(rules, features):
        return max((rules[feature] for feature in features if feature in rules), default=(None,))[-1]

    def precise_types(examples):
        right, tried = Counter(), Counter()
        for fold in range(10):
            rules = learn(example for place, example in enumerate(examples) if place % 10 != fold)
            for features, senses in examples[fold::10]:
                best = {}
                for feature in features & rules.keys():
                    best[feature[0]] = max(best.get(feature[0], ()), rules[feature])
                tried.update(best.keys())
                right.update(type for type, rule in best.items() if rule[2] in senses)
        return {type for type in tried if right[type] > 0.85 * tried[type]}

    labels, gold = ({id: senses for (_, id), senses in read_key(path).items()} for path in (train_key, key))
    by_item = defaultdict(list)
    for id, features in instances(gzip.decompress(Path(train).read_bytes()).decode("latin-1")):
        if senses := [sense for sense in labels[id] if sense not in "PU"]:
            by_item[id.partition(".")[0]].append((features, senses))
    models = {item: (learn(examples), precise_types(examples)) for item, examples in by_item.items()}
    right = Counter()
    for id, features in instances(Path(test).read_text("latin-1")):
        rules, types = models[id.partition(".")[0]]
        right["all"] += decide(rules, features) in gold[id]
        right["best"] += decide(rules, [feature for feature in features if feature[0] in types]) in gold[id]
    return right["all"] / len(gold)


def nltk_lesk(test, key):
    from lxml import etree
    from nltk.wsd import lesk

    gold = {fields[0]: fields[1:] for fields in map(str.split, Path(key).read_text().splitlines())}
    right, tags = 0, {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
    for sentence in etree.parse(test).iter("sentence"):
        context = [word.get("lemma") for word in sentence]
        for target in sentence.iter("instance"):
            lemma, pos = target.get("lemma"), tags[target.get("pos")]
            synset = lesk(context, lemma, pos) or (pos == "a" and lesk(context, lemma, "s"))
            right += bool(synset) and any(entry.key() in gold[target.get("id")] for entry in synset.lemmas())
    return right / len(gold)


def nltk_tagging(text):
    """Punkt is untrained, which takes no longer. Counts the words that get a sense."""
    from nltk import PunktSentenceTokenizer, word_tokenize
    from nltk.tag import PerceptronTagger
    from nltk.wsd import lesk

    splitter, tagger, tags = PunktSentenceTokenizer(), PerceptronTagger(), {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
    answered = 0
    with Path(text).open(encoding="utf-8") as lines:
        for line in lines:
            for sentence in splitter.tokenize(line):
                words = word_tokenize(sentence, preserve_line=True)
                answered += sum(
                    bool(lesk(words, word, tags[tag[:2]])) for word, tag in tagger.tag(words) if tag[:2] in tags
                )
    return answered


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
