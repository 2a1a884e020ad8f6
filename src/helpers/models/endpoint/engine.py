"""Many calls to one endpoint at once, with bounded retries."""

import asyncio
import random
import sys
from collections.abc import Callable, Sequence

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


class EndpointEngine:
    """If the endpoint stops answering altogether, the calls left are not made or delivered."""

    def __init__(self, spec: ModelSpec, budget: Budget, connect: Callable[[], Sender]) -> None:
        self._spec, self._budget, self._connect = spec, budget, connect
        self._tariff, self._pace, self._refusals = Tariff(spec), Pace(spec.concurrency), Refusals()
        self._taken: set[str] = set()  # kinds of media
        self._dearest: float | None = None
        self._answered = self._given_up = 0

    def complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        run_in_thread(self._complete(calls, deliver))

    async def _complete(self, calls: Sequence[tuple[str, Call]], deliver: Deliver) -> None:
        self._given_up = 0
        gate = Gate(self._spec.name, self._pace, self._budget, self._dearest)
        sender, queue = self._connect(), iter(calls)

        async def work() -> None:
            for key, call in queue:
                try:
                    completion = await self._ask(call, sender, gate)
                except Exception as error:  # calls in flight are paid for, and may still land
                    return gate.close(error)
                if not completion:
                    return None
                deliver(key, completion)

        tasks = [asyncio.create_task(work()) for _ in calls[: self._spec.concurrency]]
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

    async def _ask(self, call: Call, sender: Sender, gate: Gate) -> Completion | None:
        """None once the gate is closed."""
        spec, failures, spare = self._spec, 0, SPARE_RATE_LIMITS
        estimate = 0.0 if self._budget.limit is None else self._tariff.at_most(call)
        at_start = at_last_try = self._answered
        while (held := await gate.enter(estimate)) is not None:
            left_out = self._refusals.names
            outcome = await self._attempt(call, left_out, held, sender, gate)
            if isinstance(outcome, Completion):
                return outcome
            if outcome.kind == "setting" and self._refusals.learn(outcome, left_out):
                continue
            self._stop_if_hopeless(outcome, call, failures)
            if outcome.kind not in FIRST_WAIT:
                return Completion(error=outcome.message)
            if outcome.kind == "rate_limit":
                self._pace.turned_away(outcome.wait)
            if outcome.kind == "rate_limit" and spare and self._answered > at_last_try:
                spare -= 1
            elif (failures := failures + 1) > spec.retries:
                self._given_up += self._answered == at_start
                if self._given_up >= max(16, 2 * spec.concurrency):
                    gate.close()
                return Completion(error=outcome.message)
            at_last_try = self._answered
            backoff = min(LONGEST_BACKOFF, FIRST_WAIT[outcome.kind] * 2 ** min(failures - 1, 10))
            await gate.rest(outcome.wait or backoff * random.uniform(0.5, 1))
        return None

    async def _attempt(
        self, call: Call, left_out: frozenset[str], held: float, sender: Sender, gate: Gate
    ) -> Completion | Fault:
        cost = held  # unless it is known to be less
        try:
            if isinstance(outcome := await sender.send(call, left_out), Fault):
                cost *= outcome.maybe_billed
                return outcome
            cost = outcome.cost_usd or 0
            gate.dearest = max(gate.dearest or 0, cost)
            self._answered, self._given_up = self._answered + 1, 0
            self._taken.update(media.kind for media in media_in(call.messages))
            self._pace.answered()
            return outcome
        finally:
            gate.leave(held, cost)

    def _stop_if_hopeless(self, fault: Fault, call: Call, failures: int) -> None:
        spec, said = self._spec, fault.message
        if fault.kind in ("fatal", "unserved", "setting"):
            raise fault.as_error()
        if fault.kind == "modality" and fault.subject not in self._taken:
            raise UserError(f"{lacks(spec, fault.subject, call)} The endpoint said: {said}")
        if fault.kind == "forbidden" and not self._answered:
            raise ModelUnavailable(f'Model "{spec.name}": the API key may not use it ({said}).')
        if fault.kind == "unreachable" and not self._answered and failures >= min(1, spec.retries):
            raise UserError(
                f'Model "{spec.name}": {spec.base_url} cannot be reached ({said}). '
                "Check base_url, and that the server is running."
            )


async def _explain_wait(gate: Gate) -> None:
    await gate.closed.wait()
    await asyncio.sleep(2)
    print(
        f"\nStopping. {gate.in_flight} calls are in flight and may be billed, so their replies "
        "are awaited. Ctrl-C gives them up.",
        file=sys.stderr,
    )
