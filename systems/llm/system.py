"""`llm`: each instance is put to a language model as a multiple-choice question."""

import inspect
import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import batched
from pathlib import Path

import numpy as np

from senseval.systems.answers import Answer, Answers, collect
from senseval.systems.base import BuiltIn, Need, Row, Usage, within
from senseval.systems.llm.accounts import Price, notes_on
from senseval.systems.llm.address import Address
from senseval.systems.llm.asking import Asker, Request
from senseval.systems.llm.dialogue import Dialogue, Question, put
from senseval.systems.llm.parameters import request_parameters
from senseval.systems.llm.prompts import DEFAULT_TEMPLATE, Candidate, Template, numbered_candidates
from senseval.systems.options import COMMON_OPTIONS
from senseval.tasks.corpus.instances import Example, Examples, Instance, Instances
from senseval.tasks.corpus.items import Item
from senseval.tasks.splits import shuffled
from senseval.tasks.util.arrays import groups
from senseval.tasks.util.errors import SystemFailure, UsageError
from senseval.tasks.util.files import read_lines

_MOST_AT_ONCE, _MOST_VOTES = 512, 1000
_VOTING_TEMPERATURE = 0.7
_FEW_PROMPTS = 10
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
        system: str | None = None,
        window: int | None = None,
        votes: int = 1,
        price: str | None = None,
        **parameters: str,
    ) -> None:
        self.model, self.seed, self.shuffle = model, seed, shuffle
        self.shots = int(within("shots", shots, 0))
        self.needs = (Need.TRAINING,) if shots else (Need.SENSES,)
        self.uses = (Need.TRAINING, Need.INVENTORY) if shots else (Need.INVENTORY,)
        self.votes, self.price = int(within("votes", votes, 1, _MOST_VOTES)), price and Price.parse(price)
        self.system_message = read_lines(Path(system).expanduser()).strip() if system else None
        if window is not None:
            within("window", window, 0)
        self.template = Template(Path(template).expanduser() if template else DEFAULT_TEMPLATE, window)
        own_options = [name for name in inspect.signature(LanguageModel).parameters if name != "parameters"]
        given = request_parameters(parameters, [*own_options, *COMMON_OPTIONS])
        defaults = {"temperature": 0, "logprobs": True} if votes == 1 else {"temperature": _VOTING_TEMPERATURE}
        self.parameters = {name: value for name, value in (defaults | given).items() if value is not None}
        if self.parameters.get("temperature") != 0:  # Each seed then draws its own replies.
            self.parameters["seed"] = seed
        elif votes > 1:
            raise UsageError("at temperature=0 all votes would be the same; give a higher one, or none")
        self._asker = Asker(
            Address(url, key_env),
            concurrency=int(within("concurrency", concurrency, 1, _MOST_AT_ONCE)),
            timeout=within("timeout", timeout, 0.001),
            retries=int(within("retries", retries, 0)),
            defaults=[name for name in self.parameters if name not in given],
            seed=seed,
        )
        self._shots: dict[Item, list[Example]] = {}
        self._counts: Counter[str] = Counter()
        self._refused: list[str] = []
        self._replies: dict[int, str] = {}

    def check(self, examples: Examples) -> None:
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
        questions = [
            question
            for place in asked
            for question in self._questions(instances[place], instances.items[place], options[place])
        ]
        dialogues = put(questions, self._asker)
        if len(asked) >= _FEW_PROMPTS and all(one.replies[-1].is_refusal for one in dialogues):
            raise SystemFailure(f"the server refused every prompt: {dialogues[0].text}")
        by_place = dict(zip(asked, batched(dialogues, self.votes, strict=True), strict=True))
        # An only candidate is certain. But beside replies that have no confidence, that would make a curve of nothing.
        has_confidence = self.votes > 1 or not asked or any(one.replies[-1].tokens for one in dialogues)
        certain = 1.0 if has_confidence else None
        answers = [
            _answer(by_place[place], own) if place in by_place else Answer([one.sense for one in own], certain)
            for place, own in enumerate(options)
        ]
        self._replies = {int(instances.rows[place]): _text(votes) for place, votes in by_place.items()}
        for place, votes in by_place.items():
            self._count(instances[place], votes)
        most = instances.items.array(instances.candidates.most_confidence, float)
        most[asked] = 1
        return collect(answers, instances.ids).at_most(most)

    def _candidates(self, instance: Instance) -> list[Candidate]:
        return numbered_candidates(instance, self.seed if self.shuffle else None)

    def _request(self, instance: Instance, item: Item, candidates: list[Candidate]) -> Request:
        """The shots come first, as earlier turns of the conversation."""
        messages = [{"role": "system", "content": self.system_message}] if self.system_message else []
        for shot in self._shots.get(item, ()):
            of_shot = self._candidates(shot)
            right = next(candidate for candidate in of_shot if candidate.sense in shot.senses)
            messages.append({"role": "user", "content": self.template.filled(shot, of_shot)})
            messages.append({"role": "assistant", "content": str(right.number)})
        messages.append({"role": "user", "content": self.template.filled(instance, candidates)})
        return {"model": self.model, "messages": messages, **self.parameters}

    def _questions(self, instance: Instance, item: Item, candidates: list[Candidate]) -> list[Question]:
        """One for each vote. Not every server can give several replies to one request."""
        request = self._request(instance, item, candidates)
        seeds = [{"seed": self.seed * self.votes + vote} for vote in range(self.votes)] if self.votes > 1 else [{}]
        return [Question(request | seed, len(candidates)) for seed in seeds]

    def _count(self, instance: Instance, votes: Sequence[Dialogue]) -> None:
        self._counts["asked_again"] += sum(len(vote.replies) > 1 for vote in votes)
        if any(vote.pick for vote in votes):
            return
        if votes[0].replies[-1].is_refusal:
            self._counts["refused"] += 1
            self._refused.append(instance.id)
        else:
            self._counts.update(named_nothing=1, cut_off=int(votes[0].replies[-1].was_cut))

    def usage(self) -> Usage:
        settings = {
            "model": self.model,
            "url": self._asker.address.url,
            "prompt": self.template.text,
            "parameters": self.parameters,
            "shots": self.shots,
            "shuffle": self.shuffle,
            "system_message": self.system_message,
            "window": self.template.window,
            "votes": self.votes,
        }
        if self._asker.dropped:
            settings["dropped_parameters"] = sorted(self._asker.dropped)
        counts = Counter(dict.fromkeys(("requests", "cached", "prompt_tokens", "completion_tokens"), 0))
        counts.update(self._asker.counts + self._counts)
        return Usage(settings, counts, self._refused, self._replies)

    def account_of(self, usage: Usage, instances: int) -> tuple[dict[str, float], list[str]]:
        return self.price.costs(usage.counts, instances) if self.price else {}, notes_on(usage)

    def explain_item(self, examples: Examples, item: Item) -> list[Row]:
        raise UsageError("llm explains one instance, by its prompt and reply; give --instance ID")

    def explain_instance(self, examples: Examples, instance: Instances) -> list[Row]:
        if len(instance[0].candidates) < 2:
            return [{"role": "", "text": "There is no choice to make, so the model is not asked."}]
        self.fit(examples, instance.items.values)
        questions = self._questions(instance[0], instance.items[0], self._candidates(instance[0]))
        rows = [{"role": message["role"], "text": message["content"]} for message in questions[0].request["messages"]]
        return [*rows, {"role": "reply", "text": _text(put(questions, self._asker))}]

    def for_people(self, rows: list[Row]) -> tuple[list[Row], list[str]]:
        """A line of text to a row."""
        printed = []
        for row in rows:
            lines = [line for part in row["text"].split("\n") for line in textwrap.wrap(part, _LINE_WIDTH) or [""]]
            printed += [{"role": "" if number else row["role"], "text": line} for number, line in enumerate(lines)]
        return printed, []


def _answer(votes: Sequence[Dialogue], candidates: list[Candidate]) -> Answer | None:
    """Of tied senses, that which was drawn first wins."""
    picks = [vote.pick for vote in votes if vote.pick]
    if not picks:
        return None
    ((number, times),) = Counter(pick.number for pick in picks).most_common(1)
    return Answer(candidates[number - 1].sense, times / len(votes) if len(votes) > 1 else picks[0].probability)


def _text(votes: Sequence[Dialogue]) -> str:
    return "\n[next vote]\n".join(vote.text for vote in votes)


def _varied(examples: Examples, count: int) -> list[Example]:
    """Each sense gets one before any gets two."""
    seen: Counter[tuple[str, ...]] = Counter()
    turns = []
    for senses in examples.labels.tolist():
        turns.append(seen[senses])
        seen[senses] += 1
    return list(examples.take(np.argsort(turns, kind="stable")[:count]))
