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
    "predicted": "predicted prediction predictedsense predictedlabel predictedsensekey pred",
    "confidence": "confidence score probability prob",
    "context": "context text sentence",
    "target": "target targetword head",
    "left": "left leftcontext",
    "right": "right rightcontext",
    "start": "start",
    "end": "end",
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

    def _places(self, header: Sequence[str], named: Mapping[str, str]) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, cell in enumerate(header):
            if role := role_of(cell, named):
                places.setdefault(role, []).append(place)
        chosen_by_user = []
        for role, own_header in named.items():
            if own := [place for place in places.get(role, ()) if header_key(header[place]) == header_key(own_header)]:
                places[role] = own
                chosen_by_user.append(role)
        found = {role: places[role] for role in self.roles if role in places}
        sense_roles = [role for role in self.sense_roles if role in places]
        if sense_roles:
            # The user's word wins, unless it names the other side's senses: gold is never taken for answers.
            preferred = [role for role in sense_roles if role in chosen_by_user and role in self.sense_roles[:2]]
            found["sense"] = places[(preferred or sense_roles)[0]]
        return found
