"""The server's address, and the key that may be sent there."""

import os
import re
from urllib.parse import urlsplit

from senseval.tasks.util.errors import UsageError

_USUAL_VARIABLE = "OPENAI_API_KEY"
_ITS_OWN_HOST = "api.openai.com"
_THIS_MACHINE = re.compile(r"localhost|::1|0\.0\.0\.0|127(?:\.\d+){3}")
_VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*")
_SHORTEST_SECRET = 8
"""A shorter key is a placeholder such as `x`, and hiding it would garble every reply."""


class Address:
    """No message here repeats what the user typed, since it might hold a key."""

    def __init__(self, url: str, key_variable: str | None) -> None:
        try:
            parts = urlsplit(url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise UsageError("url must be a server's whole address, such as http://127.0.0.1:8000/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise UsageError("url is recorded with the run, so it may hold no password or query; keys go in key_env=")
        if key_variable and not _VARIABLE_NAME.fullmatch(key_variable):
            raise UsageError("key_env is the name of an environment variable, in capitals, and not the key itself")
        self.url = url.rstrip("/").removesuffix("/chat/completions")
        self.is_local = bool(_THIS_MACHINE.fullmatch(parts.hostname or ""))
        # Many users always have OpenAI's key set. It must not go to another provider unless they say so.
        is_trusted = self.is_local or (parts.scheme, parts.hostname) == ("https", _ITS_OWN_HOST)
        self._variable = key_variable or (_USUAL_VARIABLE if is_trusted else "")
        self._is_required = bool(key_variable)

    def key(self) -> str:
        key = os.environ.get(self._variable, "").strip()
        if self._is_required and not key:
            raise UsageError("the environment variable that key_env names is not set")
        if not (key.isascii() and key.isprintable()):
            raise UsageError(f"the key in {self._variable} has characters that no key has")
        return key

    def without_key(self, text: str) -> str:
        """Some servers repeat the key in what they send back."""
        key = self.key()
        return text.replace(key, "[the key]") if len(key) >= _SHORTEST_SECRET else text

    @property
    def key_advice(self) -> str:
        if not self._variable:
            return "put its key in an environment variable, and name that with key_env=NAME"
        return f"check the key in {self._variable}" if self.key() else f"put its key in {self._variable}"
