"""How long a busy server asks its clients to wait."""

import math

LONGEST_PAUSE_SECONDS = 300
"""Beyond this, it is better to fail and say when to come back."""


def retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header gives, as a number or a date. None if it gives none."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    if not header:
        return None
    if header.replace(".", "", 1).isdecimal():  # The standard has only whole seconds, but some servers send 0.5.
        return float(header)
    try:
        return math.ceil(Retry().parse_retry_after(header))
    except InvalidHeader:
        return None
