"""The format and the rule for a key that comes with no task."""

from senseval.scorers.rules import Rule, rule_named
from senseval.tasks.keys.key_file import KeyFile, KeyLines
from senseval.tasks.keys.key_format import KeyFormat, RuleName
from senseval.tasks.util.errors import DataError, UsageError, bad_file


def settle_key(key: KeyLines, answers: KeyLines, rule: str | None) -> tuple[KeyFile, Rule]:
    """The key in its format, and the rule: the one named, or else the format's own."""
    if rule:
        named = rule_named(rule)
        return key.parse(named.name.key_format), named
    format = format_of_key(key, answers)
    # A table with no item column is no reason to drop the answers' weights.
    is_weighted_table = key.stated_format and answers.has_weights
    return key.parse(format), rule_named(RuleName.SCORER2 if is_weighted_table else format.default_rule)


def format_of_key(key: KeyLines, answers: KeyLines) -> KeyFormat:
    """The format that the key and the answers show together."""
    if not key.sample:
        raise bad_file(key.name, None, "the key is empty")
    if key.stated_format:
        return key.stated_format
    if answers.stated_format:
        names = {id.name for id in answers.parse(answers.stated_format).ids}
        return key.format_for(names, key.likely_format() or answers.stated_format)
    of_key, of_answers = key.likely_format(), answers.likely_format()
    if of_key is None and any(len(fields) < 3 for fields in key.sample):
        # A Senseval key has three fields or more. Swapped with its answers, it may have two where they abstain.
        is_swapped = of_answers is KeyFormat.SENSEVAL and _share_starts(answers, key, fields=2)
        of_key = None if is_swapped else KeyFormat.UNIFIED
    if of_key and of_answers and of_key is not of_answers:
        raise DataError(
            f"{answers.name} is in the {of_answers.description}, but {key.name} is in the {of_key.description}"
        )
    if format := of_key or of_answers:
        return format
    if any(len(fields) == 1 for fields in answers.sample):
        return KeyFormat.UNIFIED
    repeats_first_fields = len({fields[0] for fields in key.sample}) < len(key.sample)
    if repeats_first_fields or not _share_starts(answers, key, fields=1):
        return KeyFormat.SENSEVAL
    raise UsageError(
        f"{key.name} can be read as ITEM INSTANCE SENSE or as INSTANCE SENSE SENSE; "
        "say which with --rule scorer2 or --rule unified"
    )


def _share_starts(answers: KeyLines, key: KeyLines, fields: int) -> bool:
    starts = {tuple(line[:fields]) for line in key.sample}
    return any(tuple(line[:fields]) in starts for line in answers.sample)
