"""Lesk: the sense whose signature shares the most words with the context."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

import numpy as np

from senseval.systems.answers import Answers
from senseval.systems.base import BuiltIn, Need, Row
from senseval.systems.lesk.overlap import Bags, Signatures
from senseval.systems.ranking import winners
from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Instances
from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.languages.tokens import tokenise_passages
from senseval.tasks.util.arrays import Column, Floats, Hashes, Ints, find, offsets, owners, segment_of, text_hashes
from senseval.tasks.util.cache import cached, source_version
from senseval.tasks.util.errors import one_of

Groups = list[tuple[Item, Senses]]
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
        bags = self._signatures(instances.source, choices.values)
        signatures = Signatures(sizes, bags, self._weights(bags.words))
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

    def _signatures(self, source: AnnotatedCorpus, groups: Groups) -> Bags:
        bags = _cached_bags(source, (self.variant is Variant.EXTENDED, groups), lambda: self._glosses(source, groups))
        if self.variant is Variant.CORPUS:
            bags += self._training_contexts(groups)
        # The target is in every context, so its own lemma is no evidence.
        own = text_hashes(item.lemma for item, _ in groups)
        group = segment_of(offsets([len(senses) for _, senses in groups]), bags.owners)
        kept = bags.words != own[group]
        return Bags(bags.owners[kept], bags.words[kept]).as_sets()

    def _glosses(self, source: AnnotatedCorpus, groups: Groups) -> list[str]:
        texts = []
        for item, senses in groups:
            for sense in senses:
                related = source.inventory.related_glosses(item, sense) if self.variant is Variant.EXTENDED else []
                glosses = [source.inventory.gloss(item, sense), *related]
                texts.append(" . ".join(gloss.text for gloss in glosses if gloss))
        return texts

    def _training_contexts(self, groups: Groups) -> Bags:
        """Each example's context, in the bag of each of its senses. A slot is one sense of one group."""
        slots: dict[tuple[Item, str], list[int]] = {}
        for slot, pair in enumerate((item, sense) for item, senses in groups for sense in senses):
            slots.setdefault(pair, []).append(slot)
        labelled = Column.of(zip(self.examples.items.tolist(), self.examples.labels.tolist(), strict=True))
        found, sizes = labelled.flat_map(
            lambda pair: [slot for sense in pair[1] for slot in slots.get((pair[0], sense), ())]
        )
        return Bags.of_contexts(self.examples.take(sizes > 0)).dealt(owners(sizes[sizes > 0]), found.array(int, int))

    def _weights(self, words: Hashes) -> Floats | None:
        """For the corpus variant, inverse document frequency; a document is a training context."""
        if self.variant is not Variant.CORPUS:
            return None
        seen, counts = np.unique(Bags.of_contexts(self.examples).as_sets().words, return_counts=True)
        frequencies = np.append(counts, 0)[find(seen, words)]  # A word that is not found has the place -1.
        weights: Floats = np.log((len(self.examples) + 1) / (frequencies + 1))
        return weights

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

    def explain_instance(self, instance: Instances) -> list[Row]:
        """Each sense's score, and the words that earned it."""
        choices = instance.choices()
        (item, senses), scores = choices[0], self.scores(instance, choices)[0]
        bags = self._signatures(instance.source, choices.values)
        context = self._widener(instance)(Bags.of_contexts(instance)).words
        names = _lemmas(instance.source, np.unique(context))
        if self.variant is Variant.ORIGINAL:
            glosses = tokenise_passages(self._glosses(instance.source, choices.values))[0]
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


def _lemmas(source: AnnotatedCorpus, hashes: Hashes) -> dict[int, str]:
    """The corpus's symbols that have these hashes, in order of hash."""
    annotation = source.annotation
    places: Ints = np.flatnonzero(find(hashes, annotation.hashes) >= 0)
    return dict(sorted((int(annotation.hashes[place]), annotation.symbols[place]) for place in places))


def _cached_bags(source: AnnotatedCorpus, subject: object, texts: Callable[[], list[str]]) -> Bags:
    def build() -> Bags:
        return Bags.of_texts(texts(), source.analyser).as_sets()

    inputs = (source.inventory.fingerprint, source.analyser.fingerprint, source_version(Path(__file__).parent), subject)
    return cached("glosses", inputs, build) if source.inventory.is_wholly_hashed else build()
