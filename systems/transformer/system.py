"""`transformer`: the classifier of `linear`, with a frozen encoder's vector among its features."""

from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.base import Need, State, Usage
from senseval.systems.features.batches import Batch
from senseval.systems.linear import ridge
from senseval.systems.linear.classifier import Choices, Design, Linear
from senseval.systems.transformer.directions import Standardiser
from senseval.systems.transformer.encoder import DTYPES, Encoder
from senseval.systems.transformer.network import Span
from senseval.systems.transformer.settings import ACROSS_LANGUAGES, LEXICAL_SAMPLE, RUNNING_TEXT, EncoderSettings
from senseval.systems.transformer.spans import GlossSpans, spans_of
from senseval.systems.transformer.synsets import MOST_EXAMPLES, SynsetExamples, SynsetVectors
from senseval.tasks.corpus.columns import Labels
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.babelnet import BabelNetInventory
from senseval.tasks.inventories.wordnet_inventory import SynsetInventory
from senseval.tasks.util.arrays import Floats, Ints, groups, offsets
from senseval.tasks.util.errors import UsageError, one_of

ENGLISH_MODEL = "google-bert/bert-base-uncased"
MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"
CROSS_LINGUAL_MODEL = "FacebookAI/xlm-roberta-large"
_REFERENCE_EXAMPLES = 500
_REFERENCE_EXAMPLES_TO_WHITEN = 20_000


