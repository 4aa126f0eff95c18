"""One answer file's score, as tables and as the C scorer prints it."""

from collections import defaultdict

from senseval.reports.cells import amount, decimal, percent, plain
from senseval.reports.tables import COUNTS, METRICS, Field, Record, Table
from senseval.scorers.criteria import Criteria
from senseval.scorers.metrics import Outcome, Score
lazy from senseval.tasks.corpus.instances import Instance
lazy from senseval.tasks.evaluation import Evaluation


def score_table(score: Score, answers: str, key: str) -> Table:
    record: Record = {
        "task": key,
        "system": answers,
        **score.totals.as_dict(),
        "signature": score.signature,
        "answers": answers,
        "rule": score.rule,
        "granularity": score.granularity,
        "invalid": score.invalid,
        "unknown": len(score.unknown),
        "repeated": len(score.repeated),
        "unanswered": score.count_unanswered(),
    }
    fields = [Field("system"), *METRICS]
    if score.criteria.rule.reports_macro_f1:
        record["macro_f1"] = score.macro_f1
        fields.append(Field("macro_f1", percent, "macro F1"))
    invalid = [Field("invalid", amount)] if score.invalid else []
    return Table("", [record], [*fields, *COUNTS, *invalid], [score.signature])


def instance_table(score: Score, evaluation: Evaluation | None = None) -> Table:
    """With a task's text, each instance has its sentence."""
    outcomes = [
        {
            "gold": " ".join(gold),
            "answer": " ".join(sense if weight == 1 else f"{sense}/{weight:.3f}" for sense, weight, _ in answered),
            "credit": credit,
            "attempted": attempted,
        }
        for gold, answered, credit, attempted in score.outcomes
    ]
    records: list[Record] = [{"instance": id} | outcomes[code] for id, code in zip(score.ids, score.codes, strict=True)]
    fields = [Field("instance"), Field("credit", decimal), Field("attempted", amount), Field("gold"), Field("answer")]
    if evaluation:
        splits = zip(evaluation.ids, evaluation.splits, strict=True)
        instance_of = {id: one for ids, split in splits for id, one in zip(ids, split.instances, strict=True)}
        for record in records:
            record["sentence"] = _sentence(one) if (one := instance_of.get(record["instance"])) else None
        fields.append(Field("sentence"))
    return Table("", records, fields)


def _sentence(instance: Instance) -> str:
    words, start = instance.window(0)
    return " ".join([*words[:start], f"[[{instance.target}]]", *words[start + instance.length :]])


def scorer2_text(score: Score, answers: str, key: str, verbose: bool) -> str:
    """The C scorer's lines, which scripts parse. Like it, this prints an undefined precision as 0."""
    correct, attempted, total = score.totals
    kind = f"{score.granularity.capitalize()}-grained{' minimal' if score.criteria.minimal else ''}"
    lines = [
        *(_instance_lines(score) if verbose else ()),
        "",
        f'{kind} score for "{answers}" using key "{key}":',
        f" precision: {score.precision or 0:.3f} ({correct:.2f} correct of {attempted:.2f} attempted)",
        f" recall: {score.recall:.3f} ({correct:.2f} correct of {total:.2f} in total)",
        f" attempted: {100 * score.coverage:.2f} % ({attempted:.2f} attempted of {total:.2f} in total)",
        "",
    ]
    return "\n".join(map(plain, lines)) + "\n"


def _instance_lines(score: Score) -> list[str]:
    """In the order of the answers, whose lines the C scorer counts from 0."""
    code_of, unknown, lines = dict(zip(score.ids, score.codes, strict=True)), set(score.unknown), []
    for number, id in enumerate(score.answers.ids):
        name = id.replace(" ", "_")
        if id in unknown:
            lines += [f'Unable to score answer for "{name}" (line {number}): Does not exist.', ""]
        elif id in code_of and (outcome := score.outcomes[code_of.pop(id)]).answered:
            gold = " ".join(dict.fromkeys(map(score.criteria.at_level, outcome.gold)))
            lines += [
                f'score for "{name}": {outcome.credit:.3f}',
                f" key   = {gold}",
                _guess(outcome, score.criteria),
                "",
            ]
    return lines


def _guess(outcome: Outcome, criteria: Criteria) -> str:
    weights: defaultdict[str, float] = defaultdict(float)
    for answer in outcome.answered:
        weights[criteria.at_level(answer.sense)] += answer.weight
    return " guess = " + " ".join(f"{sense}/{weight:.3f}" for sense, weight in weights.items())
