"""Placing names beside their points, clear of each other and of the markers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from senseval.reports.plots.canvas import width_of
from senseval.tasks.util.arrays import Floats

_SIZE = 5.8
_HEIGHT = 6.2
_GAP = 4.0
_MARKER_RADIUS = 2.2
_BACKING = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.2}
_STEPS = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6)
_COST_OF_CROSSING_A_CURVE = 14


class Label(NamedTuple):
    x: float
    y: float
    text: str
    colour: str


def label_points(axes: Axes, labels: Sequence[Label], markers: Floats, curves: Floats) -> None:
    """Each label takes the nearest free place, in the order given. One that finds none is left out.

    `markers` and `curves` are rows of x and y. All the geometry is in points, from the figure's corner.
    """
    per_pixel = 72 / axes.figure.dpi
    markers, curves = (axes.transData.transform(points.reshape(-1, 2)) * per_pixel for points in (markers, curves))
    (left, bottom), (_, top) = axes.bbox.get_points() * per_pixel
    room = Bbox.from_extents(left, bottom, axes.figure.bbox.x1 * per_pixel, top + _HEIGHT)
    taken: list[Bbox] = []
    for label in labels:
        x, y = axes.transData.transform((label.x, label.y)) * per_pixel
        free = [
            (distance + _COST_OF_CROSSING_A_CURVE * bool(box.count_contains(curves)), number, box, distance)
            for number, (box, distance) in enumerate(_places(x, y, width_of(label.text, _SIZE)))
            if room.contains(*box.min)
            and room.contains(*box.max)
            and not box.count_overlaps(taken)
            and not box.padded(_MARKER_RADIUS).count_contains(markers)
        ]
        if not free:
            continue
        *_, box, distance = min(free)
        taken.append(box)
        _write(axes, label, box, np.array([x, y]), has_line=distance > _HEIGHT)


def _places(x: float, y: float, width: float) -> Iterator[tuple[Bbox, float]]:
    """Boxes to the right of a point, to its left, and above and below it, each with its distance."""
    for step in _STEPS:
        rise = step * _HEIGHT / 2
        for gap in (_GAP, 2.5 * _GAP):
            distance = float(np.hypot(gap, rise))
            yield Bbox.from_bounds(x + gap, y + rise - _HEIGHT / 2, width, _HEIGHT), distance
            yield Bbox.from_bounds(x - gap - width, y + rise - _HEIGHT / 2, width, _HEIGHT), distance + 0.5
    for share in (0.5, 0.1, 0.9):
        yield Bbox.from_bounds(x - share * width, y + _GAP, width, _HEIGHT), _GAP + 1
        yield Bbox.from_bounds(x - share * width, y - _GAP - _HEIGHT, width, _HEIGHT), _GAP + 1


def _write(axes: Axes, label: Label, box: Bbox, point: Floats, has_line: bool) -> None:
    def in_data(place: Floats) -> Floats:
        return np.asarray(axes.transData.inverted().transform(place * axes.figure.dpi / 72))

    middle = box.get_points().mean(axis=0)
    x, y = in_data(middle)
    axes.text(x, y, label.text, ha="center", va="center", size=_SIZE, color=label.colour, zorder=3, bbox=_BACKING)
    if has_line:
        x, y = in_data(np.array([np.clip(point[0], box.x0 - 0.5, box.x1 + 0.5), middle[1]]))
        axes.plot([label.x, x], [label.y, y], color=label.colour, linewidth=0.35, clip_on=False, zorder=2)
