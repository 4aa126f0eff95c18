"""Finding a target's words in WordNet: with its satellites, or with the neighbours that make a multiword."""

from itertools import product

import numpy as np

from senseval.tasks.corpus.columns import Corpus
from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.languages.annotation import Annotation
from senseval.tasks.util.arrays import Column

_PLACEHOLDERS = dict.fromkeys(("my", "your", "his", "her", "its", "our", "their"), "one's") | dict.fromkeys(
    ("myself", "yourself", "himself", "herself", "itself", "ourselves", "themselves"), "oneself"
)
_LONGEST_MULTIWORD = 4
_MOST_WORDS = 6  # The number of spellings grows exponentially.
_NEXT_BEST_POS = {"n": "navr", "v": "vanr", "a": "anvr", "r": "ranv", UNKNOWN_POS: "ranv"}


def look_up(wordnet: WordNet, forms: list[str], lemmas: list[str], pos: str, strict: bool = False) -> Item | None:
    """The WordNet entry that some words spell, in the given part of speech if there is one."""
    spellings = _spellings(forms, lemmas)
    for option in pos if strict else _NEXT_BEST_POS[pos]:
        for spelling in spellings:
            if spelling in wordnet.lemmas[option]:
                return Item.of(spelling, option)
            if bases := wordnet.base_forms(spelling, option):
                return Item.of(bases[0], option)
    return None


def _spellings(forms: list[str], lemmas: list[str]) -> list[str]:
    """The ways that WordNet might spell some words, likeliest first."""
    if len(forms) == 1:
        choices = [dict.fromkeys((lemmas[0], forms[0]))]
    else:
        pairs = zip(forms, lemmas, strict=True)
        choices = [dict.fromkeys((form, lemma, _PLACEHOLDERS.get(form, form))) for form, lemma in pairs]
    spellings = []
    for words in product(*choices[:_MOST_WORDS]):
        joined = "_".join(words)
        spellings += [joined, joined.replace("-", "_"), joined.replace("_", "-"), joined.replace("-", "")]
    return spellings


def words_of_target(corpus: Corpus, annotation: Annotation, row: int) -> tuple[list[str], list[str], int]:
    """The forms and lemmas of a target with its satellites, and the head's place among them."""
    positions = sorted({*range(corpus.heads[row], corpus.head_ends[row]), *corpus.satellites.get(row, ())})
    forms, lemmas = (
        Column(annotation.symbols, annotation.at(layer, np.array(positions))).tolist() for layer in ("form", "lemma")
    )
    return forms, lemmas, positions.index(corpus.heads[row])


def find_multiwords(corpus: Corpus, annotation: Annotation, wordnet: WordNet) -> dict[int, Item]:
    """For a lexical sample's targets, the longest WordNet multiword that each is part of (`pop art`)."""
    found = {}
    lows, highs = corpus.text.sentence_bounds(corpus.heads)
    for row, (head, low, high) in enumerate(zip(corpus.heads.tolist(), lows.tolist(), highs.tolist(), strict=True)):
        item, multiword = corpus.items[row], None
        if row in corpus.satellites:
            forms, lemmas, at = words_of_target(corpus, annotation, row)
            multiword = look_up(wordnet, forms, [*lemmas[:at], item.lemma, *lemmas[at + 1 :]], item.pos)
        elif item.pos != "v" or not corpus.satellites:  # Where phrasal verbs are marked, no others count.
            start = max(low, head - _LONGEST_MULTIWORD + 1)
            forms = annotation.words("form", start, min(high, head + _LONGEST_MULTIWORD))
            multiword = _around(wordnet, forms, head - start, item)
        if multiword:
            found[row] = multiword
    return found


def _around(wordnet: WordNet, forms: list[str], at: int, item: Item) -> Item | None:
    """The longest entry that covers the word at `at`. Of equally long ones, the item's part of speech wins."""
    known = wordnet.lemmas
    with_lemma = [*forms[:at], item.lemma, *forms[at + 1 :]]
    for size in range(_LONGEST_MULTIWORD, 1, -1):
        for start in range(max(0, at - size + 1), min(at, len(forms) - size) + 1):
            spellings = {"_".join(words[start : start + size]) for words in (forms, with_lemma)}
            spellings |= {spelling.removesuffix("s") for spelling in spellings}
            entries = [
                (pos != item.pos, pos, spelling) for spelling in spellings for pos in known if spelling in known[pos]
            ]
            if entries:
                _, pos, spelling = min(entries)
                return Item.of(spelling, pos)
    return None
