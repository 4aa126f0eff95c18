"""Krippendorff's alpha, from NLTK. It has a module of its own, since NLTK is slow to import."""

from collections.abc import Mapping, Sequence

from nltk import FreqDist
from nltk.metrics.agreement import AnnotationTask

from senseval.scorers.agreement import Label

MOST_WORK = 10**9
"""NLTK's time grows with the number of judgements times that of labels."""


class _NominalTask(AnnotationTask):  # type: ignore[misc]
    def Disagreement(self, label_freqs: FreqDist) -> float:
        """NLTK's own goes through every pair of labels, which for a whole corpus's senses takes hours."""
        total: int = label_freqs.N()
        return (total**2 - sum(int(count) ** 2 for count in label_freqs.values())) / (total * (total - 1))


def alpha(annotators: Sequence[Mapping[str, Label]]) -> float | None:
    """Each annotator labels some instances. None if there is only one label, or there are too many."""
    triples = [(who, id, label) for who, own in enumerate(annotators) for id, label in own.items()]
    shared = [triple for triple in triples if sum(triple[1] in own for own in annotators) > 1]
    labels = len({label for _, _, label in shared})
    return float(_NominalTask(shared).alpha()) if labels > 1 and labels * len(shared) <= MOST_WORK else None
