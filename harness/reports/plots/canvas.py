"""What all plots share: style, colours, label placement and saving."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
lazy from scipy.optimize import isotonic_regression

from senseval.reports.cells import plain
from senseval.tasks.util.files import replacing

# Okabe and Ito's colour-blind safe palette, less its yellow, then three of Tol's.
# Shapes and dashes repeat what colours say.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#882255", "#999933", "#332288")
DASHES: Final = ("-", "--", ":", "-.")
MARKERS = "osvP^X*<p>"
GREY = "#707070"
COLUMN_INCHES = 3.03
"""The width of a column in the ACL's two-column style."""
SMALL_POINTS = 6.5
LINE_INCHES = 0.15
LEADER_INCHES = 0.8
_CHARACTER_INCHES = 0.072
_LONGEST_LABEL = 60
_DOTS_ACROSS = 1000
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titley": 1.0,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "senseval",
}
_UNDATED: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
}


@contextmanager
def styled() -> Iterator[None]:
    """Our style over matplotlib's defaults, whatever the user's own settings are."""
    defaults = {name: value for name, value in matplotlib.rcParamsDefault.items() if not name.startswith("backend")}
    with matplotlib.rc_context(defaults | _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def label(text: str) -> str:
    text = plain(text)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def width_of(text: str, size: float = SMALL_POINTS) -> float:
    """In points; of its longest line."""
    font = FontProperties(size=size)
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n"))


def wrapped(text: str, width: int) -> str:
    return "\n".join(textwrap.wrap(plain(text), width, max_lines=4, placeholder="…")) or " "


def room_for(labels: Sequence[str]) -> float:
    return 0.3 + _CHARACTER_INCHES * max(map(len, labels), default=0)


def canvas(
    width: float, height: float, left: float, right: float, bottom: float = 0.55, top: float = 0.4
) -> tuple[Figure, Axes]:
    """Axes of a given size in inches, with margins. A layout engine would draw everything twice."""
    whole = left + width + right, bottom + height + top
    figure = Figure(figsize=whole)
    FigureCanvasAgg(figure)
    return figure, figure.add_axes((left / whole[0], bottom / whole[1], width / whole[0], height / whole[1]))


def column_canvas(
    height: float, left: float, right: float, bottom: float, width: float = COLUMN_INCHES
) -> tuple[Figure, Axes]:
    """A figure as wide as a paper's column, with type that needs no scaling there."""
    figure, axes = canvas(width - left - right, height, left, right, bottom, top=0.3)
    axes.tick_params(labelsize=SMALL_POINTS, length=2, pad=1.5)
    return figure, axes


def spread(wanted: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Label positions as near to the wanted ones as they can be, at least `gap` apart."""
    order = np.argsort(wanted, kind="stable")
    steps = gap * np.arange(len(order))
    # Less the steps, the positions must only not fall, which is isotonic regression.
    level = isotonic_regression(np.array(wanted, float)[order] - steps).x
    placed = np.empty(len(order))
    placed[order] = np.clip(level, low, high - gap * (len(order) - 1)) + steps
    return [float(place) for place in placed]


def label_in_margin(axes: Axes, points: Sequence[tuple[float, float, str, str]]) -> None:
    """Name each point (x, y, text, colour) in the right margin, with a thin line to it."""
    (left, right), (low, high) = axes.get_xlim(), axes.get_ylim()
    width, height = axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi
    gap = (high - low) * LINE_INCHES / height
    edge = right + (right - left) * LEADER_INCHES / width
    places = spread([y for _, y, _, _ in points], gap, low, high)
    lines = []
    for (x, y, text, colour), place in zip(points, places, strict=True):
        lines.append([(x, y), (right, y), (edge, place)])
        axes.text(edge + 0.008 * (right - left), place, text, color=colour, va="center", fontsize=8)
    axes.add_collection(LineCollection(lines, colors="#bbbbbb", linewidths=0.5, clip_on=False, zorder=1), autolim=False)


def rendered(figure: Figure, format: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=format, dpi=_DOTS_ACROSS / figure.get_figwidth(), metadata=_UNDATED[format])
    return buffer.getvalue()


def save(figure: Figure, path: Path) -> dict[str, bytes]:
    """Write PNG, SVG and PDF files beside each other, and return their contents by format."""
    contents = {format: rendered(figure, format) for format in _UNDATED}
    for format, content in contents.items():
        with replacing(path.with_name(f"{path.name}.{format}")) as scratch:
            scratch.write_bytes(content)
    return contents
