"""OpenAI's Batch API. Each batch is noted on disk before it is made, so none is made twice."""

import json
import re
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import orjson

from helpers.errors import UserError
from helpers.models.budget import Budget
from helpers.models.calls import Call, Completion, Deliver
from helpers.models.endpoint.batch_api import QUEUE_FULL, BatchApi, QueueFull
from helpers.models.endpoint.faults import Fault, classify
from helpers.models.endpoint.refusals import Refusals
from helpers.models.endpoint.request import Settings, body_for, settings_for
from helpers.models.endpoint.response import read_response
from helpers.models.prices import Tariff, input_tokens
from helpers.study.model_spec import ModelSpec

MOST_REQUESTS, MOST_BYTES = 50_000, 190_000_000
FIRST_POLL, LONGEST_POLL = 0.25, 60
_ENDED = ("completed", "failed", "expired", "cancelled")
Calls = Sequence[tuple[str, Call]]


@dataclass
class _Job:
    file_id: str
    keys: list[str]
    batch_id: str = ""
    name: str = field(default_factory=lambda: f"{uuid.uuid4().hex}.json")
    refused: list[str] = field(default_factory=list)  # the settings that were left out
    tokens: int = 0  # as estimated
    room: int = 0  # as the engine knew it, for a later run to go on with
    is_alone: bool = False  # no other batch of ours was in the queue


