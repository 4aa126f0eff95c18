"""Where a corpus's files are, be they the user's, pinned or NLTK's."""

from pathlib import Path
from typing import Any

from senseval.tasks.definition import locate
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.downloads.nltk_corpora import NltkFiles
from senseval.tasks.downloads.pinned import Pinned
from senseval.tasks.read_settings import DEFAULTS, ReadSettings


def locate_all(data: Any) -> list[Path]:
    if isinstance(data, NltkFiles):
        return nltk_corpora.files(data.corpus, data.pattern)
    return list(map(locate, data)) if isinstance(data, list) else [locate(data)]


def pinned_in(data: object) -> list[Pinned]:
    return [file for file in (data if isinstance(data, list) else [data]) if isinstance(file, Pinned)]


def settings_for(data: object, settings: ReadSettings) -> ReadSettings:
    """A task's settings describe the user's files. A pinned file brings its own encoding."""
    if pinned := pinned_in(data):
        return ReadSettings(pinned[0].encoding)
    return DEFAULTS if isinstance(data, NltkFiles) else settings
