"""Text in LaTeX: how it is escaped, how wide it is, and where it may break."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from senseval.reports.cells import plain

# In ems: the letters of Computer Modern at 8 points, where it is widest.
_LETTERS = {" .,:;ilj'": 0.34, "()Iftrs-": 0.42, "aceg0123456789zS†‡§¶": 0.54, "mw+=<>&#%@": 0.9}
_OTHER_SMALL, _OTHER_CAPITAL, _WIDEST = 0.6, 0.84, 1.1
NARROWEST_COLUMN = 12

_ESCAPES = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "–": "--",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "§": r"$^\S$",
    "¶": r"$^\P$",
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    # The Greek letters that TeX has as symbols. Unicode spells one of their names otherwise.
    **{
        letter: f"$\\{name.title() if letter.isupper() else name}$"
        for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
        if (name := unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"))
    },
}
_ESCAPED = str.maketrans(_ESCAPES)
_NOT_IN_PDFLATEX = re.compile(r"[^\x00-ž—‘’“”…]|[«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų]")
_UNBROKEN_PIECE = re.compile(r"[^-=_/]{1,9}[-=_/]?|.")
ENGINE_ADVICE = (
    "this table has letters that pdfLaTeX lacks; compile it with XeLaTeX or LuaLaTeX, and choose a font that has them"
)


class Text(NamedTuple):
    """What a cell holds, with its width in ems."""

    latex: str
    ems: float
    breakable: str = ""
    """The same for a column that wraps."""
    printed: str = ""

    @staticmethod
    def of(text: str) -> Text:
        return Text(escaped(text), ems_of(text), with_breaks(text, NARROWEST_COLUMN), text)

    def lines_in(self, ems: float) -> int:
        lines, used = 1, 0.0
        for word in self.printed.split(" ") if self.ems > ems else ():
            for width in map(ems_of, _pieces(word, NARROWEST_COLUMN)):
                lines, used = (lines + 1, width) if used + width > ems else (lines, used + width)
            used += ems_of(" ")
        return lines


def _pieces(word: str, ems: float) -> list[str]:
    """A word that is wider than a line, such as a path or a sense key, may go on in the next."""
    return _UNBROKEN_PIECE.findall(word) if ems_of(word) > ems else [word]


def with_breaks(text: str, ems: float) -> str:
    return " ".join(r"\allowbreak{}".join(map(escaped, _pieces(word, ems))) for word in text.split(" "))


def escaped(text: str) -> str:
    return plain(text).translate(_ESCAPED)


def ems_of(text: str) -> float:
    return sum(map(_letter_ems, plain(text)))


@cache
def _letter_ems(letter: str) -> float:
    if known := next((ems for letters, ems in _LETTERS.items() if letter in letters), None):
        return known
    if letter in "MW" or not letter.isascii():
        return _WIDEST
    return _OTHER_CAPITAL if letter.isupper() else _OTHER_SMALL


def needs_unicode_engine(latex: str) -> bool:
    return any(_NOT_IN_PDFLATEX.search(line) for line in latex.split("\n") if not line.startswith("%"))
