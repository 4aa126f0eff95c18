"""One scanner for the field's XML and SGML.

No XML parser reads all of these files: they have unquoted attributes, bare ampersands, entities that only
an absent DTD defines, forbidden control characters and several roots. Recovering parsers drop content
silently. This scanner allows those faults, insists that tags balance, and never reads a DTD. It parses each
distinct tag once, and leaves the rest to array operations.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from html.entities import html5
from itertools import chain
from typing import NamedTuple

import numpy as np

from senseval.tasks.util.arrays import Column, Flags, Ints, offsets
from senseval.tasks.util.errors import DataError, bad_file, located
from senseval.tasks.util.files import MAX_NESTING, StrPath, decode, line_at

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.-]+)""")
_DECLARATION = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[(.*?)(?:\]\]>|\Z)|\?[^>]*>?|![^>\[]*(?:\[.*?(?:\]\s*>|\Z)|>?))", re.DOTALL
)
_ENTITY_DEFINITION = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][\w.-]{0,31});")
_QUOTED_TAG = re.compile(r"""((?:[^>"]|"[^"]*")*+)>(.*)""", re.DOTALL)
_NAME = re.compile(r"(/?)([A-Za-z_][\w.:-]*)(?=[\s/]|$)")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_BNC_ENTITIES = {"bquo": "“", "equo": "”", "rehy": "-", "ins": '"', "ft": "'"}
_ALWAYS_EMPTY = {"answer"}
_MAX_ENTITY_LENGTH = 100
_BLOCK = 1 << 22


class Tag(NamedTuple):
    name: str
    step: int
    """1 if the tag opens an element, -1 if it closes one, 0 if it does both."""
    source: str


def decode_markup(data: bytes, path: StrPath) -> str:
    declared = _DECLARED_ENCODING.match(data)
    encoding = declared[1].decode().lower() if declared else None
    if encoding in ("iso-8859-1", "latin-1", "latin1"):
        # As in browsers: files that declare Latin-1 hold Windows-1252 dashes and quotes.
        return decode(data, path, "cp1252", errors="replace")
    return decode(data, path, encoding)


