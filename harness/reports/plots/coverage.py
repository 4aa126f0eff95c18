"""Precision against coverage: a point for each system, and a curve for those of ours that gave confidences."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from senseval.reports.cells import percent
from senseval.reports.plots.canvas import (
    COLOURS,
    COLUMN_INCHES,
    DASHES,
    GREY,
    MARKERS,
    SMALL_POINTS,
    column_canvas,
    width_of,
    wrapped,
)
from senseval.reports.plots.labels import Label, label_points
from senseval.runs.board import Board, Standing
from senseval.scorers.curves import Curve
from senseval.tasks.util.arrays import Floats

_THE_PAPER = "martinez2001decision"
_MOST_STYLED = len(COLOURS)
_FULL_COVERAGE = 99.95
_FEWEST_ANSWERS_DRAWN = 30
_CURVE_POINTS = 200
_LONGEST_LABEL = 40
_LEGEND_LINE_INCHES = 0.105
_DARK = "#333333"


class _Point(NamedTuple):
    place: int
    name: str
    x: float
    y: float
    standing: Standing
    curve: Curve | None


def point_names(board: Board) -> dict[str, str]:
    """By the id of each point's element in the SVG: what a page shows on hover or tap."""
    return {
        f"point-{point.place}": f"{point.name}: precision {percent(point.y / 100)}, coverage {percent(point.x / 100)}"
        for point in _points(board)
    }


def coverage_plot(board: Board) -> Figure:
    points = _points(board)
    styled = [point for point in points if not point.standing.entry.published][:_MOST_STYLED]
    looks = {point.place: _own_look(number, point) for number, point in enumerate(styled)}
    for point in points:
        looks.setdefault(point.place, _shared_look(point))
    levels = _levels(board)
    legend = list({look.get_label(): look for look in (*looks.values(), *levels.values())}.values())
    columns = (
        2 if max((width_of(str(look.get_label())) for look in legend), default=0) < 72 * COLUMN_INCHES / 2 - 22 else 1
    )
    lines = sum(len(str(look.get_label()).split("\n")) for look in legend)
    figure, axes = column_canvas(2.3, 0.36, 0.66, bottom=0.4 + _LEGEND_LINE_INCHES * math.ceil(lines / columns))
    drawn = _draw_curves(axes, styled, looks)
    for point in points:
        _draw_point(axes, point, looks[point.place], is_styled=point in styled)
    for level, look in levels.items():
        axes.axhline(level, color=look.get_color(), linestyle=look.get_linestyle(), linewidth=0.6)
    # Under the senseval2 rule, repeated lines can take a point above 100.
    heights = [*levels, *drawn[:, 1], *(point.y for point in points)] or [0, 100]
    axes.set(
        xlim=(0, max([100, *(point.x for point in points)]) + 2), ylim=(max(0, min(heights) - 4), max(heights) + 3)
    )
    axes.set_xlabel("coverage (%)", size=SMALL_POINTS, labelpad=2)
    axes.set_ylabel("precision (%)", size=SMALL_POINTS, labelpad=1)
    labels = [
        Label(
            point.x,
            point.y,
            wrapped(point.name, _LONGEST_LABEL).replace("\n", " "),
            str(looks[point.place].get_color()) if point in styled else _DARK,
        )
        for point in _worth_naming(points, styled)
        # A long name would lie across the curves, and the legend has those of our own systems.
        if point not in styled or len(point.name) <= _LONGEST_LABEL
    ]
    label_points(axes, labels, np.array([(point.x, point.y) for point in points]), drawn)
    figure.suptitle(wrapped(board.plot_title, 55), x=0.02, y=1 - 0.03 / figure.get_figheight(), ha="left", size=7.5)
    if legend:
        spacing = {"handletextpad": 0.4, "columnspacing": 0.8, "labelspacing": 0.2, "borderaxespad": 0}
        figure.legend(
            legend,
            [str(look.get_label()) for look in legend],
            loc="lower center",
            ncols=columns,
            fontsize=SMALL_POINTS,
            **spacing,
        )
    return figure


