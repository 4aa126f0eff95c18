"""Finding targets in WordNet: the lemmas of unmarked heads, and multiwords around a target."""

from dataclasses import replace
from itertools import product

import numpy as np

from senseval.tasks.arrays import Column
from senseval.tasks.corpus import Corpus
from senseval.tasks.formats.running_text import UNRESOLVED
from senseval.tasks.inventories.wordnet import wordnet
from senseval.tasks.items import UNKNOWN_POS, Item, part_of_speech
from senseval.tasks.languages.annotation import Annotation

_PLACEHOLDERS = dict.fromkeys(("my", "your", "his", "her", "its", "our", "their"), "one's") | dict.fromkeys(
    ("myself", "yourself", "himself", "herself", "itself", "ourselves", "themselves"), "oneself"
)
_LONGEST_MULTIWORD = 4
_NEXT_BEST_POS = {"n": "navr", "v": "vanr", "a": "anvr", "r": "ranv", UNKNOWN_POS: "ranv"}


def resolve_heads(corpus: Corpus, annotation: Annotation, in_wordnet: bool) -> Corpus:
    """Give each head that has no item its lemma and part of speech, joined with its satellites."""
    items = corpus.items.tolist()
    for row in np.flatnonzero(corpus.items.array(lambda item: item == UNRESOLVED)).tolist():
        head = int(corpus.heads[row])
        positions = _target_positions(corpus, row)
        forms, lemmas = (_symbols(annotation, layer, positions) for layer in ("form", "lemma"))
        pos = part_of_speech(annotation.words("tag", head, head + 1)[0])
        found = None
        if in_wordnet:
            alone = slice(positions.index(head), positions.index(head) + 1)
            found = look_up(forms, lemmas, pos) or look_up(forms[alone], lemmas[alone], pos)
        items[row] = found or Item.of("_".join(lemmas), pos)
    return replace(corpus, items=Column.of(items))


def look_up(forms: list[str], lemmas: list[str], pos: str, strict: bool = False) -> Item | None:
    """The WordNet entry that some words spell, in the given part of speech if there is one."""
    known = wordnet()
    choices = [
        dict.fromkeys((form, lemma, _PLACEHOLDERS.get(form, form)))
        for form, lemma in zip(forms, lemmas, strict=True)
    ]
    if len(forms) == 1:
        choices = [dict.fromkeys((lemmas[0], forms[0]))]
    spellings = ["_".join(words) for words in product(*choices[:6])]
    for option in pos if strict else _NEXT_BEST_POS[pos]:
        for spelling in spellings:
            for variant in (
                spelling,
                spelling.replace("-", "_"),
                spelling.replace("_", "-"),
                spelling.replace("-", ""),
            ):
                if variant in known.lemmas[option]:
                    return Item.of(variant, option)
                if bases := known.base_forms(variant, option):
                    return Item.of(bases[0], option)
    return None


def find_multiwords(corpus: Corpus, annotation: Annotation) -> dict[int, Item]:
    """For a lexical sample's targets, the longest WordNet multiword that each is part of (`pop art`)."""
    known = wordnet().lemmas
    found = {}
    bounds = corpus.text.sentence_bounds(corpus.heads)
    for row, (head, low, high) in enumerate(zip(corpus.heads.tolist(), *map(list, bounds), strict=True)):
        item = corpus.items[row]
        if row in corpus.satellites:
            positions = _target_positions(corpus, row)
            lemmas = _symbols(annotation, "lemma", positions)
            lemmas[positions.index(head)] = item.lemma
            if multiword := look_up(_symbols(annotation, "form", positions), lemmas, item.pos):
                found[row] = multiword
        elif item.pos != "v" or not corpus.satellites:  # Where phrasal verbs are marked, no others count.
            start = max(low, head - _LONGEST_MULTIWORD + 1)
            forms = annotation.words("form", start, min(high, head + _LONGEST_MULTIWORD))
            at = head - start
            for first, last in _WINDOWS:
                if at + first < 0 or at + last >= len(forms):
                    continue
                words = forms[at + first : at + last + 1]
                spellings = {"_".join(words), "_".join([*words[:-first], item.lemma, *words[1 - first :]])}
                spellings |= {spelling.removesuffix("s") for spelling in spellings}
                entries = [
                    (pos, spelling) for spelling in spellings for pos in known if spelling in known[pos]
                ]
                if entries:
                    pos, spelling = min(entries, key=lambda entry: (entry[0] != item.pos, entry))
                    found[row] = Item.of(spelling, pos)
                    break
    return found


_WINDOWS = [
    (first, first + size - 1) for size in range(_LONGEST_MULTIWORD, 1, -1) for first in range(1 - size, 1)
]


def _target_positions(corpus: Corpus, row: int) -> list[int]:
    return sorted({*range(corpus.heads[row], corpus.head_ends[row]), *corpus.satellites.get(row, ())})


def _symbols(annotation: Annotation, layer: str, positions: list[int]) -> list[str]:
    return [annotation.symbols[symbol] for symbol in annotation.at(layer, np.array(positions))]
