"""Rewriting a file's senses, between WordNet's sense keys and its synsets."""

from collections.abc import Callable

from senseval.tasks.inventories.sense_keys import SENSEVAL_TAGS
from senseval.tasks.inventories.synsets import key_of_synset, synset_of_key
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.errors import DataError, UsageError


def as_synsets(answers: KeyFile, wordnet: WordNet) -> KeyFile:
    return _rewritten(answers, lambda id, sense: synset_of_key(wordnet, sense))


def as_sense_keys(answers: KeyFile, wordnet: WordNet, lemmas: dict[str, str] | None) -> KeyFile:
    """`lemmas` gives each instance's, by its name. Without them, a lexical sample's lines show their own."""

    def sense_key(id: InstanceId, synset: str) -> str:
        if lemmas is None and id.in_running_text:
            raise UsageError("synsets become keys through each instance's lemma; name the task or corpus with --task")
        if lemmas is not None and id.name not in lemmas:
            raise DataError(f"{id.name!r} is not an instance of the task")
        return key_of_synset(wordnet, synset, id.item().lemma if lemmas is None else lemmas[id.name])

    return _rewritten(answers, sense_key)


def _rewritten(answers: KeyFile, rewrite: Callable[[InstanceId, str], str]) -> KeyFile:
    rows, problems = [], []
    for row, (id, senses) in enumerate(zip(answers.ids, answers.senses, strict=True)):
        fields = []
        for field in senses.split():
            sense, slash, weight = field.rpartition("/")
            if not slash or "%" in weight:  # WordNet has keys such as km/h%1:28:00::.
                sense, slash, weight = field, "", ""
            try:
                fields.append((sense if sense in SENSEVAL_TAGS else rewrite(id, sense)) + slash + weight)
            except DataError as error:
                problems.append(answers.problem(row, str(error)))
        rows.append(" ".join(fields))
    if problems:
        others = f" (and {len(problems) - 1:,} more)" if len(problems) > 1 else ""
        raise DataError(problems[0] + others)
    return KeyFile.of(answers.name, answers.format, answers.ids, rows)
