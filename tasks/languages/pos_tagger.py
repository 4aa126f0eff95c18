"""A bigram hidden Markov tagger that decodes all sentences at once."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from senseval.tasks.languages.tokens import with_long_sentences_cut
from senseval.tasks.util.arrays import Column, Floats, Ints, ranges

MAX_CANDIDATES = 4
_BLOCK_SENTENCES = 20_000
_BOUNDARY = ""


def likeliest(weights: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(weights.items(), key=lambda pair: (-pair[1], pair[0]))[:MAX_CANDIDATES])


@dataclass(frozen=True)
class PosTagger:
    tags: dict[str, int]
    transitions: Floats
    """log P(tag | previous tag) - log P(tag), so that words are scored by P(tag | word)."""

    @staticmethod
    def train(sentences: Iterable[Sequence[str]]) -> PosTagger:
        sequence = [_BOUNDARY]
        for sentence in sentences:
            sequence += [*sentence, _BOUNDARY]
        pairs = Counter(pairwise(sequence))
        tags = {tag: code for code, tag in enumerate(sorted({tag for pair in pairs for tag in pair}))}
        counts = np.zeros((len(tags), len(tags)))
        for (first, second), count in pairs.items():
            counts[tags[first], tags[second]] = count
        prior = counts.sum(axis=0) / counts.sum()
        # Witten-Bell: a tag with many kinds of successor leans more on the prior.
        kinds = (counts > 0).sum(axis=1, keepdims=True)
        smoothed = (counts + kinds * prior) / (counts.sum(axis=1, keepdims=True) + kinds)
        return PosTagger(tags, np.log(smoothed / prior).astype(np.float32))

    def tag(
        self, options: Sequence[Mapping[str, float]], words: Ints, sentence_starts: Ints
    ) -> Column[tuple[int, str]]:
        """Each token as its word's number and its tag, given each word's `likeliest` tags with their weights."""
        padded, weights = _padded(options)
        tags = padded.array(lambda tag: self.tags.get(tag, self.tags[_BOUNDARY]), np.intp).reshape(-1, MAX_CANDIDATES)
        scores = np.log(weights).reshape(tags.shape)
        starts = with_long_sentences_cut(sentence_starts)  # Decoding takes a step for each word of the longest.
        lengths = np.diff(starts)
        order = np.argsort(-lengths, kind="stable")
        chosen = np.zeros(len(words), np.int8)
        for first in range(0, len(order), _BLOCK_SENTENCES):
            block = order[first : first + _BLOCK_SENTENCES]
            self._viterbi(tags.T.copy(), scores.T.copy(), words, starts[block], lengths[block], chosen)
        slots = Column(list(range(len(padded))), words * MAX_CANDIDATES + chosen).compact()
        names = padded.tolist()
        return Column([(slot // MAX_CANDIDATES, names[slot]) for slot in slots.values], slots.codes)

    def _viterbi(self, tags: Ints, scores: Floats, words: Ints, starts: Ints, lengths: Ints, chosen: Ints) -> None:
        """Sentences come longest first, so those still going at any step are a prefix.

        Arrays run options by sentences. `best` scores the best path to each option of the current word, and
        `pointers` tell which option of the word before it came from. The winners are written to `chosen`.
        """
        going = np.searchsorted(-lengths, -np.arange(lengths[0]))
        transitions = self.transitions.ravel()
        previous = np.full((1, len(starts)), self.tags[_BOUNDARY])
        best = np.zeros((1, len(starts)), np.float32)
        last = np.zeros(len(starts), np.int8)
        pointers = []
        for step, count in enumerate(going):
            here = words[starts[:count] + step]
            current = tags.take(here, axis=1)
            # Options of the word before, by options of this word, by sentences.
            paths = best[:, None, :count] + transitions.take(previous[:, None, :count] * len(self.tags) + current)
            top, pointer = paths[0], np.zeros(current.shape, np.int8)
            for option in range(1, len(paths)):
                pointer = np.where(paths[option] > top, np.int8(option), pointer)
                top = np.maximum(top, paths[option])
            pointers.append(pointer)
            best, previous = top + scores.take(here, axis=1), current
            ending = slice(going[step + 1] if step + 1 < len(going) else 0, count)
            last[ending] = best[:, ending].argmax(axis=0)
        for step, count in reversed(list(enumerate(going))):
            chosen[starts[:count] + step] = last[:count]
            last[:count] = pointers[step][last[:count], np.arange(count)]


def _padded(options: Sequence[Mapping[str, float]]) -> tuple[Column[str], Floats]:
    """Tags and weights, MAX_CANDIDATES for each word, so that all fit in one array. The padding never wins."""
    sizes = np.fromiter(map(len, options), int)
    slots = ranges(np.arange(len(options)) * MAX_CANDIDATES, sizes)
    given = Column.of(chain.from_iterable(options))
    codes = np.full(len(options) * MAX_CANDIDATES, len(given.values))
    weights = np.full(len(codes), 1e-30, np.float32)
    codes[slots] = given.codes
    weights[slots] = [weight for option in options for weight in option.values()]
    return Column([*given.values, _BOUNDARY], codes), weights
