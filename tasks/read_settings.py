"""How to read a user's files: their encoding, the headers of their columns, and their language."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from senseval.tasks.tables.schema import ROLES, header_key
from senseval.tasks.util.errors import UsageError, bad_file, unknown
from senseval.tasks.util.files import StrPath, decode, is_utf8, stated_encoding


@dataclass(frozen=True)
class ReadSettings:
    encoding: str | None = None
    """Where None, a file is in the encoding that it declares, or in UTF-8."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """From a role, such as `context`, to the header of the column that plays it."""
    language: str = ""
    """Lets a table's targets be found when they are inflected."""
    own_senses: frozenset[str] = field(default=frozenset(), repr=False)
    """Words such as `NA` that the task's other files have as senses. In a table they are otherwise blanks."""

    @staticmethod
    def of(encoding: str | None, columns: Mapping[str, str] | None, language: str = "") -> ReadSettings:
        try:
            "".encode(encoding or "utf-8")
        except LookupError, ValueError:
            raise UsageError(f"unknown encoding {encoding!r}; some names are cp1252, latin-2 and euc-kr") from None
        for role in columns or ():
            if role not in ROLES:
                raise unknown("column role", role, ROLES)
        return ReadSettings(encoding or None, dict(columns or {}), language)

    def decode(self, data: bytes, path: StrPath, declared: str | None = None) -> str:
        """The text of a corpus or dictionary. The setting overrules what the file declares, which may be false."""
        is_code_page = not stated_encoding(data, self.encoding).startswith("utf")
        # Any bytes decode in a code page, so a UTF-8 file would be garbled without a sign.
        if is_code_page and not data.isascii() and is_utf8(data):
            cause = f"this is UTF-8, but the encoding is set to {self.encoding}; save the task's files alike"
            raise bad_file(path, None, cause)
        return decode(data, path, self.encoding or declared)

    def require_columns(self, headers: Iterable[str]) -> None:
        """Refuse a named column that no table has. A typing error would otherwise go unnoticed."""
        known = {header_key(header): header for header in headers if header}
        for role, header in self.columns.items():
            if header_key(header) not in known:
                others = f"their headers are: {', '.join(known.values())}" if known else "none of them is a table"
                raise UsageError(f"no file has the column {header!r}, which is named for the {role}; {others}")


DEFAULTS = ReadSettings()
