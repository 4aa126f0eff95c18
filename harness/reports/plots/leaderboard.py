"""The leaderboard as a picture: each system's F1, with its interval."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from senseval.reports.cells import percent
from senseval.reports.plots.canvas import COLOURS, COLUMN_INCHES, GREY, SMALL_POINTS, column_canvas, width_of, wrapped
from senseval.runs.board import Board, Entry

LOOKS = {
    "system": (COLOURS[0], "o"),
    "baseline": (COLOURS[1], "s"),
    "published": (GREY, "D"),
    "published baseline": (COLOURS[4], "^"),
    "reported in a paper": (COLOURS[3], "X"),
}
_LINE_INCHES = 0.115
SCREEN_INCHES = 3 * COLUMN_INCHES
_NAME_LETTERS_PER_INCH = 8.6
_MOST_SHARE_FOR_NAMES = 0.53


class _Row(NamedTuple):
    name: str
    group: str
    f1: float
    coverage: float | None = None
    interval: tuple[float, float] | None = None


def group_of(entry: Entry) -> str:
    if entry.kind == "baseline":
        return "published baseline" if entry.published else "baseline"
    return "published" if entry.published else "system"


def leaderboard_plot(board: Board, width: float = COLUMN_INCHES) -> Figure:
    rows = _rows(board, letters=int(_NAME_LETTERS_PER_INCH * width))
    heights = np.array([0.25 + 0.75 * len(row.name.split("\n")) for row in rows])
    places = (np.cumsum(heights) - heights / 2).tolist()
    left = min(_MOST_SHARE_FOR_NAMES * width, max(width_of(row.name) for row in rows) / 72 + 0.1)
    legend_columns, bottom = (3, 0.72) if width == COLUMN_INCHES else (7, 0.5)
    figure, axes = column_canvas(_LINE_INCHES * (heights.sum() + 0.5), left, right=0.6, bottom=bottom, width=width)
    for group, (colour, marker) in LOOKS.items():
        own = [
            (row, place) for row, place in zip(rows, places, strict=True) if row.group == group and row.coverage != 0
        ]
        for row, place in own:
            if row.interval:
                axes.hlines(place, 100 * row.interval[0], 100 * row.interval[1], color=colour, linewidth=0.9)
        if own:
            f1, at = [100 * row.f1 for row, _ in own], [place for _, place in own]
            axes.plot(f1, at, marker, color=colour, markersize=3, label=group, clip_on=False)
    _draw_bounds(axes, board)
    _write_beside(axes, rows, places)
    low, high = axes.get_xlim()
    axes.hlines(places, low, high, color="#efefef", linewidth=0.5, zorder=0)
    axes.set(xlim=(max(0, low), high), ylim=(heights.sum() + 0.25, -0.25), yticks=[])
    axes.locator_params(axis="x", nbins=5)
    axes.set_xlabel(f"F1 (%), with 95% interval by {board.comparison.resampled_unit}", size=SMALL_POINTS, labelpad=2)
    axes.grid(axis="x", linewidth=0.5)
    figure.suptitle(wrapped(board.plot_title, 55), x=0.02, y=1 - 0.03 / figure.get_figheight(), ha="left", size=7.5)
    if axes.get_legend_handles_labels()[0]:  # There are none if no system answered.
        figure.legend(
            loc="lower center",
            ncols=legend_columns,
            fontsize=SMALL_POINTS,
            handletextpad=0.3,
            columnspacing=0.8,
            labelspacing=0.2,
            borderaxespad=0,
        )
    return figure


def _rows(board: Board, letters: int) -> list[_Row]:
    rows = [
        _Row(wrapped(one.entry.system, letters), group_of(one.entry), one.f1, one.coverage, interval)
        for one, interval in zip(board.standings, board.comparison.intervals, strict=True)
    ]
    rows += [_Row(wrapped(row.system, letters), "reported in a paper", row.figures.f1) for row in board.reported]
    return sorted(rows, key=lambda row: -round(row.f1, 12))


def _write_beside(axes: Axes, rows: list[_Row], places: list[float]) -> None:
    """Names to the left, and figures to the right."""
    beside, per_inch = axes.get_yaxis_transform(), axes.figure.dpi / axes.bbox.width

    def write(inches: float, place: float, text: str, colour: str = "black") -> None:
        x = inches * per_inch + (inches > 0)
        axes.text(
            x, place, text, transform=beside, ha="right", va="center", size=SMALL_POINTS, color=colour, linespacing=0.95
        )

    write(0.26, -0.7, "F1")
    write(0.57, -0.7, "cov.", GREY)
    for row, place in zip(rows, places, strict=True):
        write(-0.04, place, row.name)
        write(0.26, place, "–" if row.coverage == 0 else percent(row.f1))
        write(0.57, place, "" if row.coverage is None else percent(row.coverage), GREY)


def _draw_bounds(axes: Axes, board: Board) -> None:
    if board.ceiling:
        axes.axvline(100 * board.ceiling, color="black", linestyle="--", linewidth=0.7, label="annotators agree")
    if len(board.standings) > 1:
        axes.axvline(100 * board.oracle, color=GREY, linestyle=":", linewidth=0.8, label="oracle")
