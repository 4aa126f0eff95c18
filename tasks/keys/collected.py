"""Files that hold several systems' answers, in the XML of Izquierdo's collection of Senseval and SemEval entries."""

import re
from functools import lru_cache
from pathlib import Path

from senseval.tasks.formats.markup import Element, declared_encoding, parse_markup
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyLines
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.util.errors import bad_file, unknown
from senseval.tasks.util.files import decode, read_bytes

_ZERO = re.compile(r"[0.]+")
_NO_SENSE = "none"


def read_collected(path: Path, system_id: str) -> KeyLines:
    lines = _lines_by_system(read_bytes(path), path)
    if system_id not in lines:
        raise bad_file(path, None, str(unknown("system", system_id, lines)))
    return KeyLines(str(path), "".join(lines[system_id]), KeyFormat.UNIFIED)


@lru_cache(maxsize=1)  # The systems of one file are asked for in turn.
def _lines_by_system(data: bytes, path: Path) -> dict[str, list[str]]:
    """Each <token> holds a <system> for each entry, with <answer value="SENSE" confidence="WEIGHT"/> in it."""
    lines: dict[str, list[str]] = {}
    for token in parse_markup(decode(data, path, declared_encoding(data)), path).root.iter("token"):
        for system in token.iter("system"):
            line = " ".join([InstanceId.of("", token.get("token_id", "")), *_fields(system)])
            lines.setdefault(system.get("id", ""), []).append(f"{line}\n")
    return lines


def _fields(system: Element) -> list[str]:
    """An instance that a system lists is attempted. If all its confidences are 0, it earns nothing."""
    answers = [(answer.get("value", ""), answer.get("confidence")) for answer in system.iter("answer")]
    if answers and all(weight and _ZERO.fullmatch(weight) for _, weight in answers):
        return [_NO_SENSE]
    return [f"{sense}/{weight}" if weight else sense for sense, weight in answers]