def _points(board: Board) -> list[_Point]:
    """A system that answered nothing has no precision. If a cut-off is why, it stands where it would without one."""
    points = []
    for place, (standing, curve) in enumerate(zip(board.standings, board.curves, strict=True)):
        name, precision = standing.entry.system, standing.mean("precision")
        if precision is not None:
            points.append(_Point(place, name, 100 * standing.coverage, 100 * precision, standing, curve))
        elif curve:
            x, y = 100 * float(curve.coverage[-1]), 100 * float(curve.precision[-1])
            points.append(_Point(place, f"{name} (uncut)", x, y, standing, curve))
    return points


def _worth_naming(points: list[_Point], styled: list[_Point]) -> list[_Point]:
    """The best of the others, ours, the paper's, and any below full coverage; or all, if they are few."""
    others = [point for point in points if point not in styled]
    of_paper = [
        one for one in others if one.standing.entry.source and one.standing.entry.source.reference == _THE_PAPER
    ]
    partial = sorted((point for point in others if point.x < _FULL_COVERAGE), key=lambda point: point.x)
    few = others if len(points) <= _MOST_STYLED else []
    named = sorted([*others[:1], *styled, *of_paper], key=lambda point: point.place) + partial + few
    return list({point.place: point for point in named}.values())


def _own_look(number: int, point: _Point) -> Line2D:
    name = wrapped(point.name, 50)
    return Line2D(
        [],
        [],
        color=COLOURS[number],
        marker=MARKERS[number],
        markersize=3.6,
        linestyle="none",
        linewidth=0.9,
        label=name,
    )


def _shared_look(point: _Point) -> Line2D:
    entry = point.standing.entry
    name, marker = "other systems", "o"
    if entry.published:
        name, marker = ("published baselines", "^") if entry.kind == "baseline" else ("published systems", "D")
    return Line2D(
        [], [], color=GREY, marker=marker, markersize=2.6, markerfacecolor="none", linestyle="none", label=name
    )


def _levels(board: Board) -> dict[float, Line2D]:
    target = Line2D([], [], color=GREY, linestyle="--", linewidth=0.6, label="target precision")
    levels = {100 * entry.dial.target: target for entry in board.entries if entry.dial}
    if board.ceiling:
        levels[100 * board.ceiling] = Line2D([], [], color=GREY, linestyle=":", linewidth=0.6, label="annotators agree")
    return levels


def _draw_point(axes: Axes, point: _Point, look: Line2D, is_styled: bool) -> None:
    axes.plot(
        point.x,
        point.y,
        color=look.get_color(),
        marker=look.get_marker(),
        markersize=look.get_markersize(),
        markerfacecolor=look.get_markerfacecolor(),
        markeredgewidth=0.6,
        zorder=5 if is_styled else 4,
        clip_on=False,
        gid=f"point-{point.place}",
    )


def _draw_curves(axes: Axes, styled: list[_Point], looks: dict[int, Line2D]) -> Floats:
    """Returns the points drawn. A system and the same with a dial lie on one curve, which is drawn once."""
    drawn: dict[object, Floats] = {}
    for point in sorted(styled, key=lambda point: point.standing.entry.dial is not None):
        if point.curve and (identity := (len(point.curve.cutoffs), point.curve.area)) not in drawn:
            look, thin = looks[point.place], point.curve.thinned(_CURVE_POINTS)
            look.set_linestyle(DASHES[len(drawn) % len(DASHES)])
            # The first few answers swing too widely to mean anything.
            steady = thin.attempted >= min(_FEWEST_ANSWERS_DRAWN, thin.total / 10)
            drawn[identity] = 100 * np.column_stack([thin.coverage[steady], thin.precision[steady]])
            axes.plot(*drawn[identity].T, color=look.get_color(), linestyle=look.get_linestyle(), linewidth=0.8)
    return np.vstack([np.zeros((0, 2)), *drawn.values()])
