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
    "json array": json.dumps(ROWS, indent=2),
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
def test_tables_as_spreadsheets_save_them(content):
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
        (SAVED["offsets"].replace("2;6", "3;7"), "line 2: the row points to 'ass,'"),
        (SAVED["json lines"][:-5], "line 2: this is not one whole JSON object"),
        (b"PK\x03\x04rest", "a workbook that cannot be read"),
        ('item,sense,context\nw,a,"w one\nw,b,w two\nw,c,w three"\n', "line 2: a quote opens here"),
        ("item,start,end,context\nbank,11,15,ééééé bank near\n", "not bytes"),
    ],
)
def test_faults_are_named(content, message):
    with pytest.raises(DataError, match=message):
        view(content)


def test_made_ids_follow_the_content_and_not_the_row_or_the_sense():
    table = pandas.DataFrame({"item": "w", "sense": list("abab"), "context": ["w one", "w two", "w three", "w one"]})
    ids = [row[0] for row in view(table)]
    assert len(set(ids)) == 4
    assert [row[0] for row in view(table.iloc[[2, 1, 0]].drop(columns="sense"))] == ids[2::-1]


def test_an_irregular_form_is_taken_at_its_offsets():
    assert view("item,start,end,context\ngo,4,8,She went home\n")[0][4] == 1


def test_a_named_column_wins_and_a_mistyped_one_is_refused():
    table = write("t.csv", "item,sense,Second opinion,context\nw,a,b,w\n")
    assert senseval.read(table, columns={"sense": "second opinion"})[0].sense == "b"
    with pytest.raises(senseval.UsageError, match=r"no file has the column 'Secnd'.*Second opinion"):
        senseval.read(table, columns={"sense": "Secnd"})
    with pytest.raises(senseval.UsageError, match="did you mean 'context'"):
        senseval.read(table, columns={"contex": "context"})


def test_a_utf8_file_is_not_garbled_by_the_encoding_setting():
    with pytest.raises(DataError, match="this is UTF-8, but the encoding is set to cp1252"):
        senseval.read(write("t.csv", CLEAN), encoding="cp1252")


def test_a_workbooks_sheet_is_chosen_only_if_there_is_no_doubt():
    with pandas.ExcelWriter("book.xlsx") as book:
        pandas.DataFrame({"about": ["notes"]}).to_excel(book, sheet_name="Notes")
        pandas.DataFrame(ROWS).to_excel(book, sheet_name="Train")
    assert senseval.read("book.xlsx").ids == ["i1", "i2"]
    with pandas.ExcelWriter("book.xlsx", mode="a") as book:
        pandas.DataFrame(ROWS).to_excel(book, sheet_name="Test")
    with pytest.raises(DataError, match="'Train' and 'Test' could each be meant"):
        senseval.read("book.xlsx")


def test_a_sense_that_excel_turned_into_a_date_is_refused():
    pandas.DataFrame(ROWS).assign(sense=pandas.Timestamp("2020-01-02")).to_excel("book.xlsx")
    with pytest.raises(DataError, match="line 2: the sense has become a date"):
        senseval.read("book.xlsx")
