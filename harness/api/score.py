"""`senseval.score`: one answer file against its key."""

from collections.abc import Mapping

from senseval.gathering.answer_file import AnswerFile
from senseval.scorers.criteria import Criteria
from senseval.scorers.loose_files import settle_key
from senseval.scorers.metrics import Score
from senseval.scorers.mismatches import check_encodings
from senseval.scorers.scorer import Scorer
from senseval.tasks.keys.coarse_labels import read_sense_map
from senseval.tasks.keys.hierarchy import NO_MAP
from senseval.tasks.keys.reading import read_answers, read_key
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.files import StrPath, bulk_allocation
from senseval.version import __version__


def score(
    answers: StrPath,
    key: StrPath,
    sensemap: StrPath | None = None,
    granularity: str | None = None,
    rule: str | None = None,
    minimal: bool = False,
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Score:
    """Score an answer file against a key. Where no rule is given, the files' format picks one."""
    settings, file = ReadSettings.of(encoding, columns), AnswerFile.of(answers)
    with bulk_allocation():
        answer_lines, key_lines = read_answers(file.path, settings), read_key(key, settings)
        settings.require_columns(answer_lines.header + key_lines.header)
        sense_map = NO_MAP if sensemap is None else read_sense_map(sensemap, settings)
        check_encodings(answer_lines, key_lines, sense_map.lines)
        key_file, chosen_rule = settle_key(key_lines, answer_lines, rule)
        scorer = Scorer(key_file, Criteria.of(chosen_rule, granularity, sense_map, minimal))
        scored = scorer.score_file(file.answers(answer_lines, key_file))
    scored.signature += f"|version:{__version__}"
    return scored