class Transformer(Linear):
    """A frozen Hugging Face encoder's vector for the target, with glosses and synonyms as further examples."""

    needs = (Need.ANY_TRAINING,)
    runs_alone = True
    settings: EncoderSettings

    def __init__(
        self,
        model: str | None = None,
        penalty: float = 1.0,
        features: str = "rich",
        only: str | None = None,
        without: str | None = None,
        device: str | None = None,
        dtype: str | None = None,
    ) -> None:
        super().__init__(penalty, features, only, without)
        self.model, self.device, self.dtype = model, device, dtype and one_of("dtype", dtype, DTYPES)
        self._loaded: Encoder | None = None
        self._synsets: SynsetVectors | None = None

    def check(self, examples: Examples) -> None:
        super().check(examples)
        if not all(map(find_spec, ("torch", "transformers"))):
            raise UsageError('transformer needs its extra: run `pip install ".[transformer]"` in the project')

    def pretrained(self, instances: Examples | Instances) -> str:
        source = instances.source
        if self.model or source.analyser.language == "en":
            return self.model or ENGLISH_MODEL
        return CROSS_LINGUAL_MODEL if isinstance(source.inventory, BabelNetInventory) else MULTILINGUAL_MODEL

    def usage(self) -> Usage | None:
        if self._loaded is None:
            return None
        setup = self._loaded.setup
        return Usage(
            {"model": setup.source, "revision": setup.revision, "device": setup.device, "dtype": setup.dtype}, Counter()
        )

    def settings_for(self, running_text: bool, foreign: bool) -> EncoderSettings:
        if foreign:
            return ACROSS_LANGUAGES
        return RUNNING_TEXT if running_text else LEXICAL_SAMPLE

    def _encoder(self, rows: Examples | Instances) -> Encoder:
        if self._loaded is None:
            self._loaded = Encoder(self.pretrained(rows), self.device, self.dtype)
        return self._loaded

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        self._survey(examples, examples.items.values if items is None else items)
        super().fit(examples, items)

    def _survey(self, examples: Examples, items: Sequence[Item]) -> None:
        """Learn what all items share: how to standardise a vector, and each synset's mean."""
        encoder, inventory, labelled = self._encoder(examples), examples.source.inventory, examples.foreign or examples
        settings = self.settings_for(examples.source.corpus.running_text, examples.foreign is not None)
        lenders = (
            SynsetExamples(labelled, inventory) if settings.shared and isinstance(inventory, SynsetInventory) else None
        )
        size = _REFERENCE_EXAMPLES_TO_WHITEN if settings.whiten else _REFERENCE_EXAMPLES
        reference = labelled.take(np.argsort(labelled.id_hashes)[:size])

        # Encoding it all in one go shares sentences between items, and gives one progress bar.
        wanted = {item for item in items if len(examples.candidates[item]) > 1}
        needed = [reference, examples.take(examples.items.array(wanted.__contains__))]
        encoder.prepare([span for rows in needed + ([lenders.examples] if lenders else []) for span in spans_of(rows)])

        self._standardiser = Standardiser.of(encoder.vectors(spans_of(reference)), settings.whiten)
        self._synsets = lenders.vectors(self._targets, encoder.size) if lenders else None

    def predict(self, instances: Instances) -> Answers:
        """A word that has no examples of its own is learnt now. Across languages, that is every word."""
        candidates = instances.candidates
        ambiguous = instances.take(instances.items.array(lambda item: len(candidates[item]) > 1))
        self._encoder(instances).prepare(spans_of(ambiguous))
        new = [item for item in instances.items.values if len(candidates[item]) > 1 and item not in self.models]
        if new:
            nothing = Examples(instances.source, np.zeros(0, int), candidates, Labels.of([]))
            no_features = sparse.csr_array((0, 0)), np.zeros(0, np.uint64)
            batch = Batch(nothing, new, np.zeros(0, int), *no_features, self.features)
            self.models.update(self.learn(batch))
        return super().predict(instances)

    @property
    def _width(self) -> int:
        return len(self._standardiser.centre)

    def _directions(self, rows: Examples | Instances, spans: list[Span]) -> Floats:
        return self._standardiser.directions(self._encoder(rows).vectors(spans))

    def _targets(self, rows: Examples | Instances) -> Floats:
        return self._directions(rows, spans_of(rows))

    def _glosses(self, items: list[Item], rows: Examples | Instances) -> GlossSpans:
        return GlossSpans(items, rows.candidates, with_synonyms=self._synsets is not None)

    def dense(self, rows: Examples | Instances) -> Floats:
        return np.hstack([super().dense(rows), self.settings.vectors**0.5 * self._targets(rows)])

    def design(self, batch: Batch) -> Design:
        """Glosses and synsets' means are further examples, which have a vector and no other features."""
        design, glosses = super().design(batch), self._glosses(batch.items, batch.examples)
        # A definition's two spans come from one pass over its text.
        self._encoder(batch.examples).prepare(
            glosses.examples + (glosses.definitions if self.settings.definitions else [])
        )
        shared_slots, means, weights = self._shared(batch)
        places, ranks = np.array(glosses.example_slots + shared_slots, int).reshape(-1, 2).T
        scales = np.sqrt(np.concatenate([np.ones(len(glosses.examples)), weights]))
        vectors = np.vstack([self._directions(batch.examples, glosses.examples), means])
        dense = np.hstack([np.zeros((len(places), 1)), self.settings.vectors**0.5 * vectors * scales[:, None]])
        features = sparse.csr_array((len(places), len(batch.keys)))
        cells = np.ones(len(places), np.int32), (np.arange(len(places)), ranks)
        labels = sparse.csr_array(cells, shape=(len(places), design.labels.shape[1]))
        return design.joined(Design(ridge.Vectors(features, dense), places, labels, scales))

    def _shared(self, batch: Batch) -> tuple[list[tuple[int, int]], Floats, Floats]:
        """The senses whose synset has examples under other words: their slots, their means and their weights."""
        candidates, slots, synsets, counts = batch.examples.candidates, [], [], []
        if self._synsets is None or not isinstance(candidates.inventory, SynsetInventory):
            return [], np.zeros((0, self._width), np.float32), np.zeros(0)
        for place, item in enumerate(batch.items):
            for rank, sense in enumerate(candidates[item]):
                synset = candidates.inventory.synset_id(sense)
                if (others := self._synsets.count(synset) - candidates.trained(item)[sense]) > 0:
                    slots.append((place, rank))
                    synsets.append(synset)
                    counts.append(min(others, MOST_EXAMPLES))
        return slots, self._synsets.means(synsets), self.settings.shared * np.array(counts)

    def untrained_scores(self, instances: Instances, choices: Choices) -> Floats:
        """With the cosine between each target and a direction for each of its senses."""
        scores = super().untrained_scores(instances, choices)
        if not self.settings.definitions:
            return scores
        ambiguous = np.flatnonzero(instances.items.array(lambda item: len(instances.candidates[item]) > 1))
        own = instances.take(ambiguous)
        starts = offsets([len(own.candidates[item]) for item in own.items.values])
        directions = self.settings.definitions * self._definitions(own, starts)
        directions += self.settings.neighbourhood * self._neighbourhoods(own, starts)
        targets = self._targets(own)
        for code, rows in groups(own.items.codes).items():
            senses = directions[starts[code] : starts[code + 1]]
            scores[ambiguous[rows], : len(senses)] += targets[rows].astype(float) @ senses.T
        return scores

    def _definitions(self, instances: Instances, starts: Ints) -> Floats:
        """A row for each sense of each item. `starts` says where each item's rows begin."""
        glosses = self._glosses(instances.items.values, instances)
        directions = np.zeros((starts[-1], self._width), np.float32)
        rows = [starts[place] + rank for place, rank in glosses.definition_slots]
        directions[rows] = self._directions(instances, glosses.definitions)
        return directions

    def _neighbourhoods(self, instances: Instances, starts: Ints) -> Floats:
        """Likewise. A sense with no example anywhere near it takes the mean of its rivals, so it loses nothing."""
        inventory, directions = instances.source.inventory, np.zeros((starts[-1], self._width), np.float32)
        if self._synsets is None or not isinstance(inventory, SynsetInventory):
            return directions
        senses = [sense for item in instances.items.values for sense in instances.candidates[item]]
        synsets = {row: synset for row, sense in enumerate(senses) if (synset := inventory.synset_id(sense))}
        directions[list(synsets)] = self._synsets.neighbourhoods(list(synsets.values()), inventory.wordnet)
        for rivals in np.split(directions, starts[1:-1]):
            if (is_known := rivals.any(axis=1)).any():
                rivals[~is_known] = rivals[is_known].mean(axis=0)
        return directions

    def state(self) -> State:
        synsets = {"synsets": self._synsets.state()} if self._synsets else {}
        return super().state() | self._standardiser.state() | synsets

    def restore(self, state: State) -> None:
        super().restore(state)
        self._standardiser = Standardiser.restored(state)
        self._synsets = SynsetVectors.restored(state["synsets"]) if "synsets" in state else None
