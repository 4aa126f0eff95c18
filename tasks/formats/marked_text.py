"""Walking through marked-up text: its words go to the builder, and its heads and satellites are noted."""

import re
from sys import intern
from typing import NamedTuple

from senseval.tasks.formats.builder import CorpusBuilder
from senseval.tasks.formats.markup import Element, Markup, attributes

WORD_ELEMENTS = ("wf", "punc")

# The English task keeps the British National Corpus's markup as text. The first group's marks end a sentence.
_BNC_MARKUP = re.compile(
    r"\[/?(?:(p|head|div\d?|caption|item|list|label|u|quote|poem|sp|spkr|note|bibl|salute)"
    r"|hi|pb|ptr|gap|l|corr|sic|unclear|pause|loc|shift|vocal|trunc|event|align|fj)\]"
)


class Head(NamedTuple):
    """A marked target, and the builder's pieces that it spans."""

    element: Element
    start: int
    end: int


class MarkedText:
    """One context of a lexical sample, or one document of running text."""

    def __init__(self, markup: Markup, builder: CorpusBuilder, running_text: bool) -> None:
        self.markup, self.builder, self.running_text = markup, builder, running_text
        self.heads: list[Head] = []
        self._satellites: dict[str, list[int]] = {}

    def add_content(self, element: Element, tag: str | None = None) -> None:
        """`tag` is None in raw text. Inside a word's element, it is that word's tag, or is empty."""
        pieces, tags = self.builder.pieces, self.builder.tags
        self.add_text(element.text, tag)
        for child in element:
            if child.tag == "wf" and not len(child):  # Nearly every element, so it is spared all calls of ours.
                pieces.append(intern(child.text or ""))
                tags.append("" if self.running_text else intern(child.get(b"pos", "")))
            else:
                self.add_element(child, tag)
            tail = child.tail
            if tail and not tail.isspace():
                self.add_text(tail, tag)

    def add_element(self, element: Element, tag: str | None = None) -> None:
        builder, name = self.builder, element.tag
        if name in WORD_ELEMENTS:
            # The tags of running text are annotation that systems must not see.
            tag = "" if self.running_text else element.get("pos", "")
        elif name == "instance":
            tag = ""
        elif name in ("s", "sentence") and self.running_text:
            builder.start_sentence()
        start, heads_before = builder.position, len(self.heads)
        self.add_content(element, tag)
        if name in ("head", "instance"):
            if len(self.heads) > heads_before:
                raise self.markup.error(self.heads[-1].element, f"a target stands inside another <{name}>")
            self.heads.append(Head(element, start, builder.position))
        elif name == "sat":
            id = attributes(element).get("id", "")
            self._satellites.setdefault(id, []).extend(range(start, builder.position))

    def add_text(self, text: str | None, tag: str | None = None) -> None:
        if not text or tag is not None or self.running_text or "[" not in text:
            self.builder.add(text, tag)
            return
        first, *rest = _BNC_MARKUP.split(text)
        self.builder.add(first)
        for ends_sentence, following in zip(rest[::2], rest[1::2], strict=True):
            if ends_sentence:
                self.builder.break_sentence()
            self.builder.add(following)

    def satellites_of(self, head: Head, pointers: str) -> list[int]:
        """The pieces that a head's `sats` attribute points to. The pointers spell the gold lemma, and are dropped."""
        pieces = []
        for id in pointers.split():
            if id not in self._satellites:
                cause = f"a head names the satellite {id!r}, which is missing"
                self.builder.warnings.append(self.markup.problem(head.element, cause))
            pieces += self._satellites.get(id, [])
        return pieces
