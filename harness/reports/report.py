"""Named tables with their plots: what studies and `reproduce` return."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

lazy import pandas

from senseval.reports.files import write_table
from senseval.reports.tables import Table, render
from senseval.runs.output_folders import new_folder
from senseval.tasks.file_format import REPORT_FORMATS
from senseval.tasks.util.errors import one_of
from senseval.tasks.util.files import StrPath


@dataclass(frozen=True, repr=False)
class Report:
    tables: dict[str, Table]
    write_plots: Callable[[Path], object]

    def frame(self, name: str | None = None) -> pandas.DataFrame:
        """A table by name; by default the first."""
        return self.tables[name or next(iter(self.tables))].frame()

    def report(self, out: StrPath) -> Path:
        """Write the tables and plots, and return their folder. If `out` holds files, it is a new one inside."""
        with new_folder(Path(out)) as folder:
            for name, table in self.tables.items():
                write_table(table, folder.scratch / name)
            self.write_plots(folder.scratch)
        return folder.path

    def render(self, format: str = "table") -> str:
        if one_of("format", format, REPORT_FORMATS).is_for_programs and len(self.tables) > 1:
            records = [{"table": name} | record for name, table in self.tables.items() for record in table.records]
            return Table("", records, []).render(format)
        return render(list(self.tables.values()), format)

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables.values())
