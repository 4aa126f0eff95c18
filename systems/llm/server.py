"""One request to a chat-completions server, tried again while its failure may pass."""

import json
import math
import threading
import time
from typing import Any

import openai
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from senseval.systems.llm.address import Address
from senseval.systems.llm.replies import Reply
from senseval.tasks.util.errors import SystemFailure, log

FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 300
"""Beyond this, it is better to fail and say when to come back."""
_LONGEST_OWN_PAUSE_SECONDS = 30
_PAUSE_WORTH_SAYING_SECONDS = 5
_TOO_MANY_REQUESTS = 429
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
    """Many threads share it. The client's own retries would hold back only the thread that was told to wait."""

    def __init__(self, address: Address, timeout: float, retries: int) -> None:
        self._address, self._retries = address, retries
        # A redirect, or a proxy in front of a local server, would take the text where the user did not send it.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not address.is_local)
        key = address.key() or "none"  # The client insists on one.
        self._client = openai.OpenAI(
            base_url=address.url, api_key=key, timeout=timeout, max_retries=0, http_client=http
        )
        self._stopped, self._lock = threading.Event(), threading.Lock()
        self._not_before = self._last_reply = 0.0
        self._takes_logprobs = True
        self.retried = 0

    def stop(self) -> None:
        """Requests that are under way may finish, and no other starts."""
        self._stopped.set()

    def close(self) -> None:
        self._client.close()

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
                return now + min(FIRST_PAUSE_SECONDS * 2.0 ** (failures - 1), _LONGEST_OWN_PAUSE_SECONDS)
            if now + asked > max(now, self._not_before) + _PAUSE_WORTH_SAYING_SECONDS:
                log.info("the server asks for a pause of %.0f seconds", asked)
            self._not_before = max(self._not_before, now + asked)
            return self._not_before

    def _try(self, request: dict[str, Any]) -> Reply:
        others = {name: value for name, value in request.items() if self._takes_logprobs or name != "logprobs"}
        model, messages, url = others.pop("model"), others.pop("messages"), self._address.url
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=model, messages=messages, extra_body=others
            )
        except openai.APITimeoutError:
            raise _Passing(f"{url} did not reply in time (timeout= sets the seconds)") from None
        except openai.APIConnectionError:
            raise _Passing(f"{url} could not be reached, or cut the connection") from None
        except openai.APIStatusError as error:
            if "logprob" in error.response.text.lower() and "logprobs" in others and not _may_pass(error.status_code):
                self._takes_logprobs = False  # Many servers have none to give, and some of those refuse to be asked.
                return self._try(request)
            raise self._failure(error) from None
        try:
            reply = Reply.of(json.loads(self._address.without_key(response.text)))
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            raise _Passing(f"{url} sent no chat completion, but: {self._quoted(response.text)}") from None
        self._last_reply = time.monotonic()
        return reply

    def _failure(self, error: openai.APIStatusError) -> Exception:
        status, cause = error.status_code, f"{self._address.url} answered with status {error.status_code}"
        if status in _KEY_REFUSED:  # Such a message often quotes a part of the key, so it is not repeated.
            return SystemFailure(f"{cause}; {self._address.key_advice}")
        if error.response.is_redirect:
            return SystemFailure(f"{cause}, a redirect, which is not followed; give the server's own address")
        cause += f": {self._quoted(error.response.text)}"
        if _may_pass(status):
            return _Passing(cause, status, error.response.headers.get("Retry-After"))
        return SystemFailure(cause + (" (most addresses end in /v1)" if status == 404 else ""))

    def _quoted(self, body: str) -> str:
        return " ".join(self._address.without_key(body).split())[:_LONGEST_QUOTE] or "nothing"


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
