"""Reading a corpus from Python."""

import numpy as np

from senseval.tasks.corpus.annotated import Source
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.definition import Data, File
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.languages.registry import analyser_for, language_code
from senseval.tasks.parts import read_part, with_items


def read(corpus: Data, key: File | None = None, language: str = "") -> Examples:
    """All the instances of a file, a folder, a frame or "semcor", with their senses as the file gives them."""
    part = read_part(corpus, key, "given")
    analyser = analyser_for(language_code(language or part.reading.corpus.language))
    source = with_items(Source(part.reading.corpus, analyser, Inventory()))
    return Examples(source, np.arange(len(source.corpus)), Candidates(source.inventory), part.labels)
