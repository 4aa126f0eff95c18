import csv
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import lxml.html
import pandas
import pytest
from playwright.sync_api import sync_playwright

import senseval
from helpers import write
from senseval.reports.plots.canvas import spread

ODD = ["<script>alert(1)</script>", "=1+1", "art_gallery%1:06:00::", "R&D", "$x^2$ |a| \\b *c* [d](e)", "\x1b[31mred"]


class Named:
    def __init__(self, name):
        self.name = name

    def predict(self, instances):
        return [("R&D", 0.5)] * len(instances)


@pytest.fixture(scope="module")
def odd_run(tmp_path_factory):
    table = pandas.DataFrame({"item": ODD[:4], "sense": ODD[:4], "context": [f"{text} [[word]]" for text in ODD[:4]]})
    return senseval.run(systems=list(map(Named, ODD)), train=table, test=table, out=tmp_path_factory.mktemp("odd"))


class TestUsersTextStaysText:
    def test_in_html(self, odd_run):
        for page in ((odd_run.folder / "report.html").read_text(encoding="utf-8"), odd_run._repr_html_()):
            tree = lxml.html.fromstring(page)
            assert all("alert" not in script.text for script in tree.iter("script"))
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
        write(
            "paper.tex",
            f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{tables}\\end{{document}}",
        )
        done = subprocess.run(
            ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"], capture_output=True
        )
        assert done.returncode == 0, done.stdout[-800:]


def test_labels_are_spread_apart_in_order():
    assert spread([5, 5.2, 9, 4.8], gap=1, low=0, high=10) == pytest.approx([5, 6, 9, 4])


def browse(page_path):
    """The leaderboard's systems at first, after sorting by name and after sorting by precision."""
    events = []
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet, env=dict(os.environ))
        page = browser.new_page()
        for name in ("console", "pageerror", "dialog"):
            page.on(name, lambda event: events.append(event))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or events.append(request))
        page.goto(Path(page_path).absolute().as_uri())
        orders = [page.locator(".leaderboard td:nth-child(2)").all_text_contents()]
        for heading in ("system", "precision"):
            page.locator(".leaderboard th", has_text=heading).first.click()
            orders.append(page.locator(".leaderboard td:nth-child(2)").all_text_contents())
        browser.close()
    assert events == []
    return orders


@pytest.mark.needs("chromium")
def test_odd_text_runs_nothing_in_a_browser(odd_run):
    assert ODD[0] in browse(odd_run.folder / "report.html")[0]


@pytest.mark.needs("chromium", "nltk", "files")
def test_the_full_english_report_in_a_browser():
    result = senseval.run("senseval2-english-lexical", published=True)
    page = result.report("out")
    by_f1, by_name, by_precision = browse(page)
    assert page.stat().st_size < 5_000_000
    assert by_f1 == result.leaderboard().system.tolist()
    assert len(by_f1) == 45
    assert (by_name[0], by_name[-1]) == ("Alicante", "UNED-LS-U")
    assert by_precision[:2] == ["BCU-ehu-dlist-best", "dlist-best"]
