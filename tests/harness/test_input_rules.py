"""The rules for input: what is understood is scored, and the rest is refused, alike by every command."""

import io
import json
import shutil
import zipfile

import openpyxl
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import senseval
from helpers import CASES, DEMO, LEXICAL_SAMPLE, UNIFIED, cli, cli_json, lexical_sample, score, write
from senseval import DataError, SensevalError

needs_data = pytest.mark.needs("nltk", "files")


def enter(folder):
    shutil.copytree(CASES / folder, ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("folder", "arguments", "totals"),
    [
        ("answer-column", "out.csv key.txt", (2, 4, 4)),
        ("answer-column", "label.csv key.txt", (2, 4, 4)),
        ("answer-column", "label.csv label.csv", (2, 4, 4)),
        ("answer-column", "label.csv label.csv --column sense=label", (2, 4, 4)),
        ("answer-column", "hidden-sheet.xlsx hidden-sheet-key.csv --column predicted=my_answer", (21, 24, 24)),
        ("missing-values", "n_NA.csv key.csv", (15, 18, 24)),
        ("missing-values", "n_json.json key.csv", (15, 18, 24)),
        ("missing-values", "ia.csv ik.txt", (17, 17, 18)),
        ("letter-case", "typed.csv a.csv", (3, 4, 4)),
        ("list-cells", "out.csv out.csv", (2, 2, 2)),
        ("list-cells", "out.jsonl(ranked=true) out.jsonl --column predicted=ranking", (2, 2, 2)),
    ],
)
def test_scores(folder, arguments, totals):
    enter(folder)
    (row,) = cli_json("score", *arguments.split())
    assert (row["correct"], row["attempted"], row["total"], row["invalid"]) == (*totals, 0)


@pytest.mark.parametrize(
    ("folder", "command", "message"),
    [
        ("answer-column", "score hidden-sheet.xlsx hidden-sheet-key.csv", "'my answer'"),
        ("answer-column", "table label.csv --task key.txt --column predicted=typo", "no file has the column 'typo'"),
        ("answer-column", "compare key.txt label.csv --column predicted=typo", "no file has the column 'typo'"),
        ("answer-column", "score label.csv label.csv --column predicted=label", "holds predictions, so it is no key"),
        ("missing-values", "score ans.csv k_NA.csv", "line 2: the row has no sense"),
        ("missing-values", "score na.xlsx nk.txt", "could be the sense '1.1' or '1.10'"),
        ("missing-values", "table ans.csv --task demo --reported rep_pct.xlsx", "looks like a fraction"),
        ("list-cells", "score out.jsonl out.jsonl --column predicted=ranking", "ranked=true"),
        ("shifted-ids", "score answers.txt key.txt", "does not have its instance's lemma"),
        ("other-keys", "score best.txt gold.txt", "not supported"),
        ("other-keys", "score answers.key gold.key", "SemEval-2015's format"),
        ("same-ids", "table news_ours.csv bio_ours.csv --task news.csv --task bio.csv", "(task=NAME)"),
        ("same-ids", "compare news.csv news_ours.csv --seed 1 --seed 2", "--seed takes one value"),
        ("same-ids", "run demo --test a --test b", "--test takes one value"),
    ],
)
def test_refusals(folder, command, message):
    enter(folder)
    result = cli(*command.split())
    assert result.exit_code and message in result.stderr


KEY = "a1 river\na2 money\na3 money\na4 river\n"
GOLD, OURS = ["river", "money", "money", "river"], ["river", "river", "money", "money"]


def table(**columns):
    return pandas.DataFrame({"id": ["a1", "a2", "a3", "a4"], **columns}).to_csv(index=False)


