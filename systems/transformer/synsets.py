"""The mean vector of each synset's examples. Through it, one word's examples serve its synonyms and translations."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from senseval.systems.base import State
from senseval.systems.features.sparse import Matrix
from senseval.systems.transformer.directions import unit_length
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.inventories.wordnet import SynsetId, WordNet
from senseval.tasks.inventories.wordnet_inventory import SynsetInventory
from senseval.tasks.util.arrays import Floats, Ints, offsets, owners

MOST_EXAMPLES = 60
_EXAMPLES_AT_ONCE = 20_000


class SynsetExamples:
    """The examples that stand for each synset, under whichever words they came."""

    def __init__(self, examples: Examples, inventory: SynsetInventory) -> None:
        examples = examples.take(np.argsort(examples.id_hashes))
        found, sizes = examples.labels.flat_map(lambda senses: list(filter(None, map(inventory.synset_id, senses))))
        self.synsets = sorted(found.values)
        row_of = {synset: row for row, synset in enumerate(self.synsets)}
        rows = found.array(row_of.__getitem__, int)
        self.counts = np.bincount(rows, minlength=len(self.synsets))
        order = np.argsort(rows, kind="stable")
        kept = order[np.arange(len(order)) - offsets(self.counts)[rows[order]] < MOST_EXAMPLES]
        self.examples, self._rows = examples.take(owners(sizes)[kept]), rows[kept]

    def vectors(self, directions: Callable[[Examples], Floats], width: int) -> SynsetVectors:
        sums = np.zeros((len(self.synsets), width), np.float32)
        in_text_order = np.argsort(self.examples.rows, kind="stable")  # So that few sentences are written out twice.
        for start in range(0, len(in_text_order), _EXAMPLES_AT_ONCE):
            places = in_text_order[start : start + _EXAMPLES_AT_ONCE]
            sums += _cells(self._rows[places], np.arange(len(places)), len(sums), len(places)) @ directions(
                self.examples.take(places)
            )
        # Half precision is what a model's file holds, and a run must answer as that model would.
        means = (sums / np.minimum(self.counts, MOST_EXAMPLES)[:, None]).astype(np.float16)
        return SynsetVectors(self.synsets, self.counts, means)


class SynsetVectors:
    def __init__(self, synsets: Sequence[SynsetId], counts: Ints, means: Floats) -> None:
        self._row_of = {synset: row for row, synset in enumerate(synsets)}
        self._counts, self._means = counts, means

    def count(self, synset: SynsetId | None) -> int:
        return int(self._counts[self._row_of[synset]]) if synset in self._row_of else 0

    def means(self, synsets: Sequence[SynsetId | None]) -> Floats:
        """Zeros for a synset that has no examples."""
        rows = np.array([self._row_of.get(synset, -1) if synset else -1 for synset in synsets], int)
        means = np.zeros((len(rows), self._means.shape[1]), np.float32)
        means[rows >= 0] = self._means[rows[rows >= 0]]
        return means

    def neighbourhoods(self, synsets: Sequence[SynsetId], wordnet: WordNet) -> Floats:
        """For each synset, a direction made in equal parts of its own examples, and those one and two links away.

        Most synsets have no example. But a kind of boat is written about much as other boats are.
        """
        one_step, near = _links(synsets, wordnet)
        next_step, far = _links(near, wordnet)
        two_steps = (one_step @ next_step).tocoo()
        place_of = {synset: place for place, synset in enumerate(far)}
        own_places = np.array([place_of.get(synset, -1) for synset in synsets], int)
        two_steps.data[two_steps.col == own_places[two_steps.row]] = 0  # A link and its return lead nowhere.
        rings = [self.means(synsets), self._summed(one_step, near), self._summed(two_steps.tocsr(), far)]
        return unit_length(np.sum([unit_length(ring) for ring in rings], axis=0))

    def _summed(self, links: Matrix, synsets: list[SynsetId]) -> Floats:
        known = [place for place, synset in enumerate(synsets) if synset in self._row_of]
        sums: Floats = links[:, known].sorted_indices() @ unit_length(self.means([synsets[place] for place in known]))
        return sums

    def state(self) -> State:
        return {"synsets": list(self._row_of), "counts": self._counts, "means": self._means}

    @staticmethod
    def restored(state: State) -> SynsetVectors:
        return SynsetVectors([(pos, offset) for pos, offset in state["synsets"]], state["counts"], state["means"])


def _links(synsets: Sequence[SynsetId], wordnet: WordNet) -> tuple[Matrix, list[SynsetId]]:
    """Which synsets each one has a pointer to, of whatever kind; and the synset of each column."""
    linked = [{(pos, offset) for _, pos, offset in wordnet.synset(*synset).pointers} - {synset} for synset in synsets]
    # In one fixed order, a sum comes out the same whichever other synsets are asked about.
    targets = sorted(set().union(*linked))
    column_of = {synset: column for column, synset in enumerate(targets)}
    columns = np.array([column_of[synset] for own in linked for synset in own], int)
    return _cells(owners(np.array(list(map(len, linked)), int)), columns, len(synsets), len(targets)), targets


def _cells(rows: Ints, columns: Ints, height: int, width: int) -> Matrix:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(height, width))
