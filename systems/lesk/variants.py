"""Lesk: the sense whose signature shares the most words with the context."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path

import numpy as np

from senseval.systems.answers import Answers
from senseval.systems.base import BuiltIn, Need, Row, State
from senseval.systems.lesk.overlap import Bags, Signatures
from senseval.systems.lesk.store import BagStore, Group
from senseval.systems.ranking import winners
from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.languages.tokens import tokenise_passages
from senseval.tasks.util.arrays import (
    Column,
    Floats,
    Hashes,
    Ints,
    find,
    offsets,
    owners,
    ranges,
    segment_of,
    text_hashes,
)
from senseval.tasks.util.cache import source_version
from senseval.tasks.util.errors import one_of

_BLOCK_ROWS = 10_000


class Variant(StrEnum):
    SIMPLIFIED = "simplified"
    ORIGINAL = "original"
    EXTENDED = "extended"
    CORPUS = "corpus"


class Lesk(BuiltIn):
    """Overlap of the context with glosses; variant= simplified, original, extended or corpus."""

    def __init__(self, variant: str = "simplified") -> None:
        self.variant = one_of("variant", variant, list(Variant))
        if self.variant is Variant.CORPUS:
            self.uses = (Need.TRAINING, Need.INVENTORY)
        else:
            self.kind, self.needs, self.uses = "knowledge-based", (Need.GLOSSES,), (Need.INVENTORY,)
        self._of_glosses, self._of_examples = BagStore(), BagStore()
        self._idf: State = {}

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        """Other items' signatures are made when they are first needed, from their glosses alone."""
        groups = [(item, examples.candidates[item]) for item in (examples.items.values if items is None else items)]
        self._of_glosses, self._of_examples = BagStore(), BagStore()
        self.read_glosses(examples.source, groups)
        if self.variant is Variant.CORPUS:
            self._of_examples.add(groups, _training_contexts(examples, groups).as_sets())
            # A document is a training context. The last weight is for words that none has.
            words, counts = np.unique(Bags.of_contexts(examples).as_sets().words, return_counts=True)
            self._idf = {"words": words, "weights": np.log((len(examples) + 1) / (np.append(counts, 0) + 1))}

    def state(self) -> State:
        return {"glosses": self._of_glosses.state(), "examples": self._of_examples.state(), "idf": self._idf}

    def restore(self, state: State) -> None:
        self._of_glosses.restore(state["glosses"])
        self._of_examples.restore(state["examples"])
        self._idf = state["idf"]

    def predict(self, instances: Instances) -> Answers:
        choices = instances.choices()
        scores = self.scores(instances, choices)
        ranks, _ = winners(scores)
        shares = np.where(np.isfinite(scores), scores + 1, 0)
        confidence = shares.max(axis=1) / np.maximum(shares.sum(axis=1), 1)
        return Answers.ranked(choices.map(lambda pair: pair[1]), ranks, confidence)

    def scores(self, instances: Instances, choices: Column[tuple[Item, Senses]]) -> Floats:
        """Instances by sense rank. An item none of whose senses has a signature gets -inf throughout."""
        sizes = [len(senses) for _, senses in choices.values]
        bags = self._signatures(instances, choices.values)
        weights = self._idf["weights"][find(self._idf["words"], bags.words)] if self._idf else None
        signatures = Signatures(sizes, bags, weights)
        group_of_sense = owners(np.array(sizes, int))
        described = np.bincount(group_of_sense[bags.owners], minlength=len(sizes)) > 0
        for group in np.flatnonzero(~described).tolist():  # A gloss may hold no content word.
            item, senses = choices.values[group]
            described[group] = any(instances.source.inventory.gloss(item, sense) for sense in senses)
        widen = self._widener(instances)
        blocks = [slice(start, start + _BLOCK_ROWS) for start in range(0, len(instances), _BLOCK_ROWS)]
        overlaps = [
            signatures.overlap(widen(Bags.of_contexts(instances[rows])), choices.codes[rows]) for rows in blocks
        ]
        possible = np.arange(signatures.width) < np.where(described, sizes, 0)[choices.codes, None]
        return np.where(possible, np.concatenate(overlaps), -np.inf)

    def read_glosses(self, source: AnnotatedCorpus, groups: Sequence[Group]) -> None:
        """Make the bags that these groups still lack. Many groups at once cost less than a few at a time."""
        if new := self._of_glosses.lacking(groups):
            subject = self.variant is Variant.EXTENDED, new
            self._of_glosses.add(new, _cached_bags(source, subject, lambda: self._glosses(source, new)))

    def _signatures(self, instances: Instances, groups: Sequence[Group]) -> Bags:
        self.read_glosses(instances.source, groups)
        bags, first_slots = self._of_glosses.bags(groups), offsets([len(senses) for _, senses in groups])
        if self.variant is Variant.CORPUS:
            bags = (bags + self._example_bags(instances, groups, first_slots)).as_sets()
        # The target is in every context, so its own lemma is no evidence.
        own = text_hashes(item.lemma for item, _ in groups)
        kept = bags.words != own[segment_of(first_slots, bags.owners)]
        return Bags(bags.owners[kept], bags.words[kept])

    def _example_bags(self, instances: Instances, groups: Sequence[Group], first_slots: Ints) -> Bags:
        """A group starts with its item's own candidates, and only those have examples."""
        places = [place for place, (item, _) in enumerate(groups) if instances.candidates.trained(item)]
        trained = [(groups[place][0], instances.candidates[groups[place][0]]) for place in places]
        slots = ranges(first_slots[places], np.array([len(senses) for _, senses in trained], int))
        bags = self._of_examples.bags(trained)
        return Bags(slots[bags.owners], bags.words)

    def _glosses(self, source: AnnotatedCorpus, groups: Sequence[Group]) -> list[str]:
        texts = []
        for item, senses in groups:
            for sense in senses:
                related = source.inventory.related_glosses(item, sense) if self.variant is Variant.EXTENDED else []
                glosses = [source.inventory.gloss(item, sense), *related]
                texts.append(" . ".join(gloss.text for gloss in glosses if gloss))
        return texts

    def _widener(self, instances: Instances) -> Callable[[Bags], Bags]:
        """The original variant replaces each context word by the definitions of all its senses."""
        if self.variant is not Variant.ORIGINAL:
            return lambda contexts: contexts
        source = instances.source
        lemmas = _lemmas(source, np.unique(Bags.of_contexts(instances).words))
        hashes = np.array(list(lemmas), np.uint64)

        def definitions(lemma: str) -> str:
            item = Item.of(lemma, UNKNOWN_POS)
            glosses = (source.inventory.gloss(item, sense) for sense in source.inventory.senses(item))
            return " . ".join(gloss.definition for gloss in glosses if gloss)

        bags = _cached_bags(source, list(lemmas.values()), lambda: list(map(definitions, lemmas.values())))
        return lambda contexts: bags.dealt(find(hashes, contexts.words), contexts.owners)

    def explain_instance(self, examples: Examples, instance: Instances) -> list[Row]:
        """Each sense's score, and the words that earned it."""
        self.fit(examples, instance.items.values)
        choices = instance.choices()
        (item, senses), scores = choices[0], self.scores(instance, choices)[0]
        bags = self._signatures(instance, choices.values)
        context = self._widener(instance)(Bags.of_contexts(instance)).words
        names = _lemmas(instance.source, np.unique(context))
        if self.variant is Variant.ORIGINAL:
            glosses = tokenise_passages(self._glosses(instance.source, choices.values), is_cased=True)[0]
            annotation = Annotation.of(glosses, instance.source.analyser)
            names = dict(zip(annotation.hashes.tolist(), annotation.symbols, strict=True))
        shared = np.isin(bags.words, context)
        return [
            {
                "sense": senses[rank],
                "overlap": float(scores[rank]),
                "words": " ".join(sorted(names[word] for word in bags.words[shared & (bags.owners == rank)].tolist())),
                "gloss": (instance.source.inventory.gloss(item, senses[rank]) or Gloss("")).definition,
            }
            for rank in np.argsort(-scores, kind="stable").tolist()
            if np.isfinite(scores[rank])
        ]


