"""One request to a chat-completions server, tried again while its failure may pass."""

import json
import math
import re
import threading
import time
from collections.abc import Collection
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from senseval.systems.llm.address import Address
from senseval.systems.llm.replies import Reply
from senseval.tasks.util.errors import SystemFailure, log

FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 300
"""Beyond this, it is better to fail and say when to come back."""
_LONGEST_OWN_PAUSE_SECONDS = 60
_PAUSE_WORTH_SAYING_SECONDS = 5
_OK, _TOO_MANY_REQUESTS = 200, 429
_MAY_PASS = (408, 409, _TOO_MANY_REQUESTS)
_SERVER_ERRORS = 500
_KEY_REFUSED = (401, 403)
_LONGEST_QUOTE = 300


class _Passing(Exception):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, status: int = 0, retry_after: str | None = None) -> None:
        super().__init__(cause)
        self.status, self.retry_after = status, retry_after


class Server:
    """Many threads share it. A library's retries would hold back only the thread that was told to wait."""

    def __init__(self, address: Address, timeout: float, retries: int, threads: int, defaults: Collection[str]) -> None:
        """`defaults` are the parameters that we chose, and so may drop."""
        self._address, self._timeout, self._retries, self._defaults = address, timeout, retries, defaults
        self._session = requests.Session()
        self._session.mount(address.url, HTTPAdapter(pool_maxsize=threads))
        self._session.trust_env = not address.is_local  # A proxy would take the text where the user did not send it.
        self._session.auth = self._with_key  # With none of ours, it would send a password from .netrc.
        self._stopped, self._lock = threading.Event(), threading.Lock()
        self._not_before = self._last_reply = 0.0
        self._dropped: frozenset[str] = frozenset()
        self.retried = 0

    def stop(self) -> None:
        """Requests that are under way may finish, and no other starts."""
        self._stopped.set()

    def close(self) -> None:
        self._session.close()

    def _with_key(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if key := self._address.key():
            request.headers["Authorization"] = f"Bearer {key}"
        return request

    def reply_to(self, request: dict[str, Any]) -> Reply | None:
        """None once the server is stopped."""
        failures, resume, last_try = 0, 0.0, time.monotonic()
        while self._wait_until(resume):
            try:
                return self._try(request)
            except _Passing as error:
                # A rate limit does not persist as long as other requests get through.
                is_moving = error.status == _TOO_MANY_REQUESTS and self._last_reply > last_try
                failures = 1 if is_moving else failures + 1
                last_try = time.monotonic()
                if failures > self._retries:
                    raise SystemFailure(f"{error}, in {failures} tries" if failures > 1 else str(error)) from None
                resume = self._time_to_resume(error, failures)
        return None

    def _wait_until(self, resume: float) -> bool:
        while not self._stopped.is_set() and (left := max(resume, self._not_before) - time.monotonic()) > 0:
            self._stopped.wait(left)
        return not self._stopped.is_set()

    def _time_to_resume(self, error: _Passing, failures: int) -> float:
        """A pause that the server asks for holds for every thread."""
        asked, now = retry_after(error.retry_after), time.monotonic()
        if asked is not None and asked > LONGEST_PAUSE_SECONDS:
            raise SystemFailure(f"{error}; it asks to be tried again in {asked / 60:,.0f} minutes") from None
        with self._lock:
            self.retried += 1
            if asked is None:
                # For a rate limit the five pauses come to 100 seconds, since most limits are per minute.
                growth = 2 * 3 ** (failures - 1) if error.status == _TOO_MANY_REQUESTS else 2 ** (failures - 1)
                return now + FIRST_PAUSE_SECONDS * min(growth, _LONGEST_OWN_PAUSE_SECONDS / FIRST_PAUSE_SECONDS)
            if now + asked > max(now, self._not_before) + _PAUSE_WORTH_SAYING_SECONDS:
                log.info("the server asks for a pause of %.0f seconds", asked)
            self._not_before = max(self._not_before, now + asked)
            return self._not_before

    def _try(self, request: dict[str, Any]) -> Reply:
        dropped = self._dropped
        response = self._post({name: value for name, value in request.items() if name not in dropped})
        body = self._address.without_key(response.content.decode(errors="replace"))
        error = _error_in(body)
        if _is_about_the_prompt(error):
            return Reply(self._quoted(body), is_refusal=True)
        if response.status_code != _OK:
            if not _may_pass(response.status_code) and (default := self._default_named(error, body, dropped)):
                with self._lock:
                    self._dropped |= {default}
                return self._try(request)
            raise self._failure(response, error, body)
        try:
            reply = Reply.of(json.loads(body))
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            raise _Passing(f"{self._address.url} sent no finished reply, but: {self._quoted(body)}") from None
        self._last_reply = time.monotonic()
        return reply._replace(dropped=sorted(dropped))

    def _post(self, request: dict[str, Any]) -> requests.Response:
        url = self._address.url
        try:
            return self._session.post(
                f"{url}/chat/completions", json=request, timeout=self._timeout, allow_redirects=False
            )
        except requests.Timeout:
            raise _Passing(f"{url} did not reply in time (timeout= sets the seconds)") from None
        except requests.RequestException:
            raise _Passing(f"{url} could not be reached, or cut the connection") from None

    def _default_named(self, error: dict[str, Any], body: str, dropped: Collection[str]) -> str | None:
        """The first of our parameters that an error names."""
        words = re.findall(r"\w+", str(error.get("param") or error.get("message") or body).lower())
        return next((word for word in words if word in self._defaults and word not in dropped), None)

    def _failure(self, response: requests.Response, error: dict[str, Any], body: str) -> Exception:
        status, cause = response.status_code, f"{self._address.url} answered with status {response.status_code}"
        if status in _KEY_REFUSED:  # Such a message often quotes a part of the key, so it is not repeated.
            return SystemFailure(f"{cause}; {self._address.key_advice}")
        if response.is_redirect:
            return SystemFailure(f"{cause}, a redirect, which is not followed; give the server's own address")
        cause += f": {self._quoted(body)}"
        if _may_pass(status) and "insufficient_quota" not in (error.get("code"), error.get("type")):
            return _Passing(cause, status, response.headers.get("Retry-After"))
        return SystemFailure(cause + (" (most addresses end in /v1)" if status == 404 else ""))

    def _quoted(self, body: str) -> str:
        return " ".join(body.split())[:_LONGEST_QUOTE] or "nothing"


def _error_in(body: str) -> dict[str, Any]:
    """The protocol's description of an error; empty if there is none."""
    try:
        return dict(json.loads(body)["error"])
    except ValueError, LookupError, TypeError, RecursionError:
        return {}


def _is_about_the_prompt(error: dict[str, Any]) -> bool:
    """Whether a filter declined it, as Azure and OpenRouter say that."""
    details = error.get("metadata")
    return error.get("code") == "content_filter" or (isinstance(details, dict) and "reasons" in details)


def _may_pass(status: int) -> bool:
    return status in _MAY_PASS or status >= _SERVER_ERRORS


def retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header gives, as a number or a date. None if it gives none."""
    if not header:
        return None
    if header.replace(".", "", 1).isdecimal():  # The standard has only whole seconds, but some servers send 0.5.
        return float(header)
    try:
        return math.ceil(Retry().parse_retry_after(header))
    except InvalidHeader:
        return None
