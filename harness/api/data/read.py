"""`senseval.read`: a corpus's instances, for use in Python."""

from collections.abc import Mapping

from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.corpus.resolving import with_lemmas
from senseval.tasks.definition import Data, File
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.languages.registry import analyser_for
from senseval.tasks.languages.word_lists import language_code
from senseval.tasks.parts import read_part
from senseval.tasks.read_settings import ReadSettings


def read(
    corpus: Data,
    key: File | None = None,
    language: str = "",
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Examples:
    """All the instances of a file, a folder, a frame or "semcor", with their senses as the file gives them."""
    settings = ReadSettings.of(encoding, columns, language)
    part = read_part(corpus, key, "given", settings)
    settings.require_columns(part.header)
    analyser = analyser_for(language_code(language or part.reading.corpus.language))
    return Examples.of(with_lemmas(AnnotatedCorpus(part.reading.corpus, analyser, Inventory())), part.labels)
