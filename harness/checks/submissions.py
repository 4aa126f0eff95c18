"""What is wrong with answer files for a task. They take the same path as in `compare`, so the two always agree."""

from senseval.benchmark import Accepted, Benchmark
from senseval.checks.finding import Finding
from senseval.submissions.boards import Submissions
from senseval.tasks.definition import Task
from senseval.tasks.util.errors import UsageError, counted, located


def check_submissions(task: Task, given: Submissions) -> tuple[list[Finding], list[str]]:
    """A finding for each submission, and notes on what is none."""
    if given.folders:
        raise UsageError(f"{next(iter(given.folders)).path} is a run folder; check the files in its answers folder")
    benchmark = given.benchmark(task, None, None, [])
    assignment, failures, notes = given.assigned([benchmark])
    findings = []
    for file in given.files:
        if file not in assignment.failures and file not in assignment.accepted[benchmark]:
            continue
        finding = Finding(str(file.path), accepted=file not in assignment.failures)
        if finding.accepted:
            _describe(assignment.accepted[benchmark][file], benchmark, finding)
        else:
            finding.problems.append(assignment.failures[file].cause)
        findings.append(finding)
    findings += [Finding(one.system, problems=[one.cause], accepted=False) for one in failures if not one.is_absent]
    return findings, notes + [f"{one.system}: {one.cause}" for one in failures if one.is_absent]


def _describe(accepted: Accepted, benchmark: Benchmark, finding: Finding) -> None:
    score, invalid = accepted.score, {one.id: one for one in accepted.invalid}
    finding.invalid = len(invalid)
    finding.notes += [f"{finding.file}: {note}" for note in accepted.notes]
    answers, rule = score.answers, score.criteria.rule
    finding.format, finding.instances = f"{answers.format} answers", len(set(answers.ids))
    faults, first_line, unknown = [], dict[str, int](), set(score.unknown)
    for row, (id, line) in enumerate(zip(answers.ids, answers.line_numbers, strict=True)):
        if id in unknown:
            fate = "counts as a wrong answer" if rule.counts_unknown_instances else "is ignored"
            faults.append((row, f"{id!r} is not a test instance, and {fate}"))
        elif first_line.setdefault(id, line) != line:
            faults.append((row, f"{id.name!r} is also answered on line {first_line[id]}; {rule.repeated_answers}"))
        elif id in invalid:
            word = benchmark.validator.words.get(id)
            cause = f"among the senses of {word.name}" if word else "a sense that this instance can have"
            faults.append((row, f"{invalid[id].sense!r} is not {cause}"))
    finding.problems += [answers.problem(row, cause) for row, cause in sorted(faults)]
    for id in dict.fromkeys(score.ids):
        if id not in first_line and id.name.startswith(accepted.part):
            finding.problems.append(located(finding.file, None, f"{id.name!r} is missing, and counts as unanswered"))
    if blank := answers.senses.count(""):
        finding.notes.append(f"{finding.file}: {counted(blank, 'instance')} left blank")
