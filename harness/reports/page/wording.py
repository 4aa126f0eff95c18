"""The page's words: the result in a sentence, and what each term means."""

from senseval.reports.cells import percent
from senseval.runs.board import Board
from senseval.tasks.util.errors import counted

TERMS = {
    "precision": "the share of its answers that are right",
    "recall": "the share of all instances that it got right",
    "coverage": "the share of all instances that it answered",
    "F1": "the harmonic mean of precision and recall; at full coverage it is plain accuracy",
    "95% CI": "the range in which its F1 would likely fall on other data of this kind",
    "macro F1": "the mean F1 over senses, in which a rare sense counts as much as a common one",
    "target": "the precision that its cut-off on confidence aimed for",
    "F1 mean ± sd": "the mean and standard deviation over seeds or folds",
    "official P/R": "precision and recall in the organisers' log, where they differ",
    "paper's F1": "the figure in its paper, where it differs",
    "cost per 1,000": "what a thousand instances cost, at the price that was given for its tokens",
    "rank": "the places that the significance tests leave possible",
    "beats": "the rows, by their #, that it is significantly better than",
    "area under the curve": "its mean precision over all levels of coverage; any that it never reaches counts as 0",
    "cut-off": "the least confidence at which it answers",
}
SLICE_TERMS = {
    "pos": "part of speech",
    "source": "the data set that the document is from",
    "senses": "the word's number of candidate senses",
    "training": "the word's number of training examples",
    "first-sense": "whether the inventory's first sense is the right one",
    "seen": "whether the right sense occurs in the word's training data",
    "frequency": "how frequent the right sense is in the word's training data",
}
NO_GLOSS = "(the inventory has no gloss for it)"
TAG_GLOSSES = {"P": "part of a proper name", "U": "unassignable: the annotators found no sense that fits"}
_MOST_NAMED = 3


def summary(board: Board) -> str:
    best, comparison = board.standings[0], board.comparison
    if not best.score.attempted and not any(one.score.attempted for one in board.standings):
        return "No system answered any instance."
    low, high = map(percent, comparison.intervals[0])
    figure = f"an F1 of {percent(best.f1)} (95% interval {low} to {high})"
    size = counted(len(board.scorer.ids), "instance")
    if len(board.standings) == 1:
        return f"{best.entry.system} has {figure} on {size}."
    sentences = [f"Of {len(board.standings)} systems on {size}, {best.entry.system} scores highest, with {figure}."]
    close = [one.entry.system for place, one in enumerate(board.standings) if place and not comparison.beats[0, place]]
    if not close:
        sentences.append("It is significantly better than every other.")
    else:
        sentences.append(f"Its lead over {_some_of(close)} is not significant.")
    if (baseline := next((one for one in board.standings if one.entry.kind == "baseline"), best)) is not best:
        sentences.append(f"The best baseline, {baseline.entry.system}, has {percent(baseline.f1)}.")
    return " ".join(sentences)


def _some_of(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
