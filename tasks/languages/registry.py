"""Which analyser serves which language. A new language is one entry here."""

from collections.abc import Callable

from senseval.tasks.inventories.wordnet import open_wordnet
from senseval.tasks.languages.analyser import Analyser, WordLists
from senseval.tasks.languages.english import English
from senseval.tasks.languages.induced import Induced
from senseval.tasks.languages.treebanks import BASQUE, SPANISH
from senseval.tasks.languages.word_lists import has_lemmas, stop_words

_ANALYSERS: dict[str, Callable[[], Analyser]] = {
    "en": lambda: English(open_wordnet()),
    "eu": lambda: Induced(BASQUE),
    "es": lambda: Induced(SPANISH),
}


def analyser_for(language: str, analyse: bool = True) -> Analyser:
    if analyse and language in _ANALYSERS:
        return _ANALYSERS[language]()
    if analyse and language and (stop_words(language) or has_lemmas(language)):
        return WordLists(language)
    return Analyser(language)


def note_on(language: str) -> str | None:
    """What a user should know about how a language is analysed."""
    if not language:
        return "no language is given, so features use word forms (--language adds lemmas and stop words)"
    if language not in _ANALYSERS and not has_lemmas(language):
        return f"there are no lemmas for the language {language!r}, so features use word forms"
    return None
