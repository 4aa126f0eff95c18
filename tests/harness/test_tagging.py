"""Tagging users' tables and plain text with a trained model."""

import codecs
import gzip
import io
import subprocess
import sys
import textwrap
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path

import numpy
import pandas
import psutil
import pytest
from click.testing import CliRunner
from hypothesis import given, strategies

import senseval
from helpers import DEMO, LEXICAL_SAMPLE, cli, write
from senseval.cli import senseval as commands
from senseval.models import text_blocks
from senseval.models.contexts import tokenised

NOTES = pandas.DataFrame(
    [
        ("AS", "Aortic Stenosis", "The echo showed severe [[AS]] of the valve."),
        ("AS", "Aortic Stenosis", "A murmur and a narrow valve suggest [[AS]] here."),
        ("AS", "ankylosing spondylitis (100%)", "Back pain and a stiff spine suggest [[AS]] here."),
        ("AS", "ankylosing spondylitis (100%)", "His spine is fused by [[AS]] and stiff."),
        ("heart attack", "infarct", "She had a [[heart attack]] in May."),
        ("heart", "organ", "The [[heart]] was enlarged."),
    ],
    columns=["item", "sense", "context"],
)
NEW = 'Ward;item;context\r\n007;AS;"A narrow valve; severe [[AS]]."\r\n=1+1;RA;Mild [[RA]] today.\r\n'


@pytest.fixture(scope="module")
def model():
    return senseval.train(NOTES, "naive-bayes")


class TestTables:
    def test_a_frame_keeps_its_rows_types_and_index_and_gains_two_columns(self, model):
        rows = {
            "age": [71, 30, 71],
            "item": ["AS", "RA", "AS"],
            "context": ["[[AS]] stiff spine", "[[RA]]", "[[AS]] valve"],
        }
        given = pandas.DataFrame(rows, index=[9, 2, 9])
        tagged = model.tag(given)
        pandas.testing.assert_frame_equal(tagged[list(given)], given)
        assert tagged.predicted.fillna("").tolist() == ["ankylosing spondylitis (100%)", "", "Aortic Stenosis"]
        assert tagged.confidence.isna().tolist() == [False, True, False]

    def test_a_csv_comes_back_as_it_was_typed(self, model):
        senseval.tag(model, write("new.csv", codecs.BOM_UTF8 + NEW.encode()), "out.csv")
        header, first, second = Path("out.csv").read_text(encoding="utf-8").splitlines()
        assert header == "\ufeffWard;item;context;predicted;confidence"
        assert first.startswith('007;AS;"A narrow valve; severe [[AS]].";Aortic Stenosis;0.')
        assert second == "=1+1;RA;Mild [[RA]] today.;;"

    @pytest.mark.parametrize("suffix", ["xlsx", "json", "jsonl", "tsv"])
    def test_each_kind_of_table_can_be_written(self, model, suffix):
        senseval.tag(model, write("new.csv", NEW), out := f"out.{suffix}")
        read = {"xlsx": partial(pandas.read_excel, engine="calamine"), "tsv": pandas.read_table}.get(
            suffix, pandas.read_json
        )
        written = read(out, dtype={"Ward": str}, **({"lines": True} if suffix == "jsonl" else {}))
        assert list(written) == ["Ward", "item", "context", "predicted", "confidence"]
        assert written.Ward.tolist() == ["007", "=1+1"]
        assert written.predicted.fillna("").tolist() == ["Aortic Stenosis", ""]

    @pytest.mark.parametrize(
        ("table", "out", "words"),
        [
            ("item,context,confidence\nAS,Mild AS.,sure", "out.csv", "'confidence' would be overwritten"),
            ("text,gloss\nMild AS.,mine", "out.csv", "'gloss' would be overwritten"),
            ("item,context,note,note\nAS,Mild AS.,a,b", "out.jsonl", "several columns have the header 'note'"),
            (f"item,context,note\nAS,Mild AS.,{'x' * 40_000}", "out.xlsx", "row 2, column 3"),
        ],
        ids=["confidence", "gloss", "same header", "long cell"],
    )
    def test_no_cell_is_overwritten_dropped_or_cut(self, model, table, out, words):
        with pytest.raises(senseval.SensevalError, match=words):
            senseval.tag(model, write("new.csv", table), out)
        assert [path.name for path in Path().iterdir()] == ["new.csv"]

    def test_a_table_of_free_text_gets_a_row_for_each_target(self, model):
        given = pandas.DataFrame(
            {"patient": [7, 8, 9], "text": ["AS of the heart valve.", "<b>Nothing</b>.", "The <i>heart</i>."]}
        )
        given.to_csv("free.csv", index=False)
        for tagged in (model.tag(given), model.tag(Path("free.csv"))):
            assert tagged.patient.astype(int).tolist() == [7, 7, 8, 9]
            assert tagged.target.fillna("").tolist() == ["AS", "heart", "", "heart"]

    def test_a_table_with_no_rows_gives_none(self, model):
        assert list(model.tag(NOTES[:0])) == [*NOTES, "predicted", "confidence"]

    def test_an_answer_file_scores_against_the_table(self, model):
        NOTES.to_csv("notes.csv", index=False)
        senseval.tag(model, "notes.csv", "answers.txt")
        assert senseval.compare("notes.csv", "answers.txt").leaderboard().f1.tolist() == [1]

    def test_a_corpus_gives_a_row_for_each_instance(self):
        tagged = senseval.train("demo", "lesk").tag(Path(write("sample.xml", LEXICAL_SAMPLE)))
        assert tagged.id.tolist() == ["bass.1", "bass.2", "bass.3"]
        assert tagged.predicted.tolist() == ["fish", "music", "fish"]