class TestTheAnswersColumn:
    @pytest.mark.parametrize("header", ["output", "bert", "gold", "target", "doc", "Unnamed: 2"])
    def test_a_neutral_header_does_not_serve_beside_other_senses(self, header):
        with pytest.raises(DataError, match=f"'label' and '{header}' both hold senses.*--column"):
            score(table(label=GOLD, **{header: OURS}), KEY)

    @pytest.mark.parametrize(
        "cells", [["RIVER", "River", "MONEY", "x"], ["['river']"] * 4, ["river/0.6 money/0.4"] * 4]
    )
    def test_a_rival_is_seen_however_it_writes_them(self, cells):
        with pytest.raises(DataError, match="both hold senses"):
            score(table(label=GOLD, mine=cells), KEY)

    def test_other_columns_leave_a_neutral_header_alone_and_a_note_names_it(self):
        result = score(table(label=OURS, comment=["by the river", "", "sure", "unsure"], fold=[1, 1, 2, 2]), KEY)
        assert result.correct == 2 and result.notes == ["the answers were read from the column 'label'"]

    @pytest.mark.parametrize("answers", [table(gold=GOLD), "id gold\n" + KEY, table(gold_sense=GOLD, mine=OURS)])
    def test_gold_is_never_answers(self, answers):
        with pytest.raises(DataError, match="never taken for answers"):
            score(answers, KEY)

    def test_a_column_that_is_named_for_the_sense_is_the_keys_if_the_key_has_it(self):
        columns = {"sense": "meaning"}
        assert score(table(meaning=OURS, check=GOLD), KEY, columns=columns).correct == 2
        with pytest.raises(DataError, match="both hold senses"):
            score(table(meaning=GOLD, mine=OURS), table(meaning=GOLD), columns=columns)

    def test_a_test_table_that_nobody_filled_in_is_no_answer_file(self):
        blank = pandas.read_csv(DEMO / "test.csv").assign(sense="")[["id", "sense"]].to_csv(index=False)
        assert cli("check", write("blank.csv", blank)).exit_code == 1
        assert cli("check", "demo", "blank.csv").exit_code == 1

    @given(
        st.sampled_from(["label", "sense", "answer", "gold", "truth"]),
        st.sampled_from(
            ["predicted", "y_pred", "answer", "senses", "gold label", "out", "item", "word", "score", "doc"]
        )
        | st.text("abc _", min_size=1, max_size=5),
        st.lists(st.sampled_from(["river", "money", ""]), min_size=4, max_size=4).filter(any),
        st.sampled_from([{}, {"note": list("abcd")}, {"other": GOLD[::-1]}, {"n": [1, 2, 3, 4]}]),
        st.randoms(use_true_random=False),
    )
    @settings(max_examples=150)
    @pytest.mark.slow
    def test_adding_or_renaming_a_column_gives_the_same_score_or_an_error(self, gold, ours, answers, extra, random):
        right = score(table(predicted=answers), KEY).totals
        columns = [(gold, GOLD), (ours, answers), *extra.items()]
        try:
            totals = score(table(**dict(random.sample(columns, len(columns)))), KEY).totals
        except DataError:
            assert ours != "predicted"
        else:
            assert totals == right or gold == ours


class TestValidSenses:
    @pytest.mark.parametrize(
        ("gold", "valid", "invalid"),
        [
            ("bank%1:14:00::", "bank%1:17:01::", "shore%1:17:00::"),
            ("bank%1:14:00::", "bank_account%1:21:00::", "bank.n.01"),
            ("look_up%2:32:00::", "look%2:39:00::", "look%2:39:00"),
            ("bank%1:14:00::", "U", "None"),
            ("river", "shore", "River"),
            ("river", "river-bank", "['river']"),
            ("river", "fluß", "river,"),
            ("2", "3", "2.0"),
            ("bn:00008364n", "bn:00008363n", "bank%1:14:00::"),
        ],
    )
    def test_with_only_a_key_a_sense_has_the_form_of_the_keys(self, gold, valid, invalid):
        key = "".join(f"i{n} {gold}\n" for n in range(3))
        result = score(f"i0 {gold}\ni1 {valid}\ni2 {invalid}\n", key)
        assert (result.correct, result.attempted, result.invalid) == (1, 3, 1)
        with pytest.raises(DataError, match=r"line 2: most of its answers are invalid \(2 of 3\)"):
            score(f"i0 {gold}\ni1 {invalid}\ni2 {invalid}\n", key)

    def test_on_a_task_a_sense_is_one_of_its_own_word_and_the_count_is_everywhere(self):
        test = pandas.read_csv(DEMO / "test.csv")
        write("a.csv", test[["id"]].assign(predicted=["factory", *test.sense[1:]]).to_csv(index=False))
        assert senseval.score("a.csv", "demo").invalid == 1
        assert senseval.check("demo", "a.csv").records[0]["invalid"] == 1
        assert senseval.table("a.csv", task="demo").records[0]["invalid"] == 1
        result = senseval.compare("demo", "a.csv", out="run")
        assert " invalid " in result.render() and senseval.open_run("run").score("a.csv").invalid == 1

    @needs_data
    def test_a_plug_in_that_answers_another_words_keys_has_them_counted(self):
        class Synonyms:
            def predict(self, instances):
                return ["entity%1:03:00::" if n % 5 else one.candidates[0] for n, one in enumerate(instances)]

        assert senseval.run("unified-semeval2007", Synonyms()).leaderboard().invalid[0] == 364


