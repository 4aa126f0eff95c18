"""Finding the target in a table row's context: by offsets, by a mark, or by its word."""

from functools import lru_cache
from os.path import commonprefix

import regex

from senseval.tasks.corpus.items import Item
from senseval.tasks.languages.word_lists import language_code, lemma_of
from senseval.tasks.tables.reader import Row
from senseval.tasks.util.files import normalised

Parts = tuple[str, str, str]
"""The text before the target, the target, and the text after it."""

_MARKS = [("<head>", "</head>"), ("<target>", "</target>"), ("[[", "]]")]
_BOLD = [("<b>", "</b>"), ("**", "**")]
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
    if row.get("start", "").strip() or row.get("end", "").strip():
        return _split_at_offsets(row, word, language, is_exact=bool(stated))
    context = normalised(row["context"])
    if marked := _split_at_mark(context, _MARKS):
        return marked
    found = list(_pattern(word).finditer(context)) if word else []
    # Bold may be mere emphasis: it marks the target only if it is the word, or if the word is absent.
    bold = _split_at_mark(context, _BOLD)
    if bold and (not found or bold[1].strip().lower() == word.lower()):
        return bold
    if word and not found:
        found = [match for match in _WORD.finditer(context) if _is_inflection(match[0], word, language)]
    if len(found) == 1:
        return context[: found[0].start()], found[0][0], context[found[0].end() :]
    cause = f"the target {word!r} occurs {len(found)} times in the context" if word else "no target is given"
    hint = ", or give --language so that its inflections are found" if word and not found and not language else ""
    raise ValueError(f"{cause}; mark it like <head>this</head>{hint}")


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


def _split_at_offsets(row: Row, word: str, language: str, is_exact: bool) -> Parts:
    """`is_exact` says that `word` is the target's own form, and not its lemma."""
    given = [row.get(role, "").strip().removesuffix(".0") for role in ("start", "end")]
    if not all(number.isdecimal() and len(number) < 10 for number in given):
        raise ValueError(f"start and end must be whole numbers, not {given[0]!r} and {given[1]!r}")
    context, start, end = row["context"], int(given[0]), int(given[1])
    target = context[start:end]
    if is_exact:
        fits = normalised(target).lower() == word.lower()
    else:
        fits = not _cuts_a_word(context, start, end) and _frames_the_item(context, start, end, word, language)
    if end > len(context) or not fits:
        advice = "they count characters from 0, not bytes. For an irregular form, add a `target` column"
        raise ValueError(f"start and end give {target!r}, which is not the target; {advice}")
    return context[:start], target, context[end:]


def _cuts_a_word(context: str, start: int, end: int) -> bool:
    return any(0 < cut < len(context) and context[cut - 1 : cut + 1].isalpha() for cut in (start, end))


def _frames_the_item(context: str, start: int, end: int, word: str, language: str) -> bool:
    def resembles(form: str) -> bool:
        shared = len(commonprefix([normalised(form).lower(), word.lower()]))
        return shared >= min(_SHARED_LETTERS, len(word)) or _is_inflection(form, word, language)

    if resembles(context[start:end]):
        return True
    # An irregular form, such as `went`, is trusted where bytes count as characters do and no word fits better.
    return context[:end].isascii() and not any(map(resembles, _WORD.findall(context)))
