"""`llm`: each instance is put to a language model as a multiple-choice question."""

import inspect
import textwrap
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from senseval.systems.answers import Answer, Answers, collect
from senseval.systems.base import BuiltIn, Need, Row, Usage, within
from senseval.systems.llm.address import Address
from senseval.systems.llm.asking import Asker, Request
from senseval.systems.llm.parameters import request_parameters
from senseval.systems.llm.prompts import DEFAULT_TEMPLATE, Candidate, Template, numbered_candidates
from senseval.systems.llm.replies import Reply, named_in
from senseval.systems.options import COMMON_OPTIONS
from senseval.tasks.corpus.instances import Example, Examples, Instance, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.splits import shuffled
from senseval.tasks.util.arrays import groups
from senseval.tasks.util.errors import UsageError, counted

_MOST_AT_ONCE = 512
_LINE_WIDTH = 100


class LanguageModel(BuiltIn):
    """A language model behind a chat-completions server: llm(model=NAME, url=URL)."""

    kind = "language model"
    runs_alone = True
    most_calibration = 2000
    why_unsavable = "it would send the text of whoever opens the file to a server that they did not choose"

    def __init__(
        self,
        model: str,
        url: str,
        template: str | None = None,
        shots: int = 0,
        shuffle: bool = False,
        seed: int = 0,
        key_env: str | None = None,
        concurrency: int = 16,
        timeout: float = 600,
        retries: int = 5,
        **parameters: str,
    ) -> None:
        self.model, self.seed, self.shuffle = model, seed, shuffle
        self.shots = int(within("shots", shots, 0))
        self.needs = (Need.TRAINING,) if shots else (Need.SENSES,)
        self.uses = (Need.TRAINING, Need.INVENTORY) if shots else (Need.INVENTORY,)
        self.template = Template(Path(template).expanduser() if template else DEFAULT_TEMPLATE)
        own_options = [name for name in inspect.signature(LanguageModel).parameters if name != "parameters"]
        self.parameters = request_parameters(parameters, [*own_options, *COMMON_OPTIONS])
        if self.parameters.get("temperature") != 0:  # Each seed then draws its own replies.
            self.parameters["seed"] = seed
        self._asker = Asker(
            Address(url, key_env),
            concurrency=int(within("concurrency", concurrency, 1, _MOST_AT_ONCE)),
            timeout=within("timeout", timeout, 0.001),
            retries=int(within("retries", retries, 0)),
        )
        self._shots: dict[Item, list[Example]] = {}
        self._counts: Counter[str] = Counter()

    def check(self, examples: Examples) -> None:
        if not find_spec("openai"):
            raise UsageError('llm needs its extra: run `pip install ".[llm]"` in the project')
        self._asker.address.key()

    def pretrained(self, instances: Examples | Instances) -> str:
        return self.model

    def fit(self, examples: Examples, items: Sequence[Item] | None = None) -> None:
        if not self.shots:
            return
        if items is not None:
            examples = examples.take(examples.items.array(set(items).__contains__))
        examples = examples.take(np.argsort(shuffled(examples.id_hashes, self.seed)))
        by_item = groups(examples.items.codes).items()
        self._shots = {examples.items.values[code]: _varied(examples.take(own), self.shots) for code, own in by_item}

    def predict(self, instances: Instances) -> Answers:
        options = [self._candidates(instance) for instance in instances]
        asked = [place for place, own in enumerate(options) if len(own) > 1]
        requests = [self._request(instances[place], instances.items[place], options[place]) for place in asked]
        replies = dict(zip(asked, self._asker.replies(requests), strict=True))
        # An only candidate is certain. But beside replies that have no confidence, that would make a curve of nothing.
        certain = 1.0 if not replies or any(reply.tokens for reply in replies.values()) else None
        answers = [
            self._answer(replies[place], own) if place in replies else Answer([one.sense for one in own], certain)
            for place, own in enumerate(options)
        ]
        most = instances.items.array(instances.candidates.most_confidence, float)
        most[asked] = 1
        return collect(answers, instances.ids).at_most(most)

    def _candidates(self, instance: Instance) -> list[Candidate]:
        return numbered_candidates(instance, self.seed if self.shuffle else None)

    def _request(self, instance: Instance, item: Item, candidates: list[Candidate]) -> Request:
        """The shots come first, as earlier turns of the conversation."""
        messages = []
        for shot in self._shots.get(item, ()):
            of_shot = self._candidates(shot)
            right = next(candidate for candidate in of_shot if candidate.sense in shot.senses)
            messages.append({"role": "user", "content": self.template.filled(shot, of_shot)})
            messages.append({"role": "assistant", "content": str(right.number)})
        messages.append({"role": "user", "content": self.template.filled(instance, candidates)})
        return {"model": self.model, "messages": messages, **self.parameters}

    def _answer(self, reply: Reply, candidates: list[Candidate]) -> Answer | None:
        if named := named_in(reply.text, candidates, reply.was_cut):
            return Answer(named.candidate.sense, reply.probability(named.start, named.end))
        self._counts["named_nothing"] += 1
        if reply.was_cut:
            self._counts["cut_off"] += 1
        return None

    def usage(self) -> Usage:
        settings = {
            "model": self.model,
            "url": self._asker.address.url,
            "prompt": self.template.text,
            "parameters": self.parameters,
            "shots": self.shots,
            "shuffle": self.shuffle,
        }
        counts = Counter(dict.fromkeys(("requests", "cached", "prompt_tokens", "completion_tokens"), 0))
        counts.update(self._asker.counts + self._counts)
        return Usage(settings, counts)

    def notes_on(self, counts: Counter[str]) -> list[str]:
        cost = counted(counts["requests"], "request")
        if counts["prompt_tokens"] or counts["completion_tokens"]:
            cost += f" used {counts['prompt_tokens']:,} prompt and {counts['completion_tokens']:,} completion tokens"
        notes = [f"{cost}; the cache answered {counts['cached']:,} more"]
        if counts["named_nothing"]:
            notes.append(f"{counted(counts['named_nothing'], 'instance')} got a reply that names no candidate")
        if counts["cut_off"]:
            notes[-1] += f"; {counts['cut_off']:,} of those were cut off by the limit on tokens (max_tokens=)"
        return notes

    def explain_item(self, examples: Examples, item: Item) -> list[Row]:
        raise UsageError("llm explains one instance, by its prompt and reply; give --instance ID")

    def explain_instance(self, examples: Examples, instance: Instances) -> list[Row]:
        if len(instance[0].candidates) < 2:
            return [{"role": "", "text": "There is no choice to make, so the model is not asked."}]
        self.fit(examples, instance.items.values)
        request = self._request(instance[0], instance.items[0], self._candidates(instance[0]))
        rows = [{"role": message["role"], "text": message["content"]} for message in request["messages"]]
        return [*rows, {"role": "reply", "text": self._asker.replies([request])[0].text}]

    def for_people(self, rows: list[Row]) -> tuple[list[Row], list[str]]:
        """A line of text to a row."""
        printed = []
        for row in rows:
            lines = [line for part in row["text"].split("\n") for line in textwrap.wrap(part, _LINE_WIDTH) or [""]]
            printed += [{"role": "" if number else row["role"], "text": line} for number, line in enumerate(lines)]
        return printed, []


def _varied(examples: Examples, count: int) -> list[Example]:
    """Each sense gets one before any gets two."""
    seen: Counter[tuple[str, ...]] = Counter()
    turns = []
    for senses in examples.labels.tolist():
        turns.append(seen[senses])
        seen[senses] += 1
    return list(examples.take(np.argsort(turns, kind="stable")[:count]))
