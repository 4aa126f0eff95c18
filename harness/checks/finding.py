"""What is known of one file or task after checking it."""

from dataclasses import dataclass, field


@dataclass
class Finding:
    """It is filled in step by step, so that an error leaves what was learnt before it."""

    file: str
    format: str = "unknown"
    instances: int | None = None
    items: int | None = None
    senses: int | None = None
    invalid: int | None = None
    """For a submission: the number of its invalid answers."""
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    accepted: bool | None = None
    """For a submission: whether it will be scored, which it may be in spite of its problems."""

    @property
    def passes(self) -> bool:
        return not self.problems if self.accepted is None else self.accepted