class Markup:
    """A file as a row of events: each is a tag, with the text that follows it."""

    def __init__(self, text: str, path: StrPath, lenient: bool = False) -> None:
        self.path = path
        self._entities: dict[str, str] = {}
        self._text = _DECLARATION.sub(self._absorb_declaration, text)
        self._pieces = Column.of(chain.from_iterable(self._split()))
        halves = list(map(_split_tag, self._pieces.values))
        self.tags = Column.of(tag for tag, _ in halves).map(_parse_tag).take(self._pieces.codes)
        self.tails = Column.of(tail for _, tail in halves).take(self._pieces.codes)
        self.names = self.tags.map(lambda tag: tag.name)
        self.steps = self.tags.array(lambda tag: tag.step, np.int8)
        if not lenient:
            self._check_structure()

    def _absorb_declaration(self, match: re.Match[str]) -> str:
        if match[1] is not None:
            return match[1].replace("&", "&amp;").replace("<", "&lt;")
        if match[0][:9].upper() == "<!DOCTYPE":
            for name, double, single in _ENTITY_DEFINITION.findall(match[0]):
                value = double or single
                if len(value) > _MAX_ENTITY_LENGTH or re.search("&[^#]", value):
                    cause = f"entity {name!r} is nested or over the limit of {_MAX_ENTITY_LENGTH} characters"
                    raise bad_file(self.path, line_at(match.string, match.start()), cause)
                self._entities[name] = self.unescape(value)
        return "\n" * match[0].count("\n")

    def _split(self) -> Iterator[list[str]]:
        start = self._text.find("<")
        while start >= 0:
            end = self._text.find("<", start + _BLOCK)
            yield self._text[start + 1 : end if end >= 0 else None].split("<")
            start = end

    def _check_structure(self) -> None:
        for event in np.flatnonzero(self.named(""))[:1]:
            shown = self._pieces[event][:30]
            last = event == len(self.steps) - 1
            raise self.error(event, f"'<{shown}' is not a tag; " + ("the file is cut off" if last else "write &lt;"))
        depths = np.cumsum(self.steps, dtype=np.int32)
        paired = np.flatnonzero(self.steps)
        if len(paired) and (depths.min() < 0 or depths.max() > MAX_NESTING or depths[-1]):
            raise self._first_imbalance()
        # Sorted by depth, a balanced file's tags alternate: open, close, open, close.
        levels = (depths + (self.steps < 0))[paired].astype(np.int8)
        names = self.names.codes[paired[np.argsort(levels, kind="stable")]]
        if (names[::2] != names[1::2]).any():
            raise self._first_imbalance()

    def _first_imbalance(self) -> DataError:
        stack: list[int] = []
        for event, (name, step, _) in enumerate(self.tags.tolist()):
            if step > 0:
                stack.append(event)
                if len(stack) > MAX_NESTING:
                    return self.error(event, f"elements nest deeper than the limit of {MAX_NESTING}")
            elif step < 0 and not stack:
                return self.error(event, f"</{name}> closes nothing")
            elif step < 0 and self.names[opened := stack.pop()] != name:
                return self.error(event, f"</{name}> comes while <{self.names[opened]}> "
                                         f"(line {self.line(opened)}) is still open")  # fmt: skip
        return self.error(stack[-1], f"<{self.names[stack[-1]]}> is never closed; the file is cut off")

    def named(self, *names: str) -> Flags:
        return self.names.array(names.__contains__)

    def opening(self, *names: str) -> Ints:
        return np.flatnonzero(self.named(*names) & (self.steps >= 0))

    def closing(self, *names: str) -> Ints:
        """The ends of the elements that `opening` lists, in the same order."""
        opens, closes = self.opening(*names), np.flatnonzero(self.named(*names) & (self.steps <= 0))
        for event in opens[1:][opens[1:] <= closes[:-1]][:1]:
            raise self.error(event, f"<{self.names[event]}> stands inside another of its kind")
        return closes

    def inside(self, *names: str) -> Flags:
        """Which events' following text lies within such an element."""
        return np.cumsum(self.steps * self.named(*names), dtype=np.int32) > 0

    def attributes(self, events: Ints, *names: str) -> list[Column[str]]:
        """A column for each attribute name, holding "" where a tag lacks it."""
        tags = self.tags.take(events).compact()
        parsed = [self.parse_attributes(tag) for tag in tags.values]
        return [Column.of([found.get(name, "") for found in parsed]).take(tags.codes) for name in names]

    def parse_attributes(self, tag: Tag) -> dict[str, str]:
        found = {name.lower(): (a or b or c).strip() for name, a, b, c in _ATTRIBUTE.findall(tag.source)}
        return {name: self.unescape(value) for name, value in found.items()} if "&" in tag.source else found

    def unescape(self, text: str) -> str:
        return _ENTITY.sub(self._expand, text) if "&" in text else text

    def _expand(self, match: re.Match[str]) -> str:
        name = match[1]
        if name[0] == "#":
            code = int(name[2:], 16) if name[1] in "xX" else int(name[1:])
            return chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
        return self._entities.get(name) or _BNC_ENTITIES.get(name) or html5.get(f"{name};", match[0])

    @cached_property
    def _lines(self) -> Ints:
        first = line_at(self._text, self._text.find("<"))
        return first + offsets(self._pieces.array(lambda piece: piece.count("\n"), int))

    def line(self, event: int) -> int:
        return int(self._lines[event])

    def problem(self, event: int, cause: str) -> str:
        return located(self.path, self.line(event), cause)

    def error(self, event: int, cause: str) -> DataError:
        return DataError(self.problem(event, cause))


def _split_tag(piece: str) -> tuple[str, str]:
    tag, closed, tail = piece.partition(">")
    if tag.count('"') % 2 and (match := _QUOTED_TAG.match(piece)):
        return match[1], match[2]
    return (tag, tail) if closed else ("", "")


def _parse_tag(source: str) -> Tag:
    match = _NAME.match(source)
    if not match:
        return Tag("", 0, source)
    name = match[2].lower()
    if match[1]:
        return Tag(f"/{name}", 0, "") if name in _ALWAYS_EMPTY else Tag(name, -1, "")
    return Tag(name, 0 if source[-1] == "/" or name in _ALWAYS_EMPTY else 1, source)
