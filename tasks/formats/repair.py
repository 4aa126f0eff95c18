"""The field's known faults of markup, mended so that a strict XML parser reads the file.

A recovering parser would take these files too, but it drops content without a word. Every repair here keeps
the lines where they are, so that errors name the right one.
"""

import re
from collections import Counter
from collections.abc import Callable
from html import escape
from html.entities import html5

from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, line_at

MAX_ENTITY_LENGTH = 100

_DECLARATION = re.compile(
    r"""<(?:
        !--.*?(?:-->|\Z)                          # a comment
      | !\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)
      | \?[^>]*>?                                 # <?xml ...?>
      | ![^>\[]*(?:\[.*?(?:\]\s*>|\Z)|>?)         # <!DOCTYPE ...>, with its [definitions], or <!SGML ...>
    )""",
    re.DOTALL | re.VERBOSE,
)
_ENTITY_DEFINITION = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')""")
_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(?:(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][\w.-]{0,31});)?")
_BNC_ENTITIES = {"bquo": "“", "equo": "”", "rehy": "-", "ins": '"', "ft": "'"}

FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TAG_WITH_BARE_VALUE = re.compile(
    r"""<[A-Za-z][\w.:-]*+
        (?: \s++ [\w.:-]++ \s*+=\s*+ (?:"[^"<]*+"|'[^'<]*+') )*+    # attributes that are in order
        \s++ [\w.:-]++ \s*+=\s*+ [^\s"']                            # the first that is not
        [^<>]*+>""",
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(=\s*)(?:"[^"]*"|'[^']*'|(?P<bare>[^\s"'>]+?)(?=\s|/?>))""")
_OPEN_ANSWER = re.compile(r"""(<answer\b(?:[^<>"]|"[^"<]*")*?)\s*(?<!/)>""", re.IGNORECASE)
_ANSWER_END = re.compile(r"</answer\s*>", re.IGNORECASE)
# Pedersen's editions mark paragraphs with <@> and tags with <p="NN"/>, and cut contexts off inside <p> and <s>.
_PSEUDO_TAG = re.compile(r"""<@>|<p="[^"<\n]*"\s*/?>""")
_SENTENCE_OR_PARAGRAPH = re.compile(r"</?[ps]>", re.IGNORECASE)
_LEXICAL_SAMPLE = re.compile(r"<context\s*>", re.IGNORECASE)


class Repairs:
    """Mends one file's text. `counts` tells how many faults of each kind it had."""

    def __init__(self, path: StrPath) -> None:
        self.path = path
        self.counts: Counter[str] = Counter()
        self._entities: dict[str, str] = {}

    def without_declarations(self, text: str) -> str:
        """The parser never sees a DOCTYPE, so it can fetch nothing and expand nothing."""
        return _DECLARATION.sub(self._absorb, text)

    def mend(self, text: str) -> str:
        text = self._replace("entities and bare ampersands", _AMPERSAND, self._expand, text)
        text = self._replace("control characters", FORBIDDEN_IN_XML, " ", text)
        text = self._replace("marks that are no tags", _PSEUDO_TAG, " ", text)
        text = self._replace("tags with unquoted attributes", _TAG_WITH_BARE_VALUE, _quote_values, text)
        text = self._replace("unclosed <answer> tags", _OPEN_ANSWER, r"\1/>", text)
        text = _ANSWER_END.sub("", text).replace("]]>", "]]&gt;")
        if _LEXICAL_SAMPLE.search(text):  # There these tags say nothing that is used.
            marks = Counter(mark.lower() for mark in _SENTENCE_OR_PARAGRAPH.findall(text))
            self.counts["unpaired <p> and <s> tags"] += sum(abs(marks[f"<{n}>"] - marks[f"</{n}>"]) for n in "ps")
            text = _SENTENCE_OR_PARAGRAPH.sub(" ", text)
        return text

    def _replace(
        self, fault: str, pattern: re.Pattern[str], mended: str | Callable[[re.Match[str]], str], text: str
    ) -> str:
        text, count = pattern.subn(mended, text)
        self.counts[fault] += count
        return text

    def _absorb(self, declaration: re.Match[str]) -> str:
        if declaration["text"] is not None:
            return escape(declaration["text"])
        if declaration[0][:9].upper() == "<!DOCTYPE":
            for name, double_quoted, single_quoted in _ENTITY_DEFINITION.findall(declaration[0]):
                value = double_quoted or single_quoted
                if len(value) > MAX_ENTITY_LENGTH or re.search("&[^#]", value):
                    cause = f"entity {name!r} is nested or over the limit of {MAX_ENTITY_LENGTH} characters"
                    raise bad_file(self.path, line_at(declaration.string, declaration.start()), cause)
                self._entities[name] = _AMPERSAND.sub(self._text_of, value)
        return "\n" * declaration[0].count("\n")

    def _expand(self, reference: re.Match[str]) -> str:
        return escape(self._text_of(reference)).replace("\n", " ")

    def _text_of(self, reference: re.Match[str]) -> str:
        """An entity that nothing defines stays as it is written."""
        name = reference[1]
        if name is None:
            return "&"
        if name.startswith("#"):
            code = int(name[2:], 16) if name[1] in "xX" else int(name[1:])
            return chr(code) if code <= 0x10FFFF else "\ufffd"
        return self._entities.get(name) or _BNC_ENTITIES.get(name) or html5.get(f"{name};", reference[0])


def _quote_values(tag: re.Match[str]) -> str:
    return _ATTRIBUTE.sub(lambda value: f'{value[1]}"{value["bare"]}"' if value["bare"] else value[0], tag[0])
