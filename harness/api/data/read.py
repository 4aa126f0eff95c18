"""`senseval.read`: a corpus's instances, for use in Python."""

from collections.abc import Mapping
from dataclasses import replace

from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.corpus.resolving import with_lemmas
from senseval.tasks.definition import Data, File, Task
from senseval.tasks.inventories.choice import choose_inventory
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.languages.registry import analyser_for
from senseval.tasks.languages.word_lists import language_code
from senseval.tasks.parts import read_part
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.training import lends_its_test, named_task, read_named


def read(
    corpus: Data,
    key: File | None = None,
    language: str = "",
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Examples:
    """All the instances of a file, a folder, a frame or a task of the catalogue, with their senses as given."""
    settings = ReadSettings.of(encoding, columns, language)
    if key is None and (task := named_task(corpus)):
        return _of_task(task)
    part = read_part(corpus, key, "given", settings)
    settings.require_columns(part.header)
    analyser = analyser_for(language_code(language or part.reading.corpus.language))
    return Examples.of(with_lemmas(AnnotatedCorpus(part.reading.corpus, analyser, Inventory())), part.labels)


def _of_task(task: Task) -> Examples:
    """With the task's inventory. As in a run, a test set's own senses add no candidates."""
    part, is_test = read_named(task), lends_its_test(task)
    corpus, language = part.reading.corpus, language_code(task.language)
    inventory = choose_inventory(task, [corpus], None if is_test else part.labels, language)
    source = with_lemmas(AnnotatedCorpus(corpus, analyser_for(language, task.analyse), inventory))
    examples = Examples.of(source, part.labels)
    if is_test or corpus.is_semcor:
        return examples
    ignoring = replace(examples, ignored_senses=frozenset(task.ignore_senses or ()))
    return replace(examples, candidates=ignoring.for_training().candidates)
