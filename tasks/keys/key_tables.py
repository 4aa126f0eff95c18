"""Keys and answers that are not written as lines: the rows of a table, and <answer> tags."""

import math

from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.sense_keys import sense_name
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyLines, on_their_lines
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.kinds import has_context
from senseval.tasks.tables.reader import Row, TableRows
from senseval.tasks.tables.senses import senses_in_cell
from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, normalised
lazy from senseval.tasks.formats.markup import attributes, line_of, parse_markup
lazy from senseval.tasks.formats.recognition import read_rows


def lines_of_table(table: TableRows, path: StrPath, settings: ReadSettings) -> KeyLines:
    rows = list(table.numbered)
    names = _names(rows, path, settings)
    items = [_item_name(row) for _, row in rows]
    if any(items) and not all(items):
        raise bad_file(path, rows[items.index("")][0], "the row has no item; fill it in on every row")
    lines = [
        (line, InstanceId.of(item, name), " ".join(senses_in_cell(row["sense"])))
        for (line, row), item, name in zip(rows, items, names, strict=True)
    ]
    confidences = [_confidence(row.get("confidence", ""), path, line) for line, row in rows]
    return KeyLines(
        name=str(path),
        text=on_their_lines(lines),
        stated_format=KeyFormat.SENSEVAL if any(items) else KeyFormat.UNIFIED,
        header=table.header,
        column=table.senses,
        confidences=None if all(map(math.isnan, confidences)) else confidences,
    )


def lines_of_answer_tags(text: str, path: StrPath) -> KeyLines:
    """`<answer instance="ID" senseid="SENSE"/>`, or `head="ID"`. An id that comes twice has both senses."""
    markup = parse_markup(text, path)
    found: dict[str, tuple[int, list[str]]] = {}
    for answer in markup.root.iter("answer"):
        given = attributes(answer)
        name = given.get("instance") or given.get("head")
        if not name or "senseid" not in given:
            raise markup.error(answer, "an <answer> needs `instance` (or `head`) and `senseid`")
        _, senses = found.setdefault(name, (line_of(answer), []))
        senses.append(sense_name(given["senseid"]))
    if not found:
        raise bad_file(path, None, "this markup has no <answer> tags, and is not a supported key or answer file")
    lines = [(line, InstanceId.of("", name), " ".join(filter(None, senses))) for name, (line, senses) in found.items()]
    return KeyLines(str(path), on_their_lines(lines), KeyFormat.UNIFIED)


def _names(rows: list[tuple[int, Row]], path: StrPath, settings: ReadSettings) -> list[str]:
    names = [normalised(row.get("id", "").strip()) for _, row in rows]
    if all(names):
        return names
    line, row = rows[names.index("")]
    if not has_context(row):
        raise bad_file(path, line, "the row has no id")

    # A test table that was filled in gets the ids that it has as a corpus.
    return read_rows(rows, path, settings).corpus.ids


def _item_name(row: Row) -> str:
    name = row.get("item", "").strip() or row.get("word", "").strip()
    return Item.named(name, row.get("pos", "")).name if name else ""


def _confidence(cell: str, path: StrPath, line: int) -> float:
    """Spreadsheets may write 0.9 as `0,9` or `90%`."""
    text = cell.strip().replace(",", ".")
    if text.lower() in ("", "na", "n/a"):
        return math.nan
    try:
        value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        value = math.inf
    if math.isinf(value):
        raise bad_file(path, line, f"the confidence must be a finite number, not {cell.strip()!r}")
    return value
