"""Finding the target in a table row's context: by offsets, by a mark, or by its word."""

from functools import lru_cache

import regex

from senseval.tasks.corpus.items import Item
from senseval.tasks.languages.word_lists import language_code, lemma_of, shared_start
from senseval.tasks.tables.cells import TOKEN_SEPARATOR
from senseval.tasks.tables.reader import Row
from senseval.tasks.util.files import normalised

Parts = tuple[str, str, str]
"""The text before the target, the target, and the text after it."""

_MARKS = [("<head>", "</head>"), ("<target>", "</target>"), ("[[", "]]"), ("[TGT]", "[/TGT]"), ("[TGT]", "[TGT]")]
_LIKE_TAGS = regex.compile(
    r"<(?P<tag>\w+)(?: [^<>]*)?>(?P<text>[^<>]+)</(?P=tag)>|\[(?P<tag>\w+)\](?P<text>[^][]+)\[/(?P=tag)\]"
    r"|(?P<tag>\*\*|<\w+>)(?P<text>[^*<>]+)(?P=tag)"
)
_SPAN = regex.compile(r"[(\[]?\s*(\d{1,9})\s*[-–:,; ]\s*(\d{1,9})\s*[)\]]?")
_EMPHASIS = ("b", "i", "u", "em", "strong", "a", "**")
_WORD = regex.compile(r"\w+")
_SHARED_LETTERS = 3


def split_context(row: Row, language: str) -> Parts:
    """Raises ValueError, with the cause, unless the row shows exactly one target."""
    stated = normalised(row.get("target", "").strip())
    word = stated or normalised(row.get("word", "").strip()) or Item.named(row.get("item", "")).lemma.replace("_", " ")
    if "context" not in row:
        return row["left"], word, row["right"]
    if not row["context"].strip():
        raise ValueError("the row has no context")
    context = row["context"].replace(TOKEN_SEPARATOR, " ")
    if span := _stated_span(row):
        return _split_at_offsets(context, *span, word, language, is_exact=bool(stated))
    context = normalised(context)
    if marked := _split_at_mark(context, _MARKS):
        return marked
    found = list(_pattern(word).finditer(context)) if word else []
    if tagged := _split_at_tags(context, word, language, is_absent=not found):
        return tagged
    if word and not found:
        found = [match for match in _WORD.finditer(context) if _is_inflection(match[0], word, language)]
    if len(found) == 1:
        return context[: found[0].start()], found[0][0], context[found[0].end() :]
    cause = f"the target {word!r} occurs {len(found)} times in the context" if word else "no target is given"
    hint = ", or give --language so that its inflections are found" if word and not found and not language else ""
    raise ValueError(f"{cause}; mark it like <head>this</head>{hint}")


def shows_targets(rows: list[Row]) -> bool:
    """Whether a table has a column for its targets, or marks them in most of its contexts. If not, it is free text."""
    if not rows[0].keys().isdisjoint(("item", "word", "target", "left", "start", "end", "index")):
        return True
    contexts = [row["context"] for row in rows]
    marked = sum(any(mark in text for mark, _ in _MARKS) for text in contexts)
    # Other tags may be mere emphasis, unless every row has them.
    return 2 * marked >= len(rows) or all(map(_LIKE_TAGS.search, contexts))


@lru_cache(maxsize=10_000)
def _pattern(word: str) -> regex.Pattern[str]:
    return regex.compile(rf"(?<!\w){regex.escape(word)}(?!\w)", regex.IGNORECASE)


def _is_inflection(form: str, word: str, language: str) -> bool:
    return lemma_of(form, language_code(language)) == word.lower()


def _split_at_mark(context: str, marks: list[tuple[str, str]]) -> Parts | None:
    for opener, closer in marks:
        left, _, rest = context.partition(opener)
        target, closed, right = rest.partition(closer)
        if closed and closer in right.partition(opener)[2]:
            raise ValueError(f"the context has several {opener}marks{closer}; mark one target like <head>this</head>")
        if closed:
            return left, target, right
    return None


def _split_at_tags(context: str, word: str, language: str, is_absent: bool) -> Parts | None:
    """Other tags may be mere emphasis. A pair marks the target if it holds the word, or if the word is absent."""
    pairs = list(_LIKE_TAGS.finditer(context))
    fitting = [pair for pair in pairs if _resembles(pair["text"].strip(), word, language)] if word else []
    exact = [pair for pair in fitting if pair["text"].strip().lower() == word.lower()]
    if not is_absent and not exact:  # The word stands elsewhere, so only a tag that is no emphasis outweighs it.
        fitting = [pair for pair in fitting if pair["tag"].lower() not in _EMPHASIS]
    chosen = exact or fitting or (pairs if is_absent else [])
    if len(chosen) > 1:
        raise ValueError("the context has several marks; mark one target like <head>this</head>")
    return (context[: chosen[0].start()], chosen[0]["text"], context[chosen[0].end() :]) if chosen else None


def _stated_span(row: Row) -> tuple[int, int] | None:
    """The target's characters: from `start` and `end`, from a span in `start` alone, or from a token's `index`."""
    start, end, index = (row.get(role, "").strip().removesuffix(".0") for role in ("start", "end", "index"))
    if not end and (span := _SPAN.fullmatch(start)):
        return int(span[1]), int(span[2])
    if start or end:
        if not all(number.isdecimal() and len(number) < 10 for number in (start, end)):
            raise ValueError(f"start and end must be whole numbers, not {start!r} and {end!r}")
        return int(start), int(end)
    if not index:
        return None
    token = f"[^{TOKEN_SEPARATOR}]+" if TOKEN_SEPARATOR in row["context"] else r"\S+"
    spans = [match.span() for match in regex.finditer(token, row["context"])]
    if not index.isdecimal() or len(index) > 9 or int(index) >= len(spans):
        raise ValueError(f"the index must be a token's number, from 0 to {len(spans) - 1}, not {index!r}")
    return spans[int(index)]


def _split_at_offsets(context: str, start: int, end: int, word: str, language: str, is_exact: bool) -> Parts:
    """`is_exact` says that `word` is the target's own form, and not its lemma."""
    target = context[start:end]
    if is_exact:
        fits = normalised(target).lower() == word.lower()
    else:
        fits = not _cuts_a_word(context, start, end) and _frames_the_item(context, start, end, word, language)
    if end > len(context) or not fits:
        advice = "start and end count characters (not bytes), and an index counts tokens, all from 0"
        advice += ". For an irregular form, add a `target` column"
        raise ValueError(f"the row points to {target!r}, which is not the target; {advice}")
    return context[:start], target, context[end:]


def _cuts_a_word(context: str, start: int, end: int) -> bool:
    return any(0 < cut < len(context) and context[cut - 1 : cut + 1].isalpha() for cut in (start, end))


def _resembles(form: str, word: str, language: str) -> bool:
    shared = shared_start(normalised(form).lower(), word.lower())
    return shared >= min(_SHARED_LETTERS, len(word)) or _is_inflection(form, word, language)


def _frames_the_item(context: str, start: int, end: int, word: str, language: str) -> bool:
    if _resembles(context[start:end], word, language):
        return True
    # An irregular form, such as `went`, is trusted where bytes count as characters do and no word fits better.
    return context[:end].isascii() and not any(_resembles(form, word, language) for form in _WORD.findall(context))
