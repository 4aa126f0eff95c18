"""The caption of the paper's table, which says all that a reader needs to trust its marks."""

from senseval.reports.paper.grid import Grid
from senseval.scorers.statistics.comparison import FEWEST_CLUSTERS, Unit
from senseval.scorers.statistics.significance import ALPHA

DAGGER = "†"


def caption(grid: Grid, best: str, tied: str) -> list[str]:
    """Its sentences. `best` and `tied` name the two marks, which differ between formats."""
    cells = [cell for row in grid.rows for cell in row.cells.values()]
    tasks = ", ".join(dict.fromkeys(heading.task for heading in grid.headings))
    metric = grid.metric.in_words
    sentences = [f"{metric[0].upper()}{metric[1:]} (%) on {tasks}.", f"{best}: the best in its column."]
    if grid.units:
        test = f"paired randomisation test of {metric} {_by_units(grid)}"
        sentences.append(f"{tied}: not significantly below it ({test}, Holm-corrected within the column, p < {ALPHA}).")
    if any(heading.is_development for heading in grid.headings):
        sentences.append("The development set (dev) is part of ALL and of the other slices.")
    if seeds := sorted({cell.seeds for cell in cells if cell.sd is not None}):
        sentences.append(
            f"Mean ± standard deviation over {' or '.join(map(str, seeds))} seeds; tests allow for their spread."
        )
    if any(cell.is_unanswered for cell in cells):
        sentences.append("A dash: nothing was answered.")
    if reported := [row for row in grid.rows if row.is_reported]:
        sources = "; ".join(dict.fromkeys(row.source for row in reported if row.source))
        origin = f"copied from papers ({sources})" if sources else "copied from papers"
        sentences.append(f"{DAGGER}: {origin}, neither tested nor counted as best.")
    return sentences + grid.notes


def _by_units(grid: Grid) -> str:
    first, *finer = [unit for unit in Unit if unit in grid.units]
    if not finer:
        return f"by {first}"
    return f"by {first}, or by {' or '.join(finer)} where a column has fewer than {FEWEST_CLUSTERS} {first}s"
