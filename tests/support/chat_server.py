"""A chat-completions server on the loopback address, which a test scripts."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

CUT = object()
"""Close the connection in the middle of the reply."""


class Raw(NamedTuple):
    status: int
    body: str = "{}"
    headers: tuple = ()


def completion(text, tokens=None, finish_reason="stop"):
    logprobs = tokens and {"content": [{"token": token, "logprob": value} for token, value in tokens]}
    choice = {"message": {"role": "assistant", "content": text}, "logprobs": logprobs, "finish_reason": finish_reason}
    return Raw(200, json.dumps({"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 2}}))


class Request(NamedTuple):
    body: dict
    headers: dict
    time: float

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


class ChatServer(ThreadingHTTPServer):
    """`script` gets each request, and returns a reply's text, a `Raw` response or `CUT`."""

    request_queue_size = 128

    def __init__(self, script=lambda request: "1"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests = script, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """Clients that time out or are killed hang up."""

    def spec(self, options=""):
        return f"llm(model=mock, url={self.url}{options and ', '}{options})"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, {name.lower(): value for name, value in self.headers.items()}, time.monotonic())
        self.server.requests.append(request)
        given = self.server.script(request) if self.path == "/v1/chat/completions" else Raw(404)
        response = given if isinstance(given, Raw) else completion("1" if given is CUT else given)
        data = response.body.encode()
        self.send_response(response.status)
        for header in (("Content-Type", "application/json"), ("Content-Length", len(data)), *response.headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data[:20] if given is CUT else data)
        self.close_connection = given is CUT

    def log_message(self, *arguments):
        pass
