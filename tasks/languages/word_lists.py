"""Language codes, and lemmas and stop words for languages that have no analyser of ours.

simplemma and stopwordsiso ship their lists, so they work offline. NLTK's stop lists need a download, and differ
between its sources.
"""

from functools import cache, lru_cache
lazy from importlib.metadata import version

lazy import simplemma
lazy import stopwordsiso

_CODES = {
    "en": "english eng",
    "eu": "basque eus",
    "es": "spanish sp spa",
    "cs": "czech",
    "da": "danish",
    "de": "german deu",
    "et": "estonian",
    "fr": "french fra",
    "it": "italian ita",
    "ko": "korean",
    "nl": "dutch",
    "pt": "portuguese",
    "sv": "swedish swe",
}
_CODE_OF_NAME = {name: code for code, names in _CODES.items() for name in names.split()}
# The two libraries name some languages differently.
_LEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_STOP_WORD_CODES = {"nb": "no", "nn": "no"}


def language_code(name: str) -> str:
    """`English`, `en_GB` and `eng` are all `en`."""
    name = name.strip().lower().replace("_", "-").partition("-")[0]
    return _CODE_OF_NAME.get(name, name)


@cache
def has_lemmas(language: str) -> bool:
    if not language:
        return False

    try:
        simplemma.lemmatize("a", _LEMMA_CODES.get(language, language))
    except ValueError:
        return False
    return True


@lru_cache(maxsize=200_000)
def lemma_of(word: str, language: str) -> str:
    """In lower case. A word of a language that has no list is its own lemma."""
    if not word or not has_lemmas(language):
        return word.lower()

    return simplemma.lemmatize(word, _LEMMA_CODES.get(language, language)).lower()


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(stopwordsiso.stopwords(_STOP_WORD_CODES.get(language, language)))


@cache
def library_versions() -> tuple[str, str]:
    return version("simplemma"), version("stopwordsiso")


def shared_start(first: str, second: str) -> int:
    """How many letters two words have in common at their start."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (one, other) in pairs if one != other), min(len(first), len(second)))
