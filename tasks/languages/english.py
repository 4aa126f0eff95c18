"""English: a tagger trained on the CoNLL-2000 corpus, and WordNet's lemmatiser."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain

from senseval.tasks.corpus.columns import Text
from senseval.tasks.corpus.items import UNKNOWN_POS, part_of_speech
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.languages.analyser import FUNCTION_WORDS, Analyser, Analysis, with_given_tags
from senseval.tasks.languages.pos_tagger import PosTagger, likeliest
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.cache import cached

_REMEMBERED = 200_000  # Training text, test text and glosses share most of their words.
_RARE = 3
_TRUSTED = 20
_FEWEST_FOR_A_GUESS = 8
_INFLECTED_TAGS = {"NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS"}
_CLITICS = {"n't": "not", "'re": "be", "'m": "be", "'ve": "have", "'ll": "will", "wo": "will", "ca": "can"}
_QUOTES = {"``": '"', "''": '"'}


class English(Analyser):
    name = "English tagger and lemmatiser"

    def __init__(self, wordnet: WordNet) -> None:
        super().__init__("en")
        self.wordnet = wordnet

    @property
    def fingerprint(self) -> tuple[object, ...]:
        return self.name, self.wordnet.fingerprint, nltk_corpora.fingerprint("conll2000")

    def analyse(self, text: Text) -> Column[Analysis]:
        known = self.wordnet
        if text.tags is not None:
            return with_given_tags(text).map(lambda pair: _analysis(known, *pair))
        model = _model(self.fingerprint, known)
        words = text.words.map(lambda word: _QUOTES.get(word, word))
        tagged = model.tagger.tag(
            [model.options(word, known) for word in words.values], words.codes, text.sentence_starts
        )
        return tagged.map(lambda pair: _analysis(known, words.values[pair[0]], pair[1]))


@cache
def _model(fingerprint: tuple[object, ...], wordnet: WordNet) -> EnglishModel:
    return cached("tagger", fingerprint, lambda: EnglishModel.train(read_conll2000("train.txt", "test.txt"), wordnet))


@lru_cache(maxsize=_REMEMBERED)
def _analysis(wordnet: WordNet, word: str, tag: str) -> Analysis:
    form, pos = word.lower(), part_of_speech(tag)
    lemma = "be" if form == "'s" and pos == "v" else _CLITICS.get(form) or _lemma(wordnet, form, tag, pos)
    return Analysis(form, lemma, tag, pos != UNKNOWN_POS and form[0].isalpha() and form not in FUNCTION_WORDS)


def _lemma(wordnet: WordNet, form: str, tag: str, pos: str) -> str:
    bases = [] if pos == UNKNOWN_POS else wordnet.base_forms(form, pos)
    return bases[0] if bases and (tag in _INFLECTED_TAGS or bases[-1] != form) else form


def read_conll2000(*files: str) -> list[tuple[list[str], list[str]]]:
    """Sentences as their words and their tags."""
    text = "\n\n".join(nltk_corpora.read("conll2000", file).decode().replace("\r", "") for file in files)
    for quote in _QUOTES:
        text = text.replace(f"{quote} {quote}", '" "')
    return [(fields[::3], fields[1::3]) for fields in map(str.split, text.split("\n\n")) if fields]


@dataclass(frozen=True, eq=False)
class EnglishModel:
    tagger: PosTagger
    lexicon: dict[str, Counter[str]]
    guesses: dict[tuple[str, ...], dict[str, float]]
    """P(tag | signature), from rare words."""
    _options: dict[str, dict[str, float]] = field(default_factory=dict)

    @staticmethod
    def train(sentences: list[tuple[list[str], list[str]]], wordnet: WordNet) -> EnglishModel:
        lexicon: defaultdict[str, Counter[str]] = defaultdict(Counter)
        pairs = Counter(chain.from_iterable(zip(words, tags, strict=True) for words, tags in sentences))
        for (word, tag), count in pairs.items():
            lexicon[word][tag] = count
        cases = Counter(
            (signature, tag)
            for word, counts in lexicon.items()
            if counts.total() <= _RARE
            for signature in _signatures(word, wordnet)
            for tag in counts
        )
        rare: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for (signature, tag), count in cases.items():
            rare[signature][tag] = count
        guesses = {
            signature: likeliest({tag: count / counts.total() for tag, count in counts.items()})
            for signature, counts in rare.items()
            if counts.total() >= _FEWEST_FOR_A_GUESS or not signature
        }
        return EnglishModel(PosTagger.train(tags for _, tags in sentences), dict(lexicon), guesses)

    def options(self, word: str, wordnet: WordNet) -> dict[str, float]:
        """A word's likeliest tags. The fewer times it was seen, the more its form and WordNet count."""
        if word not in self._options:
            self._options[word] = self._weigh(word, wordnet)
        return self._options[word]

    def _weigh(self, word: str, wordnet: WordNet) -> dict[str, float]:
        seen: dict[str, float] = dict(self.lexicon.get(word, ()))
        if sum(seen.values()) < _TRUSTED and not word.islower() and (lower := self.lexicon.get(word.lower())):
            for tag, count in lower.items():
                seen[tag] = seen.get(tag, 0) + 2 * count / lower.total()
        if sum(seen.values()) >= _TRUSTED:
            return likeliest(seen)
        guess = next(filter(None, map(self.guesses.get, _signatures(word, wordnet))))
        return likeliest(guess | {tag: count + guess.get(tag, 0) for tag, count in seen.items()}) if seen else guess


def _signatures(word: str, wordnet: WordNet) -> list[tuple[str, ...]]:
    """What an unknown word is guessed from, most telling first."""
    form, shape = word.lower(), _shape(word)
    known = (
        ""  # For each part of speech: a capital if WordNet has the word as an inflection, a small letter as a lemma.
    )
    for pos in "nvar":
        if bases := wordnet.base_forms(form, pos):
            known += pos.upper() if bases[0] != form else ""
            known += pos if bases[-1] == form else ""
    with_endings = [(shape, known, form[-letters:]) for letters in (3, 2, 1)]
    return [*with_endings, (shape, known), (shape,), ()]


def _shape(word: str) -> str:
    hyphen = "-" if "-" in word else ""
    if word[0].isupper():
        return f"X{hyphen}"
    if word[0].isdigit():
        return f"9{hyphen}"
    return f"x{hyphen}" if word[0].isalpha() else f".{hyphen}"
