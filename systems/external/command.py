"""An external program as a system. It reads JSON Lines on standard input, and writes them on standard output."""

import json
import os
import shlex
import tempfile
from collections.abc import Sequence
from typing import IO

from senseval.systems.answers import Answer, Answers, collect
from senseval.systems.base import BuiltIn, within
from senseval.systems.external.processes import DEFAULT_TIMEOUT, run_within
from senseval.tasks.corpus.instances import Example, Examples, Instance, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.util.errors import SystemFailure, UsageError
from senseval.tasks.util.files import MAX_LINE_LENGTH

_FIELDS = ("id", "item", "lemma", "pos", "document", "words", "lemmas", "tags", "position", "satellites", "candidates")
_OUTPUT_BYTES_PER_INSTANCE = 10_000
_SPARE_OUTPUT_BYTES = 1 << 26


class Command(BuiltIn):
    """An external program that speaks JSON Lines: command(run="python my_system.py")."""

    kind = ""
    needs = ()

    def __init__(self, run: str, timeout: float = DEFAULT_TIMEOUT) -> None:
        try:
            self.arguments = split_command(run, on_windows=os.name == "nt")
        except ValueError as error:
            raise UsageError(f"the command {run!r} cannot be split into words ({error})") from None
        if not self.arguments:
            raise UsageError("the command is empty")
        self.timeout = within("timeout", timeout, 0.001)

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        self.examples = examples  # The program gets them together with the instances.

    def predict(self, instances: Instances) -> Answers:
        # Files, not pipes: a program that writes before it has read everything cannot block.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            for rows in (self.examples, instances):
                given.writelines(json.dumps(_describe(row)).encode() + b"\n" for row in rows)
            given.seek(0)
            self._run(given, output, errors, _SPARE_OUTPUT_BYTES + _OUTPUT_BYTES_PER_INSTANCE * len(instances))
            output.seek(0)
            return _read_answers(output, instances.ids)

    def _run(self, given: IO[bytes], output: IO[bytes], errors: IO[bytes], output_limit: int) -> None:
        def check_output() -> None:
            if max(os.fstat(file.fileno()).st_size for file in (output, errors)) > output_limit:
                raise SystemFailure(f"it was stopped after writing over {output_limit >> 20:,} MiB")

        status = run_within(self.arguments, self.timeout, (given, output, errors), check_output)
        if status:
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - 500))
            last_words = errors.read().decode(errors="replace").strip().splitlines()[-1:]
            raise SystemFailure(": ".join([f"it exited with status {status}", *last_words]))


def split_command(command: str, on_windows: bool) -> list[str]:
    """On Windows a backslash is part of a path, and escapes nothing."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if on_windows:
        words.escape = ""
    return list(words)


def _describe(row: Instance) -> dict[str, object]:
    described = {name: getattr(row, name) for name in _FIELDS}
    if isinstance(row, Example):
        return {"type": "example", **described, "senses": row.senses}
    glosses = {
        sense: {"definition": row.definition(sense), "examples": row.examples(sense), "synonyms": row.synonyms(sense)}
        for sense in row.candidates
    }
    return {"type": "instance", **described, "glosses": glosses}


def _read_answers(output: IO[bytes], ids: list[str]) -> Answers:
    answers: dict[str, Answer | None] = dict.fromkeys(ids)
    for number, line in enumerate(iter(lambda: output.readline(MAX_LINE_LENGTH), b""), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            id, senses = str(row["id"]), row["senses"] if "senses" in row else row["sense"]
        except ValueError, TypeError, KeyError, RecursionError:
            shown = line[:80].decode(errors="replace").strip()
            raise SystemFailure(
                f'line {number} of its output is not a JSON object with "id" and "sense": {shown}'
            ) from None
        if id not in answers or answers[id]:
            fault = "a second time" if id in answers else "which is no test instance"
            raise SystemFailure(f"line {number} of its output answers {id!r}, {fault}")
        answers[id] = Answer(senses, row.get("confidence"))
    if not any(answers.values()):
        raise SystemFailure('it wrote no answers; to abstain, write "sense": null')
    return collect(list(answers.values()), ids)
