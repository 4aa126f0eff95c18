"""The caption and notes of the paper's table, which say all that a reader needs to trust its figures."""

from senseval.reports.cells import percent, plain
from senseval.reports.paper.grid import Grid, Row
from senseval.scorers.statistics.comparison import FEWEST_CLUSTERS, Unit
from senseval.scorers.statistics.significance import ALPHA
from senseval.tasks.published import Provenance

_REPORTED, _DIFFERS, _SECOND_HAND, _PARTIAL = "†", "‡", "§", "¶"
_ORIGINS = {Provenance.RERUN: "a rerun by others", Provenance.COPY: "a third party's copy"}


def row_name(row: Row) -> str:
    marks = {
        _REPORTED: row.is_reported,
        _DIFFERS: row.paper_f1,
        _SECOND_HAND: row.provenances & _ORIGINS.keys(),
        _PARTIAL: row.partial_coverage,
    }
    return plain(row.system) + "".join(mark for mark, applies in marks.items() if applies)


def caption(grid: Grid, best: str, tied: str) -> list[str]:
    """Its sentences. `best` and `tied` name the two marks, which differ between formats."""
    cells = [cell for row in grid.rows for cell in row.cells.values()]
    metric = grid.metric.in_words
    sentences = [f"{metric[0].upper()}{metric[1:]} (%) on {', '.join(grid.tasks)}."]
    if grid.against:
        sentences.append(f"In brackets: the difference from {grid.against}.")
        if grid.units:
            sentences.append(f"*: significant ({_test(grid, 'over the pairs with that row in the column')}).")
    else:
        sentences.append(f"{best}: the best in its column.")
        if grid.units:
            sentences.append(f"{tied}: not significantly below it ({_test(grid, 'within the column')}).")
    if any(heading.is_development for heading in grid.headings):
        sentences.append("The development set (dev) is part of ALL and of the other slices.")
    if seeds := sorted({cell.seeds for cell in cells if cell.sd is not None}):
        sentences.append(
            f"Mean ± standard deviation over {' or '.join(map(str, seeds))} seeds; tests allow for their spread."
        )
    if any(cell.is_unanswered for cell in cells):
        sentences.append("A dash: nothing was answered.")
    return sentences


def _test(grid: Grid, family: str) -> str:
    first, *finer = [unit for unit in Unit if unit in grid.units]
    units = f"by {first}"
    if finer:
        units += f", or by {' or '.join(finer)} where a column has fewer than {FEWEST_CLUSTERS} {first}s"
    return f"paired randomisation test of {grid.metric.in_words} {units}, Holm-corrected {family}, p < {ALPHA}"


def notes(grid: Grid) -> list[str]:
    """What the marks on the rows mean, and each task's caveats."""
    sentences = []
    if reported := [row for row in grid.rows if row.is_reported]:
        sources = "; ".join(dict.fromkeys(row.source for row in reported if row.source))
        origin = f"copied from papers ({sources})" if sources else "copied from papers"
        sentences.append(f"{_REPORTED}: {origin}, neither tested nor counted as best.")
    if figures := _by_task(grid, {row.system: row.paper_f1 for row in grid.rows if row.paper_f1}):
        sentences.append(f"{_DIFFERS}: its answers score otherwise than was published. Published F1 {figures}.")
    provenances = {provenance for row in grid.rows for provenance in row.provenances}
    if origins := " or ".join(words for provenance, words in _ORIGINS.items() if provenance in provenances):
        check = f"Where we know the published F1 and it differs, the row has {_DIFFERS}."
        sentences.append(f"{_SECOND_HAND}: its answers are {origins}. {check}")
    if figures := _by_task(grid, {row.system: row.partial_coverage for row in grid.rows if row.partial_coverage}):
        sentences.append(f"{_PARTIAL}: it left instances unanswered. Coverage {figures}.")
    return sentences + grid.notes


def _by_task(grid: Grid, figures: dict[str, dict[str, float]]) -> str:
    """`figures` are by system, then task."""
    parts = []
    for task in grid.tasks:
        if listed := [f"{system} {percent(own[task])}" for system, own in figures.items() if task in own]:
            parts.append(f"on {task}: {', '.join(listed)}")
    return "; ".join(parts)