def workbook(name, rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(name)
    return name


class TestTablesAsProgramsWriteThem:
    @pytest.mark.parametrize("blank", ["NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "None", "null", "NULL", "[]"])
    def test_a_missing_value_is_an_abstention(self, blank):
        assert score(table(predicted=[blank, *GOLD[1:]]), KEY).totals == (3, 3, 4)

    def test_unless_the_key_or_the_dictionary_has_that_sense(self):
        assert score(table(predicted=["NA", *GOLD[1:]]), KEY.replace("a1 river", "a1 NA")).totals == (4, 4, 4)
        rows = pandas.DataFrame(
            {"item": "na", "sense": ["NA", "NA", "salt"], "context": ["[[na]] a", "[[na]] b", "[[na]] c"]}
        )
        files = {"train": write("t.csv", rows.to_csv()), "test": "t.csv", "systems": "mfs"}
        assert senseval.run(**files).score("mfs").totals == (1, 1, 1)
        dictionary = write("d.csv", "item,sense,gloss\nna,NA,not applicable\nna,salt,sodium\n")
        assert senseval.run(**files, dictionary=dictionary).score("mfs").totals == (2, 3, 3)

    @pytest.mark.parametrize(
        ("folder", "odd", "clean"),
        [("missing-values", "tr_NA.csv", "tr_blank.csv"), ("merged-cells", "m_doc.xlsx", "flat_doc.xlsx")],
    )
    def test_training_data_gives_the_score_of_its_clean_form(self, folder, odd, clean):
        enter(folder)
        scores = [senseval.run(train=name, systems="naive-bayes").score("naive-bayes").totals for name in (odd, clean)]
        assert scores[0] == scores[1]

    @pytest.mark.parametrize("cell", ["['a', 'b']", "['a' 'b']", "('a', 'b')", "{'a', 'b'}", '["a","b"]'])
    def test_a_printed_list_is_its_senses(self, cell):
        assert senseval.read(pandas.DataFrame({"sense": [cell], "context": "[[w]]"}))[0].senses == ("a", "b")

    @pytest.mark.parametrize("cell", ["(1)", "[fig.]", "(a)", "'tis", "[a]b"])
    def test_other_brackets_belong_to_the_sense(self, cell):
        assert senseval.read(pandas.DataFrame({"sense": [cell], "context": "[[w]]"}))[0].senses == (cell,)

    @pytest.mark.parametrize(
        ("cell", "sense"), [("1.0", "1"), ("1", "01"), ("007", "7"), ("TRUE", "true"), ("ÉTÉ", "été")]
    )
    def test_a_retyped_cell_is_its_words_sense(self, cell, sense):
        assert score(f"id,predicted\nx,{cell}\n", f"w x {sense}\nw y 9\n", rule="scorer2").correct == 1

    def test_a_number_that_could_be_two_senses_stops_unless_it_is_plainly_text(self):
        key = "w x 1.1\nw y 1.10\n"
        assert score("id,predicted\nx,1.1\ny,1.10\n", key, rule="scorer2").correct == 2
        as_text = workbook("a.xlsx", [["id", "predicted"], ["x", "1.1"], ["y", "1.1"]])
        assert senseval.score(as_text, "key", rule="scorer2").correct == 1
        with pytest.raises(DataError, match="could be the sense"):
            score("id,predicted\nx,1.1\ny,1.1\n", key, rule="scorer2")

    @pytest.mark.parametrize("has_key", [False, True])
    def test_a_test_table_takes_the_training_datas_spelling(self, has_key):
        test = pandas.read_csv(DEMO / "test.csv")
        test["sense"] = test.sense.str.title()
        files = {"test": write("test.csv", test.to_csv()), "key": "test.csv" if has_key else None}
        result = senseval.run(train=DEMO / "train.csv", systems="mfs", **files)
        assert result.score("mfs").totals == senseval.run("demo", "mfs").score("mfs").totals
        assert any("24 cells respelt" in note for note in result.notes)

    def test_two_spellings_in_one_file_are_a_problem_and_annotators_agree_across_them(self):
        enter("letter-case")
        assert "'Cord' and 'cord'" in senseval.check("b.csv").records[0]["problems"][0]
        assert any("'Cord' and 'cord'" in note for note in senseval.score("a.csv", "b.csv").notes)
        assert senseval.agreement(["a.csv", "b.csv"]).records[0]["observed"] == 1

    def test_a_merged_cell_fills_its_range_but_a_merged_title_is_no_header(self):
        rows = [["My corpus"], ["item", "sense", "context"], ["w", "a", "[[w]] 1"], [None, None, "[[w]] 2"]]
        examples = senseval.read(workbook("m.xlsx", rows, ["A1:C1", "A3:A4", "B3:B4"]))
        assert [(one.item, one.sense) for one in examples] == [("w", "a")] * 2

    def test_a_merged_cell_in_an_open_document(self):
        def cell(text, extra=""):
            return f'<table:table-cell office:value-type="string" {extra}><text:p>{text}</text:p></table:table-cell>'

        rows = [
            cell("id") + cell("sense"),
            cell("x") + cell("a", 'table:number-rows-spanned="2"'),
            cell("y") + "<table:covered-table-cell/>",
        ]
        spaces = " ".join(
            f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
        )
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        sheet = f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>'
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            content = f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>"
            archive.writestr("content.xml", content)
        assert score("x a\ny a\n", data.getvalue()).totals == (2, 2, 2)


class TestCorpusTables:
    @pytest.mark.parametrize(
        "cells",
        [
            {"context": "We can open the <WSD>can</WSD> now"},
            {"context": "We can open the [TGT] can [TGT] now"},
            {"context": "We can open the [E]can[/E] now"},
            {"context": "We can open the <t>can<t> now"},
            {"context": 'We can open the <span class="x">can</span> now'},
            {"context": "We can open the can now", "start": "16-19"},
            {"context": "We can open the can now", "start": "(16, 19)"},
            {"context": "We can open the can now", "start": [16, 19]},
            {"context": "We can open the can now", "at": 4},
            {"context": ["We can", "open", "the", "can", "now"], "at": 3},
        ],
    )
    def test_ways_to_show_the_target(self, cells):
        columns = {"index": "at"} if "at" in cells else None
        (one,) = senseval.read(write("t.jsonl", json.dumps({"item": "can", **cells})), columns=columns)
        assert (one.text, one.position) == ("We can open the can now", 4)

    def test_emphasis_on_another_word_marks_no_target(self):
        assert senseval.read(write("t.csv", "item,context\ncan,A <i>red</i> can\n"))[0].target == "can"

    def test_a_quoted_cell_may_hold_a_line_break(self):
        enter("corpus-tables")
        assert len(senseval.read("notes.csv")) == 3


class TestWhichTask:
    def test_files_go_where_they_are_sent_or_to_the_only_task_with_their_ids(self):
        enter("same-ids")
        named = [f"{task}_ours.csv(label=Ours, task={task}.csv)" for task in ("news", "bio")]
        assert senseval.table(named, task=["news.csv", "bio.csv"]).frame().value.tolist() == [0.93, 0.88]
        cells = senseval.table(["news_ours.csv", "web_ours.csv"], task=["news.csv", "web.csv"]).records
        assert {(cell["system"], cell["task"]) for cell in cells} == {
            ("news_ours.csv", "news.csv"),
            ("web_ours.csv", "web.csv"),
        }

    @needs_data
    def test_a_file_for_each_part_fills_the_table_of_the_whole(self):
        whole = senseval.run("unified-all", "first-sense").boards[0].entries[0].answers
        parts = ["senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015"]
        files = [write(f"{n}.txt", whole.within(f"{part}.").text) + "(label=Ours)" for n, part in enumerate(parts)]
        expected = senseval.table(write("all.txt", whole.text) + "(label=Ours)", task="unified-all").records
        assert senseval.table(files, task="unified-all").records == expected
        incomplete = senseval.table(files[1:], task="unified-all")
        assert not incomplete.records and "no file with its label answers senseval2" in incomplete.failures[0].cause


class TestSeveralTrainingCorpora:
    def test_each_has_its_own_key_or_senses(self):
        write("a.data.xml", UNIFIED)
        write("a.gold.key.txt", "d000.s000.t000 fish\nd000.s000.t001 leave\n")
        write("b.xml", UNIFIED.replace(">The<", ">A<"))
        write("b.key", "d000.s000.t000 perch\nd000.s000.t001 leave\n")
        write("c.xml", LEXICAL_SAMPLE)
        write("test.xml", lexical_sample(("t1", "fish", "One <head>bass</head>")))
        seen = []

        class Spy:
            def fit(self, examples):
                seen.extend(example.sense for example in examples)

            def predict(self, instances):
                return ["fish"]

        result = senseval.run(systems=Spy(), train=["a.data.xml", "b.xml", "c.xml"], train_key="b.key", test="test.xml")
        assert sorted(seen) == ["fish", "fish", "fish", "leave", "leave", "music", "perch"]
        assert result.leaderboard().resources[0] == "a.data.xml, b.xml, c.xml"

    def test_one_without_senses_is_an_error(self):
        result = cli("run", "demo", "--train", write("bare.xml", UNIFIED), "--train", "demo", "-s", "mfs")
        assert result.exit_code == 1 and "bare.xml has no senses" in result.stderr

    @needs_data
    def test_semcor_and_a_named_corpus_which_never_lends_the_test_itself(self):
        def row(*corpora):
            options = [word for corpus in corpora for word in ("--train", corpus)]
            return cli_json("run", "unified-semeval2007", "-s", "mfs", "--no-report", *options)[0]

        both = row("semcor", "senseval2-english-lexical")
        assert both["resources"] == "SemCor, senseval2-english-lexical" and both["f1"] > 0.5
        assert row("semcor", "unified-semeval2007")["f1"] == row()["f1"]


def test_a_keys_signature_does_not_depend_on_the_order_of_its_lines():
    shuffled = "a4 river\n\na2 money\na1 river\na3 money\n"
    assert score(KEY, shuffled).signature == score(KEY, KEY).signature != score(KEY, KEY[:-6] + "money").signature


@pytest.mark.needs("nltk")
def test_a_key_that_only_wordnets_data_files_have_is_converted():
    assert senseval.convert(write("a", "i1 earth%1:17:02::\n"), "synsets") == "i1 09270894-n\n"
    with pytest.raises(DataError, match="not a sense key"):
        senseval.convert(write("a", "i1 earth%1:17:09::\n"), "synsets")


DAMAGE = {
    "none": lambda id, sense: (id, sense),
    "blank": lambda id, sense: (id, ""),
    "missing value": lambda id, sense: (id, "NA"),
    "another sense": lambda id, sense: (id, "fish"),
    "capitals": lambda id, sense: (id, sense.upper()),
    "a number": lambda id, sense: (id, "1"),
    "a score": lambda id, sense: (id, f"{sense} 0.9"),
    "a bad weight": lambda id, sense: (id, f"{sense}/-1"),
    "another id": lambda id, sense: (id + "x", sense),
    "one id": lambda id, sense: ("bass.33", sense),
}


@given(
    st.sampled_from(list(DAMAGE)),
    st.integers(0, 24),
    st.integers(0, 24),
    st.sampled_from(["lines", "id,predicted", "id,sense", "id,gold", "id,out"]),
    st.sampled_from([None, {"predicted": "out"}]),
)
@settings(max_examples=60)
@pytest.mark.slow
def test_every_command_accepts_and_refuses_alike_and_gives_one_score(damage, damaged, kept, header, columns):
    test = pandas.read_csv(DEMO / "test.csv")[:kept]
    rows = [
        DAMAGE[damage if n < damaged else "none"](id, sense)
        for n, (id, sense) in enumerate(zip(test.id, test.sense, strict=True))
    ]
    if header == "lines":
        write("a.txt", "".join(f"{id.partition('.')[0]}.n {id} {sense}\n" for id, sense in rows))
    else:
        write("a.txt", "".join(f"{line}\n" for line in [header, *map(",".join, rows)]))

    def outcome(command):
        try:
            return [
                (round(row[name], 9), row["invalid"]) for row in command() for name in ("f1", "value") if name in row
            ]
        except SensevalError:
            return []

    options = {"columns": columns}
    outcomes = [
        outcome(lambda: [{"f1": (one := senseval.score("a.txt", "demo", **options)).f1, "invalid": one.invalid}]),
        outcome(lambda: senseval.run("demo", "a.txt", **options).tables()[0].records),
        outcome(lambda: senseval.compare("demo", "a.txt", **options).tables()[0].records),
        outcome(lambda: senseval.table("a.txt", task="demo", **options).records),
    ]
    assert outcomes == outcomes[:1] * 4
    checked = outcome(
        lambda: [row | {"f1": 0} for row in senseval.check("demo", "a.txt", **options).records if row["accepted"]]
    )
    assert [invalid for _, invalid in checked] == [invalid for _, invalid in outcomes[0]]
