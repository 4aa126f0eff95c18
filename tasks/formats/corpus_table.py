"""Corpora as tables: a row for each instance, with its target somewhere in its context."""

from collections.abc import Iterable, Mapping
from typing import Any

lazy import pandas

from senseval.tasks.corpus.items import Item
from senseval.tasks.formats.builder import CorpusBuilder, Target
from senseval.tasks.formats.targets import split_context
from senseval.tasks.tables.reader import Row
from senseval.tasks.tables.senses import senses_in_cell
from senseval.tasks.util.errors import located, refuse


def read_corpus_rows(rows: Iterable[tuple[int, Row]], builder: CorpusBuilder, language: str) -> None:
    file, problems = builder.files[-1], []
    for line, row in rows:
        cells = {role: cell.strip() for role, cell in row.items()}
        file.language = file.language or cells.get("language", "")
        try:
            left, word, right = split_context(row, language or file.language)
        except ValueError as error:
            problems.append(located(file.path, line, str(error)))
            continue
        builder.start_passage()
        builder.add(left)
        start = builder.position
        builder.add(word)
        target = Target(
            id=cells.get("id", ""),
            item=Item.named(cells.get("item") or cells.get("word") or word.lower(), cells.get("pos", "")),
            senses=senses_in_cell(cells.get("sense", "")),
            document=cells.get("document", ""),
            start=start,
            end=builder.position,
            line=line,
        )
        builder.targets.append(target)
        builder.sense_cells.add(cells.get("sense", ""))
        builder.add(right)
    refuse(problems)


def is_nltk_corpus(data: object) -> bool:
    """Whether it holds the instances of `nltk.corpus.senseval`."""
    is_sequence = hasattr(data, "__len__") and isinstance(data, Iterable) and not isinstance(data, str | Mapping)
    return is_sequence and type(next(iter(data), None)).__name__ == "SensevalInstance"  # type: ignore[call-overload]


def frame_of_nltk(instances: Iterable[Any]) -> pandas.DataFrame:
    rows = []
    for instance in instances:
        words = [token if isinstance(token, str) else token[0] for token in instance.context]
        before, (target, *after) = words[: instance.position], words[instance.position :]
        rows.append((instance.word, list(instance.senses), " ".join(before), target, " ".join(after)))
    return pandas.DataFrame(rows, columns=["item", "sense", "left", "target", "right"])
