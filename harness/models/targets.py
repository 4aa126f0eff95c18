"""Finding a model's items in a text, inflected or not."""

from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from senseval.models.lexicon import Lexicon
from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.items import UNKNOWN_POS, Item, part_of_speech
from senseval.tasks.languages.all_words import Span
from senseval.tasks.languages.english import English
from senseval.tasks.languages.tokens import split_chunk
from senseval.tasks.languages.word_lists import lemma_of
from senseval.tasks.util.arrays import Column


class _Pattern(NamedTuple):
    words: tuple[str, ...]
    item: Item
    must_start_with: str
    """An abbreviation that training always had in capitals is not the word that it spells: `AS` is not `as`."""


class TargetFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._by_first_word: dict[str, list[_Pattern]] = {}
        self._by_name: dict[str, list[Item]] = {}
        for item in lexicon.items:
            forms = lexicon.forms.get(item, [])
            for name in dict.fromkeys([item.lemma, *(form.lower().replace(" ", "_") for form in forms)]):
                self._by_name.setdefault(name, []).append(item)
                if not lexicon.word_finder and (words := _words(name)):
                    pattern = _Pattern(words, item, _capitals(item, forms))
                    self._by_first_word.setdefault(words[0], []).append(pattern)

    def targets(self, source: AnnotatedCorpus) -> list[Span]:
        """The longest match wins. Of a word's several items, that of the tagger's part of speech, or the commonest."""
        annotation, text = source.annotation, source.corpus.text
        if self.lexicon.word_finder:
            return self.lexicon.word_finder.targets(annotation, text.sentence_starts)
        analyses = Column(list(range(len(annotation.content))), annotation.tokens)
        readings = cache(partial(_readings, source))
        starts = np.flatnonzero(analyses.array(lambda analysis: not readings(analysis).isdisjoint(self._by_first_word)))
        targets: list[Span] = []
        for start, stop in zip(starts.tolist(), text.sentence_bounds(starts)[1].tolist(), strict=True):
            if targets and start < targets[-1][1]:
                continue
            matches = [
                pattern
                for word in sorted(readings(analyses[start]))
                for pattern in self._by_first_word.get(word, ())
                if start + len(pattern.words) <= stop
                and all(
                    word in readings(analyses[at], pattern.item.pos) for at, word in enumerate(pattern.words, start)
                )
                and text.words[start].startswith(pattern.must_start_with)
            ]
            if matches:
                best = max(matches, key=partial(_merit, form=text.words[start], pos=_pos_at(source, start)))
                targets.append((start, start + len(best.words), best.item))
        return targets

    def is_one_word(self, hyphenated: str) -> bool:
        """If it is not, its parts are tokens, and so may be targets."""
        if self.lexicon.word_finder:
            return self.lexicon.word_finder.knows(hyphenated)
        whole = hyphenated.lower()
        if not self._words.isdisjoint(self._bases(whole)):
            return True
        return all(self._words.isdisjoint(self._bases(part)) for part in whole.split("-") if part)

    @cached_property
    def _words(self) -> set[str]:
        return {word for patterns in self._by_first_word.values() for pattern in patterns for word in pattern.words}

    def _bases(self, form: str) -> set[str]:
        return {form, lemma_of(form, self.lexicon.language)}

    def items_of(self, source: AnnotatedCorpus) -> Column[Item]:
        """A corpus's items as the model names them. Its `bank` or `banks` may be the model's `bank.n`."""
        corpus, counts = source.corpus, self.lexicon.counts

        def own(item: Item, pos: str) -> Item:
            if item in counts:
                return item
            if item.pos != UNKNOWN_POS:
                alike = Item(item.lemma, UNKNOWN_POS, item.name)
                return alike if alike in counts else item
            names = (item.lemma, lemma_of(item.lemma, self.lexicon.language))
            options = next(filter(None, map(self._by_name.get, names)), [item])
            chosen = max(options, key=lambda option: (option.lemma == item.lemma, option.pos == pos))
            return Item(chosen.lemma, chosen.pos, item.name if chosen.lemma == item.lemma else chosen.name)

        if all(item in counts for item in corpus.items.values):
            return corpus.items
        annotation = source.annotation
        parts_of_speech = Column(annotation.symbols, annotation.at("tag", corpus.heads)).compact().map(part_of_speech)
        return Column.paired(corpus.items, parts_of_speech).map(lambda pair: own(*pair))


def _merit(pattern: _Pattern, form: str, pos: str) -> tuple[int, bool, bool, bool]:
    """An abbreviation's own form wins over another's inflection: CIS is not the plural of CI, though CIs is."""
    is_own_name = _words(pattern.item.lemma)[:1] == (form.lower(),)
    is_abbreviation = is_own_name and form == pattern.must_start_with
    return len(pattern.words), is_abbreviation, pattern.item.pos == pos != UNKNOWN_POS, is_own_name


def _readings(source: AnnotatedCorpus, analysis: int, pos: str = UNKNOWN_POS) -> set[str]:
    """The words that a token may be a form of. In English, `planted` is no form of the noun `plant`."""
    annotation, analyser = source.annotation, source.analyser
    form, lemma = (annotation.symbols[annotation.layers[layer][analysis]] for layer in ("form", "lemma"))
    if not isinstance(analyser, English):
        return {form, lemma, lemma_of(form, analyser.language)}
    bases = {part: analyser.wordnet.base_forms(form, part) for part in "nvar"}
    return {form, *bases[pos]} if pos in bases else {form, lemma}.union(*bases.values())


def _words(name: str) -> tuple[str, ...]:
    return tuple(word for chunk in name.split("_") for word in split_chunk(chunk))


def _capitals(item: Item, forms: list[str]) -> str:
    """The item's first word in capitals, if training never had it otherwise."""
    capitals = "".join(_words(item.lemma)[:1]).upper()
    return capitals if capitals.isupper() and forms and all(form.startswith(capitals) for form in forms) else ""


def _pos_at(source: AnnotatedCorpus, position: int) -> str:
    return part_of_speech(source.annotation.words("tag", position, position + 1)[0])
