"""Parsing the field's XML and SGML with lxml, strictly, so that no instance is ever dropped in silence."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from senseval.tasks.formats.repair import Repairs
from senseval.tasks.util.errors import DataError, bad_file, located
from senseval.tasks.util.files import StrPath

Element = etree._Element

# Files have several roots or none, so each is wrapped in one.
_ROOT = "whole-file"
_STARTS_WITH_TAG = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.-]+)""")
_CAPITAL_TAG = re.compile(r"<[A-Z]")
_MISMATCH = re.compile(r"Opening and ending tag mismatch: (\S+) line (\d+) and ([^\s,]+)")


@dataclass(frozen=True)
class Markup:
    root: Element
    path: StrPath
    repairs: Counter[str]

    def has(self, *tags: str) -> bool:
        return next(self.root.iter(*tags), None) is not None

    def problem(self, element: Element, cause: str) -> str:
        return located(self.path, line_of(element), cause)

    def error(self, element: Element, cause: str) -> DataError:
        return DataError(self.problem(element, cause))

    @property
    def language(self) -> str:
        for corpus in self.root.iterchildren("corpus"):
            given = attributes(corpus)
            return given.get("lang") or given.get("language", "")
        return ""


def is_markup(data: bytes) -> bool:
    return bool(_STARTS_WITH_TAG.match(data))


def declared_encoding(data: bytes) -> str | None:
    declaration = _DECLARED_ENCODING.match(data)
    return declaration[1].decode() if declaration else None


def parse_markup(text: str, path: StrPath) -> Markup:
    repairs = Repairs(path)
    text = repairs.without_declarations(text)
    try:
        root = _parse(text)  # Most files need no repair, and looking for faults takes longer than parsing.
    except etree.XMLSyntaxError:
        try:
            root = _parse(repairs.mend(text))
        except etree.XMLSyntaxError as error:
            raise _explained(error, path) from None
    if "xmlns" in text or _CAPITAL_TAG.search(text):
        _use_plain_names(root)
    return Markup(root, path, +repairs.counts)


def _parse(text: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, collect_ids=False, remove_blank_text=True)
    return etree.fromstring(f"<{_ROOT}>{text}</{_ROOT}>".encode(errors="replace"), parser)


def _use_plain_names(root: Element) -> None:
    """SGML editions write names in capitals, and some editors add a namespace."""
    for element in root.iter():
        element.tag = _plain_name(element.tag)
        for name, value in attributes(element).items():
            element.set(name, value)


def _explained(error: etree.XMLSyntaxError, path: StrPath) -> DataError:
    message = str(error.msg).rpartition(", line ")[0] or str(error.msg)
    if mismatch := _MISMATCH.match(message):
        opened, line, closed = mismatch.groups()
        if closed == _ROOT:
            return bad_file(path, int(line), f"<{opened}> is never closed; the file is cut off")
        if opened == _ROOT:
            return bad_file(path, error.lineno, f"</{closed}> closes nothing")
        return bad_file(path, error.lineno, f"</{closed}> comes while <{opened}> (line {line}) is still open")
    if "depth" in message:
        return bad_file(path, error.lineno, "elements nest deeper than the limit of 256")
    advice = "if the file is not cut off here, write a < in text as &lt;, and a quote in an attribute as &quot;"
    return bad_file(path, error.lineno, f"this is not well-formed XML ({message.strip()}); {advice}")


@lru_cache(maxsize=1000)
def _plain_name(name: str) -> str:
    return name.rpartition("}")[2].lower()


def attributes(element: Element) -> dict[str, str]:
    """An element's attributes, whatever their letter case, without spaces around their values."""
    return {_plain_name(name): str(value).strip() for name, value in element.items()}


def line_of(element: Element) -> int:
    return element.sourceline or 1  # type: ignore[return-value]


def text_of(element: Element) -> str:
    """All the text inside an element. A tag parts words, as a space does."""
    if not len(element):
        return element.text or ""
    return " ".join(filter(None, (str(part).strip() for part in element.itertext())))


def enclosing(element: Element, tag: str) -> Element | None:
    parent = element.getparent()
    while parent is not None and parent.tag != tag:
        parent = parent.getparent()
    return parent
