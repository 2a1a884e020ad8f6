"""Many calls to one endpoint at once, with bounded retries."""

import asyncio
import random
import sys
from collections.abc import Callable, Iterator, Sequence

from helpers.errors import UserError
from helpers.models.budget import Budget
from helpers.models.calls import Call, Completion, Deliver, ModelUnavailable
from helpers.models.endpoint.faults import Fault
from helpers.models.endpoint.gate import Gate, Pace
from helpers.models.endpoint.refusals import Refusals
from helpers.models.endpoint.sender import Sender
from helpers.models.event_loop import run_in_thread
from helpers.models.modalities import lacks
from helpers.models.prices import Tariff
from helpers.records import media_in
from helpers.study.model_spec import ModelSpec

FIRST_WAIT = {"rate_limit": 1.0, "passing": 0.25, "unreachable": 0.25}  # seconds; doubles each try
LONGEST_BACKOFF = 60
SPARE_RATE_LIMITS = 50  # 429s that one call may meet uncounted while others get through
_AGAIN = Fault("setting", "to be sent again at once, without what was refused")


class EndpointEngine:
    """If the endpoint stops answering altogether, the calls left are not made or delivered."""

    def __init__(
        self,
        spec: ModelSpec,
        budget: Budget,
        connect: Callable[[], Sender],
        refusals: Refusals | None = None,
    ) -> None:
        self._spec, self._budget, self._connect = spec, budget, connect
        self._tariff, self._pace = Tariff(spec), Pace(spec.concurrency)
        self._refusals = refusals or Refusals()
        self._taken: set[str] = set()  # kinds of media
        self._dearest: float | None = None
        self._answered = self._given_up = 0

    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        run_in_thread(self._complete(calls, deliver))

    async def _complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        self._given_up = 0
        gate = Gate(self._spec.name, self._pace, self._budget, self._dearest)
        sender, queue = self._connect(), iter(calls)
        count = min(self._spec.concurrency, len(calls))
        tasks = [
            asyncio.create_task(self._work(queue, sender, gate, deliver)) for _ in range(count)
        ]
        notice = asyncio.create_task(_explain_wait(gate))
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in [*tasks, notice]:
                task.cancel()
            await asyncio.wait([*tasks, notice])
            await sender.close()
            self._dearest = gate.dearest
        if gate.error:
            raise gate.error

    async def _work(
        self, queue: Iterator[tuple[str, Call]], sender: Sender, gate: Gate, deliver: Deliver
    ) -> None:
        while not gate.closed.is_set() and (entry := next(queue, None)):
            key, call = entry
            if completion := await self._ask(call, sender, gate):
                deliver(key, completion)

    async def _ask(self, call: Call, sender: Sender, gate: Gate) -> Completion | None:
        spec, failures, spare = self._spec, 0, SPARE_RATE_LIMITS
        estimate = 0.0 if self._budget.limit is None else self._tariff.at_most(call)
        at_start = at_last_try = self._answered
        while isinstance(fault := await self._attempt(call, estimate, sender, gate), Fault):
            if fault is _AGAIN:
                continue
            if reason := self._reason_to_stop(fault, call, failures):
                gate.close(reason)
                return None
            if fault.kind not in FIRST_WAIT:
                return Completion(error=fault.message)
            if fault.kind == "rate_limit":
                self._pace.turned_away(fault.wait)
            if fault.kind == "rate_limit" and spare and self._answered > at_last_try:
                spare -= 1
            elif (failures := failures + 1) > spec.retries:
                self._given_up += self._answered == at_start
                if self._given_up >= max(16, 2 * spec.concurrency):
                    gate.close()
                return Completion(error=fault.message)
            at_last_try = self._answered
            backoff = min(LONGEST_BACKOFF, FIRST_WAIT[fault.kind] * 2 ** min(failures - 1, 10))
            await gate.rest(fault.wait or backoff * random.uniform(0.5, 1))
        return fault

    async def _attempt(
        self, call: Call, estimate: float, sender: Sender, gate: Gate
    ) -> Completion | Fault | None:
        if (held := await gate.enter(estimate)) is None:
            return None
        cost: float | None = held  # unless it is known to be less
        try:
            outcome = await sender.send(call, left_out := self._refusals.names)
            if isinstance(outcome, Fault):
                cost = held * outcome.maybe_billed
                is_mended = outcome.kind == "setting" and self._refusals.learn(outcome, left_out)
                return _AGAIN if is_mended else outcome
            cost = outcome.cost_usd
            gate.dearest = max(gate.dearest or 0, cost or 0)
            self._answered, self._given_up = self._answered + 1, 0
            self._taken.update(media.kind for media in media_in(call.messages))
            self._pace.answered()
            return outcome
        except Exception as error:  # such as an image that has gone: other calls may still land
            gate.close(error)
            return None
        finally:
            gate.leave(held, cost)

    def _reason_to_stop(self, fault: Fault, call: Call, failures: int) -> UserError | None:
        spec, said = self._spec, fault.message
        if fault.kind in ("fatal", "unserved", "setting"):
            return fault.as_error()
        if fault.kind == "modality" and fault.subject not in self._taken:
            return UserError(f"{lacks(spec, fault.subject, call)} The endpoint said: {said}")
        if self._answered:
            return None
        if fault.kind == "forbidden":
            return ModelUnavailable(f'Model "{spec.name}": the API key may not use it ({said}).')
        if fault.kind == "unreachable" and failures >= min(1, spec.retries):
            return UserError(
                f'Model "{spec.name}": {spec.base_url} cannot be reached ({said}). '
                "Check base_url, and that the server is running."
            )
        return None


async def _explain_wait(gate: Gate) -> None:
    await gate.closed.wait()
    await asyncio.sleep(2)
    print(
        f"\nStopping. {gate.in_flight} calls are in flight and may be billed, so their replies "
        "are awaited. Ctrl-C gives them up.",
        file=sys.stderr,
    )
