"""From scanned markup to a Text, keeping the token position of every event."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from senseval.tasks.corpus.columns import Senses, Text
from senseval.tasks.formats.markup import Markup
from senseval.tasks.languages.tokens import BREAK, sentence_starts, split_chunk, tokenise
from senseval.tasks.util.arrays import Column, Flags, Ints, distinct, offsets, ranges
from senseval.tasks.util.errors import refuse

WORD_ELEMENTS = ("wf", "punc")
_SEVERAL_SENSES = re.compile(r"\d+(/\d+)+")


@dataclass(frozen=True)
class Layout:
    markup: Markup
    words: Column[str]
    positions: Ints
    """For each event, the number of tokens before it."""
    breaks: Ints

    def text(self, passages: Ints, sentences: Ints, tags: Column[str] | None = None) -> Text:
        """Passages and sentences are events. With no sentence events, punctuation ends sentences."""
        end = [len(self.words)]
        passage_starts = distinct(np.concatenate([[0], self.positions[passages], end]))
        starts = distinct(np.concatenate([passage_starts, self.positions[sentences], self.breaks]))
        starts = starts if len(sentences) else sentence_starts(self.words, starts)
        return Text(self.words, starts, passage_starts, tags)

    def spans(self, opens: Ints, closes: Ints, ids: Sequence[str]) -> tuple[Ints, Ints]:
        starts, ends = self.positions[opens], self.positions[closes]
        empty = np.flatnonzero(starts == ends).tolist()
        refuse([self.markup.problem(opens[row], f"the target of instance {ids[row]!r} is empty") for row in empty])
        return starts, ends

    def satellites(self, heads: Ints, scopes: Ints, warnings: list[str]) -> dict[int, tuple[int, ...]]:
        """The tokens that each head points to within its scope. The pointers spell gold, and are dropped."""
        markup = self.markup
        opens, closes = markup.opening("sat"), markup.closing("sat")
        (ids,), (pointers,) = markup.attributes(opens, "id"), markup.attributes(heads, "sats")
        tokens: dict[tuple[int, str], list[int]] = {}
        for scope, id, start, end in zip(np.searchsorted(scopes, opens), ids.tolist(), opens, closes, strict=True):
            tokens.setdefault((scope, id), []).extend(range(self.positions[start], self.positions[end]))
        found = {}
        for row in np.flatnonzero(pointers.array(bool)).tolist():
            wanted = [(int(np.searchsorted(scopes, heads[row])), id) for id in pointers[row].split()]
            for _, id in (pointer for pointer in wanted if pointer not in tokens):
                cause = f"a head names the satellite {id!r}, which is missing"
                warnings.append(markup.problem(heads[row], cause))
            if positions := {position for pointer in wanted for position in tokens.get(pointer, ())}:
                found[row] = tuple(sorted(positions))
        return found


def lay_out(markup: Markup, raw: Flags, whole: Flags, split: Callable[[str], Sequence[str]] = split_chunk) -> Layout:
    """Tokenise the text after `raw` events. The text after `whole` events is already tokens."""

    def split_raw(chunk: str) -> Sequence[str]:
        if "&" not in chunk:
            return split(chunk)
        return [word for part in markup.unescape(chunk).split() for word in split(part)]

    def split_whole(chunk: str) -> Sequence[str]:
        # How words were grouped into multiwords is annotation, so it is undone.
        return markup.unescape(chunk).replace("_", " ").split() or [chunk]

    sizes = np.zeros(len(raw), np.int64)
    parts = []
    for events, splitter in ((np.flatnonzero(raw & ~whole), split_raw), (np.flatnonzero(whole), split_whole)):
        tails = markup.tails.take(events).compact()
        words, lengths = tokenise(tails.values, splitter)
        sizes[events] = lengths[tails.codes]
        parts.append((events, words.take(ranges(offsets(lengths)[tails.codes], sizes[events]))))
    positions = offsets(sizes)
    joined = Column.joined([words for _, words in parts])
    codes = np.empty_like(joined.codes)
    codes[np.concatenate([ranges(positions[events], sizes[events]) for events, _ in parts])] = joined.codes
    words = Column(joined.values, codes)
    kept = ~words.array(BREAK.__eq__)
    renumbered = offsets(kept)
    return Layout(markup, words.take(kept).compact(), renumbered[positions], renumbered[:-1][~kept])


def enclosing(markup: Markup, name: str, attribute: str, events: Ints) -> Column[str]:
    """For each event, an attribute of the element of that name around it; "" outside any."""
    opens = markup.opening(name)
    (values,) = markup.attributes(opens, attribute)
    places = np.where(markup.inside(name)[events], np.searchsorted(opens, events), 0)
    return Column.joined([Column.of([""]), values]).take(places)


def declared_language(markup: Markup) -> str:
    roots = markup.attributes(markup.opening("corpus")[:1], "lang", "language", "xml:lang")
    return next((column[0] for column in roots if len(column) and column[0]), "")


def require_unique(markup: Markup, ids: list[str], events: Ints) -> None:
    if len(set(ids)) == len(ids) and "" not in ids:
        return
    seen: dict[str, int] = {}
    problems = []
    for id, event in zip(ids, events.tolist(), strict=True):
        if not id:
            problems.append(markup.problem(event, "an instance has no id"))
        elif seen.setdefault(id, event) != event:
            problems.append(markup.problem(event, f"the id {id!r} is also used on line {markup.line(seen[id])}"))
    refuse(problems)


def parse_label(label: str) -> Senses:
    """A senseid. `a or b` and `1/3` mean both; keys cannot carry a space inside a sense."""
    senses = label.split("/") if _SEVERAL_SENSES.fullmatch(label) else label.split(" or ")
    return tuple("_".join(sense.split()) for sense in senses if sense.strip())
