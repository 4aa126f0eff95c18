"""`senseval table`, and scores and tests within slices."""

import random
import statistics
from pathlib import Path

import lxml.html
import pytest

import senseval
from helpers import ODD, ROOT, archived, cli, cli_json, compiled, write

needs_data = pytest.mark.needs("nltk", "files")
FIELD_LAYOUT = ["SE07", "SE2", "SE3", "SE13", "SE15", "nouns", "verbs", "adjectives", "adverbs", "ALL"]


@pytest.fixture(scope="module")
def unified():
    return senseval.table(task="unified-all", published=True)


def key_lines(right=1.0, seed=0, item="w"):
    """For 200 instances of 20 nouns and verbs, whose gold sense is `a`."""
    draw = random.Random(seed).random
    names = [f"{item}{n % 20}.{'nv'[n % 2]}" for n in range(200)]
    return "".join(f"{name} {name}.{n} {'a' if draw() < right else 'b'}\n" for n, name in enumerate(names))


def cells(table, column="ALL"):
    return {record["system"]: record for record in table.records if record["column"] == column}


@needs_data
def test_the_fields_table_has_the_papers_figures(unified):
    frame = unified.frame()
    assert frame.column.unique().tolist() == FIELD_LAYOUT
    assert frame.query("development").column.unique().tolist() == ["SE07"]
    figures = (100 * frame.pivot(index="system", columns="column", values="value")).round(1)[[*FIELD_LAYOUT[:5], "ALL"]]
    assert figures.loc["BEM"].tolist() == [74.5, 79.4, 77.4, 79.7, 81.7, 79.0]
    assert figures.loc["ESCHER"].tolist() == [76.0, 81.7, 77.8, 82.2, 83.2, 80.7]
    assert frame.kind.unique().tolist() == ["baseline", "knowledge-based", "supervised"]
    assert unified.render("latex") == (ROOT / "results/modern/table.tex").read_text(encoding="utf-8")


@needs_data
def test_the_marks_are_those_of_the_paired_tests_within_the_slice(unified):
    pairs = senseval.compare("unified-all", published=True).pairs("source").query("source == 'semeval2007'")
    against_best = pairs.query("first == 'SANDWiCH'")
    column = cells(unified, "SE07")
    assert [name for name in column if column[name]["best"]] == ["SANDWiCH"]
    tied = {name for name in column if column[name]["tied_with_best"]}
    assert tied == set(against_best.query("p_holm >= 0.05").second) == {"BEM", "ESCHER"}


@needs_data
@pytest.mark.needs("latex")
def test_the_latex_fits_a_two_column_paper(unified):
    bem, escher = (archived("unified-all", f"{name}-predictions.key.txt").file.fetch() for name in ("bem", "esc"))
    seeds = [f"{path}(label=Our_very_long_system_name with a=b & several WIDE WORDS)" for path in (bem, escher)]
    tasks = ["unified-all", "hard-all-amended", "hard-42d", "lexen"]
    wide = senseval.table(seeds, task=tasks, published=True)
    narrow = senseval.table(task="senseval3-english-lexical", published=True)
    assert "table*" not in narrow.render("latex") and "72.9" in narrow.render("latex")
    for table in (unified, wide, narrow):
        assert "Overfull \\hbox" not in compiled(table.render("latex"))


@needs_data
def test_each_file_goes_to_its_own_task_although_their_ids_overlap():
    tasks = ["unified-senseval2", "unified-senseval3", "unified-semeval2007"]
    result = senseval.run(tasks[:2], "first-sense", out="run", report=False)
    files = [f"{path}(label=Ours)" for path in result.leaderboard().answers]
    whole = archived("unified-all", "bem-predictions.key.txt").file.fetch()
    frame = senseval.table([*files, "run", f"{whole}(label=BEM)"], task=tasks).frame()
    by_system = {system: rows.set_index("task").value.to_dict() for system, rows in frame.groupby("system")}
    assert by_system["Ours"] == by_system["first-sense"] == result.leaderboard().set_index("task").f1.to_dict()
    assert [round(100 * by_system["BEM"][task], 1) for task in tasks] == [79.4, 77.4, 74.5]


def test_files_with_one_label_are_seeds_in_every_column():
    key, seeds = write("key", key_lines()), [write(f"seed{n}.txt", key_lines(0.7, n)) for n in range(3)]
    labelled = [f"{path}(label=Ours, kind=supervised)" for path in seeds]
    apart = senseval.compare(key, seeds).slices("pos").query("pos == 'verb'").f1
    table = senseval.table(labelled, task=key, by="pos")
    ours = cells(table, "verbs")["Ours"]
    assert (ours["value"], ours["sd"]) == pytest.approx((statistics.mean(apart), statistics.stdev(apart)))
    assert table.render().count("±") == 4  # Three columns, and the caption.
    result = senseval.compare(key, labelled, out="run")
    assert result.slices("pos").set_index("pos").f1_sd["verb"] == pytest.approx(ours["sd"])
    assert senseval.table("run", task=key, by="pos").records == table.records


