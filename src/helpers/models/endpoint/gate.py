"""Who may send now: calls pass while the endpoint's limits and the budget have room."""

import asyncio
import time
from contextlib import suppress

from helpers.errors import UserError
from helpers.models.budget import Budget


class Pace:
    """How many calls may be in flight, and from when.

    Each 429 takes one away, so a burst against a fixed limit lands on that limit. Growth starts
    slowly and speeds up while all goes well: from 1 to 32 takes about 26 rounds of calls.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._streak = 0
        self.resume_at = 0.0

    @property
    def limit(self) -> int:
        return int(self._limit)

    def answered(self) -> None:
        self._streak += 1
        growth = min(1, self._streak / (100 * self._limit))
        self._limit = min(self._most, self._limit + growth)

    def turned_away(self, wait: float | None) -> None:
        self._limit, self._streak = max(1, self.limit - 1), 0
        if wait:
            self.resume_at = max(self.resume_at, time.monotonic() + wait)


class Gate:
    def __init__(self, model: str, pace: Pace, budget: Budget, dearest: float | None) -> None:
        self.in_flight = 0
        self.dearest = dearest  # the highest cost of a call so far
        self.error: BaseException | None = None
        self.closed = asyncio.Event()
        self._model, self._pace, self._budget = model, pace, budget
        self._changed = asyncio.Event()

    async def enter(self, estimate: float) -> float | None:
        """Wait for room. Returns the money held for the call, or None once the gate is closed."""
        while not self.closed.is_set():
            held = max(estimate, self.dearest or 0)
            # Under a budget the first call goes alone, to show how good the estimate is.
            limit = 1 if estimate and self.dearest is None else self._pace.limit
            if (pause := self._pace.resume_at - time.monotonic()) > 0:
                await self.rest(pause)
            elif self.in_flight < limit and (not estimate or self._budget.allows(held)):
                self.in_flight += 1
                self._budget.hold(held)
                return held
            elif self.in_flight:
                await self._changed.wait()
            else:
                self.close(self._budget.reached(self._model, held))
        return None

    def leave(self, held: float, cost: float | None) -> None:
        self.in_flight -= 1
        self._budget.settle(held, cost or 0)
        self._wake()

    def close(self, error: BaseException | str | None = None) -> None:
        """Let no more calls pass. Those in flight are paid for, so they may still land."""
        self.error = self.error or (UserError(error) if isinstance(error, str) else error)
        self.closed.set()
        self._wake()

    async def rest(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.closed.wait(), seconds)

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()
