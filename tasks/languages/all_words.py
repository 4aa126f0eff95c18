"""Which words of an English text are targets, and of which of WordNet's items.

Rules decide by WordNet and the tagger. Where a training corpus shows what annotators usually did, that wins.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from senseval.tasks.corpus.columns import Corpus
from senseval.tasks.corpus.items import UNKNOWN_POS, Item, part_of_speech
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.languages.analyser import FUNCTION_WORDS
from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.languages.pos_choice import PARTS, Weights, learnt_weights, scores
from senseval.tasks.util.arrays import Column, Flags, Ints, ranges, segment_of

Span = tuple[int, int, Item]
"""A target's first token, the token after its last, and its item."""

_LAYERS = ("form", "lemma", "tag")
_PARTICLES = {"up", "down", "out", "off", "away", "back"}
_NAME_TAGS = ("NNP", "NNPS")
_IRREGULAR_HEAD_START = 3
_FEWEST_IN_CONTEXT = 2
_USUALLY = 0.4
_OFTEN = 0.2


@dataclass(frozen=True, eq=False)
class WordFinder:
    wordnet: WordNet
    words: dict[str, str] = field(default_factory=dict)
    """By `FORM TAG`, or `FORM TAG NEXT-TAG`: the item that annotators chose, or "" for none."""
    multiwords: dict[str, bool] = field(default_factory=dict)
    """By item: whether annotators usually took its words together."""
    weights: Weights = field(default_factory=dict)
    """Those that choose among a word's parts of speech."""

    def targets(self, annotation: Annotation, sentence_starts: Ints) -> list[Span]:
        """The longest match wins."""
        longest = {
            span[0]: span for span in self._matches(annotation, sentence_starts) if self._is_one(span, annotation)
        }
        items = _contexts(annotation).map(lambda context: self._item(*context))
        longest = {span[0]: span for span in self._parted_verbs(annotation)} | longest
        is_start = items.array(bool)
        is_start[list(longest)] = True
        starts = np.flatnonzero(is_start)
        singles = self._reconsidered(items.take(starts).tolist(), starts, annotation)
        targets: list[Span] = []
        for start, item in zip(starts.tolist(), singles, strict=True):
            if targets and start < targets[-1][1]:
                continue
            if start in longest:
                targets.append(longest[start])
            elif item:
                targets.append((start, start + 1, item))
        return targets

    def _reconsidered(self, items: list[Item | None], places: Ints, annotation: Annotation) -> list[Item | None]:
        if not self.weights:
            return items
        forms, possible = self._possible(annotation, places)
        doubtful = np.flatnonzero(possible.array(lambda parts: len(parts) > 1))
        if len(doubtful):
            best = scores(self.weights, annotation, places[doubtful], possible.take(doubtful).compact()).argmax(axis=1)
            for place, part in zip(doubtful.tolist(), best.tolist(), strict=True):
                if (item := items[place]) and item.pos != PARTS[part]:
                    items[place] = self._commonest(forms[place], PARTS[part])
        return items

    def _possible(self, annotation: Annotation, places: Ints) -> tuple[Column[str], Column[str]]:
        """The words at these places, and the parts of speech in which WordNet has each."""
        forms = Column(annotation.symbols, annotation.at("form", places)).compact()
        return forms, forms.map(lambda form: "".join(part for part in PARTS if self._listed(form, part)))

    def _parted_verbs(self, annotation: Annotation) -> Iterator[Span]:
        """A phrasal verb with a pronoun before its particle, as in `gave it up`. The verb alone is the target."""
        forms, lemmas, tags = (Column(annotation.symbols, annotation.at(name, slice(None))) for name in _LAYERS)
        is_verb, is_pronoun = tags.array(lambda tag: tag.startswith("VB")), tags.array("PRP".__eq__)
        is_particle = forms.array(_PARTICLES.__contains__)
        for start in np.flatnonzero(is_verb[:-2] & is_pronoun[1:-1] & is_particle[2:]).tolist():
            item = Item.of(f"{lemmas[start]}_{forms[start + 2]}", "v")
            if self.multiwords.get(item.name, True) and item.lemma in self.wordnet.lemmas["v"]:
                yield start, start + 1, item

    def knows(self, word: str) -> bool:
        """Whether a hyphenated word is one word of WordNet's."""
        return self._in_any_part_of_speech(word.lower()) is not None

    def _item(self, form: str, lemma: str, tag: str, next_tag: str) -> Item | None:
        chosen = self.words.get(f"{form} {tag} {next_tag}", self.words.get(f"{form} {tag}"))
        if chosen is not None:
            return Item.named(chosen) if chosen else None
        if (form, tag) not in self._by_rule:
            self._by_rule[form, tag] = self._item_by_rule(form, lemma, tag)
        return self._by_rule[form, tag]

    @cached_property
    def _by_rule(self) -> dict[tuple[str, str], Item | None]:
        return {}

    def _item_by_rule(self, form: str, lemma: str, tag: str) -> Item | None:
        pos = part_of_speech(tag)
        if pos == UNKNOWN_POS or not form[0].isalpha() or form in FUNCTION_WORDS:
            return None
        lemma = _likelier_lemma(form, lemma, pos, self.wordnet)
        # If WordNet lacks the word in that part of speech, the tagger was probably wrong.
        item = self._listed(lemma, pos) or self._in_any_part_of_speech(form)
        return None if item and tag in _NAME_TAGS and not self._is_proper(item) else item

    def _in_any_part_of_speech(self, word: str) -> Item | None:
        for pos in "anvr":
            if item := self._listed(word, pos):
                return item
        return None

    def _listed(self, word: str, pos: str) -> Item | None:
        spellings = [word]
        if "-" in word:
            spellings += [word.replace("-", "_"), word.replace("-", "")]
        for spelling in spellings:
            if bases := self.wordnet.base_forms(spelling, pos):
                return Item.of(bases[-1], pos)
        return None

    def _commonest(self, form: str, pos: str) -> Item | None:
        """Of the words that it may be a form of."""
        bases = self.wordnet.base_forms(form, pos)
        if len(bases) < 2:
            return self._listed(form, pos)
        return Item.of(max(bases, key=lambda base: _times_tagged(base, pos, self.wordnet)), pos)

    def _is_proper(self, item: Item) -> bool:
        """Whether WordNet ever writes it with a capital, as it does Paris and not apple."""
        synsets = filter(None, map(self.wordnet.synset_of, self.wordnet.senses(item)))
        return any(word.lower() == item.lemma and not word.islower() for synset in synsets for word in synset.words)

    def _is_one(self, span: Span, annotation: Annotation) -> bool:
        """Of the multiwords that training never had, nouns and verbs are taken where the tagger agrees."""
        start, stop, item = span
        head = start if item.pos == "v" else stop - 1
        pos = part_of_speech(annotation.words("tag", head, head + 1)[0])
        if item.name in self.multiwords:
            return self.multiwords[item.name] and (item.pos != "v" or pos == "v")
        is_content = annotation.content[annotation.tokens[start]]
        return bool(item.pos == pos and pos in "nv" and is_content)

    @cached_property
    def _by_opening(self) -> dict[tuple[str, str], list[tuple[list[str], str, str]]]:
        """WordNet's multiwords by their first two words: all their words, their lemma and their part of speech."""
        found = defaultdict(list)
        for pos, lemmas in self.wordnet.lemmas.items():
            for lemma in lemmas:
                if "_" in lemma or "-" in lemma:
                    words = lemma.replace("-", "_").replace("'s", "_'s").split("_")
                    found[words[0], words[1]].append((words, lemma, pos))
        return found

    def _matches(self, annotation: Annotation, sentence_starts: Ints) -> Iterator[Span]:
        """Wherever a multiword's words stand, the shorter first. A verb's first word inflects, and a noun's last."""
        forms, lemmas = (Column(annotation.symbols, annotation.at(name, slice(None))) for name in ("form", "lemma"))
        starts = np.flatnonzero(self._may_open(annotation))
        limits = sentence_starts[segment_of(sentence_starts, starts) + 1]
        all_forms, all_lemmas = forms.tolist(), lemmas.tolist()
        for start, limit in zip(starts.tolist(), limits.tolist(), strict=True):
            found = set()
            form, lemma, next_form = all_forms[start], all_lemmas[start], all_forms[start + 1]
            for opening in {(form, next_form), (lemma, next_form), (form, all_lemmas[start + 1])}:
                for words, name, pos in self._by_opening.get(opening, ()):
                    stop = start + len(words)
                    written = all_forms[start:stop]
                    if stop <= limit and written != words and pos in "nv":
                        head = 0 if pos == "v" else len(words) - 1
                        written[head] = all_lemmas[start + head]
                    if stop <= limit and written == words:
                        found.add((stop, pos == "n", name, pos))
            yield from ((start, stop, Item.of(name, pos)) for stop, _, name, pos in sorted(found))

    def _may_open(self, annotation: Annotation) -> Flags:
        """For each token but the last: whether it and the next are the first two words of a multiword."""
        code = {symbol: number for number, symbol in enumerate(annotation.symbols)}
        pairs = [code[one] * len(code) + code[two] for one, two in self._by_opening if one in code and two in code]
        forms, lemmas = (annotation.at(name, slice(None)).astype(np.int64) for name in ("form", "lemma"))
        readings = (forms, forms), (lemmas, forms), (forms, lemmas)
        return np.asarray(np.any([np.isin(one[:-1] * len(code) + two[1:], pairs) for one, two in readings], axis=0))

    def trained(self, corpus: Corpus, rows: Ints, annotation: Annotation) -> WordFinder:
        """With what the annotators of these targets usually did."""
        heads, ends, items = corpus.heads[rows], corpus.head_ends[rows], corpus.items.take(rows)
        target_at = np.full(len(corpus.text.words), -1)
        target_at[ranges(heads, ends - heads)] = np.repeat(np.arange(len(rows)), ends - heads)
        names = items.map(lambda item: Item.of(item.lemma, item.pos).name).tolist()
        # In much of SemCor only the verbs are annotated, so there it means nothing that a word is no target.
        passage_of = segment_of(corpus.text.passage_starts, np.arange(len(target_at)))
        is_annotated = np.isin(passage_of, passage_of[heads[items.array(lambda item: item.pos != "v")]])
        places = np.flatnonzero(is_annotated & ((target_at < 0) | (ends - heads == 1)[target_at]))
        chosen = Column([*names, ""], target_at[places] % (len(names) + 1))
        words = self._usual_items(
            Counter(zip(_contexts(annotation).take(places).tolist(), chosen.tolist(), strict=True))
        )
        together: defaultdict[str, list[bool]] = defaultdict(list)
        for start, stop, item in self._matches(annotation, corpus.text.sentence_starts):
            targets = set(target_at[start:stop].tolist()) - {-1}
            is_in_longer = any(ends[target] - heads[target] > stop - start for target in targets)
            if (is_annotated[start] or (item.pos == "v" and targets)) and not is_in_longer:
                together[item.name].append(any(names[target] == item.name for target in targets))
        multiwords = {name: sum(own) >= _USUALLY * len(own) for name, own in together.items()}
        singles = places[target_at[places] >= 0]
        possible, parts = (
            self._possible(annotation, singles)[1],
            items.take(target_at[singles]).map(lambda one: one.pos),
        )
        is_doubtful = Column.paired(possible, parts).array(lambda pair: len(pair[0]) > 1 and pair[1] in pair[0])
        weights = learnt_weights(
            annotation, singles[is_doubtful], possible.take(is_doubtful), parts.take(is_doubtful).tolist()
        )
        return WordFinder(self.wordnet, words, multiwords, weights)

    def _usual_items(self, counts: Counter[tuple[tuple[str, str, str, str], str]]) -> dict[str, str]:
        """Only what the rules, or the same word before any tag, would not give."""
        by_word: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        by_context: defaultdict[tuple[str, str, str, str], Counter[str]] = defaultdict(Counter)
        for (context, name), count in counts.items():
            if "_" in name and "-" not in context[0]:  # One word stood for a whole name, which only its text showed.
                continue
            by_word[context[:3]][name] += count
            by_context[context][name] += count
        words, usual = {}, {}
        for (form, lemma, tag), own in by_word.items():
            by_rule = item.name if (item := self._item_by_rule(form, lemma, tag)) else ""
            usual[form, tag] = self._usual(own, by_rule)
            if usual[form, tag] != by_rule:
                words[f"{form} {tag}"] = usual[form, tag]
        for (form, _, tag, next_tag), own in by_context.items():
            if own.total() >= _FEWEST_IN_CONTEXT and (name := self._usual(own, usual[form, tag])) != usual[form, tag]:
                words[f"{form} {tag} {next_tag}"] = name
        return words

    def _usual(self, counts: Counter[str], otherwise: str) -> str:
        """A word that annotators often passed over is still a target, unless the rules leave it out too."""
        listed = {name: count for name, count in counts.items() if name and self.wordnet.senses(Item.named(name))}
        share = sum(listed.values()) / counts.total()
        if share < (0 if otherwise else _OFTEN):
            return "" if counts.total() >= _FEWEST_IN_CONTEXT else otherwise
        return max(listed, key=lambda name: (listed[name], name == otherwise), default=otherwise)


