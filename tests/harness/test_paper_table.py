"""`senseval table`, and scores and tests within slices."""

import random
import re
import statistics
from itertools import product
from pathlib import Path

import lxml.html
import pytest

import senseval
from helpers import ODD, ROOT, archived, cli, cli_json, compiled, frame, write
from senseval.reports.latex_text import escaped, needs_unicode_engine
from senseval.reports.tables import Field, Table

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
    rows = unified.frame()
    assert rows.column.unique().tolist() == FIELD_LAYOUT
    assert rows.query("development").column.unique().tolist() == ["SE07"]
    figures = (100 * rows.pivot(index="system", columns="column", values="value")).round(1)[[*FIELD_LAYOUT[:5], "ALL"]]
    assert figures.loc["BEM"].tolist() == [74.5, 79.4, 77.4, 79.7, 81.7, 79.0]
    assert figures.loc["ESCHER"].tolist() == [76.0, 81.7, 77.8, 82.2, 83.2, 80.7]
    assert rows.kind.unique().tolist() == ["baseline", "knowledge-based", "supervised"]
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
    four = senseval.table(seeds, task=tasks, published=True)
    assert four.frame().column.unique().tolist() == ["ALL"]
    sliced = senseval.table(seeds, task=tasks, published=True, by="frequency", against="BEM")
    narrow = senseval.table(task="senseval3-english-lexical", published=True)
    for table in (unified, four, sliced, narrow):
        compiled(table.render("latex"))


@pytest.mark.needs("latex")
@pytest.mark.parametrize("seed", range(4))
def test_any_table_fits_the_page(seed):
    draw = random.Random(seed)

    def text(longest):
        return "".join(draw.choices("mMW%@ai_ /=é&0", k=draw.randint(1, longest))).strip() or "x"

    fields = [Field(str(n), draw.choice([None, str]) if n else None, text(30)) for n in range(draw.randint(1, 14))]
    rows = [{one.name: text(6 if one.show else 50) for one in fields} for _ in range(draw.randint(0, 150))]
    compiled(Table(text(80), rows, fields, [text(300)]).render("latex"))


@needs_data
def test_rows_that_are_not_as_in_their_papers_are_marked_and_cited(unified):
    text, latex = unified.render(), unified.render("latex")
    assert "SANDWiCH‡§¶ " in text and "SANDWiCH 89.0" in text and "SANDWiCH 99.9" in text
    assert "BEM§ " in text and "a rerun by others or a third party's copy" in text and latex.count("\\caption") == 1
    cited = re.findall(r"\\cite\{(\w+)\}", latex)
    assert len(cited) == 14 and set(cited) <= set(re.findall(r"@\w+\{(\w+),", senseval.cite("unified-all")))
    assert "\\label{tab:unified-all-f1}" in latex and "% Signature of unified-all: data:" in latex
    assert "EWISER 85.0" in senseval.table(task="hard-soften", published=True).render()
    assert "holds every gold sense" in senseval.table(task="multilingual-semeval2013-de", published=True).render()


def test_rows_and_columns_are_chosen_and_ordered():
    key, files = write("key", key_lines()), [write(name, key_lines(0.7, ord(name))) for name in "abc"]
    chosen = ["--rows", "c", "--rows", "a", "--show", "ALL", "--show", "verbs"]
    records = cli_json("table", *files, "--task", key, "--by", "pos", *chosen)
    assert [(one["system"], one["column"]) for one in records] == list(product("ca", ["ALL", "verbs"]))
    assert senseval.table(files, task=key, by="pos", show="verbs").render().split()[:2] == ["system", "verbs"]
    for option in ("rows", "show", "against"):
        with pytest.raises(senseval.UsageError, match=r"unknown (row|column) 'z'"):
            senseval.table(files, task=key, **{option: "z"})


def test_against_a_row_only_its_pairs_are_tested():
    key = write("key", key_lines())
    files = [write(name, key_lines(right, ord(name))) for name, right in zip("abcd", (0.9, 0.8, 0.7, 0.5), strict=True)]
    pairs = senseval.compare(key, files).pairs().query("first == 'a'").set_index("second").sort_values("p")
    table = senseval.table(files, task=key, against="a")
    column = cells(table)
    assert (column["a"]["difference"], column["a"]["p"]) == (None, None)
    assert [column[name]["difference"] for name in pairs.index] == pytest.approx((-pairs.f1_difference).tolist())
    assert [column[name]["p"] for name in pairs.index] == pytest.approx((pairs.p * [3, 2, 1]).cummax().tolist())
    assert f"({100 * column['d']['difference']:.1f}*)" in table.render()


def test_the_slices_by_frequency_are_those_of_the_training_data():
    train = frame([("a", "one"), ("a", "two"), ("b", "three")])
    test = frame([("a", "four"), ("a", "five"), ("b", "six"), ("c", "seven"), ("d", "eight")], prefix="t")
    test.loc[4, ["item", "context"]] = "v.n", "<head>v</head> eight"
    slices = senseval.run(train=train, test=test, systems="mfs").slices("frequency")
    assert slices[["frequency", "correct", "total"]].to_numpy().tolist() == [
        ["most frequent sense", 2, 2],
        ["less frequent", 0, 1],
        ["unseen sense", 0, 1],
        ["unseen word", 0, 1],
    ]


def test_a_figure_from_a_paper_does_not_stand_beside_a_sample():
    result, papers = senseval.run("demo", "mfs", limit=10), write("papers.csv", "system,ALL\nTheirs,80\n")
    assert "Theirs" in senseval.table(senseval.run("demo", "mfs"), reported=papers).render()
    assert "Theirs" not in senseval.table(result, reported=papers).render()


@pytest.mark.needs("latex")
def test_a_label_in_another_script_compiles_or_names_the_engine():
    key, answers = write("key", key_lines()), write("answers", key_lines(0.7))
    letters = [chr(code) for code in (*range(0xA1, 0x180), *range(0x391, 0x3CA))]
    usable = [letter for letter in letters if not needs_unicode_engine(escaped(letter))]
    assert {"λ", "Δ", "é", "ş"} <= set(usable)
    compiled(escaped(" ".join(usable)))
    for label in ("词义", "Ελληνικά"):
        done = cli("table", f"{answers}(label={label})", "--task", key, "--format", "latex")
        assert "XeLaTeX or LuaLaTeX" in done.stderr and "XeLaTeX or LuaLaTeX" in done.stdout


@needs_data
def test_each_file_goes_to_its_own_task_although_their_ids_overlap():
    tasks = ["unified-senseval2", "unified-senseval3", "unified-semeval2007"]
    result = senseval.run(tasks[:2], "first-sense", out="run", report=False)
    files = [f"{path}(label=Ours)" for path in result.leaderboard().answers]
    whole = archived("unified-all", "bem-predictions.key.txt").file.fetch()
    rows = senseval.table([*files, "run", f"{whole}(label=BEM)"], task=tasks).frame()
    by_system = {system: own.set_index("task").value.to_dict() for system, own in rows.groupby("system")}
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
