"""The shared tasks with their published systems, their campaigns' tables and their citations."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import senseval
from helpers import ROOT, archived, cli, cli_json, write
from helpers import SEMCOR as SEMCOR_FILE
from senseval.tasks import training
from senseval.tasks.catalogue import xl_wsd
from senseval.tasks.catalogue.lookup import find_task, pinned_files, task_names
from senseval.tasks.catalogue.references import references
from senseval.tasks.downloads.nltk_corpora import SEMCOR
from senseval.tasks.downloads.pinned import Pinned, catalogue_files, csi_file
from senseval.tasks.evaluation import Evaluation
from senseval.tasks.loading import load, load_for_testing

needs_data = pytest.mark.needs("nltk", "files")
CITABLE = [*task_names(), "csi", xl_wsd.task_of(Path("xl/evaluation_datasets/test-it"))]
CZECH, SENSEVAL_3 = "senseval2-czech-all-words", "senseval3-english-lexical"


def documented_tasks():
    page = (ROOT / "docs" / "tasks.md").read_text(encoding="utf-8").partition("\n## ")[0]
    rows = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in page.splitlines() if line[:3] == "| `"]
    return {name: cells for name, *cells in rows}


def test_the_docs_list_every_task_with_its_terms():
    rows = documented_tasks()
    assert sorted(rows) == sorted(task_names())
    credit = terms = ""
    for name, (_, _, systems, own_credit, own_terms) in rows.items():
        task, credit, terms = find_task(name), own_credit or credit, own_terms or terms
        assert (int(systems or 0), credit, terms) == (len(task.published), task.credit, task.terms)
        assert terms


@needs_data
@pytest.mark.parametrize("name", task_names())
def test_the_docs_give_each_tasks_size(name):
    task, (train, test, *_) = find_task(name), documented_tasks()[name]
    if not task.has_text:
        assert (train, test) == ("none", f"{senseval.check(name).records[0]['instances']:,}, key only")
        return
    loaded = load(task)
    if task.held_out:
        assert (train, test) == (f"{len(loaded.parts[0].labels):,}", "a fifth of those")
    else:
        size = f"{len(loaded.parts[0].labels):,}" if len(loaded.examples) else "none"
        assert train == ("SemCor" if loaded.training_name == "SemCor" else size)
        assert test == f"{len(Evaluation.of(loaded, 0).key.ids):,}"


def test_every_pinned_file_and_reference_is_used_and_every_entry_has_its_source():
    tasks = list(map(find_task, task_names()))
    used = {file.path for task in tasks for file in pinned_files(task)} | {csi_file().path}
    assert used == {file.path for file in catalogue_files().values()}
    assert all(system.year and system.reference in references() for task in tasks for system in task.published)
    assert set(re.findall(r"^@\w+{(.*),", senseval.cite(CITABLE), re.MULTILINE)) == set(references())


def test_cite_names_the_data_and_its_systems_once_each():
    text = cli("cite", "unified-all", "unified-senseval2").stdout
    assert text.count("{raganato2017unified,") == text.count("{blevins2020bem,") == text.count("% SemCor") == 1
    assert "@" not in senseval.cite(senseval.Task(name="mine", credit="ask me@example.org"))
    assert cli("cite", "unified-al").exit_code == 2


@pytest.mark.needs("latex")
def test_bibtex_reads_the_citations_without_a_warning():
    write("all.bib", senseval.cite(CITABLE))
    write("paper.aux", "\\citation{*}\n\\bibstyle{plain}\n\\bibdata{all}\n")
    done = subprocess.run([shutil.which("bibtex"), "paper"], capture_output=True, text=True)
    assert (done.returncode, "Warning" in done.stdout) == (0, False)
    assert Path("paper.bbl").read_text(encoding="utf-8").count("bibitem") == len(references())


@needs_data
def test_a_figure_from_a_paper_has_its_source_and_no_interval():
    rows = cli_json("run", SENSEVAL_3, "-s", "mfs", "-s", "linear", "--published", "--out", "run", "--no-report")
    assert [row["system"] for row in rows if not row["reported"]] == ["linear", "mfs"]
    winner = rows[1]
    assert (winner["f1"], winner["year"], winner["reference"]) == (pytest.approx(0.729), 2004, "Mihalcea et al., 2004")
    assert "f1_low" not in winner and winner["system"] not in rows[0]["p_values"]
    for again in (cli_json("report", "run"), cli_json("compare", SENSEVAL_3, "run")):
        assert again[1] == winner
    coarse = cli_json("compare", SENSEVAL_3, "run", "--published", "-g", "coarse")
    assert not any(row["reported"] for row in coarse)


@needs_data
def test_official_figures_are_not_shown_beside_another_key():
    task = find_task("senseval2-swedish-lexical")
    rows = senseval.run(task, "first-sense", key=task.key.fetch(), published=True).leaderboard()
    assert rows.official_f1.isna().all()


@needs_data
def test_a_task_with_no_text_compares_answers_and_says_why_nothing_runs():
    answers = archived(CZECH, "jhu_czech-JHU.gz").file.fetch()
    rows = cli_json("compare", CZECH, answers, "--published", "--out", "run")
    assert [row["correct"] for row in rows] == [row["correct"] for row in cli_json("report", "run")] == [50073] * 2
    assert cli_json("run", CZECH, "--published", "--no-report")[0]["correct"] == 50073
    for task in (CZECH, "senseval2-italian-lexical"):
        refused = cli("run", task)
        assert refused.exit_code == 2 and "--train FILE" in refused.stderr and "--dictionary FILE" in refused.stderr


def test_a_task_with_no_text_runs_once_it_is_given_some():
    write("key", "w w.1 a\nw w.2 b\n")
    write("theirs", "w w.1 a\nw w.2 a\n")
    task = write("t.toml", 'key = "key"\npublished = [{ name = "Theirs", file = "theirs", reference = "Us, 2020" }]')
    train = write("train.csv", "item,sense,context\nw,a,[[w]] x\nw,b,[[w]] y\n")
    test = write("test.csv", "id,item,context\nw.1,w,[[w]] x x\nw.2,w,[[w]] y y\n")
    board = senseval.run(task, "naive-bayes", train=train, test=test, published=True).leaderboard()
    assert board.set_index("system").f1.to_dict() == {"naive-bayes": 1, "Theirs": 0.5}


@needs_data
def test_our_korean_answers_fit_the_official_key():
    task = find_task("senseval2-korean-lexical")
    (row,) = cli_json("run", task.name, "-s", "naive-bayes", "--no-report")
    again = senseval.score(row["answers"], task.key.fetch(), rule="senseval2")
    assert (row["correct"], row["attempted"], row["total"]) == (again.correct, 572, 539)
    assert row["recall"] > 0.7


@needs_data
def test_the_parts_of_unified_all_take_answers_and_runs_for_the_whole():
    whole = senseval.run("unified-all", "first-sense", published=True, out="run", report=False)
    by_source = whole.slices("source").set_index(["source", "system"]).correct
    bem = archived("unified-all", "bem-predictions.key.txt").file.fetch()
    for part in ("senseval2", "semeval2007"):
        board = senseval.compare(f"unified-{part}", [bem, "run"], published=True).leaderboard().set_index("system")
        assert board.correct.drop(bem.name).to_dict() == by_source[part].to_dict()
        assert board.correct[bem.name] == by_source[part]["BEM"]
        assert board.official_f1.isna().all()


@needs_data
def test_the_table_of_lexen_says_whom_it_flatters():
    assert "GPT-5.5 and SANDWiCH helped" in cli("compare", "lexen", "--published", "--by", "pos").stdout


def test_a_ranked_list_is_refused_unless_it_is_named_as_one():
    key = write("key", "d.1 bank%1:14:00::\nd.2 bank%1:17:01::\n")
    write("ranked", "d.1\tbank%1:14:00:: 0.9\tbank%1:17:01:: 0.1\nd.2\tbank%1:14:00:: 1e-3\tbank%1:17:01:: 0\n")
    with pytest.raises(senseval.DataError, match=r"ranked, line 1.*ranked=true"):
        senseval.score("ranked", key)
    assert senseval.score("ranked(ranked=true)", key).totals == (1, 2, 2)
    assert senseval.compare(key, "ranked(ranked=true, label=IMS)").score("IMS").totals == (1, 2, 2)


@needs_data
@pytest.mark.parametrize("name", ["senseval2-korean-lexical", "semeval2007-english-all-words", SENSEVAL_3])
def test_a_run_fetches_only_its_own_files(name, monkeypatch):
    task, fetch, fetched = find_task(name), Pinned.fetch, set()
    monkeypatch.setattr(Pinned, "fetch", lambda file: fetched.add(file) or fetch(file))
    senseval.run(task, "mfs")
    assert fetched == {file for file in vars(task).values() if isinstance(file, Pinned)}


@pytest.mark.needs("files")
@pytest.mark.parametrize("campaign", ["senseval2", "semeval2007", "modern"])
def test_a_campaigns_committed_tables(campaign):
    report = senseval.reproduce(campaign)
    made = {path.name: path.read_bytes() for path in report.report("out").glob("*.md")}
    committed = {path.name: path.read_bytes() for path in (ROOT / "results" / campaign).glob("*.md")}
    assert made == committed, "run results/regenerate"
    if campaign == "senseval2":
        differences = [row["difference"] for table in report.tables.values() for row in table.records]
        assert max(abs(difference) for difference in differences if difference is not None) < 1e-5


@needs_data
@pytest.mark.parametrize("name", [name for name in task_names() if find_task(name).train == SEMCOR])
def test_leaving_semcor_unread_changes_no_candidate_and_no_hash(name):
    whole, quick = (Evaluation.of(loader(find_task(name)), 0) for loader in (load, load_for_testing))
    assert quick.fingerprint == whole.fingerprint
    assert quick.splits[0].test.source.fingerprint == whole.splits[0].test.source.fingerprint
    assert quick.splits[0].test.choices().tolist() == whole.splits[0].test.choices().tolist()


@needs_data
def test_semcor_is_read_only_for_a_system_or_a_slice_that_needs_it(monkeypatch):
    task, read, parts = "unified-semeval2007", training.read_part, []
    expected = senseval.run(task, ["lesk", "mfs"]).slices("seen").query("system == 'lesk'").correct.tolist()
    monkeypatch.setattr(training, "read_part", lambda data, *rest: parts.append(data) or read(data, *rest))
    result = senseval.run(task, "lesk", out="run", report=False)
    senseval.compare(task, "run").slices("pos")
    assert SEMCOR not in parts
    for again in (result, senseval.open_run("run")):
        assert again.slices("seen").correct.tolist() == expected


@needs_data
def test_the_notes_that_every_run_of_a_task_has_are_in_its_report_and_in_check():
    note = "no training data for 19 items"
    assert "note:" not in cli("run", "unified-semeval2007", "-s", "mfs", "--out", "run").stderr
    assert note in Path("run/report.html").read_text(encoding="utf-8")
    assert note in cli("check", "unified-semeval2007").stdout
    assert (
        "no training data"
        in cli("run", "unified-semeval2007", "-s", "mfs", "--train", write("t.xml", SEMCOR_FILE)).stderr
    )
