import csv
from xml.etree import ElementTree

import lxml.html
import pytest

import senseval
from helpers import ODD, compiled
from senseval.reports.plots.canvas import spread


class TestUsersTextStaysText:
    def test_in_html(self, odd_run):
        for page in ((odd_run.folder / "report.html").read_text(encoding="utf-8"), odd_run._repr_html_()):
            tree = lxml.html.fromstring(page)
            assert all("alert" not in script.text for script in tree.iter("script") if not script.get("type"))
            assert "<script>alert" not in page
            assert set(ODD[:5]) <= {cell.text for cell in tree.iter("td")}

    def test_in_csv(self, odd_run):
        for name in ("leaderboard", "items"):
            cells = [
                cell
                for row in csv.reader((odd_run.folder / f"custom/{name}.csv").read_text().splitlines())
                for cell in row
            ]
            assert "'=1+1" in cells
            assert not any(cell.startswith(("=", "+", "@")) for cell in cells)

    def test_in_markdown(self, odd_run):
        text = odd_run.render("markdown")
        assert "&lt;script&gt;" in text
        assert r"\$x^2\$ \|a\| \\b \*c\* \[d\](e)" in text
        assert r"art\_gallery" in text

    def test_in_plots(self, odd_run):
        for name in ("leaderboard", "precision-coverage"):
            assert set(ODD[:5]) <= set(ElementTree.parse(odd_run.folder / f"custom/{name}.svg").getroot().itertext())

    def test_in_the_terminal(self, odd_run):
        assert "\x1b" not in str(odd_run)
        assert all(text in str(odd_run) for text in ODD[:5])

    @pytest.mark.needs("latex")
    def test_in_latex_which_compiles(self, odd_run):
        tables = "\n".join(path.read_text(encoding="utf-8") for path in sorted(odd_run.folder.glob("*/*.tex")))
        assert r"art\_gallery\%1:06:00::" in tables
        assert r"R\&D" in tables
        tables += senseval.run("demo", ["mfs", "linear"], folds=2).render("latex")
        compiled(tables)


def test_labels_are_spread_apart_in_order():
    assert spread([5, 5.2, 9, 4.8], gap=1, low=0, high=10) == pytest.approx([5, 6, 9, 4])


def test_plots_are_as_wide_as_a_papers_column(odd_run):
    for path in odd_run.folder.glob("*/*.svg"):
        assert float(ElementTree.parse(path).getroot().get("width").removesuffix("pt")) <= 219
