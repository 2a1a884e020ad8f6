"""OpenAI's Batch API. Each batch is noted on disk before it is made, so none is made twice."""

import json
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

import orjson

from helpers.errors import UserError
from helpers.models.budget import Budget
from helpers.models.calls import Call, Completion, Deliver
from helpers.models.endpoint.batch_api import BatchApi
from helpers.models.endpoint.request import Settings, body_for, settings_for
from helpers.models.endpoint.response import read_response
from helpers.models.prices import Tariff
from helpers.study.model_spec import ModelSpec

MOST_REQUESTS, MOST_BYTES = 50_000, 190_000_000
FIRST_POLL, LONGEST_POLL = 0.25, 60
_ENDED = ("completed", "failed", "expired", "cancelled")


@dataclass
class _Job:
    file_id: str
    keys: list[str]
    batch_id: str = ""
    name: str = field(default_factory=lambda: f"{uuid.uuid4().hex}.json")


class BatchEngine:
    """`folder` holds this model's open batches. The caller keeps other processes out of it."""

    def __init__(self, spec: ModelSpec, budget: Budget, folder: Path) -> None:
        self._spec = spec.model_copy(update={"batch": True})
        self._budget, self._folder, self._tariff = budget, folder, Tariff(self._spec)

    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        left = dict(calls)
        while left:
            self.submit(list(left.items()))
            for key in self.gather(list(left.items()), deliver):
                left.pop(key, None)

    def submit(self, calls: Sequence[tuple[str, Call]]) -> None:
        """Send off the calls that are in no batch yet, as far as the budget goes."""
        under_way = {key for job in self._jobs() for key in job.keys}
        fresh = [(key, call) for key, call in calls if key not in under_way]
        if self._budget.limit is not None:
            if len(fresh) < len(calls):  # what those cost must be known first
                return
            fresh = self._affordable(fresh)
        with closing(BatchApi(self._spec)) as api:
            for file, keys in self._files(fresh):
                self._save(job := _Job(api.upload(file), keys))
                self._start(api, job, is_new=True)

    def gather(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> list[str]:
        """Wait for each open batch that holds any of `calls`. Returns the keys delivered."""
        wanted = dict(calls)
        jobs = [job for job in self._jobs() if not wanted.keys().isdisjoint(job.keys)]
        with closing(BatchApi(self._spec)) as api:
            for job in jobs:
                if not job.batch_id:
                    self._start(api, job, is_new=False)
            for job in jobs:
                self._finish(api, job, wanted, deliver)
        return [key for job in jobs for key in job.keys]

    def _affordable(self, calls: list[tuple[str, Call]]) -> list[tuple[str, Call]]:
        total = 0.0
        for count, (_, call) in enumerate(calls):
            total += self._tariff.at_most(call)
            if not self._budget.allows(total):
                if not count:
                    raise self._budget.reached(self._spec.name, total)
                return calls[:count]
        return calls

    def _files(self, calls: list[tuple[str, Call]]) -> Iterator[tuple[IO[bytes], list[str]]]:
        lines = ((key, self._line(key, call)) for key, call in calls)
        entry = next(lines, None)
        while entry:
            with tempfile.TemporaryFile() as file:
                keys: list[str] = []
                while entry and len(keys) < MOST_REQUESTS:
                    if keys and file.tell() + len(entry[1]) > MOST_BYTES:
                        break
                    keys.append(entry[0])
                    file.write(entry[1])
                    entry = next(lines, None)
                yield file, keys

    def _line(self, key: str, call: Call) -> bytes:
        body = body_for(self._spec, call, settings_for(self._spec, call))
        request = {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}
        return orjson.dumps(request) + b"\n"

    def _start(self, api: BatchApi, job: _Job, *, is_new: bool) -> None:
        job.batch_id = api.start(job.file_id, is_new=is_new)
        self._save(job)

    def _finish(self, api: BatchApi, job: _Job, calls: dict[str, Call], deliver: Deliver) -> None:
        print(
            f"{self._spec.name}: waiting for {job.batch_id} ({len(job.keys):,} calls). This can "
            "take a day; you may stop now and run again later.",
            file=sys.stderr,
        )
        pause = FIRST_POLL
        while (batch := api.batch(job.batch_id)).get("status") not in _ENDED:
            time.sleep(pause)
            pause = min(LONGEST_POLL, 1.5 * pause)
        unanswered = dict.fromkeys(job.keys)
        for file_id in filter(None, [batch.get("output_file_id"), batch.get("error_file_id")]):
            for result in api.results(file_id):
                if (key := result.get("custom_id", "")) in unanswered:
                    del unanswered[key]
                    completion = self._read(result, calls.get(key))
                    self._budget.settle(0, completion.cost_usd or 0)
                    deliver(key, completion)
        for key in unanswered:
            deliver(key, Completion(error=f"its batch ended as {batch['status']} without it"))
        (self._folder / job.name).unlink()
        if batch["status"] == "failed":
            causes = (batch.get("errors") or {}).get("data") or [{}]
            raise UserError(
                f'Model "{self._spec.name}": {job.batch_id} failed: '
                f"{causes[0].get('message', 'no cause was given')}. Run again to submit it anew."
            )

    def _read(self, result: dict[str, Any], call: Call | None) -> Completion:
        response = result.get("response") or {}
        payload = result if result.get("error") else response.get("body")
        settings = settings_for(self._spec, call) if call else Settings({}, [])
        status = response.get("status_code") or 200
        outcome = read_response(status, payload, self._tariff, call, settings)
        return outcome if isinstance(outcome, Completion) else Completion(error=outcome.message)

    def _jobs(self) -> list[_Job]:
        paths = sorted(self._folder.iterdir()) if self._folder.is_dir() else []
        return [_Job(**json.loads(path.read_bytes())) for path in paths if path.suffix == ".json"]

    def _save(self, job: _Job) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        draft = self._folder / f"{job.name}.draft"
        draft.write_text(json.dumps(asdict(job)), encoding="utf-8")
        draft.replace(self._folder / job.name)
