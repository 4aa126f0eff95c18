"""The four kinds of table, each with the columns that it needs."""

from collections.abc import Collection

from senseval.tasks.tables.schema import Schema

_PLACE = ("start", "end", "index")
_INSTANCE = ("id", "item", "word", "pos", "context", "target", "left", "right", *_PLACE, "document", "language")
_OPTIONAL = ("sense", "confidence", "pos", "document", "language", *_PLACE)


def has_context(roles: Collection[str]) -> bool:
    return "context" in roles or ("left" in roles and "right" in roles)


def _labels_instances(roles: Collection[str]) -> bool:
    """A test table with no ids still names its instances, by their content."""
    return "sense" in roles and ("id" in roles or has_context(roles))


def _defines_senses(roles: Collection[str]) -> bool:
    return "sense" in roles and "gloss" in roles and ("item" in roles or "word" in roles)


CORPUS = Schema(
    roles=_INSTANCE,
    sense_roles=("gold", "sense"),
    is_complete=has_context,
    needs="a `context` column, and as a rule `item` and `sense`",
    example="--column context=HEADER --column item=HEADER --column sense=HEADER",
    may_be_blank=_OPTIONAL,
)
KEY = Schema(
    roles=_INSTANCE,
    sense_roles=("gold", "sense", "predicted"),
    is_complete=_labels_instances,
    needs="the columns `id` and `sense`",
    example="--column id=HEADER --column sense=HEADER",
    may_be_blank=_OPTIONAL,
)
ANSWERS = Schema(
    roles=(*_INSTANCE, "confidence"),
    sense_roles=("predicted", "sense"),
    is_complete=_labels_instances,
    needs="the columns `id` and `predicted` (`gold` is never taken for answers)",
    example="--column id=HEADER --column predicted=HEADER",
    may_be_blank=_OPTIONAL,
)
DICTIONARY = Schema(
    roles=("item", "word", "pos", "gloss", "examples", "synonyms"),
    sense_roles=("sense",),
    is_complete=_defines_senses,
    needs="the columns `item`, `sense` and `gloss`",
    example="--column item=HEADER --column sense=HEADER --column gloss=HEADER",
)
