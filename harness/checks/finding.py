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
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
