import pytest

import senseval
from helpers import frame, split_of, write
from senseval import DataError
from senseval.tasks.catalogue.lookup import find_task
from senseval.tasks.corpus.columns import Labels
from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.dictionaries import read_dictionary
from senseval.tasks.inventories.wordnet import open_wordnet
from senseval.tasks.inventories.wordnet_17 import WordNet17
from senseval.tasks.inventories.wordnet_inventory import map_labels


def test_a_users_dictionary_keeps_its_order_and_matches_any_spelling_of_the_item():
    dictionary = read_dictionary(write("d.csv", "Word;Sense;Definition\nbass;02;a fish\nbass;01;a voice\n"))
    assert dictionary.senses(Item.named("Bass-n")) == ("02", "01")
    with pytest.raises(DataError, match=r"line 3.*another gloss"):
        read_dictionary(write("d.csv", "item,sense,gloss\nbass,1,a\nbass,1,b\n"))


@pytest.mark.needs("nltk")
class TestWordNet:
    @pytest.mark.parametrize(
        ("written", "key"),
        [
            ("typical%3:00:00:normal:01", "typical%5:00:00:normal:01"),
            ("previous%5:00:00:preceding(a):00", "previous%5:00:00:preceding:00"),
            ("North_Celestial_Pole%1:15:00::", "north_celestial_pole%1:15:00::"),
        ],
    )
    def test_misspelt_keys_are_found(self, written, key):
        assert open_wordnet().find(written).key == key

    def test_check_counts_repairs_and_names_the_version(self):
        rows = "item,sense,context\ntypical.a,typical%3:00:00:normal:01,typical\n"
        rows += "need.v,need%2:37:00::,need\nneed.v,U,we need\n"
        (record,) = senseval.check(senseval.Task(train=write("t.csv", rows))).records
        (problem,) = record["problems"]
        assert "'need%2:37:00::' of need.v is outside the inventory, WordNet 3.0" in problem
        assert "1 key found in WordNet 3.0 after a repair" in record["notes"][0]

    def test_satellites_are_adjectives(self):
        assert [key[:9] for key in open_wordnet().senses(Item.of("amazing", "a"))] == ["amazing%5"] * 2

    def test_the_textbooks_senses_of_plant(self):
        glosses = [
            open_wordnet().synset_of(key).gloss.definition for key in open_wordnet().senses(Item.of("plant", "n"))
        ]
        assert len(glosses) == 4
        assert "industrial" in glosses[0]
        assert "organism" in glosses[1]

    def test_mapping_to_another_version_counts_its_losses(self):
        old = WordNet17(
            open_wordnet(),
            "plant%1:06:01:: 2 9\nplant%1:03:09:: 1 9\nnext%5:00:00:succeeding:00 1 9\n",
        )
        labels = Labels.of(
            [("plant%1:06:01::",), ("plant%1:03:00::",), ("next%5:00:00:succeeding:00",), ("bass%1:07:01::",)]
        )
        mapped, summary = map_labels(labels, old, keep_lost=False)
        assert mapped.tolist() == [("plant%1:06:01::",), ("plant%1:03:09::",), ("next%5:00:00:succeeding(a):00",), ()]
        assert "1 unchanged, 1 respelt, 1 mapped to another key, 1 not found" in summary
        assert old.senses(Item.of("plant", "n"))[:2] == ("plant%1:03:09::", "plant%1:06:01::")


@pytest.mark.needs("nltk", "files")
@pytest.mark.parametrize("task", ["senseval2-basque-lexical", "senseval2-spanish-lexical", "senseval2-english-lexical"])
def test_inventories_gloss_nearly_all_training_senses(task):
    train = split_of(task).train
    assert sum(any(map(example.gloss, example.senses)) for example in train) > 0.95 * len(train)


@pytest.mark.needs("files")
def test_basque_glosses_leave_out_their_antonyms():
    dictionary = read_dictionary(find_task("senseval2-basque-lexical").dictionary.fetch())
    words = dictionary.gloss(Item.named("hotz"), "hotz.MA.A1").definition.split()
    assert "hozkirri" in words
    assert "bero" not in words


class Glossary(senseval.Inventory):
    def __init__(self, glosses):
        self.glosses = glosses

    def senses(self, item):
        return list(self.glosses) if item.lemma == "w" else []

    def gloss(self, item, sense):
        return self.glosses[sense]


def test_a_users_inventory_object_serves_and_a_change_in_it_is_seen():
    test = frame([("river side", "water"), ("firm", "money")])
    results = [
        senseval.run(systems=["lesk", "first-sense"], test=test, inventory=Glossary({"river side": one, "firm": other}))
        for one, other in (("water", "money"), ("money", "water"))
    ]
    assert [result.score("lesk").f1 for result in results] == [1, 0]
    assert results[0].leaderboard().resources.tolist() == ["Glossary"] * 2
    assert results[0].boards[0].data != results[1].boards[0].data
