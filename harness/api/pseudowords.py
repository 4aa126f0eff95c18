"""`senseval.pseudowords`: a task made from any text, with no annotation."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from senseval.runs.output_folders import new_folder
from senseval.tasks.catalogue.lookup import find_task, task_names
from senseval.tasks.corpus.annotated import Source
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.formats.plain_text import read_plain_text
from senseval.tasks.formats.recognition import is_corpus, read_corpus
from senseval.tasks.formats.writers import as_lexical_sample
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.languages.english import English
from senseval.tasks.languages.registry import analyser_for, language_code
from senseval.tasks.loading import load
from senseval.tasks.pseudowords import draw, frequent_words, merge
from senseval.tasks.util.errors import UsageError, log, unknown
from senseval.tasks.util.files import StrPath, read_bytes, write_text

CHOICES = ("random", "matched")


def pseudowords(
    source: StrPath,
    out: StrPath,
    words: Sequence[str | Sequence[str]] = (),
    *,
    choose: str = "random",
    count: int = 10,
    size: int = 2,
    min_count: int = 50,
    language: str = "",
    seed: int = 0,
) -> Path:
    """Write a task from a corpus, a catalogue task or plain text, and return the path of its TOML file.

    `words` are groups such as "banana,door". Without them, `count` groups of `size` words are drawn.
    """
    if choose not in CHOICES:
        raise unknown("way to choose", choose, CHOICES)
    if count < 1 or size < 2:
        raise UsageError("count must be 1 or more, and size 2 or more")
    text = _source(source, language or "en" * (choose == "matched" and not words))
    given = [words] if isinstance(words, str) else words
    groups = [
        [word.strip().lower() for word in (group.split(",") if isinstance(group, str) else group)] for group in given
    ]
    if not groups and choose == "matched" and not isinstance(text.analyser, English):
        raise UsageError("matched pseudowords need English text, since they use WordNet's categories")
    groups = groups or draw(frequent_words(text, min_count, seed), count, size, choose == "matched")
    corpus, labels = merge(text, groups)
    examples = Examples(replace(text, corpus=corpus), np.arange(len(corpus)), Candidates(Inventory()), labels)
    settings = {"name": "pseudowords", "train": "corpus.xml", "language": text.analyser.language}
    settings["description"] = f"Pseudowords from {Path(source).name}: {', '.join(map('-'.join, groups))}"
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in settings.items() if value]
    with new_folder(Path(out)) as folder:
        write_text(folder.scratch / "corpus.xml", as_lexical_sample(examples))
        write_text(folder.scratch / "task.toml", "\n".join(["format = 1", *lines, ""]))
    log.info("%s instances of %s", f"{len(corpus):,}", ", ".join(map("-".join, groups)))
    return folder.path / "task.toml"


def _source(source: StrPath, language: str) -> Source:
    path = Path(source)
    if (str(source) in task_names() and not path.exists()) or path.suffix == ".toml":
        return load(find_task(source)).examples.source
    corpus = read_corpus(path).corpus if path.is_dir() or is_corpus(read_bytes(path), path) else read_plain_text(path)
    return Source(corpus, analyser_for(language_code(language or corpus.language)), Inventory())
