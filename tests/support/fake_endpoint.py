"""A chat server on loopback that answers as a test tells it to, and keeps what it was sent.

with FakeEndpoint(lambda request: "Answer: B") as server:
    ...  # a model with base_url=server.url
assert server.requests[0].body["model"] == "m"
"""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10}
DROP = object()  # close the connection without a word
STALL = object()  # send blank lines and never a reply


@dataclass
class Request:
    method: str
    path: str
    headers: dict  # names in lower case
    content: bytes
    at: float = field(default_factory=time.monotonic)

    @property
    def body(self):
        return json.loads(self.content)

    @property
    def parts(self):
        """The parts of the last message."""
        content = self.body["messages"][-1]["content"]
        return [{"type": "text", "text": content}] if isinstance(content, str) else content

    @property
    def text(self):
        return "\n".join(part["text"] for part in self.parts if part["type"] == "text")


@dataclass
class Raw:
    """Any HTTP response. A body that is neither text nor bytes goes as JSON."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def chat(content, finish_reason="stop", usage=USAGE, **message):
    message = {"role": "assistant", "content": content, **message}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return Raw({"object": "chat.completion", "choices": [choice], "usage": usage})


def failure(status, message="It failed.", headers=None, **error):
    return Raw({"error": {"message": message, **error}}, status, headers or {})


def stream(*events, done=True):
    lines = [f"data: {json.dumps(event)}\n\n" for event in events] + ["data: [DONE]\n\n"] * done
    return Raw(": waiting\n\n" + "".join(lines), headers={"content-type": "text/event-stream"})


def delta(finish_reason=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish_reason}]}


class FakeEndpoint(ThreadingHTTPServer):
    """`respond(request)` gives the reply's text, a `Raw`, `DROP` or `STALL`."""

    request_queue_size = 256

    def __init__(self, respond=lambda request: "Answer: A", *, delay=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.delay = respond, delay
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.at_once = self.most_at_once = 0
        self.lock, self.closing = threading.Lock(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # the client went away
            super().handle()

    def do_POST(self):
        server, length = self.server, int(self.headers.get("content-length", 0))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, self.rfile.read(length))
        if len(request.content) < length:
            raise ConnectionResetError
        with server.lock:
            server.requests.append(request)
            server.at_once += 1
            server.most_at_once = max(server.most_at_once, server.at_once)
        try:
            answer = server.respond(request)
            if isinstance(answer, str):
                time.sleep(server.delay)
                answer = _streamed(answer) if request.body.get("stream") else chat(answer)
        finally:
            with server.lock:
                server.at_once -= 1
        self._send(answer)

    do_GET = do_DELETE = do_POST

    def _send(self, answer):
        self.close_connection = answer is DROP or answer is STALL
        if answer is DROP:
            return
        if answer is STALL:
            self.send_response(200)
            self.end_headers()
            while not self.server.closing.wait(0.05):
                self.wfile.write(b"\n")
            return
        body = answer.body if isinstance(answer.body, str | bytes) else json.dumps(answer.body)
        content = body.encode() if isinstance(body, str) else body
        self.send_response(answer.status)
        usual = {"content-type": "application/json", "content-length": len(content)}
        for name, value in (usual | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _streamed(text):
    halves = [delta(content=text[: len(text) // 2]), delta(content=text[len(text) // 2 :])]
    return stream(*halves, delta("stop"), {"choices": [], "usage": USAGE})
