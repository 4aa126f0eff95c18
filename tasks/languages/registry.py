"""Which analyser serves which language. A new language is one entry here."""

from collections.abc import Callable

from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.languages.english import English
from senseval.tasks.languages.induced import Induced, Treebank

_BASQUE_POS = {"IZE": "NOUN", "SIG": "NAME", "ADI": "VERB", "ADT": "VERB", "ADL": "AUX", "ADB": "ADV",
               "IOR": "PRON", "LOT": "CONJ", "PUNT": "PUNCT"}  # fmt: skip
_BASQUE_CASES = {"ABS": "ABSOLUTIVE", "ERG": "ERGATIVE", "DAT": "DATIVE", "GEN": "GENITIVE", "GEL": "LOCATIVE-GENITIVE",
                 "INE": "INESSIVE", "ALA": "ALLATIVE", "ABL": "ABLATIVE", "INS": "INSTRUMENTAL", "SOZ": "COMITATIVE",
                 "PAR": "PARTITIVE", "DES": "BENEFACTIVE", "MOT": "CAUSAL", "PRO": "PROLATIVE", "ABU": "TERMINATIVE",
                 "ABZ": "DIRECTIONAL"}  # fmt: skip
_SPANISH_POS = {"n": "NOUN", "np": "NAME", "vm": "VERB", "v": "AUX", "a": "ADJ", "rg": "ADV", "r": "PART", "d": "DET",
                "p": "PRON", "s": "PREP", "c": "CONJ", "f": "PUNCT", "z": "NUM", "w": "NUM"}  # fmt: skip


def _describe_basque(coarse: str, fine: str, features: list[str]) -> tuple[str, str, str, bool]:
    base = coarse.partition("_")[0]
    tag = "NAME" if fine in ("IZE_IZB", "IZE_LIB") else _BASQUE_POS.get(base, base)
    # Cases stack; the outermost one relates the word to its sentence.
    cases = [_BASQUE_CASES[feature] for feature in features if feature in _BASQUE_CASES]
    number = "PLUR" if "NUMP" in features else "SING" if "NUMS" in features else ""
    number = "+".join(filter(None, (number, "DET" * ("MUGM" in features))))
    return tag, cases[-1] if cases else "", number, coarse.endswith("ELI") or "ELI" in features


def _describe_spanish(coarse: str, fine: str, features: list[str]) -> tuple[str, str, str, bool]:
    number = "PLUR" if "num=p" in features else "SING" if "num=s" in features else ""
    return _SPANISH_POS.get(fine) or _SPANISH_POS.get(coarse.lower(), "X"), "", number, False


BASQUE = Treebank("eu", "eus", "latin-1", "paper-basque", _describe_basque)
SPANISH = Treebank("es", "esp", "utf-8", "paper-english", _describe_spanish)

_ANALYSERS: dict[str, Callable[[], Analyser]] = {
    "en": English,
    "eu": lambda: Induced(BASQUE),
    "es": lambda: Induced(SPANISH),
}
_NAMES = {"english": "en", "eng": "en", "basque": "eu", "eus": "eu", "spanish": "es", "sp": "es", "spa": "es"}


def language_code(name: str) -> str:
    name = name.strip().lower().replace("_", "-").partition("-")[0]
    return _NAMES.get(name, name)


def has_analyser(language: str) -> bool:
    return language in _ANALYSERS


def analyser_for(language: str, analyse: bool = True) -> Analyser:
    if analyse and has_analyser(language):
        return _ANALYSERS[language]()
    return Analyser(language)