class BatchEngine:
    """`folder` holds this model's open batches. The caller keeps other processes out of it."""

    def __init__(self, spec: ModelSpec, budget: Budget, folder: Path) -> None:
        self._spec = spec.model_copy(update={"batch": True})
        self._budget, self._folder, self._tariff = budget, folder, Tariff(self._spec)
        self._refusals = Refusals()
        self._room = 0  # the tokens that the account may enqueue, once a batch has been too large

    def complete(self, calls: Calls, deliver: Deliver) -> None:
        left = dict(calls)
        while left:
            self.submit(list(left.items()))
            for key in self.gather(list(left.items()), deliver):
                left.pop(key, None)

    def under_way(self) -> set[str]:
        return {key for job in self._jobs() for key in job.keys}

    def send_ahead(self, calls: Calls) -> None:
        """Submit without waiting, unless each batch must wait for the one before."""
        if not self._goes_in_turn():
            self.submit(calls)

    def submit(self, calls: Calls) -> None:
        """Send off the calls that are in no batch yet, as far as the budget and the queue go."""
        under_way = self.under_way()
        fresh = [(key, call) for key, call in calls if key not in under_way]
        if (in_turn := self._goes_in_turn()) and len(fresh) < len(calls):
            return
        with BatchApi(self._spec) as api:
            for job in self._jobs():
                if self._room and job.batch_id:  # those of other benchmarks fill the same queue
                    self._wait(api, job)
            while fresh:
                job = self._upload(api, fresh, is_alone=bool(self._room) or not self._jobs())
                if not self._start(api, job, is_new=True) or in_turn:
                    return
                fresh = fresh[len(job.keys) :]

    def gather(self, calls: Calls, deliver: Deliver) -> list[str]:
        """Wait for each open batch that holds any of `calls`. Returns the keys delivered.

        Calls that were turned away for a setting or for the queue's limit are left to send again.
        """
        wanted = dict(calls)
        jobs = [job for job in self._jobs() if not wanted.keys().isdisjoint(job.keys)]
        with BatchApi(self._spec) as api:
            jobs = [j for j in jobs if j.batch_id or self._start(api, j, is_new=False)]
            return [key for job in jobs for key in self._finish(api, job, wanted, deliver)]

    def _goes_in_turn(self) -> bool:
        self._room = min(filter(None, [self._room, *(j.room for j in self._jobs())]), default=0)
        return self._budget.limit is not None or bool(self._room)

    def _upload(self, api: BatchApi, calls: Calls, *, is_alone: bool) -> _Job:
        """The first calls, as far as one file, the queue and the budget have room."""
        job = _Job("", [], refused=sorted(self._refusals.names), room=self._room, is_alone=is_alone)
        cost = 0.0
        with tempfile.TemporaryFile() as file:
            for key, call in calls[:MOST_REQUESTS]:
                line, tokens = self._line(key, call), job.tokens + input_tokens(self._spec, call)
                cost += 0 if self._budget.limit is None else self._tariff.at_most(call)
                is_full = file.tell() + len(line) > MOST_BYTES or 0 < self._room < tokens
                if (is_full and job.keys) or not self._budget.allows(cost):
                    break
                file.write(line)
                job.keys.append(key)
                job.tokens = tokens
            if not job.keys:
                raise self._budget.reached(self._spec.name, cost)
            job.file_id = api.upload(file)
        self._save(job)
        return job

    def _line(self, key: str, call: Call) -> bytes:
        body = body_for(self._spec, call, settings_for(self._spec, call, self._refusals.names))
        request = {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}
        return orjson.dumps(request) + b"\n"

    def _start(self, api: BatchApi, job: _Job, *, is_new: bool) -> bool:
        try:
            job.batch_id = api.start(job.file_id, is_new=is_new)
        except QueueFull as error:
            self._make_smaller(job, str(error))
            return False
        self._save(job)
        return True

    def _make_smaller(self, job: _Job, message: str) -> None:
        """Give up a batch that the queue had no room for, and size those that follow."""
        (self._folder / job.name).unlink()
        if job.is_alone and len(job.keys) == 1:
            raise UserError(
                f'Model "{self._spec.name}": the batch queue has no room for even one call '
                f"({message}). Run again when the account's other batches have ended."
            )
        stated = re.search(r"(?i)limit\W+(\d[\d,]*)", message)
        room = 0.9 * int(stated[1].replace(",", "")) if stated else sys.maxsize
        if job.is_alone and room >= job.tokens > 0:  # the provider counts more than we estimate
            room = job.tokens / 2
        self._room = max(1, int(min(room, self._room or room)))
        print(
            f"{self._spec.name}: {len(job.keys):,} calls passed the account's limit on enqueued "
            "tokens, so they are sent in parts, one after another.",
            file=sys.stderr,
        )

    def _wait(self, api: BatchApi, job: _Job) -> dict[str, Any]:
        pause = FIRST_POLL
        while (batch := api.batch(job.batch_id)).get("status") not in _ENDED:
            if pause == FIRST_POLL:
                print(
                    f"{self._spec.name}: waiting for {job.batch_id} ({len(job.keys):,} calls). "
                    "This can take a day; you may stop now and run again later.",
                    file=sys.stderr,
                )
            time.sleep(pause)
            pause = min(LONGEST_POLL, 1.5 * pause)
        return batch

    def _finish(
        self, api: BatchApi, job: _Job, calls: dict[str, Call], deliver: Deliver
    ) -> list[str]:
        batch = self._wait(api, job)
        self._refusals.named.update(job.refused)  # it may be an earlier run's
        cause = ((batch.get("errors") or {}).get("data") or [{}])[0]
        said = cause.get("message", "no cause was given")
        if batch["status"] == "failed" and QUEUE_FULL.search(str(cause)):
            self._make_smaller(job, said)
            return []
        delivered, stop = [], None
        for key, outcome in self._outcomes(api, job, batch, cause, calls):
            if isinstance(outcome, Fault):
                is_setting = outcome.kind == "setting"
                if is_setting and self._refusals.learn(outcome, frozenset(job.refused)):
                    continue
                if is_setting or outcome.kind in ("fatal", "unserved"):
                    stop = outcome.as_error()
                elif batch["status"] == "failed":
                    stop = stop or UserError(
                        f'Model "{self._spec.name}": {job.batch_id} failed: {said}. '
                        "Run again to submit it anew."
                    )
                outcome = Completion(error=outcome.message)
            self._budget.settle(0, outcome.cost_usd or 0)
            deliver(key, outcome)
            delivered.append(key)
        (self._folder / job.name).unlink()
        if stop:
            raise stop
        return delivered

    def _outcomes(
        self, api: BatchApi, job: _Job, batch: dict[str, Any], cause: Any, calls: dict[str, Call]
    ) -> Iterator[tuple[str, Completion | Fault]]:
        def settings(key: str) -> Settings:
            call = calls.get(key)
            return settings_for(self._spec, call, job.refused) if call else Settings({}, [])

        unanswered = dict.fromkeys(job.keys)
        for file_id in filter(None, [batch.get("output_file_id"), batch.get("error_file_id")]):
            for result in api.results(file_id):
                if (key := result["custom_id"]) in unanswered:
                    del unanswered[key]
                    response = result.get("response") or {}
                    status = response.get("status_code") or (400 if result.get("error") else 200)
                    body = result if result.get("error") else response.get("body")
                    call = calls.get(key)
                    yield key, read_response(status, body, self._tariff, call, settings(key))
        for key in unanswered:
            if batch["status"] == "failed":
                yield key, classify(self._spec, 400, cause, sent=settings(key).droppable)
            else:
                yield key, Fault("rejected", f"its batch ended as {batch['status']} without it")

    def _jobs(self) -> list[_Job]:
        return [_Job(**json.loads(p.read_bytes())) for p in sorted(self._folder.glob("*.json"))]

    def _save(self, job: _Job) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        draft = self._folder / f"{job.name}.draft"
        draft.write_text(json.dumps(asdict(job)), encoding="utf-8")
        draft.replace(self._folder / job.name)
