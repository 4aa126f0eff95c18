"""A board's two plots: the leaderboard, and precision against coverage."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from senseval.reports.cells import percent
from senseval.reports.plots.canvas import (
    COLOURS,
    DASHES,
    GREY,
    LEADER_INCHES,
    LINE_INCHES,
    canvas,
    label,
    label_in_margin,
    room_for,
)
from senseval.runs.board import Board, Entry
from senseval.scorers.curves import Curve

_LOOKS = {
    "system": (COLOURS[0], "o"),
    "baseline": (COLOURS[1], "s"),
    "published": (GREY, "D"),
    "published baseline": (COLOURS[4], "^"),
}
_FEWEST_ANSWERS_DRAWN = 30
_CURVE_POINTS = 200


def _group(entry: Entry) -> str:
    if entry.kind == "baseline":
        return "published baseline" if entry.published else "baseline"
    return "published" if entry.published else "system"


def leaderboard_plot(board: Board) -> Figure:
    standings = board.standings
    names = [label(standing.entry.system) for standing in standings]
    figure, axes = canvas(4.8, 0.2 * len(names) + 0.3, room_for(names), 1.5, bottom=0.9)
    for group, (colour, marker) in _LOOKS.items():
        if places := [place for place, standing in enumerate(standings) if _group(standing.entry) == group]:
            lows, highs = ([100 * board.intervals[place][end] for place in places] for end in (0, 1))
            axes.hlines(places, lows, highs, color=colour, linewidth=1.2)
            f1 = [100 * standings[place].score.f1 for place in places]
            axes.plot(f1, places, marker, color=colour, markersize=4.5, label=group, clip_on=False)
    _draw_bounds(axes, board)
    beside = axes.get_yaxis_transform()
    for place, standing in enumerate(standings):
        axes.text(-0.015, place, names[place], transform=beside, ha="right", va="center")
        axes.text(1.1, place, percent(standing.score.f1), transform=beside, ha="right", va="center")
        axes.text(1.26, place, percent(standing.score.coverage), transform=beside, ha="right", va="center", color=GREY)
    axes.text(1.1, -0.9, "F1", transform=beside, ha="right")
    axes.text(1.26, -0.9, "coverage", transform=beside, ha="right", color=GREY)
    axes.hlines(range(len(names)), 0, 100, color="#efefef", linewidth=0.6, zorder=0)
    axes.set(xlim=(0, 100), ylim=(len(names) - 0.3, -0.7), yticks=[], title=label(board.task))
    axes.set_xlabel(f"F1 (%), with its 95% interval by {board.resampled_unit}")
    axes.grid(axis="x")
    figure.legend(loc="lower center", ncols=6, fontsize=8, handletextpad=0.4, columnspacing=1.2)
    return figure


def _draw_bounds(axes: Axes, board: Board) -> None:
    if board.ceiling:
        axes.axvline(100 * board.ceiling, color="black", linestyle="--", linewidth=0.9, label="annotators' agreement")
    if len(board.standings) > 1:
        axes.axvline(100 * board.oracle, color=GREY, linestyle=":", linewidth=1, label="oracle")


def coverage_plot(board: Board) -> Figure:
    """A point for each entry, and a curve for each that gave confidences."""
    drawn = [pair for pair in zip(board.standings, board.curves, strict=True) if pair[0].score.attempted or pair[1]]
    levels = {100 * entry.dial.target: "target" for entry in board.entries if entry.dial}
    levels |= {100 * board.ceiling: "annotators' agreement"} if board.ceiling else {}
    names = [label(standing.entry.system) for standing, _ in drawn]
    height = max(4.2, LINE_INCHES * (len(drawn) + len(levels) + 2))
    figure, axes = canvas(5.2, height, 0.65, LEADER_INCHES + room_for([*names, *levels.values()]))
    points, lowest = [(100.0, level, name, GREY) for level, name in levels.items()], 100.0
    styles: dict[object, int] = {}
    for (standing, curve), name in zip(drawn, names, strict=True):
        entry, score, colour = standing.entry, standing.score, GREY
        if not entry.published:
            # A system and the same with a dial lie on one curve, which is drawn once.
            identity = (len(curve.cutoffs), curve.area) if curve else name
            is_new, style = identity not in styles, styles.setdefault(identity, len(styles))
            colour = COLOURS[style % len(COLOURS)]
            if curve and is_new:
                lowest = min(lowest, _draw_curve(axes, curve, colour, DASHES[style % len(DASHES)]))
        if score.precision is None and curve:
            x, y = 100 * float(curve.coverage[-1]), 100 * float(curve.precision[-1])
            name += " (uncut)"
        else:
            x, y = 100 * score.coverage, 100 * (score.precision or 0)
        size, layer = (3.5, 3) if entry.published else (5.5, 4)
        axes.plot(x, y, _LOOKS[_group(entry)][1], color=colour, markersize=size, zorder=layer, clip_on=False)
        points.append((x, y, name, colour))
    axes.hlines(list(levels), 0, 100, color=GREY, linestyle="--", linewidth=0.7)
    # Under the senseval2 rule, repeated lines can take a point above 100.
    right, heights = max([100.0, *(point[0] for point in points)]), [lowest, *(point[1] for point in points)]
    axes.set(xlim=(0, right + 1), ylim=(max(0, min(heights) - 4), max(100, *heights) + 1), title=label(board.task))
    axes.set(xlabel="coverage (%), as the cut-off on confidence falls", ylabel="precision (%)")
    label_in_margin(axes, points)
    return figure


def _draw_curve(axes: Axes, curve: Curve, colour: str, dashes: str) -> float:
    """Returns its lowest precision. The first few answers swing too widely to mean anything, and are left out."""
    thin = curve.thinned(_CURVE_POINTS)
    steady = thin.attempted >= min(_FEWEST_ANSWERS_DRAWN, thin.total / 10)
    axes.plot(100 * thin.coverage[steady], 100 * thin.precision[steady], dashes, color=colour, linewidth=1.3)
    return float(100 * thin.precision[steady].min(initial=1))