def _contexts(annotation: Annotation) -> Column[tuple[str, str, str, str]]:
    """Each token's form, lemma and tag, and the start of the next token's tag."""
    layers = (Column(annotation.symbols, annotation.layers[name]).tolist() for name in _LAYERS)
    words = Column(list(zip(*layers, strict=True)), annotation.tokens)
    next_tags = Column.of(word[2][:2] for word in words.values).take(np.roll(annotation.tokens, -1))
    return Column.paired(words, next_tags).map(lambda pair: (*pair[0], pair[1]))


def _times_tagged(word: str, pos: str, wordnet: WordNet) -> int:
    return sum(sense.tag_count for sense in wordnet.entries(word) if sense.pos == pos)


def _likelier_lemma(form: str, lemma: str, pos: str, wordnet: WordNet) -> str:
    """A noun that only looks plural is its own lemma if WordNet has seen it more often: `species`, not `specie`."""

    if pos != "n" or form == lemma or form not in wordnet.lemmas[pos]:
        return lemma
    # A rare word's irregular plural is rarer still, so `stamina` is not taken for the plural of `stamen`.
    head_start = 0 if form.endswith("s") else _IRREGULAR_HEAD_START
    return form if _times_tagged(form, pos, wordnet) + head_start > _times_tagged(lemma, pos, wordnet) else lemma
