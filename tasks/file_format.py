"""The formats that we read or write. Each command names those that it takes."""

from enum import StrEnum


class FileFormat(StrEnum):
    # Corpora in markup.
    LEXICAL_SAMPLE = "lexical-sample"
    ALL_WORDS = "all-words"
    UNIFIED = "unified"
    SEMCOR = "semcor"
    # Tables for programs. Any workbook is read, and Excel's is written.
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSON_LINES = "jsonl"
    WORKBOOK = "workbook"
    XLSX = "xlsx"
    FRAME = "frame"
    # Tables for people.
    TABLE = "table"
    MARKDOWN = "markdown"
    LATEX = "latex"
    HTML = "html"
    # Lines of ids and senses.
    KEY = "key"
    ANSWERS = "answers"
    SENSE_KEYS = "sense-keys"
    SYNSETS = "synsets"

    @property
    def running_text(self) -> bool:
        return self in (FileFormat.ALL_WORDS, FileFormat.UNIFIED, FileFormat.SEMCOR)

    @property
    def is_for_programs(self) -> bool:
        """A report in such a format holds all tables' records as one list, unrounded."""
        return self in (FileFormat.JSON, FileFormat.CSV)


def formats(names: str) -> list[FileFormat]:
    return list(map(FileFormat, names.split()))


REPORT_FORMATS = formats("table json csv markdown latex")
