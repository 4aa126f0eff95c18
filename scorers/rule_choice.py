"""Which rule suits a pair of loose files."""

from senseval.scorers.rules import Rule
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.errors import DataError, UsageError, bad_file


def choose_rule(answers: KeyFile, key: KeyFile) -> Rule:
    """The default rule for the format that the key and the answers show together."""
    if not key.sample:
        raise bad_file(key.name, None, "the key is empty")
    of_key, of_answers = key.looks_unified(), answers.looks_unified() if answers.sample else None
    if of_key is None and any(len(row) < 3 for row in key.sample):
        # A line of a Senseval key has three fields or more; answers that abstain have two.
        of_key = None if of_answers is False and _shares_ids(answers, key, 2) else True
    if of_key is not None and of_answers is not None and of_key != of_answers:
        names = {True: "unified format (INSTANCE SENSE)", False: "Senseval format (ITEM INSTANCE SENSE)"}
        raise DataError(f"{answers.name} is in the {names[of_answers]}, but {key.name} is in the {names[of_key]}")
    unified = of_answers if of_key is None else of_key
    if unified is None and any(len(row) == 1 for row in answers.sample):
        unified = True
    if unified is None and (len({row[0] for row in key.sample}) < len(key.sample) or not _shares_ids(answers, key, 1)):
        unified = False
    if unified is None:
        raise UsageError(
            f"{key.name} can be read as ITEM INSTANCE SENSE or as INSTANCE SENSE SENSE; "
            "say which with --rule scorer2 or --rule unified"
        )
    return "unified" if unified else "scorer2"


def _shares_ids(answers: KeyFile, key: KeyFile, fields: int) -> bool:
    return bool({tuple(row[:fields]) for row in answers.sample} & {tuple(row[:fields]) for row in key.sample})
