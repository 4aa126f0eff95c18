"""`transformer`: the classifier of `linear`, with a frozen encoder's vector among its features."""

from dataclasses import replace
from importlib.util import find_spec

import numpy as np
from scipy import sparse

from senseval.systems.answers import Answers
from senseval.systems.features.batches import Batch
from senseval.systems.linear import ridge
from senseval.systems.linear.classifier import Design, Linear
from senseval.systems.linear.encoder import Encoder, Span
from senseval.systems.linear.settings import TRANSFORMER, Settings
from senseval.systems.linear.spans import definition_spans, example_spans, target_spans
from senseval.tasks.corpus.columns import Senses
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.util.arrays import Column, Floats
from senseval.tasks.util.errors import UsageError

ENGLISH_MODEL = "google-bert/bert-base-uncased"
MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"
_REFERENCE_EXAMPLES = 500
_FEWEST_REFERENCE_EXAMPLES = 20


class Transformer(Linear):
    """A frozen Hugging Face encoder's vector for the target, with glosses as further examples."""

    settings = TRANSFORMER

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

    def check(self, examples: Examples) -> None:
        super().check(examples)
        if not all(map(find_spec, ("torch", "transformers"))):
            raise UsageError('transformer needs its extra: run `pip install ".[transformer]"` in the project')

    def pretrained(self, instances: Instances) -> str:
        return self.model or (ENGLISH_MODEL if instances.source.analyser.language == "en" else MULTILINGUAL_MODEL)

    def predict(self, instances: Instances) -> Answers:
        self._encoder = Encoder(self.pretrained(instances))
        examples = self.examples
        # Encoding all that is needed in one go shares sentences between items, and gives one progress bar.
        wanted = {item for item in instances.items.values if len(examples.candidates[item]) > 1}
        reference = examples.take(np.argsort(examples.id_hashes)[:_REFERENCE_EXAMPLES])
        needed = [rows.take(rows.items.array(wanted.__contains__)) for rows in (examples, instances)]
        vectors = self._encoder.vectors([span for rows in (reference, *needed) for span in _spans(rows)])
        # Encoders have a few huge dimensions, which would drown the others unless standardised.
        sample = vectors[: len(reference)].astype(np.float32)
        if len(reference) >= _FEWEST_REFERENCE_EXAMPLES:
            self._centre, self._spread = sample.mean(axis=0), sample.std(axis=0) + 1e-3
        else:
            self._centre, self._spread = (
                np.zeros(self._encoder.size, np.float32),
                np.ones(self._encoder.size, np.float32),
            )
        return super().predict(instances)

    def _directions(self, spans: list[Span]) -> Floats:
        vectors: Floats = (self._encoder.vectors(spans).astype(np.float32) - self._centre) / self._spread
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return vectors

    def _of_targets(self, rows: Examples | Instances) -> Floats:
        """Items with one sense have nothing to decide, and are not encoded."""
        ambiguous = rows.items.array(lambda item: len(rows.candidates[item]) > 1)
        vectors = np.zeros((len(rows), self._encoder.size), np.float32)
        vectors[ambiguous] = self._directions(_spans(rows.take(ambiguous)))
        return vectors

    def design(self, batch: Batch, choices: Column[tuple[Item, Senses]], settings: Settings) -> Design:
        design = super().design(batch, choices, settings)
        glossed = _GlossExamples(batch)
        scale = settings.vectors**0.5
        test = self._of_targets(batch.instances)
        definitions = self._directions(glossed.definitions)
        for (code, rank), definition in zip(glossed.defined, definitions, strict=True):
            rows = slice(*np.searchsorted(batch.test_items, [code, code + 1]))
            design.bonus[rows, rank] += settings.definitions * (test[rows] @ definition)
        # Glosses are examples that have a vector and no other features.
        extra = len(glossed.spans)
        items = np.concatenate([design.items, np.array(glossed.items, int)])
        order = np.argsort(items, kind="stable")
        features = sparse.vstack([design.train.sparse, sparse.csr_array((extra, len(batch.keys)))], format="csr")
        cells = np.arange(extra), np.array(glossed.ranks, int)
        labels = sparse.csr_array((np.ones(extra, np.int32), cells), shape=(extra, design.labels.shape[1]))
        vectors = np.vstack([self._of_targets(batch.examples), self._directions(glossed.spans)])
        intercepts = np.vstack([design.train.dense, np.zeros((extra, 1))])
        return replace(
            design,
            train=ridge.Vectors(features[order], np.hstack([intercepts, scale * vectors])[order]),
            items=items[order],
            labels=sparse.vstack([design.labels, labels], format="csr")[order],
            test=ridge.Vectors(design.test.sparse, np.hstack([design.test.dense, scale * test])),
        )


def _spans(rows: Examples | Instances) -> list[Span]:
    return target_spans(rows.source.corpus, rows.rows)


class _GlossExamples:
    """Each candidate's definition and dictionary examples, for the items that have several candidates."""

    def __init__(self, batch: Batch) -> None:
        self.spans: list[Span] = []
        # For each span: its item's place in the batch, and its sense's rank.
        self.items: list[int] = []
        self.ranks: list[int] = []
        self.definitions: list[Span] = []
        self.defined: list[tuple[int, int]] = []
        inventory = batch.instances.source.inventory
        for code, (item, senses) in enumerate(zip(batch.items, batch.senses, strict=True)):
            for rank, sense in enumerate(senses if len(senses) > 1 else ()):
                if gloss := inventory.gloss(item, sense):
                    lemma = sense.partition("%")[0] if isinstance(inventory, WordNetInventory) else item.lemma
                    word, whole = definition_spans(lemma, gloss)
                    spans = [word, *example_spans(lemma, gloss)]
                    self.spans += spans
                    self.items += [code] * len(spans)
                    self.ranks += [rank] * len(spans)
                    self.definitions.append(whole)
                    self.defined.append((code, rank))
