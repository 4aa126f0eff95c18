"""The arithmetic of decision lists: rules from counts, and the heaviest rule among those that fire."""

from dataclasses import dataclass

import numpy as np

from senseval.systems.features.sparse import Matrix, row_of_entries
from senseval.tasks.util.arrays import Floats, Ints, offsets, ranges, run_starts


@dataclass(frozen=True, eq=False)
class Rules:
    """Rules in order of their features. A feature has two only if two senses share it equally."""

    starts: Ints
    """For each feature, where its rules start."""
    features: Ints
    senses: Ints
    support: Ints
    odds: Floats
    """count(sense, feature) over the other senses' counts, or over 0.1 if that is 0. The weight is its log."""

    @staticmethod
    def of(counts: Matrix) -> Rules:
        features = row_of_entries(counts)
        totals = np.diff(offsets(counts.data)[counts.indptr])
        others = totals[features] - counts.data
        kept = (counts.data >= others) & (counts.data > 0)  # A rule whose weight is below 0 is deleted.
        rules = np.flatnonzero(kept)
        support = counts.data[rules]
        # In whole tenths, equal ratios give exactly equal floats.
        odds = 10.0 * support / np.maximum(10 * others[rules], 1)
        return Rules(offsets(kept)[counts.indptr], features[rules], counts.indices[rules], support, odds)

    def heaviest(self, cases: Ints, features: Ints) -> tuple[Ints, Ints]:
        """Given sorted cases and their features: the cases and rules that tie for each case's top weight."""
        first = self.starts[features]
        sizes = self.starts[features + 1] - first
        cases, rules = np.repeat(cases, sizes), ranges(first, sizes)
        return _keep_highest(cases, rules, self.odds)

    def decide(self, cases: Ints, features: Ints) -> tuple[Ints, Ints]:
        """One rule for each case where any fires. Ties go by support, then inventory order."""
        cases, rules = _keep_highest(*self.heaviest(cases, features), self.support)
        cases, rules = _keep_highest(cases, rules, -self.senses)
        first = run_starts(cases)
        return cases[first], rules[first]

    def in_order(self) -> Ints:
        return np.lexsort((self.senses, -self.support, -self.odds))


def _keep_highest(cases: Ints, rules: Ints, merit: Ints | Floats) -> tuple[Ints, Ints]:
    """Of each case's rules, those with the highest merit."""
    if not len(cases):
        return cases, rules
    values = merit[rules]
    highest = np.zeros(cases[-1] + 1, values.dtype)
    highest[cases] = values
    np.maximum.at(highest, cases, values)
    kept = np.flatnonzero(values == highest[cases])
    return cases[kept], rules[kept]
