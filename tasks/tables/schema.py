"""What a table's columns are for. A column's role is found by its header, in any order."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, normalised

ROLES = {
    "id": "id instance instanceid",
    "item": "item lexelt lemma",
    "word": "word",
    "pos": "pos partofspeech",
    "sense": "sense senses senseid sensekey label answer",
    "gold": "gold goldsense goldlabel goldsensekey",
    "predicted": "predicted prediction predictions predictedsense predictedlabel predictedsensekey "
    "pred preds predsense predlabel predsensekey ypred",
    "confidence": "confidence score probability prob",
    "context": "context text sentence",
    "target": "target targetword head",
    "left": "left leftcontext",
    "right": "right rightcontext",
    "start": "start",
    "end": "end",
    "index": "",  # pandas calls its row numbers so, and so this one must be named.
    "document": "document doc docid docsrc",
    "language": "language lang",
    "gloss": "gloss definition meaning",
    "examples": "example examples",
    "synonyms": "synonym synonyms",
}
"""Each role, with the headers that it is known by."""

_ROLE_OF_HEADER = {header: role for role, headers in ROLES.items() for header in headers.split()}


def header_key(header: str) -> str:
    """Headers match whatever their letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalised(header).lower()) or header.strip()


def role_of(header: str, named: Mapping[str, str]) -> str | None:
    """A header that the user has named for a role takes the place of that role's usual headers."""
    key = header_key(header)
    for role, own_header in named.items():
        if header_key(own_header) == key:
            return role
    return _ROLE_OF_HEADER.get(key)


@dataclass(frozen=True)
class Schema:
    """A kind of table: a corpus, a key, answers or a dictionary."""

    roles: Collection[str]
    sense_roles: Sequence[str]
    """The roles that can give its senses, best first. A table may hold both gold and predicted senses."""
    is_complete: Callable[[Collection[str]], bool]
    needs: str
    example: str
    """The options that would mend a table whose headers are not understood."""
    may_be_blank: Sequence[str] = ()
    """The roles in which a word such as `NA` stands for a blank."""

    def fits(self, header: Sequence[str], named: Mapping[str, str]) -> bool:
        return self.is_complete(self._places(header, named))

    def columns(self, header: Sequence[str], named: Mapping[str, str], path: StrPath, line: int) -> dict[str, int]:
        """The place of each role's column."""
        columns = {}
        for role, places in self._places(header, named).items():
            if len(places) > 1:
                first, second = header[places[0]], header[places[1]]
                cause = f"the columns {first!r} and {second!r} both give the {role}"
                raise bad_file(path, line, f"{cause}; choose one, as in --column {role}={first.strip()}")
            columns[role] = places[0]
        return columns

    def sense_role(self, header: Sequence[str], named: Mapping[str, str]) -> str:
        """Which of its sense roles gives the senses; empty if none does."""
        present = [role for role in self.sense_roles if role in self._all_places(header, named)]
        # A named column wins over a usual `gold` one. It does not win over `predicted`, since it may be the key's.
        if (
            present[:2] == ["gold", "sense"]
            and _named_in(header, named, "sense")
            and not _named_in(header, named, "gold")
        ):
            return "sense"
        return next(iter(present), "")

    def _places(self, header: Sequence[str], named: Mapping[str, str]) -> dict[str, list[int]]:
        places = self._all_places(header, named)
        found = {role: places[role] for role in self.roles if role in places}
        if role := self.sense_role(header, named):
            found["sense"] = places[role]
        return found

    def _all_places(self, header: Sequence[str], named: Mapping[str, str]) -> dict[str, list[int]]:
        # One header may be named for the gold in the key's file, and for the predictions in another.
        named = {role: named[role] for role in (*self.sense_roles, *named) if role in named}
        places: dict[str, list[int]] = {}
        for place, cell in enumerate(header):
            if role := role_of(cell, named):
                places.setdefault(role, []).append(place)
        if len(places.get("item", ())) > 1:  # Our own frames have an item, and its lemma too.
            places["item"] = [place for place in places["item"] if header_key(header[place]) != "lemma"] or places[
                "item"
            ]
        return places | {role: own for role in named if role in places and (own := _named_in(header, named, role))}


def _named_in(header: Sequence[str], named: Mapping[str, str], role: str) -> list[int]:
    """The places of the header that the user named for a role."""
    return [place for place, cell in enumerate(header) if role in named and header_key(cell) == header_key(named[role])]
