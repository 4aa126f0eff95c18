"""Scoring one answer file, and printing the result as the C scorer does."""

from senseval.reports.tables import COUNTS, METRICS, Field, Record, Table, amount, decimal, percent, plain
from senseval.scorers.metrics import Score
from senseval.scorers.rule_choice import choose_rule
from senseval.scorers.rules import Granularity, Rule
from senseval.scorers.scorer import Scorer
from senseval.tasks.keys.hierarchy import NO_MAP, SenseMap
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.util.files import StrPath
from senseval.version import __version__


def score(
    answers: StrPath,
    key: StrPath,
    sensemap: StrPath | None = None,
    granularity: Granularity = "fine",
    rule: Rule | None = None,
    minimal: bool = False,
) -> Score:
    """Score an answer file against a key. Where no rule is given, the files' format picks one."""
    answer_file, key_file = KeyFile.read(answers), KeyFile.read(key)
    sense_map = NO_MAP if sensemap is None else SenseMap.read(sensemap)
    scorer = Scorer(key_file, rule or choose_rule(answer_file, key_file), granularity, sense_map, minimal)
    scorer.signature += f"|version:{__version__}"
    scored = scorer.score(answer_file)
    if granularity != "fine" and sensemap is None:
        scored.notes.append(f"with no sense map, {granularity} scores equal fine ones")
    return scored


def score_table(scored: Score, answers: str, key: str) -> Table:
    record = {"task": key, "system": answers} | scored.totals.as_dict()
    record |= {
        "signature": scored.signature,
        "answers": answers,
        "rule": scored.rule,
        "granularity": scored.granularity,
    }
    record |= {"unknown": len(scored.unknown), "repeated": len(scored.repeated)}
    record["unanswered"] = sum(count for outcome, count in scored.tally if not outcome.answered)
    macro = [Field("macro_f1", percent, "macro F1")] * (scored.rule == "unified")
    record |= {"macro_f1": scored.macro_f1} if macro else {}
    return Table("", [record], [Field("system"), *METRICS, *macro, *COUNTS], [scored.signature])


def instance_records(scored: Score) -> list[Record]:
    outcomes = [
        {
            "gold": " ".join(gold),
            "answer": " ".join(sense if weight == 1 else f"{sense}/{weight:.3f}" for sense, weight, _ in answered),
            "credit": credit,
            "attempted": attempted,
        }
        for gold, answered, credit, attempted in scored.outcomes
    ]
    return [{"instance": id} | outcomes[code] for id, code in zip(scored.ids, scored.codes, strict=True)]


def instance_table(scored: Score) -> Table:
    fields = [Field("instance"), Field("credit", decimal), Field("attempted", amount), Field("gold"), Field("answer")]
    return Table("", instance_records(scored), fields)


def scorer2_text(scored: Score, answers: str, key: str, verbose: bool) -> str:
    """The C scorer's lines, which scripts parse. Like it, this prints an undefined precision as 0."""
    lines = []
    for row in (row for row in instance_records(scored) if row["answer"]) if verbose else ():
        name = row["instance"].replace(" ", "_")
        lines += [
            f'score for "{name}": {row["credit"]:.3f}',
            f" key   = {row['gold']}",
            f" guess = {row['answer']}",
            "",
        ]
    correct, attempted, total = scored.totals
    lines += [
        "",
        f'{scored.granularity.capitalize()}-grained score for "{answers}" using key "{key}":',
        f" precision: {scored.precision or 0:.3f} ({correct:.2f} correct of {attempted:.2f} attempted)",
        f" recall: {scored.recall:.3f} ({correct:.2f} correct of {total:.2f} in total)",
        f" attempted: {100 * scored.coverage:.2f} % ({attempted:.2f} attempted of {total:.2f} in total)",
        "",
    ]
    return "\n".join(map(plain, lines)) + "\n"
