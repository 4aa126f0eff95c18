"""A morphological analyser induced from a treebank: a lexicon, suffix rules and a tagger.

The treebanks' licence is non-commercial, so the model is built on the user's machine and cached.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from senseval.tasks.corpus.columns import Text
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.languages.analyser import Analyser, Analysis
from senseval.tasks.languages.pos_tagger import PosTagger, likeliest
from senseval.tasks.languages.word_lists import shared_start
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.cache import cached

CONTENT_TAGS = {"NOUN", "NAME", "VERB", "ADJ", "ADV"}
_LONGEST_ENDING = 10
_TRUSTED = 5


@dataclass(frozen=True)
class Treebank:
    """How to read one language's part of the CoNLL-2007 corpus."""

    language: str
    stem: str
    encoding: str
    features: str
    describe: Callable[[str, str, list[str]], tuple[str, str, str, bool]]
    """From coarse tag, fine tag and features to part of speech, case, number and ellipsis."""

    def sentences(self, part: str) -> list[list[Analysis]]:
        text = nltk_corpora.read("conll2007", f"{self.stem}.{part}").decode(self.encoding).replace("\r", "")
        rows = [[line.split("\t") for line in block.split("\n") if "\t" in line] for block in text.split("\n\n")]
        return [[self._analysis(*row[1:6]) for row in sentence] for sentence in rows if sentence]

    def _analysis(self, word: str, lemma: str, coarse: str, fine: str, features: str) -> Analysis:
        tag, case, number, ellipsis = self.describe(coarse, fine, features.split("|"))
        lemma = lemma.lower().replace("+", "").strip("*!") or word
        return Analysis(word.lower(), lemma, tag, tag in CONTENT_TAGS, case, number, ellipsis)


def _label(analysis: Analysis) -> str:
    return "|".join((analysis.tag, analysis.case, analysis.number, "elided" if analysis.ellipsis else ""))


class InducedModel:
    def __init__(self, sentences: list[list[Analysis]]) -> None:
        self.tagger = PosTagger.train([_label(word) for word in sentence] for sentence in sentences)
        self.lexicon: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.lemmas: defaultdict[str, Counter[str]] = defaultdict(Counter)
        # By a word's ending: the label, how many letters to strip, and what to add to get the lemma.
        self.rules: defaultdict[str, Counter[tuple[str, int, str]]] = defaultdict(Counter)
        self.endings: defaultdict[str, Counter[tuple[str, int, str]]] = defaultdict(Counter)
        for word, count in Counter(word for sentence in sentences for word in sentence).items():
            if "_" in word.form:
                continue
            self.lexicon[word.form][_label(word), word.lemma] += count
            self.lemmas[word.lemma][word.tag] += count
            shared = shared_start(word.form, word.lemma)
            stripped = len(word.form) - shared
            rule = _label(word), stripped, word.lemma[shared:]
            if shared >= 2 and (word.content or word.form[0].isdigit()):
                self.rules[word.form[shared:]][rule] += 1
                # For unknown lemmas, the ending with up to three letters of the stem before it.
                for length in range(stripped, min(len(word.form), stripped + 4)):
                    self.endings[word.form[len(word.form) - length :]][rule] += 1

    def readings(self, word: str) -> Counter[tuple[str, str]]:
        """Weighted pairs of label and lemma."""
        form = word.lower()
        seen = self.lexicon.get(form, Counter())
        if seen.total() >= _TRUSTED:
            return seen
        if not any(map(str.isalpha, form)):
            return seen or Counter({("NUM|||" if any(map(str.isdigit, form)) else "PUNCT|||", form): 1})
        guesses = self._from_known_lemmas(form) or (Counter() if seen else self._from_ending(form))
        # The guesses together weigh as much as one sighting; Counter's weights are whole numbers.
        scaled = {reading: 1 + 1000 * count // guesses.total() for reading, count in guesses.items()}
        return Counter({reading: 1000 * count for reading, count in seen.items()}) + Counter(scaled)

    def _from_known_lemmas(self, form: str) -> Counter[tuple[str, str]]:
        found: Counter[tuple[str, str]] = Counter()
        for cut in range(max(2, len(form) - _LONGEST_ENDING), len(form) + 1):
            for (label, _, added), count in self.rules.get(form[cut:], {}).items():
                lemma, tag = form[:cut] + added, label.partition("|")[0]
                if lemma in self.lemmas and self.lemmas[lemma][tag]:
                    found[label, lemma] += count * self.lemmas[lemma][tag]
        return found

    def _from_ending(self, form: str) -> Counter[tuple[str, str]]:
        for cut in range(max(2, len(form) - _LONGEST_ENDING), len(form) + 1):
            rules = self.endings.get(form[cut:])
            if rules and rules.total() >= 3:
                common = rules.most_common(12)
                return Counter({(label, form[: len(form) - strip] + added): n for (label, strip, added), n in common})
        return Counter({("NOUN|||", form): 1})

    def analyse(self, text: Text) -> Column[Analysis]:
        forms = text.words.map(str.lower)
        options, lemmas = [], []
        for form in forms.values:
            weights: Counter[str] = Counter()
            best: dict[str, str] = {}
            for (label, lemma), count in self.readings(form).most_common():
                weights[label] += count
                best.setdefault(label, lemma)
            options.append(likeliest(weights))
            lemmas.append(best)

        def analysis(pair: tuple[int, str]) -> Analysis:
            form = forms.values[pair[0]]
            tag, case, number, elided = pair[1].split("|")
            return Analysis(form, lemmas[pair[0]][pair[1]], tag, tag in CONTENT_TAGS, case, number, bool(elided))

        return self.tagger.tag(options, forms.codes, text.sentence_starts).map(analysis)


class Induced(Analyser):
    def __init__(self, treebank: Treebank) -> None:
        super().__init__(treebank.language)
        self.treebank = treebank
        self.name = f"analyser induced from {treebank.stem}.train"
        self.features = treebank.features

    @property
    def fingerprint(self) -> tuple[object, ...]:
        return self.name, nltk_corpora.fingerprint("conll2007")

    def analyse(self, text: Text) -> Column[Analysis]:
        model = cached("analyser", self.fingerprint, lambda: InducedModel(self.treebank.sentences("train")))
        return model.analyse(text)
