"""A board's two plots: the leaderboard, and precision against coverage."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from senseval.board import Board, Entry
from senseval.reports.figures import (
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
from senseval.tables import percent

_LOOKS = {
    "system": (COLOURS[0], "o"),
    "baseline": (COLOURS[1], "s"),
    "published": (GREY, "D"),
    "published baseline": (COLOURS[4], "^"),
}
_FEWEST_ANSWERS_DRAWN = 30
_CURVE_POINTS = 200


def _group(entry: Entry) -> str:
    return " ".join(["published"] * entry.published + ["baseline"] * (entry.kind == "baseline")) or "system"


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
    axes.set_xlabel(f"F1 (%), with its 95% interval by {board.resampling[0]}")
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
    height = max(4.2, LINE_INCHES * (len(drawn) + 2))
    figure, axes = canvas(
        5.2, height, 0.65, LEADER_INCHES + room_for([label(standing.entry.system) for standing, _ in drawn])
    )
    points, lowest, own = [], 100.0, 0
    for standing, curve in drawn:
        entry, score = standing.entry, standing.score
        colour, marker = GREY, _LOOKS[_group(entry)][1]
        if not entry.published:
            colour, dashes, own = COLOURS[own % len(COLOURS)], DASHES[own % len(DASHES)], own + 1
            if curve:
                thin = curve.thinned(_CURVE_POINTS)
                # The first few answers swing too widely to mean anything.
                steady = thin.attempted >= min(_FEWEST_ANSWERS_DRAWN, thin.total / 10)
                x, y = 100 * thin.coverage[steady], 100 * thin.precision[steady]
                axes.plot(x, y, dashes, color=colour, linewidth=1.3)
                lowest = min([lowest, *y])
        coverage, precision = (
            (score.coverage, score.precision)
            if score.precision is not None or not curve
            else (curve.coverage[-1], curve.precision[-1])
        )
        point = 100 * float(coverage), 100 * float(precision or 0)
        axes.plot(
            *point,
            marker,
            color=colour,
            markersize=3.5 if entry.published else 5.5,
            clip_on=False,
            zorder=4 - entry.published,
        )
        points.append((*point, label(entry.system), colour))
        lowest = min(lowest, point[1])
    for target in {entry.dial.target for entry in board.entries if entry.dial}:
        axes.axhline(100 * target, color="black", linestyle=":", linewidth=0.8)
        axes.text(1, 100 * target - 0.4, "target", fontsize=8, va="top")
    if board.ceiling:
        axes.axhline(100 * board.ceiling, color="black", linestyle="--", linewidth=0.8)
        axes.text(1, 100 * board.ceiling - 0.4, "annotators' agreement", fontsize=8, va="top")
    # Under the senseval2 rule, repeated lines can take either above 100.
    right, top = max([100.0, *(point[0] for point in points)]), max([100.0, *(point[1] for point in points)])
    axes.set(xlim=(0, right + 1), ylim=(max(0, lowest - 4), top + 1), title=label(board.task))
    axes.set(xlabel="coverage (%), as the cut-off on confidence falls", ylabel="precision (%)")
    label_in_margin(axes, points)
    return figure
