"""The plots of sweeps, learning curves and ablations."""

import numpy as np
from matplotlib.figure import Figure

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
from senseval.reports.tables import Record

_MARKERS = "osD^v"


def lines_plot(title: str, x_label: str, y_label: str, series: dict[str, list[tuple[float | str, float]]]) -> Figure:
    height = max(3.6, LINE_INCHES * (len(series) + 2))
    figure, axes = canvas(5, height, 0.65, LEADER_INCHES + room_for(list(map(label, series))))
    ends = []
    for place, (name, given) in enumerate(series.items()):
        points = given if isinstance(given[0][0], str) else sorted(given)
        colour, style = (COLOURS[place % len(COLOURS)], DASHES[place % len(DASHES)] + _MARKERS[place % len(_MARKERS)])
        (line,) = axes.plot([x for x, _ in points], [100 * y for _, y in points], style, color=colour, markersize=4)
        x, y = np.asarray(line.get_xydata())[-1]
        ends.append((float(x), float(y), label(name), colour))
    axes.set(title=label(title), xlabel=label(x_label), ylabel=y_label)
    axes.grid()
    label_in_margin(axes, ends)
    return figure


def ablation_plot(title: str, records: list[Record]) -> Figure:
    """How much F1 changes without each feature type."""
    names = [label(record["type"]) for record in records]
    changes = [100 * record["f1_change"] for record in records]
    figure, axes = canvas(4.6, 0.19 * len(names) + 0.3, room_for(names), 0.4)
    axes.barh(range(len(names)), changes, color=[COLOURS[change > 0] for change in changes], height=0.7)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_yticks(range(len(names)), names)
    axes.set(ylim=(len(names) - 0.4, -0.6), title=label(title), xlabel="change in F1 without the type (points)")
    axes.grid(axis="x")
    return figure
