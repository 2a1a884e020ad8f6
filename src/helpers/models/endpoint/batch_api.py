"""The Batch API's routes, with bounded retries that never start a batch twice."""

import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import count
from typing import IO, Any, TypeVar

import httpx2
import openai

from helpers.errors import UserError
from helpers.models.calls import ModelUnavailable
from helpers.models.endpoint.faults import Fault, classify
from helpers.models.endpoint.response import parse
from helpers.study.api_keys import find_key
from helpers.study.endpoint_client import open_client
from helpers.study.model_spec import ModelSpec

FIRST_WAIT = 0.5
QUEUE_FULL = re.compile(r"(?i)enqueued|token_limit_exceeded")
T = TypeVar("T")


class QueueFull(UserError):
    """The account has no room for so many enqueued tokens."""


class _Garbled(Exception):
    pass


class BatchApi(AbstractContextManager["BatchApi"]):
    def __init__(self, spec: ModelSpec) -> None:
        self._spec, self._key, self._client = spec, find_key(spec), open_client(spec)
        self._raw = self._client.with_raw_response  # the SDK would take any 200 for an answer

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def upload(self, file: IO[bytes]) -> str:
        def send() -> str:
            file.seek(0)
            response = self._raw.files.create(file=("calls.jsonl", file), purpose="batch")
            return str(self._object(response.content, "id")["id"])

        return self._patiently(send)

    def start(self, file_id: str, *, is_new: bool) -> str:
        """The id of the one batch made from this file."""
        tries = count(0 if is_new else 1)

        def find_or_create() -> str:
            # An earlier request may have arrived though its answer did not.
            for batch in self._all_batches() if next(tries) else []:
                if batch.get("input_file_id") == file_id:
                    return str(batch["id"])
            response = self._raw.batches.create(
                input_file_id=file_id, endpoint="/v1/chat/completions", completion_window="24h"
            )
            return str(self._object(response.content, "id")["id"])

        return self._patiently(find_or_create)

    def batch(self, batch_id: str) -> dict[str, Any]:
        retrieve = self._raw.batches.retrieve
        return self._patiently(lambda: self._object(retrieve(batch_id).content, "status"))

    def results(self, file_id: str) -> Iterator[dict[str, Any]]:
        """The lines of a result file. It is fetched whole first, so that none is missed."""

        def fetch(file: IO[bytes]) -> None:
            file.seek(0)
            file.truncate()
            with self._client.files.with_streaming_response.content(file_id) as response:
                file.writelines(response.iter_bytes())
            file.seek(0)
            for line in filter(bytes.strip, file):
                self._object(line, "custom_id")

        with tempfile.TemporaryFile() as file:
            self._patiently(lambda: fetch(file))
            file.seek(0)
            yield from (parse(line, self._key) for line in filter(bytes.strip, file))

    def _all_batches(self) -> Iterator[dict[str, Any]]:
        after: Any = openai.omit
        while True:
            page = self._object(self._raw.batches.list(limit=100, after=after).content, "data")
            yield from page["data"]
            if not (page.get("has_more") and page["data"]):
                return
            after = page["data"][-1]["id"]

    def _object(self, content: bytes, holding: str) -> dict[str, Any]:
        if isinstance(payload := parse(content, self._key), dict) and holding in payload:
            return payload
        raise _Garbled

    def _patiently(self, request: Callable[[], T]) -> T:
        spec = self._spec
        for failures in count():
            try:
                return request()
            except openai.APIStatusError as error:
                status, body = error.status_code, parse(error.response.content, self._key)
                if QUEUE_FULL.search(str(body)):
                    raise QueueFull(body) from None
                if status == 404:
                    raise ModelUnavailable(
                        f'Model "{spec.name}": {error.request.url} was not found. Either the '
                        "endpoint has no Batch API, or the batch has lapsed or is another "
                        "account's. To give open batches up, delete data/replies/batches."
                    ) from None
                headers = error.response.headers
                fault = classify(spec, status, body, headers=headers, has_key=bool(self._key))
            except (openai.APIConnectionError, httpx2.HTTPError, _Garbled):
                fault = Fault("passing", "no readable answer came")
            if fault.kind not in ("passing", "rate_limit") or failures >= spec.retries:
                break
            time.sleep(fault.wait or min(60, FIRST_WAIT * 2**failures))
        raise UserError(
            fault.message
            if fault.kind == "fatal"
            else f'Model "{spec.name}": the Batch API at {spec.base_url} failed ({fault.message}). '
            "Open batches are noted; run again to go on."
        )
