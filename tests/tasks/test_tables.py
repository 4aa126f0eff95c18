import gzip
import json

import pandas
import pytest

import senseval
from helpers import write
from senseval import DataError

CLEAN = 'id,item,sense,context\ni1,bass.n,01,"A bass, caught at the café."\ni2,bass.n,2,The <head>bass</head> bass.\n'
ROWS = [
    {"id": "i1", "item": "bass.n", "sense": "01", "context": "A bass, caught at the café."},
    {"id": "i2", "item": "bass.n", "sense": 2, "context": "The [[bass]] bass."},
]
SEMICOLONS = "id;item;sense;context\ni1;bass.n;01;A bass, caught at the café.\ni2;bass.n;2;The **bass** bass.\n"
SAVED = {
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "headers": CLEAN.replace("id,item,sense,context", "ID, Item ,Sense ID,Sentence"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "title": "My data, second try,,\n\n" + CLEAN,
    "sep line": "sep=;\n" + SEMICOLONS,
    "extra columns": "".join(f";{line};note\n" for line in SEMICOLONS.splitlines()),
    "line break in a cell": CLEAN.replace("caught at", "caught\nat"),
    "json lines": "\n".join(map(json.dumps, ROWS)),
    "gzip": gzip.compress(CLEAN.encode()),
    "offsets": "id;item;sense;context;start;end\n"
    "i1;bass.n;01;A bass, caught at the café.;2;6\ni2;bass.n;2;The bass bass.;4;8\n",
    "concordance": "id;lemma;pos;sense;left;target;right\n"
    "i1;bass;NOUN;01;A;bass;, caught at the café.\ni2;bass;n;2;The;bass;bass.\n",
}


def view(source):
    source = source if isinstance(source, pandas.DataFrame) else write("file", source)
    return [(one.id, one.item, one.senses, one.words, one.position) for one in senseval.read(source)]


def test_the_clean_file():
    assert view(CLEAN) == [
        ("i1", "bass.n", ("01",), ["A", "bass", ",", "caught", "at", "the", "café", "."], 1),
        ("i2", "bass.n", ("2",), ["The", "bass", "bass", "."], 1),
    ]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_case_18_tables_as_spreadsheets_save_them(content):
    assert view(content) == view(CLEAN)


def test_bold_marks_a_target_only_if_it_can_be_one():
    rows = view("item,context\ngo,She **went** home\ngo,**Please** go home\n")
    assert [row[3][row[4]] for row in rows] == ["went", "go"]


def test_a_frame():
    assert view(pandas.DataFrame(ROWS)) == view(CLEAN)
    assert [row[2] for row in view(pandas.DataFrame(ROWS).assign(sense=[1, None]))] == [("1",), ()]


def test_quotes_in_a_script_written_tsv_are_text():
    rows = view('item\tcontext\tsense\nbass\t"Look, a bass\ta\nbass\tA bass," he said\tb\n')
    assert [(row[2], row[3][0]) for row in rows] == [(("a",), '"'), (("b",), "A")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("<head>bass</head>", "bass"), "line 3: the target 'bass' occurs 2 times"),
        (CLEAN.replace("A bass", "Two fish"), "line 2: the target 'bass' occurs 0 times"),
        (CLEAN.replace('"', ""), "line 2: the row has 5 cells"),
        (CLEAN.replace('."', "."), "line 2: a quoted cell is not closed"),
        (CLEAN.replace("i2", "i1"), "line 3: the id 'i1' is also used on line 2"),
        (CLEAN.replace("context", "words"), "no header row"),
        (CLEAN.replace("id,", "label,"), "'label' and 'sense' both give the sense"),
        (CLEAN.encode("cp1252"), "line 2: byte 0xe9"),
        (SAVED["offsets"].replace("2;6", "3;7"), "line 2: start and end give 'ass,'"),
        (SAVED["json lines"][:-5], "line 2: this is not one whole JSON object"),
        (b"PK\x03\x04rest", "Excel workbook"),
    ],
)
def test_case_18_faults_are_named(content, message):
    with pytest.raises(DataError, match=message):
        view(content)
