"""Tasks whose senses are BabelNet's ids, and whose training data is in another language."""

import re
from pathlib import Path

import pytest

import senseval
from helpers import answers_of, cli, cli_json, split_of, write
from senseval.tasks.catalogue.lookup import task_names

pytestmark = pytest.mark.needs("nltk", "files")

RIVER_BANK, MONEY_BANK, BENCH = "bn:00008363n", "bn:00008364n", "bn:00009850n"
INVENTORY = f"Banco#NOUN\t{BENCH}\t{MONEY_BANK}\nbank#NOUN\t{MONEY_BANK}\t{RIVER_BANK}\n"


def unified(language, *sentences):
    """From sentences whose target stands in brackets."""
    body = ""
    for number, sentence in enumerate(sentences):
        before, target, after = re.split(r"[][]", sentence)
        instance = f'<instance id="d{number}.t" lemma="{target}" pos="NOUN">{target}</instance>'
        left, right = ("".join(f"<wf>{word}</wf>" for word in words.split()) for words in (before, after))
        body += f'<text id="d{number}"><sentence id="d{number}.s">{left}{instance}{right}</sentence></text>'
    return f'<corpus lang="{language}">{body}</corpus>'


def xl_wsd(*names):
    for name in names:
        language, folder = name[-2:], f"xl/evaluation_datasets/{name}"
        word = "bank" if language == "en" else "banco"
        write(f"{folder}/{name}.data.xml", unified(language, f"loans from the [{word}]", f"not in the key [{word}]"))
        write(f"{folder}/{name}.gold.key.txt", f"d0.t {MONEY_BANK}\n")
        write(f"xl/inventories/inventory.{language}.txt", INVENTORY)


def test_first_sense_comes_out_as_an_independent_script_has_it():
    tasks = [name for name in task_names() if name.startswith("multilingual-")]
    board = senseval.run(tasks, "first-sense").leaderboard()
    assert board.total.tolist() == board.attempted.tolist() == [1076, 1260, 1449, 1490, 1043, 1007]
    # The script breaks ties between synsets in its own way.
    assert (100 * board.f1).tolist() == pytest.approx([78.9, 64.0, 73.3, 63.1, 56.3, 62.7], abs=0.3)


def test_a_folder_of_xl_wsd_is_a_set_of_tasks():
    xl_wsd("test-it", "dev-it", "test-en")
    rows = cli_json("run", "xl", "-s", "random", "--out", "run", "--no-report")
    assert [(row["task"], row["total"]) for row in rows] == [
        (f"xl-wsd-{n}", 1) for n in ("dev-it", "test-en", "test-it")
    ]
    assert len(Path(rows[0]["answers"]).read_text().splitlines()) == 1
    assert len(cli_json("table", "run", "--task", "xl")) == 3
    assert [row["problems"] for row in cli_json("check", "xl")] == [[]] * 3
    assert cli_json("compare", "xl/evaluation_datasets/test-it", "run")[0]["total"] == 1
    assert "name its folder" in cli("compare", "xl", "run").stderr
    assert "pasini2021xlwsd" in senseval.cite("xl")


def test_order_and_glosses_come_through_wordnet():
    xl_wsd("test-it")
    (instance,) = split_of("xl/evaluation_datasets/test-it").test
    assert instance.candidates == (MONEY_BANK, BENCH)
    assert "financial" in instance.definition(MONEY_BANK) and "bank" in instance.synonyms(MONEY_BANK)
    assert all(example in instance.gloss(MONEY_BANK) for example in instance.examples(MONEY_BANK))


def test_semcor_teaches_english_words_and_is_foreign_to_the_others():
    xl_wsd("test-it", "test-en")
    english, italian = (split_of(f"xl/evaluation_datasets/test-{language}").train for language in ("en", "it"))
    assert len(english) == len(italian.foreign) > 200_000 and not len(italian) and english.foreign is None
    assert senseval.run("xl/evaluation_datasets/test-en", "mfs").predictions().predicted[0] in (RIVER_BANK, MONEY_BANK)
    for command in ("run TASK -s mfs", "curve TASK -s first-sense --on-test"):
        assert "own language" in cli(*command.replace("TASK", "xl/evaluation_datasets/test-it").split()).stderr


def first_sense_with(inventory):
    test = write("it.data.xml", unified("it", "al [banco]"))
    return senseval.run(systems="first-sense", test=test, dictionary=write("inventory.it.txt", inventory))


def test_an_inventory_that_excel_saved_as_unicode_text_keeps_its_order_of_senses():
    saved = INVENTORY.replace("\n", "\t\t\r\n").encode("utf-16")
    assert first_sense_with(saved).predictions().predicted.tolist() == [MONEY_BANK]


def test_a_mistyped_id_is_refused_since_the_list_would_lose_its_glosses_and_order():
    with pytest.raises(senseval.DataError, match=r"inventory.it.txt, line 3: 'bn:123n' is no BabelNet id"):
        first_sense_with(INVENTORY + "riva#NOUN\tbn:123n\n")


@pytest.mark.needs("torch")
def test_the_transformer_answers_through_synsets_and_its_model_does_the_same(small_model):
    """The labels are given both ways round, so only the examples can have taught them."""
    contexts = ["we sat and fed the ducks on the [{}]", "my mortgage and my savings are with the [{}]"]
    write("en.data.xml", unified("en", *(context.format("banco") for context in contexts * 20)))
    files = {
        "train": "en.data.xml",
        "test": write("it.data.xml", unified("it", *(context.format("banco") for context in contexts))),
        "dictionary": write("inventory.it.txt", INVENTORY),
    }
    spec = f"transformer(model={small_model})"
    for senses in ([MONEY_BANK, BENCH], [BENCH, MONEY_BANK]):
        write("en.gold.key.txt", "".join(f"d{number}.t {sense}\n" for number, sense in enumerate(senses * 20)))
        result = senseval.run(systems=spec, **files)
        assert answers_of(result)[spec].split()[1::2] == senses
    senseval.train(senseval.Task(**files), spec, out="it.model")
    tagged = senseval.load_model("it.model").tag(Path("it.data.xml"))
    assert tagged.predicted.tolist() == senses
    assert tagged.confidence.tolist() == pytest.approx(result.predictions().confidence.tolist())
