"""How numbers and users' text are shown."""

import math
import re

_CONTROLS = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def percent(value: float) -> str:
    """Halves round up, as in the field's Java scorer: 1 of 16 is 6.3. Python alone would round to even."""
    return f"{100 * value + math.copysign(1e-9, value):.1f}"


def mean_and_sd(mean: float, sd: float | None) -> str:
    return percent(mean) if sd is None else f"{percent(mean)} ± {percent(sd)}"


def decimal(value: float) -> str:
    return f"{value:.3f}" if not value or abs(value) >= 0.001 else f"{value:.1e}"


def amount(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def p_value(value: float, is_bound: bool) -> str:
    return f"<{decimal(value)}" if is_bound else decimal(value)


def plain(text: str) -> str:
    """Control characters made visible, so that they cannot drive a terminal or break a row."""
    return text if text.isprintable() else re.sub(_CONTROLS, lambda match: ascii(match[0])[1:-1], text)
