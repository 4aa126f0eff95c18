"""What is wrong with answer files for a task. They pass the same gate as in `compare`, so the two always agree."""

from senseval.checks.finding import Finding
from senseval.gathering.boards import Gathering, Offered
from senseval.gathering.entries import strangers
from senseval.gathering.venue import Venue
from senseval.scorers.metrics import Score
from senseval.tasks.definition import Task
from senseval.tasks.util.errors import UsageError, counted, located


def check_submissions(task: Task, offered: Offered) -> list[Finding]:
    if offered.folders:
        raise UsageError(f"{next(iter(offered.folders)).path} is a run folder; check the files in its answers folder")
    gathering = Gathering.of(task, offered, None, None)
    findings = []
    for file in offered.files:
        finding = Finding(str(file.path), accepted=file in gathering.files.as_read)
        if score := gathering.files.as_read.get(file):
            _describe(score, gathering.venue, finding)
        else:
            finding.problems.append(gathering.files.failed[file].cause)
        findings.append(finding)
    return findings


def _describe(score: Score, venue: Venue, finding: Finding) -> None:
    answers, rule = score.answers, score.criteria.rule
    finding.format, finding.instances = f"{answers.format} answers", len(set(answers.ids))
    faults, first_line, unknown = [], dict[str, int](), set(score.unknown)
    for row, (id, line) in enumerate(zip(answers.ids, answers.line_numbers, strict=True)):
        if id in unknown:
            fate = "counts as a wrong answer" if rule.counts_unknown_instances else "is ignored"
            faults.append((row, f"{id!r} is not a test instance, and {fate}"))
        elif first_line.setdefault(id, line) != line:
            faults.append((row, f"{id.name!r} is also answered on line {first_line[id]}; {rule.repeated_answers}"))
    if venue.evaluation:
        for row, (item, sense) in strangers(answers, venue.evaluation).items():
            faults.append((row, f"{sense!r} is not among the senses of {item.name}"))
    finding.problems += [answers.problem(row, cause) for row, cause in sorted(faults)]
    for id in dict.fromkeys(score.ids):
        if id not in first_line:
            finding.problems.append(located(finding.file, None, f"{id.name!r} is missing, and counts as unanswered"))
    if blank := answers.senses.count(""):
        finding.notes.append(f"{finding.file}: {counted(blank, 'instance')} left blank")
