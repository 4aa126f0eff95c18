"""`transformer`: the classifier of `linear`, with a frozen encoder's vector among its features."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.base import State
from senseval.systems.features.batches import Batch
from senseval.systems.linear import ridge
from senseval.systems.linear.classifier import Choices, Design, Linear
from senseval.systems.linear.settings import TRANSFORMER
from senseval.systems.transformer.encoder import Encoder
from senseval.systems.transformer.network import Span
from senseval.systems.transformer.spans import definition_spans, example_spans, target_spans
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.columns import Labels
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.util.arrays import Floats, Ints, groups
from senseval.tasks.util.errors import UsageError

ENGLISH_MODEL = "google-bert/bert-base-uncased"
MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"
_REFERENCE_EXAMPLES = 500
_FEWEST_REFERENCE_EXAMPLES = 20


class Transformer(Linear):
    """A frozen Hugging Face encoder's vector for the target, with glosses as further examples."""

    settings_by_task = TRANSFORMER

    def __init__(
        self,
        model: str | None = None,
        penalty: float = 1.0,
        features: str = "rich",
        only: str | None = None,
        without: str | None = None,
    ) -> None:
        super().__init__(penalty, features, only, without)
        self.model = model
        self._loaded: Encoder | None = None

    def check(self, examples: Examples) -> None:
        super().check(examples)
        if not all(map(find_spec, ("torch", "transformers"))):
            raise UsageError('transformer needs its extra: run `pip install ".[transformer]"` in the project')

    def pretrained(self, instances: Examples | Instances) -> str:
        return self.model or (ENGLISH_MODEL if instances.source.analyser.language == "en" else MULTILINGUAL_MODEL)

    def portions(self, examples: Examples, instances: Instances) -> list[Ints]:
        self._encode_ahead(examples, instances.items.values, instances)
        return super().portions(examples, instances)

    def _encode_ahead(self, examples: Examples, items: Sequence[Item], *others: Instances) -> None:
        """Encoding all that is needed in one go shares sentences between items, and gives one progress bar."""
        wanted = {item for item in items if len(examples.candidates[item]) > 1}
        both: list[Examples | Instances] = [examples, *others]
        needed = [rows.take(rows.items.array(wanted.__contains__)) for rows in both]
        self._encoder(examples).vectors([span for rows in (_reference(examples), *needed) for span in _spans(rows)])

    def _encoder(self, rows: Examples | Instances) -> Encoder:
        if self._loaded is None:
            self._loaded = Encoder(self.pretrained(rows))
        return self._loaded

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        if items is None:
            self._encode_ahead(examples, examples.items.values)
        # Encoders have a few huge dimensions, which would drown the others unless standardised.
        sample = self._encoder(examples).vectors(_spans(_reference(examples))).astype(np.float32)
        self._centre, self._spread = np.zeros(sample.shape[1], np.float32), np.ones(sample.shape[1], np.float32)
        if len(sample) >= _FEWEST_REFERENCE_EXAMPLES:
            self._centre, self._spread = sample.mean(axis=0), sample.std(axis=0) + 1e-3
        super().fit(examples, items)

    def predict(self, instances: Instances) -> Answers:
        """A word that has no examples is learnt now, from its glosses alone."""
        candidates = instances.candidates
        new = [item for item in instances.items.values if len(candidates[item]) > 1 and item not in self.models]
        if new:
            nothing = Examples(instances.source, np.zeros(0, int), candidates, Labels.of([]))
            batch = Batch(
                nothing, new, np.zeros(0, int), sparse.csr_array((0, 0)), np.zeros(0, np.uint64), self.features
            )
            self.models.update(self.learn(batch))
        return super().predict(instances)

    def _directions(self, rows: Examples | Instances, spans: list[Span]) -> Floats:
        vectors: Floats = (self._encoder(rows).vectors(spans).astype(np.float32) - self._centre) / self._spread
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return vectors

    def dense(self, rows: Examples | Instances) -> Floats:
        return np.hstack([super().dense(rows), self.settings.vectors**0.5 * self._directions(rows, _spans(rows))])

    def design(self, batch: Batch) -> Design:
        """Glosses are further examples, which have a vector and no other features."""
        design, glossed = super().design(batch), _GlossExamples(batch.items, batch.examples.candidates)
        extra = len(glossed.spans)
        items = np.concatenate([design.items, np.array(glossed.items, int)])
        order = np.argsort(items, kind="stable")
        features = sparse.vstack([design.train.sparse, sparse.csr_array((extra, len(batch.keys)))], format="csr")
        cells = np.arange(extra), np.array(glossed.ranks, int)
        labels = sparse.csr_array((np.ones(extra, np.int32), cells), shape=(extra, design.labels.shape[1]))
        vectors = self.settings.vectors**0.5 * self._directions(batch.examples, glossed.spans)
        dense = np.vstack([design.train.dense, np.hstack([np.zeros((extra, 1)), vectors])])
        all_labels = sparse.vstack([design.labels, labels], format="csr")
        return Design(ridge.Vectors(features[order], dense[order]), items[order], all_labels[order])

    def untrained_scores(self, instances: Instances, choices: Choices) -> Floats:
        """With the cosine between each target and its senses' definitions."""
        scores = super().untrained_scores(instances, choices)
        if not self.settings.definitions:
            return scores
        ambiguous = np.flatnonzero(instances.items.array(lambda item: len(instances.candidates[item]) > 1))
        own = instances.take(ambiguous)
        glossed, places = _GlossExamples(own.items.values, own.candidates), groups(own.items.codes)
        targets = self._directions(own, _spans(own))
        for (code, rank), definition in zip(glossed.defined, self._directions(own, glossed.definitions), strict=True):
            scores[ambiguous[places[code]], rank] += self.settings.definitions * (targets[places[code]] @ definition)
        return scores

    def state(self) -> State:
        return super().state() | {"centre": self._centre, "spread": self._spread}

    def restore(self, state: State) -> None:
        super().restore(state)
        self._centre, self._spread = state["centre"], state["spread"]


def _reference(examples: Examples) -> Examples:
    return examples.take(np.argsort(examples.id_hashes)[:_REFERENCE_EXAMPLES])


def _spans(rows: Examples | Instances) -> list[Span]:
    return target_spans(rows.source.corpus, rows.rows)


class _GlossExamples:
    """Each candidate's definition and dictionary examples."""

    def __init__(self, items: list[Item], candidates: Candidates) -> None:
        self.spans: list[Span] = []
        # For each span: its item's place in `items`, and its sense's rank.
        self.items: list[int] = []
        self.ranks: list[int] = []
        self.definitions: list[Span] = []
        self.defined: list[tuple[int, int]] = []
        inventory = candidates.inventory
        for code, item in enumerate(items):
            for rank, sense in enumerate(candidates[item]):
                if gloss := inventory.gloss(item, sense):
                    lemma = sense.partition("%")[0] if isinstance(inventory, WordNetInventory) else item.lemma
                    word, whole = definition_spans(lemma, gloss)
                    spans = [word, *example_spans(lemma, gloss)]
                    self.spans += spans
                    self.items += [code] * len(spans)
                    self.ranks += [rank] * len(spans)
                    self.definitions.append(whole)
                    self.defined.append((code, rank))
