"""What an analyser does, and the two that need no training: word forms, and word lists."""

from typing import NamedTuple

from senseval.tasks.corpus.columns import Text
from senseval.tasks.languages.word_lists import lemma_of, library_versions, stop_words
from senseval.tasks.util.arrays import Column

FUNCTION_WORDS = frozenset(
    """
    a an the this that these those some any no every each either neither both all such another other i me my mine
    myself you your yours yourself yourselves he him his himself she her hers herself it its itself we us our ours
    ourselves they them their theirs themselves who whom whose which what there here be am is are was were been
    being have has had having do does did can could may might must shall should will would ca wo n't not 's 're 've
    'll 'd 'm 't and or but nor so if as than then because while although though whether when where why how of in on
    at by for with from to into onto upon about over under up down out off through toward towards between among
    during before after against without within also very too just only more most
    """.split()  # noqa: SIM905
)


class Analysis(NamedTuple):
    form: str
    """The word in lower case."""
    lemma: str
    tag: str = ""
    content: bool = False
    case: str = ""
    number: str = ""
    """Number and determiner, such as SING+DET."""
    ellipsis: bool = False


class Analyser:
    """Takes each word form as its own lemma, and gives no tags."""

    name = "word forms"
    features = "paper-english"
    """The feature set that `features=paper` means in this language."""

    def __init__(self, language: str = "") -> None:
        self.language = language

    @property
    def fingerprint(self) -> tuple[object, ...]:
        return self.name, self.language

    def analyse(self, text: Text) -> Column[Analysis]:
        return with_given_tags(text).map(lambda pair: self._analyse_word(*pair))

    def _analyse_word(self, word: str, tag: str) -> Analysis:
        form = word.lower()
        is_function_word = self.language == "en" and form in FUNCTION_WORDS
        return Analysis(form, form, tag, form[0].isalpha() and not is_function_word)


class WordLists(Analyser):
    """Lemmas and stop words from lists, for a language that has no tagger of ours."""

    name = "word lists"

    @property
    def fingerprint(self) -> tuple[object, ...]:
        return self.name, self.language, library_versions()

    def _analyse_word(self, word: str, tag: str) -> Analysis:
        form = word.lower()
        is_content = form[0].isalpha() and form not in stop_words(self.language)
        return Analysis(form, lemma_of(word, self.language), tag, is_content)


def with_given_tags(text: Text) -> Column[tuple[str, str]]:
    """Each token as a word and its tag in the file; "" if the file has none."""
    if text.tags is None:
        return text.words.map(lambda word: (word, ""))
    return Column.paired(text.words, text.tags)
