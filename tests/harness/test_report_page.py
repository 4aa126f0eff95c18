"""The report in a browser. What it shows must be what the Python API counts."""

import io
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas
import pytest
from playwright.sync_api import expect, sync_playwright

import senseval
from helpers import ODD, cli, compiled

pytestmark = pytest.mark.needs("chromium")
needs_data = pytest.mark.needs("nltk", "files")
ENGLISH = "senseval2-english-lexical"


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a page. It may log nothing, ask nothing and fetch nothing."""
    events, pages = [], []

    def visit(path, address="", **options):
        pages.append(page := browser.new_page(**options))
        for name in ("console", "pageerror", "dialog"):
            page.on(name, lambda event: events.append(event))
        page.on(
            "request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or events.append(request)
        )
        page.goto(Path(path).absolute().as_uri() + address)
        return page

    yield visit
    for page in pages:
        page.close()
    assert events == []


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    result = senseval.run(ENGLISH, published=True, out=tmp_path_factory.mktemp("english"))
    return result, result.folder / "report.html", result.instances()


def count(page):
    return int(page.locator(".count b").inner_text().split()[0].replace(",", ""))


def choose(page, **filters):
    for name, value in filters.items():
        field = page.locator(f".explorer [name={name}]")
        field.fill(value) if name in ("item", "text") else field.select_option(value)


def downloaded(page, selector):
    with page.expect_download() as download:
        page.locator(selector).first.dispatch_event("click")
    return Path(download.value.path()).read_text(encoding="utf-8", errors="replace")


@needs_data
def test_the_page_is_small_and_opens_with_the_result(english, visit):
    result, path, _ = english
    page, best = visit(path), result.leaderboard().iloc[0]
    assert path.stat().st_size < 5_000_000
    assert (
        f"Of 45 systems on 4,328 instances, linear scores highest, with an F1 of {100 * best.f1:.1f}"
        in page.inner_text(".summary")
    )
    assert f"senseval.run(tasks='{ENGLISH}', published=True" in page.inner_text("pre")
    assert "Decision Lists for English and Basque" in page.inner_text(".references")
    assert (count(page), page.locator(".sample").count()) == (4328, 0)


@needs_data
def test_filters_count_as_the_api_does_and_live_in_the_address(english, visit):
    _, path, rows = english
    page, own = visit(path), rows[rows.system == "dlist-best"]
    choose(page, system="dlist-best", outcome="unanswered")
    assert count(page) == (own.attempted == 0).sum()
    assert page.locator(".instances .wrong").count() == 0
    choose(page, outcome="wrong", pos="verb")
    assert count(page) == len(own.query("attempted > 0 and credit == 0 and pos == 'verb'"))
    choose(page, system="linear", outcome="right", pos="", item="art")
    expected = rows.query("system == 'linear' and credit == 1 and item == 'art.n'")
    assert count(page) == len(expected) > 0
    assert f"confidence {expected.confidence.iloc[0]:.3g}" in page.locator(".instances li").first.inner_text()
    assert count(visit(path, "#" + page.url.partition("#")[2])) == len(expected)
    choose(page, system="", outcome="", text="pop art")
    assert 0 < count(page) < 10 and "Pop Art" in page.locator(".context").first.inner_text()
    page.click(".explorer [type=reset]")
    expect(page.locator(".count b").first).to_contain_text("4,328")


@needs_data
def test_a_cell_of_the_matrix_leads_to_where_only_one_of_two_systems_is_right(english, visit):
    result, path, _ = english
    page, pairs = visit(path), result.pairs().set_index(["first", "second"])
    for column in (3, 10):  # Duluth 3 gives weights.
        page.locator("[data-name=significance] tbody tr").first.locator("td").nth(column).locator("a").click()
        expect(page.locator("[name=other]")).to_have_value(result.leaderboard().system[column - 1])
        pair = pairs.loc["linear", result.leaderboard().system[column - 1]]
        assert count(page) == pair.only_first + pair.only_second
        choose(page, between="second")
        assert count(page) == pair.only_second


@needs_data
def test_the_heat_map_and_the_confusions_lead_to_their_instances(english, visit):
    _, path, rows = english
    page = visit(path)
    link = page.locator("[data-name=confusions-1] a").first
    link.click()
    page.wait_for_selector("[name=gold]:visible")
    assert count(page) == int(link.inner_text())
    assert "unassignable" in page.locator(".instances .gold").first.inner_text()
    page.locator("[data-name=items] td.unanswered a").first.click()
    expect(page.locator("[name=gold]").first).to_have_value("")
    item, system = (page.input_value(f"[name={name}]") for name in ("item", "system"))
    own = rows[(rows["item"] == item) & (rows.system == system)]
    assert (count(page), own.attempted.sum()) == (len(own), 0)


@needs_data
def test_every_column_sorts_by_its_value(english, visit):
    result, path, _ = english
    page, board = visit(path), result.leaderboard().set_index("system")
    values = {
        "precision": board.precision,
        "95% CI": board.f1_low,
        "beats": board.beats.map(len),
        "rank": -board.best_rank,
    }
    for heading, value in values.items():
        page.locator(".leaderboard th").get_by_text(heading, exact=True).click()
        assert value[page.locator(".leaderboard td.name").all_text_contents()].is_monotonic_decreasing
        assert page.locator(".leaderboard th[aria-sort]").all_text_contents() == [heading]
    page.locator(".leaderboard th.name").click()
    assert page.locator(".leaderboard td.name").all_text_contents()[::44] == ["Alicante", "UNED-LS-U"]


@needs_data
@pytest.mark.needs("latex")
def test_every_table_and_figure_downloads(english, visit):
    result, path, _ = english
    page = visit(path)
    assert page.locator("table").count() == page.locator("[data-file$=csv]").count()
    board = pandas.read_csv(io.StringIO(downloaded(page, "[data-file='leaderboard.csv']")))
    assert board.f1.tolist() == pytest.approx(result.leaderboard().f1.tolist())
    assert len(pandas.read_csv(io.StringIO(downloaded(page, "[data-file='significance.csv']")))) == 45 * 44 // 2
    assert "kilgarriff2001english" in downloaded(page, "[data-file='references-data.bib']")
    assert "kilgarriff2001english" not in downloaded(page, "[data-file='references-systems.bib']")
    for name in ("leaderboard", "precision-coverage"):
        assert "linear" in ElementTree.fromstring(downloaded(page, f"[data-figure='{name}.svg']")).itertext()
        assert downloaded(page, f"[data-figure='{name}.pdf']").startswith("%PDF")


@needs_data
@pytest.mark.needs("latex")
def test_all_the_latex_on_offer_fits_the_page(english, visit):
    unified = senseval.compare("unified-all", published=True, out="unified")
    for result in (english[0], unified):
        page = visit(result.folder / "report.html")
        offered = page.evaluate("Object.entries(tasks[0].files).filter(([name]) => name.endsWith('.tex'))")
        assert "leaderboard.tex" in dict(offered)
        written = [path.read_text(encoding="utf-8") for path in result.folder.glob("*/*.tex")]
        compiled("\\clearpage\n".join([*dict(offered).values(), *written, senseval.table(result).render("latex")]))


@needs_data
def test_the_explorer_answers_a_readers_questions(english, visit):
    _, path, rows = english
    page = visit(path)
    page.get_by_text("List the instances that no system got").click()
    expect(page.locator("[name=outcome]")).to_have_value("missed")
    assert count(page) == (rows.groupby("instance").credit.max() == 0).sum() > 0
    choose(page, outcome="", text="don't")
    assert count(page) == rows.query("system == 'linear'").context.str.contains("(?i)do ?n ?' ?t").sum() > 0
    choose(page, text="", system="linear", other="JHU")
    counts = page.inner_text(".count").partition("Only")[2]
    choose(page, outcome="wrong")
    assert page.inner_text(".count").partition("Only")[2] == counts != ""
    glosses = "tasks[0].instances.glosses.flat()"
    assert "racetrack" in page.evaluate(f"new Map({glosses}).get('racing_circuit%1:06:00::')")
    page.get_by_label("Show the corrected p-values").check()
    assert re.search(r"0\.\d{3}", page.locator("[data-name=significance] tbody a").first.inner_text())


@needs_data
@pytest.mark.parametrize("width", [320, 390])
def test_a_phone_shows_whole_names_with_their_rank_and_f1(english, visit, width):
    page = visit(english[1], viewport={"width": width, "height": 800})
    clipped = "[...document.querySelectorAll('td.name, .prose td')].filter(cell => cell.scrollWidth > cell.clientWidth)"
    assert page.evaluate(f"{clipped}.length") == 0
    for heading in ("#", "system", "F1", "rank"):
        box = page.locator(".leaderboard th").get_by_text(heading, exact=True).bounding_box()
        assert box["x"] + box["width"] <= width
    expect(page.locator(".leaderboard .further")).to_be_visible()
    assert page.locator("[data-name=confusions-1]").bounding_box()["width"] <= width


@needs_data
def test_on_a_wide_screen_the_plot_is_wide_and_the_leaderboard_is_near(english, visit):
    page = visit(english[1], viewport={"width": 1366, "height": 650})
    assert page.locator("figure svg:visible").first.bounding_box()["width"] > 1200
    assert page.locator(".leaderboard table").bounding_box()["y"] < 2 * 650


@needs_data
def test_the_plot_labels_those_that_matter_and_names_the_rest_on_tap(english, visit):
    result, path, _ = english
    page = visit(path)
    figure = page.locator("#task1-curves figure")
    labels, board = figure.locator("svg text").all_text_contents(), result.leaderboard()
    assert {"JHU", *board.query("coverage < 0.995 or not published").system} <= set(labels)
    assert "baseline random" not in labels
    figure.locator(".point", has_text="baseline random").click(force=True)
    assert figure.locator(".picked").inner_text() == "baseline random: precision 14.1, coverage 100.0"


@needs_data
def test_no_column_is_lost_on_paper_and_a_phone_does_not_scroll_sideways(english, visit):
    phone = visit(english[1], viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    paper = visit(english[1], viewport={"width": 703, "height": 1000})  # A4 less its margins.
    paper.emulate_media(media="print")
    paper.evaluate("dispatchEvent(new Event('beforeprint'))")
    edges = paper.evaluate("[...document.querySelectorAll('table')].map(table => table.getBoundingClientRect().right)")
    assert sum(edge > 0 for edge in edges) >= 10 and max(edges) <= 703
    assert not paper.is_visible(".instances") and "Print leaves out" in paper.inner_text(".explorer")
    assert re.search(rb"/MediaBox \[0 0 59[45]", paper.pdf(prefer_css_page_size=True))


@needs_data
def test_a_large_task_says_that_it_holds_a_sample(visit):
    result = senseval.run("semcor", "mfs", out="run")
    page = visit("run/report.html")
    assert f"a sample: 10,000 of the {result.score('mfs').total:,}" in page.inner_text(".sample")
    assert count(page) == 10_000


def test_odd_text_runs_nothing(odd_run, visit):
    page = visit(odd_run.folder / "report.html")
    assert ODD[0] in page.locator(".leaderboard td.name").all_text_contents()
    assert ODD[0] in page.locator(".instances code").all_text_contents()
    page.locator("[data-name=significance] tbody a").first.click()
    expect(page.locator("[name=other]").first).not_to_have_value("")
    assert [page.input_value(f"[name={name}]") for name in ("system", "other")] == ODD[:2]


def test_a_folder_of_format_1_gets_the_new_page(visit):
    shutil.copytree(Path(__file__).parent / "run-format-1", "old")
    assert cli("report", "old").exit_code == 0
    page = visit("old/report.html")
    assert count(page) == 24 and page.locator(".instances mark").first.inner_text().startswith("ba")
    assert "does not record the command" in page.inner_text("#task1-about")


def test_the_command_and_every_task_are_on_the_page(visit):
    shutil.copytree(Path(__file__).parent / "task-format-1", "other", ignore=shutil.ignore_patterns("run"))
    cli("run", "demo", "other", "-s", "naive-bayes(k=1)", "--out", "run")
    page = visit("run/report.html", "#task2-instances?outcome=right")
    assert page.locator("pre").first.inner_text() == "senseval run demo other -s 'naive-bayes(k=1)' --out run"
    assert page.locator("#task2 .tasks a").all_text_contents()[0] == "demo"
    assert [page.input_value(f"#task{n} [name=outcome]") for n in (1, 2)] == ["", "right"]
    page.fill("#task1 [name=item]", "bank")
    page.click("#task2 nav a:text('Curves')")
    page.wait_for_url(re.compile(r"#task2-curves\?"))
    again = visit("run/report.html", "#" + page.url.partition("#")[2])
    assert (again.input_value("#task1 [name=item]"), again.input_value("#task2 [name=outcome]")) == ("bank", "right")
