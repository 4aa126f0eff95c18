"""The page's own tables: curves, significance, the heat map and the confusions."""

from collections import Counter

import numpy as np

from senseval.reports.cells import amount, decimal, p_value, percent, plain
from senseval.reports.page.explorer import heaviest, meaning_of
from senseval.reports.page.views import PageCell, View, link_to_instances
from senseval.reports.pairs import pairs_table
from senseval.reports.slices import OUTSIDE, sliced
from senseval.reports.tables import Field, Record, Table
from senseval.runs.board import Board, Standing
from senseval.scorers.metrics import Totals

MOST_SYSTEMS = 60
HEAT_MAP_ITEMS = 100
_CONFUSIONS = 10
_MARKS = {"win": ("▲", "+"), "loss": ("▽", "-"), "tie": ("·", "=")}
"""On the page, and in LaTeX."""


def curve_view(board: Board) -> View:
    records = []
    for standing, curve in zip(board.standings, board.curves, strict=True):
        if curve:
            record: Record = {"system": standing.entry.system, "area": curve.area, "coverage": curve.coverage[-1]}
            if dial := standing.entry.dial:
                record |= {"target": dial.target, "cutoff": dial.cutoff, "reached": standing.mean("precision")}
            records.append(record)
    fields = [
        Field("system"),
        Field("area", percent, "area under the curve"),
        Field("coverage", percent, "greatest coverage"),
    ]
    if any(entry.dial for entry in board.entries):
        fields += [
            Field("target", percent),
            Field("reached", percent, "precision reached"),
            Field("cutoff", decimal, "cut-off"),
        ]
    return View.of("curves", Table(f"{board.task}: curves", records, fields))


def significance_view(board: Board, section: str) -> View:
    comparison, names = board.comparison, [standing.entry.system for standing in board.standings[:MOST_SYSTEMS]]
    rows, shown = [], []
    for row, name in enumerate(names):
        label = f"{row + 1} {name}"
        rows.append([PageCell(plain(label), row)])
        shown.append({"system": label})
        for column, other in enumerate(names):
            outcome = "win" if comparison.beats[row, column] else "loss" if comparison.beats[column, row] else "tie"
            p = p_value(comparison.p_values[row, column], comparison.p_is_bound[row, column])
            link = link_to_instances(section, system=name, other=other)
            order = int(comparison.beats[row, column]) - int(comparison.beats[column, row])
            cell = PageCell(_MARKS[outcome][0], order, link, outcome, f"against {other}: p {p}", p)
            rows[-1].append(PageCell("") if row == column else cell)
            shown[-1][str(column)] = "" if row == column else _MARKS[outcome][1]
    fields = [Field("system"), *(Field(str(place), str, str(place + 1)) for place in range(len(names)))]
    records = [record for record in pairs_table(board).records if record["second"] in names]
    title = f"{board.task}: the row is significantly better (+) or worse (-) than the column, or neither (=)"
    return View("significance", Table(title, records, fields, shown=shown), rows, "grid", "the tests of each pair")


def heat_view(board: Board, section: str) -> View:
    standings = board.standings[:MOST_SYSTEMS]
    by_item = sliced(board, "item", standings)
    by_item.pop(OUTSIDE, None)
    rows, shown, records = [], [], []
    for item, totals in sorted(by_item.items(), key=lambda pair: -pair[1][0].total)[:HEAT_MAP_ITEMS]:
        size = totals[0].total
        rows.append([PageCell(plain(item), link=link_to_instances(section, item=item)), PageCell(amount(size), size)])
        shown.append(
            {"item": item, "size": size} | {str(n): own.f1 if own.attempted else None for n, own in enumerate(totals)}
        )
        for standing, own in zip(standings, totals, strict=True):
            name = standing.entry.system
            rows[-1].append(_heat_cell(own, link_to_instances(section, item=item, system=name)))
            records.append({"item": item, "system": name, **own.as_dict()})
    fields = [Field("item"), Field("size", amount, "instances")]
    fields += [Field(str(place), percent, standing.entry.system) for place, standing in enumerate(standings)]
    holds = "all scores, a row for each word and system"
    return View("items", Table(f"{board.task}: F1 by item", records, fields, shown=shown), rows, "grid upright", holds)


def _heat_cell(totals: Totals, link: str) -> PageCell:
    if totals.precision is None:
        return PageCell("–", None, link, "unanswered", "unanswered")
    hint = f"precision {percent(totals.precision)}, coverage {percent(totals.coverage)}"
    return PageCell(f"{100 * totals.f1:.0f}", round(totals.f1, 4), link, f"heat{min(int(10 * totals.f1), 9)}", hint)


def confusion_views(board: Board, section: str, glosses: dict[str, dict[str, str]]) -> list[tuple[str, int, View]]:
    """For each system: its name, its number of wrong answers, and the commonest of them."""
    return [_confusions(board, standing, section, glosses) for standing in board.standings[:MOST_SYSTEMS]]


def _confusions(
    board: Board, standing: Standing, section: str, glosses: dict[str, dict[str, str]]
) -> tuple[str, int, View]:
    score, name = standing.score, standing.entry.system
    wrong = np.flatnonzero((standing.seeds[0].attempted > 0) & (standing.seeds[0].correct == 0))
    codes = np.array(score.codes)[wrong].tolist()
    pair_of = {
        code: (" ".join(score.outcomes[code].gold), heaviest(score.outcomes[code])[0].sense) for code in set(codes)
    }
    counts = Counter(
        (item, *pair_of[code]) for item, code in zip(board.columns["item"].take(wrong).tolist(), codes, strict=True)
    )
    records, rows = [], []
    for (item, gold, answer), times in counts.most_common(_CONFUSIONS):
        link = link_to_instances(section, item=item, system=name, outcome="wrong", gold=gold, answer=answer)
        meant, answered = (meaning_of(glosses, item, senses) for senses in (gold, answer))
        counted = {"item": item, "times": times}
        records.append(counted | {"gold": gold, "gold_gloss": meant, "answer": answer, "answer_gloss": answered})
        senses = PageCell(plain(gold), hint=meant), PageCell(plain(answer), hint=answered)
        rows.append([PageCell(plain(item)), PageCell(amount(times), times, link), *senses])
    fields = [Field("item"), Field("times", amount), Field("gold"), Field("answer")]
    table = Table(f"{board.task}: confusions of {name}", records, fields)
    return name, len(wrong), View(f"confusions-{board.standings.index(standing) + 1}", table, rows, "prose")