def test_the_seeds_of_a_run_are_kept_for_every_column():
    result = senseval.run("demo", "random", seeds=3, out="run", report=False)
    (row,) = result.leaderboard().itertuples()
    table = senseval.table("run(label=Chance)", task="demo", by="item")
    assert (cells(table)["Chance"]["value"], cells(table)["Chance"]["sd"]) == pytest.approx((row.f1_mean, row.f1_sd))
    assert all(record["seeds"] == 3 for record in table.records)


def test_each_metric_has_its_own_best_and_its_own_test():
    key, full = write("key", key_lines()), write("full", key_lines(0.7))
    shy = write("shy", "".join(key_lines().splitlines(keepends=True)[:60]))
    twin = write("twin", key_lines(0.7, seed=1))
    for metric, best, tied in [("precision", {"shy"}, set()), ("coverage", {"full", "twin"}, set())]:
        column = cells(senseval.table([full, shy, twin], task=key, metric=metric))
        assert {name for name in column if column[name]["best"]} == best
        assert {name for name in column if column[name]["tied_with_best"]} == tied
    column = cells(senseval.table([full, shy, twin], task=key, metric="recall"))
    assert {name for name in column if column[name]["best"] or column[name]["tied_with_best"]} == {"full", "twin"}
    assert column["shy"]["value"] == 0.3
    macro = senseval.table([full, shy], task=key, metric="macro-f1")
    assert cells(macro)["full"]["value"] == senseval.score(full, key).macro_f1 and "test of macro F1" in macro.render()


def test_figures_from_papers_are_marked_and_never_best():
    key, ours = write("key", key_lines()), write("ours", key_lines(0.7))
    papers = write("papers.csv", "Results so far\nALL;System;Source;nouns\n99,5;Oracle;Lee, 2030;-\n")
    rows = cli_json("table", ours, "--task", key, "--by", "pos", "--reported", papers)
    assert [(row["column"], row["value"], row["best"]) for row in rows if row["reported"]] == [("ALL", 0.995, False)]
    assert "Oracle†" in (
        text := cli(
            "table", ours, "--task", key, "--reported", write("p.csv", "system,key,source\nOracle,9,Lee")
        ).stdout
    )
    assert "copied from papers (Lee)" in text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("system,AL\nX,70", "no column 'AL'"),
        ("system,ALL\nX,0.7", "looks like a fraction"),
        ("system,ALL\nX,70\nY,good", "line 3: 'good' is not a percentage"),
        ("system,ALL\nX,70\nX,71", "line 3: each row needs"),
        ("X,70", "header row with `system`"),
    ],
)
def test_a_faulty_table_of_figures_is_refused(content, message):
    with pytest.raises(senseval.DataError, match=message):
        senseval.table(task=write("key", key_lines()), reported=write("papers.csv", content))


def test_a_file_for_no_task_fails_and_the_rest_keep_their_rows():
    keys = [write("w.key", key_lines()), write("x.key", key_lines(item="x"))]
    files = [write(item, key_lines(0.5, item=item)) for item in "wxy"]
    done = cli("table", *files, "--task", keys[0], "--task", keys[1], "--format", "markdown")
    assert done.exit_code == 1 and "y failed: it answers none of the tasks" in done.stderr
    assert sorted(line.split()[1] for line in done.stdout.splitlines()[2:4]) == ["w", "x"]


@pytest.mark.needs("latex")
def test_users_text_stays_text_in_every_format():
    key, answers = write("key", key_lines()), write("answers", key_lines(0.7))
    table = senseval.table([f"{answers}(label='{name}', kind='{name}')" for name in ODD], task=key)
    page = lxml.html.fromstring(table.render("html"))
    assert set(ODD[:5]) <= {cell.text for cell in page.iter("th")} and not list(page.iter("script"))
    assert "<script>" not in table.render("markdown") and "\x1b" not in table.render() + table.render("html")
    assert "\n'=1+1," in table.render("csv")
    compiled(table.render("latex"))


def test_by_may_be_repeated_and_pairs_work_within_slices():
    arguments = ["run", "demo", "-s", "mfs", "-s", "lesk", "--no-report", "--by", "item", "--by", "seen"]
    assert {row["slice"] for row in cli_json(*arguments)} == {"item", "seen"}
    pairs = cli_json(*arguments, "--pairs")
    whole = senseval.run("demo", ["mfs", "lesk"]).pairs().only_first[0]
    assert sum(row["only_first"] for row in pairs if row["slice"] == "item") == whole > 0


def test_a_label_names_an_answer_file_in_a_run_too():
    senseval.run("demo", "mfs", out="run", report=False)
    Path("run/demo/answers/mfs.txt").rename("my (final) answers.txt")
    result = senseval.run("demo", ["lesk", "my (final) answers.txt(label=Ours)"])
    assert set(result.leaderboard().system) == {"lesk", "Ours"}
