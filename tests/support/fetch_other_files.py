"""Fetches the keys and answers of the Senseval-2 tasks that the catalogue lacks, which one test scores."""

import csv
from pathlib import Path

from senseval.tasks.downloads.pinned import Pinned


def other_files():
    """By task, role and file name."""
    with (Path(__file__).parents[1] / "expected" / "senseval2-other-files.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    return {
        (row["task"], row["role"], Path(row["path"]).name): Pinned(row["path"], row["sha256"], int(row["bytes"]))
        for row in rows
    }


if __name__ == "__main__":
    for file in other_files().values():
        file.fetch()
