"""`senseval.pseudowords`: a task made from any text, with no annotation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import tomli_w

from senseval.runs.output_folders import new_folder
from senseval.tasks.catalogue.lookup import find_task, is_task
from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.formats.plain_text import read_plain_text
from senseval.tasks.formats.recognition import is_corpus, read_corpus
from senseval.tasks.formats.writers import as_lexical_sample
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.languages.english import English
from senseval.tasks.languages.registry import analyser_for
from senseval.tasks.languages.word_lists import language_code
from senseval.tasks.loading import load
from senseval.tasks.pseudowords import draw, frequent_words, merge
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import UsageError, log, one_of
from senseval.tasks.util.files import StrPath, write_text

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
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
) -> Path:
    """Write a task from a corpus, a catalogue task or plain text, and return the path of its TOML file.

    `words` are groups such as "banana,door". Without them, `count` groups of `size` words are drawn.
    """
    is_matched = one_of("way to choose", choose, CHOICES) == "matched" and not words
    if count < 1 or size < 2:
        raise UsageError("count must be 1 or more, and size 2 or more")
    text = _source(source, ReadSettings.of(encoding, columns, language or ("en" if is_matched else "")))
    given = [words] if isinstance(words, str) else words
    groups = [
        [word.strip().lower() for word in (group.split(",") if isinstance(group, str) else group)] for group in given
    ]
    wordnet = text.analyser.wordnet if is_matched and isinstance(text.analyser, English) else None
    if is_matched and wordnet is None:
        raise UsageError("matched pseudowords need English text, since they use WordNet's categories")
    groups = groups or draw(frequent_words(text, min_count, seed), count, size, wordnet)
    corpus, labels = merge(text, groups)
    examples = Examples.of(replace(text, corpus=corpus), labels)
    settings = {"name": "pseudowords", "train": "corpus.xml", "language": text.analyser.language}
    settings["description"] = f"Pseudowords from {Path(source).name}: {', '.join(map('-'.join, groups))}"
    with new_folder(Path(out)) as folder:
        write_text(folder.scratch / "corpus.xml", as_lexical_sample(examples))
        write_text(folder.scratch / "task.toml", tomli_w.dumps({"format": 1, **settings}))
    log.info("%s instances of %s", f"{len(corpus):,}", ", ".join(map("-".join, groups)))
    return folder.path / "task.toml"


def _source(source: StrPath, settings: ReadSettings) -> AnnotatedCorpus:
    if is_task(source):
        return load(find_task(source)).examples.source
    path = Path(source)
    corpus = read_corpus([path], settings).corpus if is_corpus(path, settings) else read_plain_text(path, settings)
    return AnnotatedCorpus(corpus, analyser_for(language_code(settings.language or corpus.language)), Inventory())
