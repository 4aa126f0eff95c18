"""Bags of content lemmas, and the overlap of contexts with the senses' signatures."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from scipy import sparse

from senseval.systems.features.templates import Targets
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.languages.tokens import tokenise_passages
from senseval.tasks.util.arrays import (
    Floats,
    Hashes,
    Ints,
    find,
    in_hash_order,
    mix,
    offsets,
    owners,
    ranges,
    run_starts,
    segment_of,
    text_hashes,
)


@dataclass(frozen=True, eq=False)
class Bags:
    """Word i, a lemma's hash, is in the bag owners[i]."""

    owners: Ints
    words: Hashes

    @staticmethod
    def of_texts(texts: Sequence[str], analyser: Analyser) -> Bags:
        text, starts = tokenise_passages(texts, is_cased=True)  # So no text's bag depends on the others.
        if not len(text.words):
            return Bags(np.zeros(0, int), np.zeros(0, np.uint64))
        analyses = analyser.analyse(text)
        positions = np.flatnonzero(analyses.array(attrgetter("content")))
        lemmas = analyses.take(positions).map(attrgetter("lemma"))
        return Bags(segment_of(starts, positions), text_hashes(lemmas.values)[lemmas.codes])

    @staticmethod
    def of_contexts(rows: Instances | Examples) -> Bags:
        """A lexical sample's whole context; in running text, the sentence."""
        source = rows.source
        found, positions = Targets(source, rows.rows).around(None, 0 if source.corpus.running_text else None)
        return Bags(found, source.annotation.hashes[source.annotation.at("lemma", positions)])

    def __add__(self, other: Bags) -> Bags:
        return Bags(np.concatenate([self.owners, other.owners]), np.concatenate([self.words, other.words]))

    def dealt(self, sources: Ints, targets: Ints) -> Bags:
        """The words of bag sources[i] go to bag targets[i]. Owners must be in order."""
        starts, stops = (np.searchsorted(self.owners, sources), np.searchsorted(self.owners, sources, side="right"))
        return Bags(np.repeat(targets, stops - starts), self.words[ranges(starts, stops - starts)])

    def as_sets(self) -> Bags:
        order, keys = in_hash_order(mix(self.words, self.owners.astype(np.uint64)))
        kept = np.sort(order.compress(run_starts(keys)))
        return Bags(self.owners[kept], self.words[kept])


class Signatures:
    """A bag for each candidate sense of each group, where a group is a list of candidates."""

    def __init__(self, sizes: Sequence[int], bags: Bags, weights: Floats | None = None) -> None:
        self.width = max(sizes, default=0) or 1
        groups = owners(np.array(sizes, int))[bags.owners]
        order, keys = in_hash_order(mix(bags.words, groups.astype(np.uint64)))
        firsts = np.flatnonzero(run_starts(keys))
        self._keys = keys[firsts]
        weights = np.ones(len(order)) if weights is None else weights
        ranks = bags.owners - offsets(sizes)[groups]
        parts = weights[order], ranks[order], np.append(firsts, len(keys))
        self._matrix = sparse.csr_array(parts, shape=(len(self._keys), self.width))

    def overlap(self, contexts: Bags, groups: Ints) -> Floats:
        """Contexts by sense rank: the weight of the words that they share."""
        # Keys are found several times faster in their own order.
        order, keys = in_hash_order(mix(contexts.words, groups[contexts.owners].astype(np.uint64)))
        columns = find(self._keys, keys)
        shared = np.flatnonzero(columns >= 0)
        cells = contexts.owners[order[shared]], columns[shared]
        present = sparse.csr_array((np.ones(len(cells[0]), bool), cells), shape=(len(groups), len(self._keys)))
        overlaps: Floats = (present @ self._matrix).toarray()
        return overlaps
