"""Bags of content lemmas, and the overlap of contexts with the senses' signatures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from senseval.systems.features.templates import Targets
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.languages.tokens import tokenise_passages
from senseval.tasks.util.arrays import Floats, Hashes, Ints, find, mix, offsets, owners, ranges, run_starts, segment_of


@dataclass(frozen=True, eq=False)
class Bags:
    """Word i, a lemma's hash, is in the bag owners[i]."""

    owners: Ints
    words: Hashes

    @staticmethod
    def of_texts(texts: Sequence[str], analyser: Analyser) -> "Bags":
        text, starts = tokenise_passages(texts, is_cased=True)  # So no text's bag depends on the others.
        annotation = Annotation.of(text, analyser)
        positions = annotation.content_positions
        return Bags(segment_of(starts, positions), annotation.hashes[annotation.at("lemma", positions)])

    @staticmethod
    def of_contexts(rows: Instances | Examples) -> "Bags":
        """A lexical sample's whole context; in running text, the sentence."""
        source = rows.source
        found, positions = Targets(source, rows.rows).around(None, 0 if source.corpus.running_text else None)
        return Bags(found, source.annotation.hashes[source.annotation.at("lemma", positions)])

    def __add__(self, other: "Bags") -> "Bags":
        return Bags(np.concatenate([self.owners, other.owners]), np.concatenate([self.words, other.words]))

    def dealt(self, sources: Ints, targets: Ints) -> "Bags":
        """The words of bag sources[i] go to bag targets[i]. Owners must be in order."""
        starts, stops = (np.searchsorted(self.owners, sources), np.searchsorted(self.owners, sources, side="right"))
        return Bags(np.repeat(targets, stops - starts), self.words[ranges(starts, stops - starts)])

    def as_sets(self) -> "Bags":
        keys = mix(self.words, self.owners.astype(np.uint64))
        order = np.argsort(keys)
        kept = np.sort(order[run_starts(keys[order])])
        return Bags(self.owners[kept], self.words[kept])


class Signatures:
    """A bag for each candidate sense of each group, where a group is a list of candidates."""

    def __init__(self, sizes: Sequence[int], bags: Bags, weights: Floats | None = None) -> None:
        self.width = max(sizes, default=0) or 1
        groups = owners(np.array(sizes, int))[bags.owners]
        self._keys, rows = np.unique(mix(bags.words, groups.astype(np.uint64)), return_inverse=True)
        weights = np.ones(len(rows)) if weights is None else weights
        cells = rows, bags.owners - offsets(sizes)[groups]
        self._matrix = sparse.csr_array((weights, cells), shape=(len(self._keys), self.width))

    def overlap(self, contexts: Bags, groups: Ints) -> Floats:
        """Contexts by sense rank: the weight of the words that they share."""
        columns = find(self._keys, mix(contexts.words, groups[contexts.owners].astype(np.uint64)))
        cells = contexts.owners[columns >= 0], columns[columns >= 0]
        present = sparse.csr_array((np.ones(len(cells[0]), bool), cells), shape=(len(groups), len(self._keys)))
        overlaps: Floats = (present @ self._matrix).toarray()
        return overlaps
