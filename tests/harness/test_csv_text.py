"""What we write as CSV, Python's own reader reads back."""

import csv
import io

from hypothesis import example, given, strategies

from senseval.reports.csv_text import delimited

_cells = (
    strategies.text("a =,;\t\"'\r\né", max_size=5) | strategies.none() | strategies.integers() | strategies.floats()
)


def read_back(rows, delimiter=",", **options):
    text = "".join(delimited(rows, delimiter, **options))
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))


@given(strategies.lists(strategies.tuples(_cells, _cells), max_size=6), strategies.sampled_from(",;\t"))
@example([("heart\rattack", 1), (True, 1.0)], ",")
def test_every_cell_comes_back(rows, delimiter):
    expected = [["" if cell is None else str(cell) for cell in row] for row in rows]
    assert read_back(rows, delimiter, verbatim=[0, 1]) == expected


def test_text_that_a_spreadsheet_would_run_is_guarded_unless_it_is_the_users_own():
    assert read_back([("=1", "=1", -1, ["@a", "b"])], verbatim=[0]) == [["=1", "'=1", "-1", "'@a; b"]]
