"""What a model knows of its task, beside what its systems have learnt: words, senses, and how text is analysed."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

from senseval.systems.base import State
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.corpus.items import Item, as_lists, from_lists
from senseval.tasks.corpus.resolving import head_model_of
from senseval.tasks.inventories.babelnet import BabelNetInventory
from senseval.tasks.inventories.inventory import Dictionary, DictionaryEntry, Gloss, Inventory
from senseval.tasks.inventories.other_wordnets import OtherWordNet
from senseval.tasks.inventories.wordnet import open_wordnet
from senseval.tasks.inventories.wordnet_17 import WordNet17
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.languages.all_words import WordFinder
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.languages.english import English
from senseval.tasks.languages.heads import HeadModel
from senseval.tasks.languages.registry import analyser_for
from senseval.tasks.loading import LoadedTask


@dataclass(frozen=True, eq=False)
class Lexicon:
    language: str
    analyse: bool
    uses_given_tags: bool
    """Whether it was trained on a file's own parts of speech, and not on our tagger's."""
    running_text: bool
    inventory: Inventory
    counts: dict[Item, Counter[str]]
    """Each item's senses in the training data."""
    forms: dict[Item, list[str]]
    """How its targets were written there. An all-words model finds its targets in WordNet, and has none."""
    spellings: dict[str, str]
    headings: dict[str, str]
    """By an item's name, what the training key calls it."""
    heads: HeadModel | None
    habits: State = field(default_factory=dict)
    """What an all-words model's `WordFinder` has learnt."""

    @staticmethod
    def of(loaded: LoadedTask, examples: Examples) -> Lexicon:
        source, train = examples.source, loaded.parts[0]
        corpus, candidates = source.corpus, examples.candidates
        lexicon = Lexicon(
            language=source.analyser.language,
            analyse=loaded.task.analyse,
            uses_given_tags=corpus.text.tags is not None,
            running_text=corpus.running_text,
            inventory=source.inventory,
            counts={item: candidates.trained(item) for item in examples.items.values},
            forms={},
            spellings=loaded.spellings,
            headings={},
            heads=head_model_of(source) if len(examples) else None,
        )
        if lexicon.word_finder and len(examples):
            finder = lexicon.word_finder.trained(corpus, examples.rows, source.annotation)
            lexicon = replace(
                lexicon, habits={"words": finder.words, "multiwords": finder.multiwords, "weights": finder.weights}
            )
        else:
            written = set(zip(examples.items.tolist(), (one.target for one in examples), strict=True))
            for item, form in sorted(written, key=str):
                lexicon.forms.setdefault(item, []).append(form)
        if train.key and len(examples) and not corpus.running_text:
            pairs = zip(corpus.items.tolist(), train.key.headings, strict=True)
            lexicon.headings.update((item.name, heading) for item, heading in pairs if heading)
        return lexicon

    @cached_property
    def analyser(self) -> Analyser:
        return analyser_for(self.language, self.analyse)

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates.of_counts(self.inventory, self.counts)

    @cached_property
    def word_finder(self) -> WordFinder | None:
        """For a model that tags every word that WordNet has."""
        if self.running_text and isinstance(self.inventory, WordNetInventory) and isinstance(self.analyser, English):
            return WordFinder(self.analyser.wordnet, **self.habits)
        return None

    @cached_property
    def items(self) -> list[Item]:
        """Those of the training data, commonest first; then the other words of a dictionary."""
        trained = sorted(self.counts, key=lambda item: -self.counts[item].total())
        lemmas = {item.lemma for item in trained}
        listed = self.inventory.items if isinstance(self.inventory, Dictionary | BabelNetInventory) else []
        return trained + [item for item in listed if item.lemma not in lemmas]

    def state(self) -> State:
        return {
            "language": self.language,
            "analyse": self.analyse,
            "uses_given_tags": self.uses_given_tags,
            "running_text": self.running_text,
            "inventory": self._inventory_state(),
            "items": as_lists(self.counts),
            "counts": [list(counts.items()) for counts in self.counts.values()],
            "forms": [self.forms.get(item, []) for item in self.counts],
            "spellings": self.spellings,
            "headings": self.headings,
            "heads": self.heads and asdict(self.heads),
            "habits": self.habits,
        }

    def _inventory_state(self) -> State:
        """WordNet is only named. A dictionary is stored whole, and a user's object as far as the items need."""
        inventory = self.inventory
        if isinstance(inventory, WordNet17):
            return {"kind": "wordnet-1.7", "tagged_senses": inventory.tagged_senses}
        if isinstance(inventory, OtherWordNet):
            return {"kind": "other-wordnet", "source": inventory.source, "in_old_keys": inventory.in_old_keys}
        if isinstance(inventory, WordNetInventory):
            return {"kind": "wordnet", "other_items": sorted(as_lists(inventory.other_items))}
        if isinstance(inventory, BabelNetInventory):
            lists = {"items": as_lists(inventory.lists), "senses": list(inventory.lists.values())}
            return {"kind": "babelnet", "name": inventory.name, "version": inventory.version, **lists}
        if isinstance(inventory, Dictionary):
            entries = [(entry.item, entry.sense, entry.gloss) for entry in inventory.entries]
        else:
            pairs = [(item, sense) for item in self.counts for sense in inventory.senses(item)]
            entries = [(item, sense, inventory.gloss(item, sense) or Gloss("")) for item, sense in pairs]
        stored = [[*as_lists([item]), sense, *gloss] for item, sense, gloss in entries]
        return {"kind": "dictionary", "name": inventory.name, "entries": stored}

    @staticmethod
    def restored(state: State) -> Lexicon:
        items = from_lists(state["items"])
        return Lexicon(
            inventory=_inventory(state["inventory"]),
            counts={item: Counter(dict(own)) for item, own in zip(items, state["counts"], strict=True)},
            forms={item: own for item, own in zip(items, state["forms"], strict=True) if own},
            heads=state["heads"] and HeadModel(**state["heads"]),
            habits=state.get("habits", {}),
            **{
                name: state[name]
                for name in ("language", "analyse", "uses_given_tags", "running_text", "spellings", "headings")
            },
        )


def _inventory(state: State) -> Inventory:
    if state["kind"] == "wordnet-1.7":
        return WordNet17(open_wordnet(), state["tagged_senses"])
    if state["kind"] == "other-wordnet":
        return OtherWordNet(open_wordnet(), state["source"], state["in_old_keys"])
    if state["kind"] == "wordnet":
        return WordNetInventory(open_wordnet(), from_lists(state["other_items"]))
    if state["kind"] == "babelnet":
        lists = dict(zip(from_lists(state["items"]), state["senses"], strict=True))
        return BabelNetInventory(state["name"], lists, open_wordnet(), state["version"])
    entries = [
        DictionaryEntry(Item(*item), sense, Gloss(text, tuple(examples)))
        for item, sense, text, examples in state["entries"]
    ]
    return Dictionary(state["name"], entries) if entries else Inventory()
