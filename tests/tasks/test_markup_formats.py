import gzip
import re

import pytest

import senseval
from helpers import ALL_WORDS, LEXICAL_SAMPLE, SEMCOR, UNIFIED, lexical_sample, write
from senseval import DataError
from senseval.tasks.formats.recognition import read_corpus


def view(content):
    return [
        (one.id, one.item, one.senses, one.words, one.position)
        for one in senseval.read(write("file", content), language="xx")
    ]


def one(context):
    return senseval.read(write("file", lexical_sample(("i1", "a", context))))[0]


def test_a_lexical_sample():
    assert view(LEXICAL_SAMPLE)[2] == ("bass.3", "bass.n", ("fish",), ["Sea", "bass", "&", "chips", "."], 1)


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "one line": lambda text: text.replace("\n", " "),
    "indented": lambda text: text.replace("\n", "\n    "),
    "single quotes": lambda text: text.replace('"', "'"),
    "comments": lambda text: text.replace(">\n", "><!-- <head> -->\n"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: ('<?xml version="1.0" encoding="iso-8859-1"?>' + re.sub(r"<\?.*\?>", "", text)).encode(
        "latin-1"
    ),
    "capitals": lambda text: re.sub(r"</?\w+| \w+(?==)", lambda name: name[0].upper(), re.sub(r"<\?.*\?>", "", text)),
    "namespace": lambda text: text.replace("<corpus ", '<corpus xmlns="urn:own" '),
    "unclosed answers": lambda text: text.replace('"/>', '">'),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize(
    "sample", [LEXICAL_SAMPLE, SEMCOR, UNIFIED, ALL_WORDS], ids=["lexical", "semcor", "unified", "all-words"]
)
@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(sample, save):
    assert view(save(sample)) == view(sample)


def test_an_undeclared_encoding_is_named():
    with pytest.raises(DataError, match=r"line 6: byte 0xe9 .* --encoding cp1252"):
        view(LEXICAL_SAMPLE.encode("cp1252"))
    assert "café" in senseval.read("file", encoding="cp1252")[0].words


def test_the_english_tasks_oddities():
    context = "&bquo;Fine&equo; [hi]old[/hi] \x96 <head>Art</head>you like\x14 [/p] &agr;"
    declared = '<?xml version="1.0" encoding="iso-8859-1"?>' + lexical_sample(("i1", "a", context))
    assert view(declared.encode("latin-1"))[0][3:] == (
        ['"', "Fine", '"', "old", "--", "Art", "you", "like", "&agr;"],
        5,
    )


@pytest.mark.parametrize(
    ("label", "senses"), [("a or b", ("a", "b")), ("1/3", ("1", "3")), ("a b", ("a_b",)), (" ", ()), ("a>b", ("a>b",))]
)
def test_labels(label, senses):
    assert view(lexical_sample(("i1", label, "<head>x</head>")))[0][2] == senses


def test_semcor_hides_its_annotation_and_skips_names():
    words = ["Acme", "Works", "cut", "R&D", "tax", "rates", "."]
    assert view(SEMCOR) == [
        ("doc1.s001.t001", "cut.v", ("cut%2:30:00::", "cut%2:35:00::"), words, 2),
        ("doc1.s001.t003", "tax_rate.n", ("tax_rate%1:21:00::",), words, 4),
    ]


def test_semcors_sgml_edition():
    assert view(SEMCOR.replace('"', "").replace("&amp;", "&")) == view(SEMCOR)


@pytest.mark.parametrize(
    "sample", [LEXICAL_SAMPLE, SEMCOR, UNIFIED, ALL_WORDS], ids=["lexical", "semcor", "unified", "all-words"]
)
def test_a_file_cut_off_anywhere_is_an_error(sample):
    for length in range(1, len(sample.rstrip()), 3):
        with pytest.raises(DataError):
            read_corpus([write("file", sample[:length])])


def test_a_cut_off_gzip_file_is_an_error():
    with pytest.raises(DataError, match="cut off"):
        view(gzip.compress(LEXICAL_SAMPLE.encode())[:-20])


def test_a_missing_closing_tag_is_located():
    with pytest.raises(DataError, match=r"line 7: </context> comes while <head> \(line 6\)"):
        view(LEXICAL_SAMPLE.replace("</head>", "", 1))


def test_bare_text_between_tagged_words():
    instance = one('<wf pos="NNP">a</wf> FRASL <wf pos="NNP">b</wf> <head> <wf pos="JJ">hard</wf></head>')
    assert (instance.words, instance.tags, instance.position) == (
        ["a", "FRASL", "b", "hard"],
        ["NNP", "", "NNP", "JJ"],
        3,
    )


def test_satellites():
    assert one('<head sats="s1 s2">call</head> it <sat id="s1">off</sat>').satellites == [2]
    assert read_corpus(["file"]).warnings == ["file, line 6: a head names the satellite 's2', which is missing"]


def test_missing_structure():
    assert view(LEXICAL_SAMPLE.replace("bass.n", "bass"))[0][1] == "bass"
    assert senseval.read("file")[0].pos == "unknown"
    assert view(re.sub("</?corpus.*>", "", LEXICAL_SAMPLE)) == view(LEXICAL_SAMPLE)
    assert [row[1] for row in view(re.sub("</?lexelt.*>", "", LEXICAL_SAMPLE))] == ["bass"] * 3
    assert len(view(LEXICAL_SAMPLE + lexical_sample(("other", "a", "<head>x</head>")))) == 4


def test_instances_with_no_ids_get_those_that_they_would_get_in_a_table():
    bare = re.sub(r' (id|instance)="[^"]*"', "", LEXICAL_SAMPLE)
    assert view(bare)[0][0] == view("item,context\nbass.n,We caught a bass at the café.\n")[0][0]


def test_the_setting_overrules_a_false_declaration():
    declared = '<?xml version="1.0" encoding="iso-8859-1"?>' + lexical_sample(("i1", "a", "<head>거리</head>"))
    assert senseval.read(write("file", declared.encode("euc-kr")), encoding="euc-kr")[0].target == "거리"


def test_repairs_are_counted():
    faulty = SEMCOR.replace("&amp;", "&").replace('snum="1"', "snum=1").replace("Acme", "Ac\x14me")
    assert read_corpus([write("file", faulty)]).repairs == {
        "entities and bare ampersands": 1,
        "control characters": 1,
        "tags with unquoted attributes": 1,
    }
    assert not read_corpus([write("file", SEMCOR)]).repairs


def test_semcors_unassignable_tag_is_no_sense_key():
    assert view(SEMCOR.replace("1:21:00::", "U"))[1][2] == ("U",)


def test_a_folder_may_hold_a_dtd_and_a_file_managers_leavings():
    for name, content in {"bass.xml": LEXICAL_SAMPLE, "sample.dtd": "<!ELEMENT a ANY>", "Desktop.ini": "[.x]"}.items():
        write(f"folder/{name}", content)
    assert len(senseval.read("folder")) == 3


@pytest.mark.parametrize("other_document", ["d000", "d001"])
def test_several_unified_files_each_find_their_key(other_document):
    for name, document in (("a", "d000"), ("b", other_document)):
        write(f"{name}.data.xml", UNIFIED.replace("d000", document))
        write(f"{name}.gold.key.txt", f"{document}.s000.t000 {name}\n")
    assert [one.senses for one in senseval.read(["a.data.xml", "b.data.xml"])] == [("a",), (), ("b",), ()]


def test_no_head_and_repeated_ids():
    with pytest.raises(DataError, match="line 3: instance 'i1' has no <head>"):
        one("nothing marked")
    with pytest.raises(DataError, match=r"line 9: the id 'bass\.1' is also used on line 3"):
        view(LEXICAL_SAMPLE.replace("bass.2", "bass.1"))


def test_doctypes_and_entities():
    secret = write("secret.txt", "hidden")
    doctype = f'<!DOCTYPE corpus SYSTEM "absent.dtd" [<!ENTITY own "ours"><!ENTITY outer SYSTEM "{secret}">]>'
    assert view(doctype + lexical_sample(("i1", "a", "&own; &outer; <head>x</head>")))[0][3] == ["ours", "&outer;", "x"]
    with pytest.raises(DataError, match="entity 'b' is nested"):
        view('<!DOCTYPE corpus [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + LEXICAL_SAMPLE)


def test_cdata_is_text():
    assert one("<![CDATA[a < b]]> <head>x</head>").words == ["a", "<", "b", "x"]


def test_the_unified_format_finds_its_key():
    write("own.gold.key.txt", "d000.s000.t001 away\n")
    examples = senseval.read(write("own.data.xml", UNIFIED))
    assert [(example.item, example.target, example.senses) for example in examples] == [
        ("bass.n", "bass", ()),
        ("swim_away.v", "swam away", ("away",)),
    ]


@pytest.mark.needs("nltk")
def test_all_words_heads_are_lemmatised_and_joined_with_their_satellites():
    assert [instance.item for instance in senseval.read(write("file", ALL_WORDS))] == ["look_up.v", "word.n"]
