"""English: a tagger trained on the CoNLL-2000 corpus, and WordNet's lemmatiser."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from senseval.tasks.arrays import Column
from senseval.tasks.cache import cached
from senseval.tasks.corpus import Text
from senseval.tasks.data import nltk_corpora
from senseval.tasks.inventories.wordnet import WordNet, wordnet
from senseval.tasks.items import UNKNOWN_POS, part_of_speech
from senseval.tasks.languages.analyser import FUNCTION_WORDS, Analyser, Analysis
from senseval.tasks.languages.tagger import Tagger, likeliest

_RARE = 3
_TRUSTED = 20
_INFLECTED_TAGS = {"NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS"}
_CLITICS = {"n't": "not", "'re": "be", "'m": "be", "'ve": "have", "'ll": "will", "wo": "will", "ca": "can"}
_QUOTES = {"``": '"', "''": '"'}


class English(Analyser):
    name = "English tagger and lemmatiser"

    def __init__(self) -> None:
        super().__init__("en")

    @property
    def fingerprint(self) -> tuple[object, ...]:
        return self.name, nltk_corpora.fingerprint("wordnet"), nltk_corpora.fingerprint("conll2000")

    def analyse(self, text: Text) -> Column[Analysis]:
        self._wordnet = wordnet()
        if text.tags is not None:
            return super().analyse(text)
        model = cached("tagger", self.fingerprint, lambda: EnglishModel.train(read_conll2000("train.txt", "test.txt")))
        words = text.words.map(lambda word: _QUOTES.get(word, word))
        options = [model.options(word, self._wordnet) for word in words.values]
        tagged = model.tagger.tag(options, words.codes, text.sentence_starts)
        return tagged.map(lambda pair: self.analyse_tagged(words.values[pair[0]], pair[1]))

    def analyse_tagged(self, word: str, tag: str) -> Analysis:
        form, pos = word.lower(), part_of_speech(tag)
        lemma = "be" if (form, pos) == ("'s", "v") else _CLITICS.get(form) or lemmatise(self._wordnet, form, tag)
        content = pos != UNKNOWN_POS and form[0].isalpha() and form not in FUNCTION_WORDS
        return Analysis(form, lemma, tag, content)


def lemmatise(wordnet: WordNet, form: str, tag: str) -> str:
    pos = part_of_speech(tag)
    bases = [] if pos == UNKNOWN_POS else wordnet.base_forms(form, pos)
    return bases[0] if bases and (tag in _INFLECTED_TAGS or bases[-1] != form) else form


def read_conll2000(*files: str) -> list[tuple[list[str], list[str]]]:
    """Sentences as their words and their tags."""
    text = "\n\n".join(nltk_corpora.read("conll2000", file).decode().replace("\r", "") for file in files)
    for quote in _QUOTES:
        text = text.replace(f"{quote} {quote}", '" "')
    return [(fields[::3], fields[1::3]) for fields in map(str.split, text.split("\n\n")) if fields]


@dataclass(frozen=True)
class EnglishModel:
    tagger: Tagger
    lexicon: dict[str, Counter[str]]
    guesses: dict[tuple[str, ...], dict[str, float]]
    """P(tag | signature), from rare words."""

    @staticmethod
    def train(sentences: list[tuple[list[str], list[str]]]) -> "EnglishModel":
        lexicon: defaultdict[str, Counter[str]] = defaultdict(Counter)
        pairs = Counter(pair for words, tags in sentences for pair in zip(words, tags, strict=True))
        for (word, tag), count in pairs.items():
            lexicon[word][tag] = count
        rare: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        lemmas = wordnet()
        for word, counts in lexicon.items():
            if counts.total() <= _RARE:
                for signature in _signatures(word, lemmas):
                    rare[signature].update(counts.keys())
        guesses = {
            signature: likeliest({tag: count / counts.total() for tag, count in counts.items()})
            for signature, counts in rare.items()
            if counts.total() >= 8 or not signature
        }
        return EnglishModel(Tagger.train(tags for _, tags in sentences), dict(lexicon), guesses)

    def options(self, word: str, wordnet: WordNet) -> dict[str, float]:
        """A word's likeliest tags. The fewer times it was seen, the more its form and WordNet count."""
        seen: dict[str, float] = dict(self.lexicon.get(word, ()))
        if sum(seen.values()) < _TRUSTED and not word.islower() and (lower := self.lexicon.get(word.lower())):
            for tag, count in lower.items():
                seen[tag] = seen.get(tag, 0) + 2 * count / lower.total()
        if sum(seen.values()) >= _TRUSTED:
            return likeliest(seen)
        guess = next(self.guesses[key] for key in _signatures(word, wordnet) if key in self.guesses)
        return likeliest(guess | {tag: count + guess.get(tag, 0) for tag, count in seen.items()}) if seen else guess


def _signatures(word: str, wordnet: WordNet) -> list[tuple[str, ...]]:
    """What an unknown word is guessed from, most telling first."""
    form = word.lower()
    shape = "X" if word[0].isupper() else "9" if word[0].isdigit() else "x" if word[0].isalpha() else "."
    shape += "-" * ("-" in word)
    known = "".join(
        pos.upper() * (bases[0] != form) + pos * (bases[-1] == form)
        for pos in "nvar"
        if (bases := wordnet.base_forms(form, pos))
    )
    return [
        (shape, known, form[-3:]),
        (shape, known, form[-2:]),
        (shape, known, form[-1]),
        (shape, known),
        (shape,),
        (),
    ]
