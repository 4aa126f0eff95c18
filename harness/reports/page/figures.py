"""The page's plots. Each is also written to files, and can be downloaded from the page."""

import re
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from senseval.reports.plots.canvas import rendered, save, styled
from senseval.reports.plots.coverage import coverage_plot, point_names
from senseval.reports.plots.leaderboard import SCREEN_INCHES, leaderboard_plot
from senseval.runs.board import Board


class PageFigure(NamedTuple):
    name: str
    svg: Markup
    pdf: str
    """In base 64."""
    wide_svg: Markup | None = None
    """What a wide screen shows in its place."""


def leaderboard_figure(board: Board, folder: Path) -> PageFigure:
    with styled():
        files = save(leaderboard_plot(board), folder / "leaderboard")
        wide = rendered(leaderboard_plot(board, SCREEN_INCHES), "svg")
    return PageFigure("leaderboard", _element(files["svg"]), b64encode(files["pdf"]).decode(), _element(wide))


def coverage_figure(board: Board, folder: Path) -> PageFigure:
    with styled():
        files, names = save(coverage_plot(board), folder / "precision-coverage"), point_names(board)

    def titled(start: re.Match[str]) -> str:
        """A browser shows an element's <title> on hover."""
        return f'<g class="point" tabindex="0"><title>{escape(names[start[1]])}</title>'

    svg = re.sub(r'<g id="(point-\d+)">', titled, str(_element(files["svg"])))
    return PageFigure("precision-coverage", Markup(svg), b64encode(files["pdf"]).decode())


def _element(svg: bytes) -> Markup:
    return Markup(svg[svg.index(b"<svg") :].decode())
