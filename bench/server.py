"""A chat endpoint that only waits, and is light enough not to be what gets measured."""

import asyncio
import json
import re
import threading
import time
from typing import Any, Self

_MESSAGE = {"role": "assistant", "content": "ANSWER: A"}
_BODY = json.dumps(
    {
        "id": "bench",
        "object": "chat.completion",
        "created": 0,
        "model": "m",
        "choices": [{"index": 0, "message": _MESSAGE, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 40, "completion_tokens": 3, "total_tokens": 43},
    }
).encode()
_HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n"


class Server:
    def __init__(self, delay: float) -> None:
        self.delay = delay
        self.arrivals: list[float] = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> Self:
        opening = self._loop.create_server(lambda: _Connection(self), "127.0.0.1", 0, backlog=1024)
        self._listener = self._loop.run_until_complete(opening)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}/v1"
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._listener.close()
        self._loop.close()


class _Connection(asyncio.Protocol):
    def __init__(self, server: Server) -> None:
        self._server, self._buffer = server, bytearray()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        if (end := self._buffer.find(b"\r\n\r\n")) < 0:
            return
        length = re.search(rb"(?i)content-length: *(\d+)", self._buffer[:end])
        if len(self._buffer) >= end + 4 + (int(length[1]) if length else 0):
            self._buffer.clear()
            self._server.arrivals.append(time.perf_counter())
            reply = _HEAD % len(_BODY) + _BODY
            asyncio.get_running_loop().call_later(self._server.delay, self._transport.write, reply)
