"""Putting a question to the model, and once more if its reply cannot be read."""

from typing import NamedTuple

from senseval.systems.llm.asking import Asker, Request
from senseval.systems.llm.prompts import SECOND_QUESTION
from senseval.systems.llm.replies import Pick, Reply, pick_in


class Question(NamedTuple):
    request: Request
    candidates: int

    def again(self, reply: Reply) -> Request:
        """Some servers refuse a conversation with an empty turn."""
        turns = [{"role": "assistant", "content": reply.text or "..."}, {"role": "user", "content": SECOND_QUESTION}]
        return self.request | {"messages": self.request["messages"] + turns}


class Dialogue(NamedTuple):
    replies: list[Reply]
    pick: Pick | None

    @property
    def text(self) -> str:
        return "\n[asked again]\n".join(reply.text for reply in self.replies)


def put(questions: list[Question], asker: Asker) -> list[Dialogue]:
    first = asker.replies([question.request for question in questions])
    dialogues = [Dialogue([reply], pick_in(reply, one.candidates)) for reply, one in zip(first, questions, strict=True)]
    unread = [place for place, one in enumerate(dialogues) if not (one.pick or first[place].is_refusal)]
    second = asker.replies([questions[place].again(first[place]) for place in unread])
    for place, reply in zip(unread, second, strict=True):
        dialogues[place] = Dialogue([first[place], reply], pick_in(reply, questions[place].candidates))
    return dialogues
