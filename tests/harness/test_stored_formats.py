"""Run folders and task files that released versions wrote. The examples are never regenerated."""

import json
import shutil
from pathlib import Path

import pytest

import senseval
from helpers import CASES, cli_json

HERE = Path(__file__).parent


@pytest.mark.parametrize("folder", ["run-format-1", "task-format-1/run", "run-format-2"])
def test_a_stored_run_opens_whole(folder):
    shutil.copytree(HERE / folder, "old")
    stored, rebuilt = json.loads(Path("old/scores.json").read_text()), cli_json("report", "old")
    for name in ("system", "correct", "attempted", "total", "target_precision", "resources"):
        assert [row[name] for row in rebuilt] == [row[name] for row in stored]
    assert [row["curve_area"] for row in rebuilt] == pytest.approx([row["curve_area"] for row in stored])
    assert all(Path(row["answers"]).is_file() for row in rebuilt)
    assert '"contexts":[["' in Path("old/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", ["run-format-1", "run-format-2"])
def test_a_stored_run_compares_with_a_new_one(folder):
    new = senseval.run("demo", "lesk", out="new", report=False)
    board = senseval.compare("demo", [HERE / folder, "new"]).leaderboard().set_index("system")
    stored = {row["system"]: row["f1"] for row in json.loads((HERE / folder / "scores.json").read_text())}
    assert board.f1.to_dict() == stored | {"lesk": new.score("lesk").f1}


def test_a_task_file_of_format_1_gives_its_stored_scores():
    task = HERE / "task-format-1"
    stored = json.loads((task / "run" / "scores.json").read_text())
    result = senseval.run(task, ["naive-bayes", "first-sense"])
    assert result.leaderboard().f1.tolist() == [row["f1"] for row in stored]
    assert (result.boards[0].ceiling, result.boards[0].credit) == (0.9, "Written for the tests")
    assert senseval.run(task, "first-sense", granularity="coarse").leaderboard().f1[0] == 1


def test_row_numbers_of_format_1_meet_todays_ids_unless_the_rows_have_moved():
    run = HERE / "task-format-1" / "run"
    assert senseval.compare(run.parent, run).leaderboard().f1.tolist() == [1, 0.5]
    with pytest.raises(senseval.DataError, match="another key"):
        senseval.compare(CASES / "row-ids" / "rows-sorted.toml", run)
