"""A leaderboard for the open web. It is built from a short list of figures, so that nothing else can slip in."""

import re
from dataclasses import replace
from pathlib import Path

from senseval.reports.cells import percent
from senseval.reports.files import write_table
from senseval.reports.leaderboard import leaderboard_table
from senseval.reports.tables import Field, Table
from senseval.runs.assembly import with_entries
from senseval.runs.board import Board, Entry, Failure
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.errors import counted
from senseval.tasks.util.files import sha256, write_text
lazy from senseval.reports.page.assembly import render_public_page
lazy from senseval.reports.page.figures import leaderboard_figure

_SHOWN = ("place", "system", "precision", "recall", "coverage", "f1", "interval", "ranks", "beaten")
_FRACTIONS = ("precision", "recall", "coverage", "f1", "f1_low", "f1_high")
_FOLDERS = re.compile(r"""(?:^|(?<=[\s"'(=]))(?:[A-Za-z]:|~|\.\.?)?[/\\][^"'(),]*[/\\]""")


def write_public(board: Board, failures: list[Failure], folder: Path, names: bool) -> dict[str, str]:
    """Returns each alias with the name that it stands for. With `names`, there are none."""
    # Aliases follow the ranking, and ties a hash, so that they tell nothing of the names' order.
    ranked = sorted(board.standings, key=lambda one: (-round(one.f1, 12), sha256(one.entry.answers.text)))
    entries, aliases = [], dict[str, str]()
    for entry in (standing.entry for standing in ranked):
        name = Path(entry.system).name if entry.system == entry.answers.name else _without_folders(entry.system)
        if not (names or entry.published or entry.has_public_name):
            name = f"entry {len(aliases) + 1}"
            aliases[name] = entry.system
        entries.append(_renamed(entry, name))
    board = with_entries(replace(board, entries=[]), entries)
    table = _public_table(board, [_without_folders(failure.system) for failure in failures], names)
    write_table(table, folder / "leaderboard")
    plot = leaderboard_figure(board, folder) if board.entries else None
    write_text(folder / "index.html", render_public_page(board, table, plot))
    return aliases


def _renamed(entry: Entry, name: str) -> Entry:
    """Confidences go too: a curve would tell its author which of their answers are right."""
    answers = KeyFile.of(name, entry.answers.format, entry.answers.ids, entry.answers.senses)
    return replace(entry, system=name, answers=answers, uncut=None)


def _without_folders(name: str) -> str:
    return _FOLDERS.sub("", name)


def _public_table(board: Board, unscored: list[str], names: bool) -> Table:
    """Figures are rounded. With chosen weights, the digits of an exact score could spell out the key."""
    whole = leaderboard_table(board)
    records = []
    for row in whole.rows:
        fractions = {name: row.get(name) and round(float(percent(row[name])) / 100, 3) for name in _FRACTIONS}
        places = {name: row.get(name) for name in ("best_rank", "worst_rank")}
        records.append({"place": row.get("place"), "system": row["system"], **fractions, **places})
    shown = [
        {name: row.get(name) for name in (*_SHOWN, "beaten_count")} | record
        for row, record in zip(whole.rows, records, strict=True)
    ]
    fields: list[Field] = [column for column in whole.fields if column.name in _SHOWN]
    notes = [note for note in whole.notes if not note.startswith("Signature")]  # It holds a hash of the key.
    if unscored:
        listed = f": {', '.join(unscored)}" if names else ""
        notes.append(f"{counted(len(unscored), 'submission')} could not be scored{listed}.")
    return Table(whole.title, records, fields, notes, shown)
