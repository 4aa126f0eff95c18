"""What the tags of the Basque and Spanish treebanks mean."""

from senseval.tasks.languages.induced import Treebank

_BASQUE_POS = {
    "IZE": "NOUN",
    "SIG": "NAME",
    "ADI": "VERB",
    "ADT": "VERB",
    "ADL": "AUX",
    "ADB": "ADV",
    "IOR": "PRON",
    "LOT": "CONJ",
    "PUNT": "PUNCT",
}
_BASQUE_CASES = {
    "ABS": "ABSOLUTIVE",
    "ERG": "ERGATIVE",
    "DAT": "DATIVE",
    "GEN": "GENITIVE",
    "GEL": "LOCATIVE-GENITIVE",
    "INE": "INESSIVE",
    "ALA": "ALLATIVE",
    "ABL": "ABLATIVE",
    "INS": "INSTRUMENTAL",
    "SOZ": "COMITATIVE",
    "PAR": "PARTITIVE",
    "DES": "BENEFACTIVE",
    "MOT": "CAUSAL",
    "PRO": "PROLATIVE",
    "ABU": "TERMINATIVE",
    "ABZ": "DIRECTIONAL",
}
_SPANISH_POS = {
    "n": "NOUN",
    "np": "NAME",
    "vm": "VERB",
    "v": "AUX",
    "a": "ADJ",
    "rg": "ADV",
    "r": "PART",
    "d": "DET",
    "p": "PRON",
    "s": "PREP",
    "c": "CONJ",
    "f": "PUNCT",
    "z": "NUM",
    "w": "NUM",
}


def _number(features: list[str], plural: str, singular: str) -> str:
    if plural in features:
        return "PLUR"
    return "SING" if singular in features else ""


def _describe_basque(coarse: str, fine: str, features: list[str]) -> tuple[str, str, str, bool]:
    base = coarse.partition("_")[0]
    tag = "NAME" if fine in ("IZE_IZB", "IZE_LIB") else _BASQUE_POS.get(base, base)
    # Cases stack; the outermost one relates the word to its sentence.
    cases = [_BASQUE_CASES[feature] for feature in features if feature in _BASQUE_CASES]
    number = _number(features, plural="NUMP", singular="NUMS")
    if "MUGM" in features:
        number = f"{number}+DET" if number else "DET"
    return tag, cases[-1] if cases else "", number, coarse.endswith("ELI") or "ELI" in features


def _describe_spanish(coarse: str, fine: str, features: list[str]) -> tuple[str, str, str, bool]:
    number = _number(features, plural="num=p", singular="num=s")
    return _SPANISH_POS.get(fine) or _SPANISH_POS.get(coarse.lower(), "X"), "", number, False


BASQUE = Treebank("eu", "eus", "latin-1", "paper-basque", _describe_basque)
SPANISH = Treebank("es", "esp", "utf-8", "paper-english", _describe_spanish)
