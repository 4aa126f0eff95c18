"""Which inventory a task gets."""

from collections.abc import Iterable
from typing import Any

from senseval.tasks.corpus.columns import Corpus, Labels
from senseval.tasks.corpus.items import Item
from senseval.tasks.definition import Task, locate
from senseval.tasks.downloads.locating import settings_for
from senseval.tasks.downloads.nltk_corpora import OTHER_WORDNETS
from senseval.tasks.inventories.babelnet import BABELNET
from senseval.tasks.inventories.dictionaries import read_inventory
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.inventories.other_wordnets import OtherWordNet
from senseval.tasks.inventories.sense_keys import SENSE_KEY, SENSEVAL_TAGS
from senseval.tasks.inventories.supplied import SuppliedInventory
from senseval.tasks.inventories.wordnet import open_wordnet
from senseval.tasks.inventories.wordnet_17 import WordNet17
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.util.arrays import Column
from senseval.tasks.util.errors import UsageError, one_of
from senseval.tasks.util.files import read_lines

INVENTORY_NAMES = ("wordnet", BABELNET, "none", *OTHER_WORDNETS)


def choose_inventory(task: Task, corpora: list[Corpus], training_labels: Labels | None, language: str) -> Inventory:
    """`training_labels` belong to the first corpus. The test's labels play no part."""
    if isinstance(task.inventory, Inventory):
        return SuppliedInventory(task.inventory, (item for corpus in corpora for item in corpus.items.values))
    given: Any = task.inventory
    if hasattr(given, "lemma_from_key"):  # One of NLTK's readers.
        if given.get_version() != "3.0":
            return OtherWordNet(open_wordnet(), str(given.root))
        given = "wordnet"
    if not isinstance(given, str):
        raise UsageError(f"an inventory is a name, NLTK's reader of a wordnet, or a senseval.Inventory, not {given!r}")
    name = given and one_of("inventory", given, INVENTORY_NAMES)
    if name in OTHER_WORDNETS:
        if task.dictionary or task.wordnet_17:
            raise UsageError(f"the task {task.name} has an inventory of its own, which {name} cannot replace")
        return OtherWordNet(open_wordnet(), name)
    if task.dictionary:
        return read_inventory(locate(task.dictionary), settings_for(task.dictionary, task.read_settings))
    if name == BABELNET:
        raise UsageError("BabelNet is too large to fetch; give its list for the language with --dictionary FILE")
    if task.wordnet_17:
        return WordNet17(open_wordnet(), read_lines(locate(task.wordnet_17)))
    suits = language == "en" if training_labels is None else has_wordnet_keys(training_labels.values)
    if name == "none" or not (name or suits):
        return Inventory()
    other_items = set() if training_labels is None else _with_other_senses(corpora[0].items, training_labels)
    return WordNetInventory(open_wordnet(), other_items)


def has_wordnet_keys(labels: Iterable[tuple[str, ...]]) -> bool:
    return any(SENSE_KEY.match(sense) for senses in labels for sense in senses)


def _with_other_senses(items: Column[Item], labels: Labels) -> set[Item]:
    """The items that have senses, none of which is a WordNet key. Senseval-3's verbs have Wordsmyth's numbers."""
    has_key = labels.array(lambda senses: any("%" in sense for sense in senses))
    has_other = ~has_key & labels.array(lambda senses: not SENSEVAL_TAGS.issuperset(senses))
    if not has_other.any():
        return set()
    return set(items.take(has_other).compact().values) - set(items.take(has_key).compact().values)
