"""What the model is asked: an instance in its context, with its candidates numbered."""

from pathlib import Path
from typing import NamedTuple

import jinja2
from jinja2 import meta, sandbox

from senseval.systems.prose import as_prose
from senseval.tasks.corpus.instances import Instance
from senseval.tasks.corpus.items import POS_NAMES, UNKNOWN_POS
from senseval.tasks.util.errors import bad_file, unknown
from senseval.tasks.util.files import digest, read_lines

DEFAULT_TEMPLATE = Path(__file__).with_name("prompt.txt")
SECOND_QUESTION = "Reply with the number of the sense alone, and no other text."
_VARIABLES = ("context", "target", "lemma", "pos", "choices", "candidates")
_MOST_WORDS_A_SIDE = 300
_MOST_EXAMPLES = 3


class Candidate(NamedTuple):
    number: int
    sense: str
    definition: str
    synonyms: list[str]
    examples: list[str]

    @property
    def line(self) -> str:
        """Where the inventory has no definition, the sense's name is all that there is to go by."""
        line = f"{self.number}. {self.definition or self.sense.replace('_', ' ')}"
        if self.synonyms:
            line += f" (synonyms: {', '.join(self.synonyms)})"
        if self.examples:
            line += " Examples: " + "; ".join(f'"{example}"' for example in self.examples[:_MOST_EXAMPLES])
        return " ".join(line.split())


def numbered_candidates(instance: Instance, shuffle_seed: int | None) -> list[Candidate]:
    """In the inventory's order; or in one that depends only on the seed and the instance."""
    senses = list(instance.candidates)
    if shuffle_seed is not None:
        senses.sort(key=lambda sense: digest(shuffle_seed, instance.id, sense))
    return [
        Candidate(number, sense, instance.definition(sense), instance.synonyms(sense), instance.examples(sense))
        for number, sense in enumerate(senses, 1)
    ]


class Template:
    """A prompt in Jinja's syntax. Its file may come with someone else's task, so it runs in Jinja's sandbox."""

    def __init__(self, path: Path, window: int | None = None) -> None:
        self.window = window
        self.path, self.text = path, read_lines(path).strip()
        environment = sandbox.SandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True)
        try:
            used = meta.find_undeclared_variables(environment.parse(self.text))
            self._compiled = environment.from_string(self.text)
        except jinja2.TemplateSyntaxError as error:
            raise bad_file(path, error.lineno, f"the template cannot be read ({error.message})") from None
        if strangers := sorted(used - set(_VARIABLES)):
            raise bad_file(path, None, str(unknown("variable", strangers[0], _VARIABLES)))
        if not used:
            raise bad_file(
                path, None, "the template uses no variable; write them in double braces, as in {{ context }}"
            )

    def filled(self, instance: Instance, candidates: list[Candidate]) -> str:
        try:
            return self._compiled.render(
                context=_marked_context(instance, self.window),
                target=instance.target,
                lemma=instance.lemma.replace("_", " "),
                pos="word" if instance.pos == UNKNOWN_POS else POS_NAMES[instance.pos],
                choices="\n".join(candidate.line for candidate in candidates),
                candidates=candidates,
            )
        except (jinja2.TemplateError, TypeError) as error:
            raise bad_file(self.path, None, f"the template fails on {instance.id} ({error})") from None


def _marked_context(instance: Instance, window: int | None) -> str:
    """The target, and any other parts of its phrasal verb, stand in double brackets."""
    words, first = (list(instance.words), instance.position) if window is None else instance.window(window)
    satellites = [place - instance.position + first for place in instance.satellites]
    last = first + instance.length - 1
    for start, end in [(first, last), *((place, place) for place in satellites if 0 <= place < len(words))]:
        words[start] = f"[[{words[start]}"
        words[end] = f"{words[end]}]]"
    return as_prose(words[max(0, first - _MOST_WORDS_A_SIDE) : last + _MOST_WORDS_A_SIDE + 1]).text