def _training_contexts(examples: Examples, groups: Sequence[Group]) -> Bags:
    """Each example's context, in the bag of each of its senses."""
    slots = {pair: slot for slot, pair in enumerate((item, sense) for item, senses in groups for sense in senses)}
    labelled = Column.paired(examples.items, examples.labels)
    found, sizes = labelled.flat_map(
        lambda pair: [slots[pair[0], sense] for sense in pair[1] if (pair[0], sense) in slots]
    )
    return Bags.of_contexts(examples.take(sizes > 0)).dealt(owners(sizes[sizes > 0]), found.array(int, int))


def _lemmas(source: AnnotatedCorpus, hashes: Hashes) -> dict[int, str]:
    """The corpus's symbols that have these hashes, in order of hash."""
    annotation = source.annotation
    places: Ints = np.flatnonzero(find(hashes, annotation.hashes) >= 0)
    return dict(sorted((int(annotation.hashes[place]), annotation.symbols[place]) for place in places))


def _cached_bags(source: AnnotatedCorpus, subject: object, texts: Callable[[], list[str]]) -> Bags:
    def build() -> Bags:
        return Bags.of_texts(texts(), source.analyser).as_sets()

    inputs = (source.inventory.fingerprint, source.analyser.fingerprint, source_version(Path(__file__).parent), subject)
    return source.cached("glosses", inputs, build) if source.inventory.is_wholly_hashed else build()