class TestText:
    def test_the_longest_item_wins_and_an_abbreviation_is_not_a_word(self, model):
        tagged = model.tag("As we thought, severe AS of the valve led to a heart attack, as the heart shows.")
        assert tagged.target.tolist() == ["AS", "heart attack", "heart"]
        assert tagged.predicted.tolist() == ["Aortic Stenosis", "infarct", "organ"]

    @pytest.mark.needs("nltk")
    def test_inflected_items_are_found(self):
        tagged = senseval.train(NOTES, "mfs", language="en").tag(["Two heart attacks.", None, "Their Hearts stopped."])
        assert tagged[["line", "start", "target", "item"]].to_numpy().tolist() == [
            [1, 4, "heart attacks", "heart_attack"],
            [3, 6, "Hearts", "heart"],
        ]

    @pytest.mark.needs("nltk")
    def test_a_verbs_inflection_is_not_the_noun(self):
        model = senseval.train(DEMO / "train.csv", "mfs", language="en")
        assert model.tag("She planted the plants.").target.tolist() == ["plants"]

    @given(
        strategies.lists(
            strategies.sampled_from(["heart", "(heart)", "é😀", "don't", "AS,", ".", "\r\n", "\n\n", "\r", "\t"])
        ),
        strategies.integers(20, 60),
    )
    def test_offsets_point_into_the_original_whatever_the_blocks(self, model, pieces, block_size):
        text = " ".join(["So", *pieces])
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(text_blocks, "BLOCK_CHARACTERS", block_size)
            tagged = model.tag(Path(write("text.txt", text)))
        assert len(tagged) == text.count("heart") + text.count("AS")
        for row in tagged.itertuples():
            assert text[row.start : row.end] == row.target
            assert row.line == len(text[: row.end].splitlines())

    @pytest.mark.parametrize(
        ("name", "saved"),
        [
            ("a.txt", lambda text: text.encode("utf-8-sig")),
            ("a.txt", lambda text: text.encode("utf-16")),
            ("a.txt.gz", lambda text: gzip.compress(text.encode())),
        ],
    )
    def test_a_file_as_people_save_it_gives_the_same(self, model, name, saved):
        text = "Café visit.\r\nA stiff spine: AS.\r\n"
        pandas.testing.assert_frame_equal(model.tag(Path(write(name, saved(text)))), model.tag(text))

    def test_a_wrong_encoding_names_the_line_and_leaves_no_file(self, model):
        with pytest.raises(senseval.DataError, match=r"a\.txt, line 2: .*--encoding"):
            senseval.tag(model, write("a.txt", "The heart.\nCafé".encode("cp1252")), "out.csv")
        assert not Path("out.csv").exists()

    def test_a_string_is_text_for_a_model_and_a_files_name_for_the_command(self, model):
        write("heart.txt", "Severe AS.")
        assert model.tag("heart.txt").target.tolist() == ["heart"]
        assert senseval.tag(model, "heart.txt").target.tolist() == ["AS"]
        with pytest.raises(senseval.DataError, match=r"notes\.csv"):
            senseval.tag(model, "notes.csv")

    def test_a_folder_of_texts_says_where_each_row_is_from(self, model):
        Path("notes/b").mkdir(parents=True)
        write("notes/a.txt", "Nothing.\nSevere AS.")
        write("notes/b/c.txt", "The heart.".encode("utf-16"))
        rows = model.tag(Path("notes"))[["file", "line", "start", "target"]].to_numpy().tolist()
        assert rows == [["a.txt", 2, 16, "AS"], ["b/c.txt", 1, 4, "heart"]]

    def test_a_notebook_can_be_written_to(self, model):
        with redirect_stdout(io.StringIO()) as printed:
            senseval.tag(model, "Severe AS.", "-")
        assert printed.getvalue().splitlines()[1].startswith("1,7,9,AS,")

    @pytest.mark.needs("nltk")
    def test_hyphens_part_words_and_an_items_own_form_wins(self):
        rows = [
            ("CI", "a", "[[CI]] x"),
            ("CI", "a", "[[CIs]] y"),
            ("CIS", "b", "[[CIS]] z"),
            ("X-ray", "c", "[[X-ray]]"),
        ]
        model = senseval.train(pandas.DataFrame(rows, columns=["item", "sense", "context"]), "mfs", language="en")
        text = "CIS, CIs, a CI-based and non-CI test, anti-CIS, an X-ray, at http://x.org/CI or CI@x.org."
        assert model.tag(text).predicted.tolist() == list("baaabc")

    def test_wrapped_prose_has_its_paragraph_as_context_and_other_lines_their_own(self, model):
        prose = "He has had back pain and a stiff spine for many years now, and so we all think that it may be AS."
        assert model.tag(textwrap.fill(prose, 50)).confidence.tolist() == model.tag(prose).confidence.tolist()
        lines = ["Back pain and a stiff spine were found on his last visit.", "The valve shows AS."]
        assert model.tag("\n".join(lines)).confidence.tolist() == model.tag(lines).confidence.tolist()

    def test_a_context_has_a_greatest_length(self):
        text, _, _ = tokenised("a b c . " * 500 + "word " * 2000, None, bool, running_text=False)
        assert 200 <= max(numpy.diff(text.passage_starts)) <= 400

    def test_standard_input(self, model):
        model.save("notes.model")
        result = CliRunner().invoke(commands, ["tag", "notes.model"], input="No target.\nA narrow valve: AS.\n")
        (row,) = pandas.read_csv(io.StringIO(result.stdout)).itertuples()
        assert (row.line, row.start, row.end, row.predicted) == (2, 27, 29, "Aortic Stenosis")
        assert "no ids" in cli("tag", "notes.model", write("a.txt", "AS"), "--format", "answers").stderr

    @pytest.mark.needs("nltk")
    def test_a_model_of_semcor_tags_all_words_with_glosses(self):
        senseval.train("semcor", "mfs", out="semcor.model")
        tagged = senseval.load_model("semcor.model").tag("The geese flew over the ice cream.").set_index("target")
        assert tagged.item.to_dict().items() >= {"geese": "goose.n", "ice cream": "ice_cream.n"}.items()
        assert tagged.predicted["geese"] == "goose%1:05:00::"
        assert "web-footed" in tagged.gloss["geese"]
        text = "Bill gave up only when Apple laid them off. Other long-haired dogs saw us at www.bank.com too."
        found = senseval.load_model("semcor.model").tag(text).set_index("target").item
        assert found[["gave up", "laid", "Other"]].tolist() == ["give_up.v", "lay_off.v", "other.a"]
        assert {"only", "too"} <= set(found.index) and not {"Bill", "Apple", "us", "bank"} & set(found.index)


@pytest.mark.slow
def test_nothing_stays_when_the_command_is_killed(model):
    model.save("notes.model")
    command = [sys.executable, "-m", "senseval", "tag", "notes.model", "-o", "out/rows.csv", "--jobs", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as running:
        process = psutil.Process(running.pid)
        while not (workers := process.children(recursive=True)):
            running.stdin.write((b"Nothing of note was found today. " * 200 + b"Severe AS.\n") * 100)
        running.kill()
        with suppress(BrokenPipeError):
            running.stdin.close()
    _, alive = psutil.wait_procs(workers, timeout=30)
    assert [one for one in alive if one.status() != psutil.STATUS_ZOMBIE] == [] and list(Path("out").iterdir()) == []
