"""A corpus, a key, answers and a dictionary give one result, however their tables are saved."""

import csv
import gzip
import json
from pathlib import Path

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import senseval
from helpers import score, write
from senseval import DataError


def delimited(encoding="utf-8", above="", **options):
    def save(table):
        return (above + table.to_csv(**{"index": False} | options)).encode(encoding)

    return save


def workbook(**options):
    def save(table):
        table.to_excel("scratch.xlsx", **{"index": False} | options)
        return Path("scratch.xlsx").read_bytes()

    return save


SAVED = {
    "csv": delimited(),
    "tsv": delimited(sep="\t"),
    "excel's utf-8 csv": delimited("utf-8-sig", sep=";", lineterminator="\r\n"),
    "excel's unicode text": delimited("utf-16", sep="\t", lineterminator="\r\n"),
    "excel's windows csv": delimited("cp1252", lineterminator="\r\n"),
    "old mac line ends": delimited(lineterminator="\r"),
    "all quoted": delimited(quoting=csv.QUOTE_ALL),
    "pandas's index": delimited(index=True),
    "title": delimited(above="Group 3, second try\n\n"),
    "other headers": lambda table: delimited()(
        table.rename(columns=lambda name: f" {name.title()} ").assign(note="ok")
    ),
    "gzip": lambda table: gzip.compress(delimited()(table)),
    "json": lambda table: json.dumps(table.to_dict("records"), indent=1).encode(),
    "json lines": lambda table: table.to_json(orient="records", lines=True).encode(),
    "workbook": workbook(),
    "workbook with margins": workbook(index=True, startrow=3, startcol=1),
}
SENSES = ["river bank", "01", "NA", "río", "a,b", 'the "firm"', "P", "1", "and/or", "null", "x;y"]


def saved(name, table, container):
    return write(name, SAVED[container](table))


def encoding_of(container):
    return "cp1252" if "windows" in container else None


@pytest.mark.parametrize("container", SAVED)
def test_a_whole_task(container):
    senses = SENSES[:6]
    rows = [
        ("look up.v", sense, f'Café, "no. {n}"; [[look]] cue{SENSES.index(sense)}')
        for n in range(3)
        for sense in senses
    ]
    corpus = pandas.DataFrame(rows, columns=["item", "sense", "context"]).assign(id=[f"{n:03d}" for n in range(18)])
    glosses = pandas.DataFrame({"item": "look up.v", "sense": senses, "gloss": [f"cue{n}, é" for n in range(6)]})
    files = {
        "train": saved("train", corpus[:12], container),
        "test": saved("test", corpus[12:].drop(columns="sense"), container),
        "key": saved("key", corpus[12:][["sense", "id"]], container),
        "dictionary": saved("dictionary", glosses, container),
    }
    answers = corpus[12:][["id", "item"]].assign(
        predicted=[*senses[:4], senses[0], ""], confidence=[0.9, 0.8, 0.7, 0.6, 0.95, 0]
    )
    systems = ["naive-bayes", "lesk", saved("answers", answers, container)]
    result = senseval.run(systems=systems, encoding=encoding_of(container), **files)
    assert [result.score(system).totals for system in systems] == [(6, 6, 6), (6, 6, 6), (4, 5, 6)]
    assert result.leaderboard().curve_area[2] == pytest.approx((1 / 2 + 2 / 3 + 3 / 4 + 4 / 5) / 6)


UNICODE_CONTAINERS = st.sampled_from([name for name in SAVED if not encoding_of(name)])
labels = st.sampled_from([[], [0], [1], [2], [3], [0, 1], [2, 1], [3, 0]])


@given(
    st.lists(st.tuples(labels.filter(bool), labels), max_size=10),
    st.permutations([sense for sense in SENSES if sense not in ("NA", "null", "01")]),
    st.tuples(UNICODE_CONTAINERS, UNICODE_CONTAINERS),
    st.randoms(use_true_random=False),
)
def test_renaming_reordering_and_the_container_never_change_a_score(pairs, names, containers, random):
    pairs = [([0], [0]), *pairs]
    paths = []
    for side, (name, container) in enumerate(zip(("key", "answers"), containers, strict=True)):
        rows = [(f"w{n % 3}", f"i{n}", "|".join(names[sense] for sense in pair[side])) for n, pair in enumerate(pairs)]
        table = pandas.DataFrame(random.sample(rows, len(rows)), columns=["item", "id", "sense"])
        columns = ["id", "sense", "item"][: random.choice([2, 3])]
        paths.append(saved(f"{name} table", table[random.sample(columns, len(columns))], container))
    key, answers = (
        "".join(f"w w.{n} {' '.join(map(str, pair[side]))}\n" for n, pair in enumerate(pairs)) for side in (0, 1)
    )
    assert senseval.score(paths[1], paths[0]).totals == score(answers, key).totals


def test_one_table_with_gold_and_predicted_senses_is_both_key_and_answers():
    table = "id,gold,predicted\nx1,a,a\nx2,b,a\n"
    assert score(table, table).totals == (1, 2, 2)
    table = "Nr\tExpert\tModel\nx1\ta\ta\nx2\tb\ta\n"
    assert score(table, table, columns={"id": "Nr", "gold": "Expert", "predicted": "Model"}).totals == (1, 2, 2)


@pytest.mark.parametrize("key", ["id\tBedeutung\nx1\ta\nx2\tb\n", "Nummer\tBedeutung\nx1\ta\nx2\tb\n", "x1,a\nx2,b\n"])
def test_a_table_whose_header_is_not_understood_is_never_read_as_lines(key):
    with pytest.raises(DataError, match="--column"):
        score("x1 a\nx2 b\n", key)


def test_ids_that_count_within_items_need_their_item():
    key = "item,id,sense\nbank,1,a\nbass,1,b\n"
    assert score("item,id,sense\nbass.n,1,b\nbank.n,1,b\n", key).totals == (1, 2, 2)
    with pytest.raises(DataError, match=r"line 2: several items .* add the item"):
        score("id,sense\n1,a\n", key)


def test_a_task_file_holds_the_settings():
    write("notes.csv", "Mot;Phrase;Sens\nété;un été;saison\nété;a été;verbe\n".encode("cp1252"))
    settings = (
        'train = "notes.csv"\nencoding = "cp1252"\ncolumns = { item = "Mot", context = "Phrase", sense = "Sens" }'
    )
    assert senseval.run(write("own.toml", settings), "mfs").instances().item.tolist() == ["été"] * 2
