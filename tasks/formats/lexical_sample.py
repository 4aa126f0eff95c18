"""Senseval lexical-sample XML, raw or with a <wf> element around each word."""

import re
from collections.abc import Sequence

import numpy as np

from senseval.tasks.corpus.columns import Corpus, Labels, Reading, Senses
from senseval.tasks.corpus.items import Item
from senseval.tasks.formats.layout import (
    WORD_ELEMENTS,
    Layout,
    declared_language,
    enclosing,
    lay_out,
    parse_label,
    require_unique,
)
from senseval.tasks.formats.markup import Markup
from senseval.tasks.languages.tokens import BREAK, split_chunk
from senseval.tasks.util.arrays import Column, Ints, owners, segment_of
from senseval.tasks.util.errors import refuse

# The English task keeps the British National Corpus's markup as text.
_BNC_MARKUP = re.compile(
    r"\[/?(?:(p|head|div\d?|caption|item|list|label|u|quote|poem|sp|spkr|note|bibl|salute)"
    r"|hi|pb|ptr|gap|l|corr|sic|unclear|pause|loc|shift|vocal|trunc|event|align|fj)\]"
)


def read_lexical_sample(markup: Markup) -> Reading:
    instances, ends = markup.opening("instance"), markup.closing("instance")
    id_column, documents = markup.attributes(instances, "id", "docsrc")
    ids = id_column.tolist() if any(id_column.values) else _numbered(markup, instances)
    require_unique(markup, ids, instances)
    in_context = markup.inside("context") & markup.inside("instance")
    heads, head_closes = markup.opening("head"), markup.closing("head")
    for event in heads[~in_context[heads]][:1]:
        raise markup.error(event, "a <head> stands outside the <context> of an <instance>")
    holders = segment_of(instances, heads)
    headless = np.flatnonzero(np.bincount(holders, minlength=len(ids)) == 0)
    refuse([markup.problem(instances[row], f"instance {ids[row]!r} has no <head>") for row in headless])
    # Senseval-3 marks every occurrence of the word in some contexts; the first is the target.
    first = np.searchsorted(heads, instances)
    warnings = [
        markup.problem(instances[row], f"instance {ids[row]!r} has several <head>s; the first is the target")
        for row in np.flatnonzero(np.bincount(holders) > 1)
    ]
    in_word = markup.inside(*WORD_ELEMENTS)
    layout = lay_out(markup, in_context, in_context & in_word, _split_around_bnc_markup)
    starts, stops = layout.spans(heads[first], head_closes[first], ids)
    corpus = Corpus(
        layout.text(instances, instances[:0], _given_tags(layout)),
        ids,
        _items(markup, instances, ids, layout.words.take(starts)),
        starts,
        stops,
        documents,
        running_text=False,
        satellites=layout.satellites(heads[first], instances, warnings),
        language=declared_language(markup),
    )
    return Reading(corpus, _labels(markup, instances, ends), "lexical-sample", warnings)


def _numbered(markup: Markup, instances: Ints) -> list[str]:
    """Ids for a file that has none."""
    items = enclosing(markup, "lexelt", "item", instances).tolist()
    return [f"{item or 'i'}.{number}" for number, item in enumerate(items, 1)]


def _split_around_bnc_markup(chunk: str) -> Sequence[str]:
    if "[" not in chunk:
        return split_chunk(chunk)
    words = split_chunk((parts := _BNC_MARKUP.split(chunk))[0])
    for ends_sentence, text in zip(parts[1::2], parts[2::2], strict=True):
        words += [BREAK] * bool(ends_sentence) + split_chunk(text)
    return words


def _given_tags(layout: Layout) -> Column[str] | None:
    words = layout.markup.opening("wf")
    (tags,) = layout.markup.attributes(words, "pos")
    if not any(tags.values):
        return None
    per_event = np.full(len(layout.positions) - 1, len(tags.values), np.int32)
    per_event[words] = tags.codes
    return Column([*tags.values, ""], per_event[owners(np.diff(layout.positions))]).map(str)


def _items(markup: Markup, instances: Ints, ids: list[str], targets: Column[str]) -> Column[Item]:
    names = enclosing(markup, "lexelt", "item", instances).tolist()
    tags = enclosing(markup, "lexelt", "pos", instances).tolist()
    for row in (row for row, name in enumerate(names) if not name):
        # Ids run `bank.n.17` or `bank.17`; a stem that the target does not resemble is no item.
        stem, word = ids[row].rpartition(".")[0], targets[row].lower()
        prefix = re.match(r"[^.]+(\.[nvar](?=\.|$))?", stem)
        names[row] = prefix[0] if prefix and prefix[0][:1].lower() == word[:1] and len(stem) > 1 else word
    return Column.of(zip(names, tags, strict=True)).map(lambda pair: Item.named(*pair))


def _labels(markup: Markup, instances: Ints, ends: Ints) -> Labels:
    answers = markup.opening("answer")
    rows = segment_of(instances, answers)
    for event in answers[(rows < 0) | (answers > ends[rows])][:1]:
        raise markup.error(event, "an <answer> stands outside any <instance>")
    (senses,) = markup.attributes(answers, "senseid")
    labels: list[Senses] = [()] * len(instances)
    for row, found in zip(rows.tolist(), senses.map(parse_label).tolist(), strict=True):
        labels[row] += found
    return Column.of(labels)
